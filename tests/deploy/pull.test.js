// deploy/chunkmap-pull with the real rclone, against rclone's SFTP server on the loopback interface.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { freePort, newFolder, start, startDaemon } from "./harness.js";

const PULL = fileURLToPath(new URL("../../deploy/chunkmap-pull", import.meta.url));
const READ = [
    "server.properties",
    "usercache.json",
    "plugins/WorldGuard/worlds/world/regions.yml",
    "Our world; é/level.dat",
    "Our world; é/region/r.0.0.mca",
    "Our world; é/dimensions/mod/moon/region/r.0.-1.mca",
    "Our world; é/playerdata/1.dat",
    "world_nether/DIM-1/region/r.0.0.mca",
    ".local/share/7DaysToDie/Saves/Navezgane/Ours/Player/EOS_1/r.0.0.7rm",
    "worlds/Bedrock level/db/000005.ldb",
];
const UNREAD = [
    "paper.jar",
    "logs/latest.log",
    "plugins/dynmap/web/tiles/0.png",
    "Our world; é/entities/r.0.0.mca",
    "Our world; é/dimensions/mod/moon/poi/r.0.0.mca",
    ".local/share/7DaysToDie/Saves/Navezgane/Ours/Region/r.0.0.7rg",
];

const filesIn = (folder) =>
    execFileSync("find", [folder, "-type", "f", "-printf", "%P\n"], { encoding: "utf8" })
        .split("\n")
        .filter((path) => path && !path.startsWith(".chunkmap-pull"))
        .sort();

async function startHost(t) {
    const [home, port] = [newFolder(), await freePort()];
    const [root, copy] = [join(home, "host"), join(home, "copy")];
    mkdirSync(root);
    const env = { PATH: process.env.PATH, HOME: home, RCLONE_CONFIG: join(home, "rclone.conf") };
    const password = execFileSync("rclone", ["obscure", "secret"], { env });
    const remote = `[host]\ntype = sftp\nhost = 127.0.0.1\nport = ${port}\nuser = game\n`;
    writeFileSync(env.RCLONE_CONFIG, `${remote}shell_type = none\npass = ${password}`);
    // Small keys of our own spare the server from making slow ones.
    const key = join(home, "key.pem");
    execFileSync("openssl", ["ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key]);
    const flags = `--addr 127.0.0.1:${port} --user game --pass secret --read-only --dir-cache-time 0`;
    const server = start(t, "rclone", ["serve", "sftp", root, "--key", key, ...flags.split(" ")], {
        env,
    });
    await server.said(/listening on/);
    let time = 1600000000;
    function write(path, content = path) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
        utimesSync(join(root, path), ++time, time);
    }
    const pull = async (from = "host:", into = copy) =>
        (await promisify(execFile)(PULL, [from, into], { env })).stderr;
    const read = (path) => readFileSync(join(copy, path), "utf8");
    return { root, copy, env, write, pull, read };
}

test("a pull takes what is read, and nothing that the game is writing", async (t) => {
    const { root, copy, write, pull, read } = await startHost(t);
    for (const path of [...READ, ...UNREAD]) write(path);
    assert.match(await pull(), /10 files pulled, 0 removed, 0 changing/);
    assert.deepEqual(filesIn(copy), [...READ].sort());
    assert.equal(statSync(join(copy, "server.properties")).mode & 0o077, 0);

    const [busy, calm, table] = [READ[4], READ[5], "worlds/Bedrock level/db/000007.ldb"];
    const untouched = statSync(join(copy, READ[3])).ino;
    write(calm, "saved");
    write(table);
    rmSync(join(root, READ[7]));
    rmSync(join(root, READ[9]));
    const save = () =>
        [busy, "worlds/Bedrock level/db/000008.log"].map((path) => write(path, "torn"));
    save();
    const game = setInterval(save, 50);
    const log = await pull().finally(() => clearInterval(game));
    assert.match(log, /1 files pulled, 1 removed, 2 changing/);
    assert.equal(read(busy), busy);
    assert.equal(read(calm), "saved");
    assert.deepEqual(readdirSync(join(copy, dirname(table))), ["000005.ldb"]);
    assert.equal(statSync(join(copy, READ[3])).ino, untouched);

    write(busy, "whole");
    await pull();
    assert.equal(read(busy), "whole");
    assert.deepEqual(readdirSync(join(copy, dirname(table))), ["000007.ldb", "000008.log"]);

    await assert.rejects(pull("host:logs"), /has no server.properties/);
    await assert.rejects(pull("host:", root), /is not empty/);
    assert.ok(existsSync(join(copy, busy)));
});

test("the daemon follows a copy that is pulled on a timer", async (t) => {
    const { copy, env, write } = await startHost(t);
    const settings = { ServerName: "Rented", GameWorld: "Navezgane", GameName: "Ours" };
    const rows = Object.entries({ ...settings, UserDataFolder: "/home/container/data" }).map(
        ([name, value]) => `<property name="${name}" value="${value}"/>`,
    );
    write("serverconfig.xml", `<ServerSettings>${rows.join("")}</ServerSettings>`);
    const sleepAt = (x) =>
        write(
            "data/Saves/Navezgane/Ours/players.xml",
            `<persistentplayerdata><player id="1"><bedroll pos="${x},60,5"/></player></persistentplayerdata>`,
        );
    sleepAt(7);
    const puller = start(t, PULL, ["host:", copy, "0"], { env });
    await puller.said(/2 files pulled/);
    const daemon = await startDaemon(t, { maps: [{ id: "main", sources: [copy] }] });
    assert.equal((await daemon.ask("/info")).json().name, "Rented");
    sleepAt(9);
    const bedroll = async () => (await daemon.write("GET", "/markers")).markers[0]?.x;
    while (Math.floor(await bedroll()) !== 9) await new Promise((done) => setTimeout(done, 100));
});
