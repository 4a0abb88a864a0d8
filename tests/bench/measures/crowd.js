// A save of 200 players: what importing it writes, and what following it costs while the game
// writes files that hold no map.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import { ADMIN, listLayers, newStore, startDaemon } from "../daemon.js";
import { AT_MOST, compared, figure, noted, ownAtMost } from "../report.js";
import { inParallel, isQuick, range, wallMs } from "../sampling.js";
import { bytesIn, bytesWrittenBy, cores, cpuMs, newFolder, remove } from "../system.js";
import { importInto } from "../world.js";

const PLAYERS = isQuick ? 8 : 200;
const SECONDS = isQuick ? 2 : 30; // The daemon rescans every 10 s.
const VERSION_BYTES = 4;
const CHUNK_BYTES = 512;

/** Gives, for each player of the save, the names and bytes of their region files. */
function readRegions(save) {
    const listing = (folder) => readdirSync(folder, { withFileTypes: true });
    const players = join(save, "Player");
    try {
        return listing(players)
            .filter((entry) => entry.isDirectory())
            .map(({ name }) => join(players, name))
            .map((folder) =>
                listing(folder).map(({ name }) => [name, readFileSync(join(folder, name))]),
            );
    } catch {
        return [];
    }
}

/** Leaves a disc of the region unexplored. Its place and size follow from the seed. */
async function withHole(region, seed) {
    const plain = gunzipSync(region.subarray(VERSION_BYTES));
    const [x, y, radius] = [seed % 31, seed % 29, 4 + (seed % 13)];
    for (const i of range(32 * 32))
        if (Math.hypot((i % 32) - x, (i >> 5) - y) < radius)
            plain.fill(0, i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES);
    return Buffer.concat([region.subarray(0, VERSION_BYTES), await promisify(gzip)(plain)]);
}

const accountOf = (player) => `EOS_${String(player).padStart(32, "0")}`;

/** Each player has the land of a real one, with holes of their own in a quarter of its regions. */
async function makeCrowd(save, originals, players) {
    await inParallel(cores.length, range(players), async (player) => {
        const folder = join(save, "Player", accountOf(player));
        const copy = Math.floor(player / originals.length);
        mkdirSync(folder, { recursive: true });
        for (const [i, [name, region]] of originals[player % originals.length].entries())
            writeFileSync(
                join(folder, name),
                (copy + i) % 4 ? region : await withHole(region, player * 101 + i),
            );
    });
}

async function shareOfCoreWhileGameWrites(store, save) {
    const daemon = await startDaemon(store, [save]);
    const state = async () => JSON.parse(await daemon.get("/info", { headers: ADMIN })).sources[0];
    while ((await state()).state !== "current") await sleep(100);
    assert.equal((await listLayers(daemon)).length, PLAYERS + 1, "some players have no layer");
    await sleep(1000); // A second survey follows the first, for what changed before the watch.

    const before = cpuMs(daemon.pid);
    const wall = await wallMs(async () => {
        for (const i of range(2 * SECONDS)) {
            writeFileSync(join(save, "Player", `${accountOf(i % PLAYERS)}.ttp`), `${i}`);
            writeFileSync(join(save, "main.ttw"), `${i}`);
            await sleep(500);
        }
    });
    const share = (100 * (cpuMs(daemon.pid) - before)) / wall;
    await daemon.stop();
    return share;
}

export async function crowd({ source }) {
    const originals = readRegions(source[0]);
    if (!originals.length)
        return [noted(`A save of ${PLAYERS} players`, "**skipped**: it is made from .7rm files")];
    const [save, store] = [newFolder(), newStore()];
    await makeCrowd(save, originals, PLAYERS);
    const size = bytesIn(save) / 1e6;
    let wall;
    const written = await bytesWrittenBy(async () => {
        wall = await wallMs(() => importInto(store, [save]));
    });
    const stored = bytesIn(store) / 1e6;
    const share = await shareOfCoreWhileGameWrites(store, save);
    remove(save);
    remove(store);
    return [
        compared(`Bytes written while importing ${PLAYERS} players`, {
            ours: written / 1e6,
            peer: size,
            beside: "their save",
            unit: "MB",
            goal: AT_MOST,
            must: 2,
            aim: 1,
        }),
        compared("CPU for following that save, while other files are written twice a second", {
            ours: share,
            peer: 100,
            beside: "one core",
            unit: "%",
            goal: ownAtMost("%"),
            must: 2,
            aim: 0.5,
        }),
        noted("That import", `${figure(wall / 1000, "s")}, for a store of ${figure(stored, "MB")}`),
    ];
}
