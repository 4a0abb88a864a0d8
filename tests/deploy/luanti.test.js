// These tests run the mod in the real game server.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { cpSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN_TOKEN, bearer, newFolder, start, startDaemon } from "./harness.js";

const PATIENCE = 60000;

// A real player needs a client with a screen, so the server is given a stand-in. The test directs
// it by writing Lua to a file. What it says takes the way of a real player's chat.
const STORY = `
minetest.register_node("story:red", {})
spots = {}
http = minetest.request_http_api()
minetest.safe_file_write = function(path)
    return assert(not path:find("players.json"), "the mod syncs the disk")
end
minetest.get_connected_players = function()
    local players = {}
    for name, spot in pairs(spots) do
        players[#players + 1] = {
            get_player_name = function() return name end,
            get_pos = function() return vector.copy(spot) end,
            get_look_horizontal = function() return math.pi / 2 end,
        }
    end
    return players
end
function grant(name, privileges)
    minetest.set_player_password(name, "")
    minetest.set_player_privs(name, privileges)
end
function say(name, line)
    for _, hear in ipairs(minetest.registered_on_chat_messages) do
        if hear(name, line) then return end
    end
end
function place(first, last)
    minetest.emerge_area(first, last or first, function(_, _, remaining)
        for x = first.x, remaining == 0 and (last or first).x or -math.huge, 16 do
            minetest.after(0, minetest.place_node, vector.new(x, first.y, first.z), { name = "story:red" })
        end
    end)
end
local function await_cue()
    local path = minetest.get_worldpath() .. "/cues/next"
    local cue = io.open(path)
    if cue then
        local lua = cue:read("*a")
        cue:close()
        os.remove(path)
        assert(loadstring(lua))()
        minetest.log("action", "cue taken")
    end
    minetest.after(0.05, await_cue)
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
    mkdirSync(join(world, "cues"));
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
        ...settings,
    };
    const config = join(home, "minetest.conf");
    writeFileSync(
        config,
        Object.entries(all)
            .map((pair) => `${pair.join(" = ")}\n`)
            .join(""),
    );
    const words = ["--world", world, "--config", config, "--logfile", ""];
    const game = start(t, "/usr/games/minetestserver", words, { env: { HOME: home } });
    await game.said(/listening on/);
    function direct(lua) {
        writeFileSync(join(home, "cue"), lua);
        renameSync(join(home, "cue"), join(world, "cues/next"));
        return game.said(/cue taken/);
    }
    return { ...game, direct };
}

const byHttp = (daemon, token) => ({
    "secure.http_mods": "chunkmap,story",
    "chunkmap.url": `http://127.0.0.1:${daemon.port}/`,
    "chunkmap.token": token,
});

/** Asks until the reply is a 200 that satisfies `isThere`. */
async function until(daemon, token, path, isThere = () => true) {
    for (const deadline = Date.now() + PATIENCE; ; await sleep(50)) {
        const reply = await daemon.ask(path, { headers: bearer(token) });
        if (reply.status === 200 && isThere(reply)) return reply;
        assert.ok(Date.now() < deadline, `${path} stays ${reply.body}\n${daemon.log()}`);
    }
}

