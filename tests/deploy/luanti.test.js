// The mod in the real game server. The daemon does not watch, so only the mod can bring it news.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { newFolder, start, startDaemon } from "./harness.js";

// A real player needs a client with a screen, so the server is given a stand-in.
const STORY = `
local spot = { x = -3, y = 5, z = 40 }
minetest.register_node("story:red", {})
minetest.get_connected_players = function()
    return { {
        get_player_name = function() return "sam" end,
        get_pos = function() return { x = spot.x, y = minetest.get_us_time() % 9973, z = spot.z } end,
        get_look_horizontal = function() return math.pi / 2 end,
    } }
end
local function await_cue()
    if not io.open(minetest.get_worldpath() .. "/cue") then
        return minetest.after(0.1, await_cue)
    end
    minetest.emerge_area(spot, spot, function()
        minetest.after(0, minetest.place_node, spot, { name = "story:red" })
    end)
end
minetest.after(0, await_cue)`;

async function freeUdpPort() {
    const socket = createSocket("udp4").bind(0, "127.0.0.1");
    await once(socket, "listening");
    const { port } = socket.address();
    await once(socket.close(), "close");
    return port;
}

function makeWorld(home) {
    const files = {
        "world.mt": "gameid = story\nbackend = sqlite3\n",
        "colors.txt": "story:red 255 0 0\n",
        "game/game.conf": "title = Story\n",
        "game/mods/story/mod.conf": "name = story\n",
        "game/mods/story/init.lua": STORY,
    };
    const world = join(home, "world");
    mkdirSync(join(world, "game/mods/story"), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(world, name), text);
    const mod = new URL("../../deploy/luanti/chunkmap", import.meta.url);
    cpSync(mod, join(world, "worldmods/chunkmap"), { recursive: true });
    return world;
}

async function startGame(t, home, world, settings) {
    const all = {
        bind_address: "127.0.0.1",
        port: await freeUdpPort(),
        ipv6_server: false,
        server_announce: false,
        mg_name: "singlenode",
        server_map_save_interval: 0.3,
        "secure.http_mods": "chunkmap",
        ...settings,
    };
    const config = join(home, "minetest.conf");
    writeFileSync(config, Object.entries(all).map((pair) => `${pair.join(" = ")}\n`).join(""));
    const words = ["--world", world, "--config", config, "--logfile", ""];
    const game = start(t, "/usr/games/minetestserver", words, { env: { HOME: home } });
    await game.said(/listening on/);
}

test("players and a placed node reach the map", { timeout: 60000 }, async (t) => {
    const home = newFolder();
    const world = makeWorld(home);
    const daemon = await startDaemon(t, { maps: [{ id: "main", sources: [world] }] }, "--no-watch");
    const { token } = await daemon.write("POST", "/tokens", { role: "write", layers: ["world"] });
    const url = `http://127.0.0.1:${daemon.port}/`;
    await startGame(t, home, world, { "chunkmap.url": url, "chunkmap.token": token });

    // The stand-in moves up and down, so events keep coming.
    const events = (await daemon.open("/events")).resume();
    async function until(path, isThere) {
        for (; ; await once(events, "data")) {
            const reply = await daemon.ask(path);
            if (reply.status === 200 && isThere(reply)) return reply;
        }
    }
    const marker = (await until("/markers/player-sam", () => true)).json();
    assert.deepEqual([marker.name, marker.x, marker.y], ["sam", -2.5, 40.5]);
    assert.equal(Math.round(marker.heading), 270);

    await until("/ready", () => true);
    const before = await daemon.ask("/tiles/0/-1/0");
    writeFileSync(join(world, "cue"), "");
    await until("/tiles/0/-1/0", ({ body }) => !body.equals(before.body));
    const expected = Buffer.alloc(1024);
    expected.set([255, 0, 0, 255], 4 * (16 * 8 + 13));
    assert.deepEqual((await daemon.ask("/chunks/-1/2?format=rgba")).body, expected);
    events.destroy();
});