for (const way of ["no settings", "a game token"]) {
    const title = `with ${way}, a player walks, signs in and gets exactly their land`;
    test(title, { timeout: 120000 }, async (t) => {
        const home = newFolder();
        const world = makeWorld(home);
        const map = { id: "main", sources: [world], explore_radius: 20 };
        const daemon = await startDaemon(t, { maps: [map] }, "--private");
        const grant = () => daemon.write("POST", "/tokens", { role: "game" });
        const settings = way === "a game token" ? byHttp(daemon, (await grant()).token) : {};
        const game = await startGame(t, home, world, settings);
        const playersAre = (isThere) =>
            until(daemon, ADMIN_TOKEN, "/players", (reply) => isThere(reply.json().players));
        const chunksIn = (reply, layer) =>
            reply.json().layers.find((it) => it.name === layer)?.chunks;

        // The land is a row of ten chunks. Sam sees its first two before the game has saved them.
        await game.direct(
            `spots.sam = { x = 7.5, y = 5, z = 7.5 }; spots.eve = { x = 151.5, y = 5, z = 7.5 }`,
        );
        await playersAre((players) => players.length === 2);
        await game.direct(`place(vector.new(8, 5, 8), vector.new(152, 5, 8))`);
        await until(daemon, ADMIN_TOKEN, "/info", (reply) => chunksIn(reply, "world") === 10);
        await game.direct(`spots.sam.x = 39.5`);
        await playersAre((players) => players.some((it) => it.id === "sam" && it.x === 40));

        assert.equal((await daemon.ask("/info")).json().sign_in, true);
        const { say, secret } = (await daemon.ask("/sign-in", { method: "POST" })).json();
        await game.direct(`say("eve", "/map 123456789"); say("eve", "<sam> ${say}")`);
        await game.direct(`say("sam", "${say}")`);
        const { token, player } = (await until(daemon, secret, "/sign-in")).json();
        assert.equal(player, "sam");
        const asSam = (path) => daemon.ask(path, { headers: bearer(token) });
        const seen = [];
        for (let x = 0; x < 10; x++)
            if ((await asSam(`/chunks/${x}/0?layer=player.sam`)).status === 200) seen.push(x);
        assert.deepEqual(seen, [0, 1, 2, 3]);
        assert.equal(chunksIn(await asSam("/info"), "player.sam"), 4);
        for (const layer of ["world", "player.eve"])
            assert.equal((await asSam(`/chunks/9/0?layer=${layer}`)).status, 403);
        const [sam, ...others] = (await asSam("/players")).json().players;
        assert.deepEqual([sam.y, sam.height, Math.round(sam.heading), others], [8, 5, 270, []]);

        const { token: visitor } = await daemon.write("POST", "/tokens", {
            role: "read",
            layers: ["shared.eve"],
        });
        for (const privilege of ["chunkmap_hidden", "interact", "mapserver_hide_player", "shout"]) {
            await game.direct(`grant("eve", { ${privilege} = true })`);
            const count = privilege.includes("hid") ? 0 : 1;
            await until(
                daemon,
                visitor,
                "/markers?live=1",
                (reply) => reply.json().markers.length === count,
            );
        }

        await game.direct(`spots.sam = nil`);
        const [eve] = (await playersAre((players) => !players[1].online)).json().players;
        assert.deepEqual([eve.id, eve.online], ["eve", true]);
        await game.stop();
        await playersAre((players) => way === "a game token" || !players[0].online);
        assert.doesNotMatch(game.log(), /ERROR\[(Main|Server)/);
    });
}

test(
    "a leaving player spoils neither later pushes nor another mod's",
    { timeout: 60000 },
    async (t) => {
        const home = newFolder();
        const daemon = await startDaemon(t, { maps: [{ id: "main" }] });
        const { token } = await daemon.write("POST", "/tokens", { role: "game" });
        const game = await startGame(t, home, makeWorld(home), byHttp(daemon, token));
        const samIs = (isThere) =>
            until(daemon, ADMIN_TOKEN, "/players", (reply) => reply.json().players.some(isThere));
        const webhook = createServer((request, reply) => reply.end()).listen(0, "127.0.0.1");
        t.after(() => webhook.close());
        await once(webhook, "listening");

        for (const x of [1, 2]) {
            await game.direct(`spots.sam = { x = ${x}, y = 5, z = 0 }`);
            await samIs((sam) => sam.online && sam.x === x + 0.5);
            await game.direct(`spots.sam = nil`);
            await samIs((sam) => !sam.online);
            const heard = once(webhook, "request");
            const url = `http://127.0.0.1:${webhook.address().port}/`;
            await game.direct(
                `http.fetch({ url = "${url}", method = "POST", data = "news" }, function() end)`,
            );
            assert.equal((await heard)[0].method, "POST");
        }
        assert.doesNotMatch(game.log(), /\[chunkmap\]/);
    },
);

// The daemon does not watch, so only the mod can bring it news.
for (const shows of [false, true]) {
    const what = shows ? "and with show_players the markers" : "but no player";
    test(`with a write token, a node reaches the map, ${what}`, { timeout: 60000 }, async (t) => {
        const home = newFolder();
        const world = makeWorld(home);
        const config = { maps: [{ id: "main", sources: [world] }] };
        const daemon = await startDaemon(t, config, "--no-watch");
        const { token } = await daemon.write("POST", "/tokens", {
            role: "write",
            layers: ["world"],
        });
        const game = await startGame(t, home, world, {
            ...byHttp(daemon, token),
            ...(shows && { "chunkmap.show_players": true }),
        });

        await game.direct(`spots.sam = { x = -3, y = 5, z = 40 }`);
        if (shows) {
            const marker = (await until(daemon, token, "/markers/player-sam")).json();
            assert.deepEqual([marker.name, marker.x, marker.y], ["sam", -2.5, 40.5]);
            assert.equal(Math.round(marker.heading), 270);
        }

        await until(daemon, token, "/ready");
        await game.direct(`place(spots.sam)`);
        const expected = Buffer.alloc(1024);
        expected.set([255, 0, 0, 255], 4 * (16 * 8 + 13));
        assert.deepEqual((await until(daemon, token, "/chunks/-1/2?format=rgba")).body, expected);
        const { status } = await daemon.ask("/markers/player-sam", { headers: bearer(token) });
        assert.equal(status, shows ? 200 : 404);
    });
}
