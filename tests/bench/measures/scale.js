// Misses, memory and the cost of a moment in large worlds, paved with the fully explored tiles of the real one.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import {
    costPerRequest,
    listLayers,
    newStore,
    postChunks,
    putChunk,
    startDaemon,
    takeMoment,
    tilePath,
} from "../daemon.js";
import { Model } from "../model.js";
import { checkTiles } from "../pixels.js";
import { AT_MOST, compared, figure, noted, ownAtMost } from "../report.js";
import { inParallel, interleave, isQuick, range, REPEATS, shuffled, wallMs } from "../sampling.js";
import { cpuMs, peakMB, remove, residentMB } from "../system.js";

const SIZES = isQuick ? [5000, 50_000] : [500_000, 5_000_000];
const SIZE_BESIDE_MOMENTS = isQuick ? 500 : 50_000;
const MOMENTS = 40;
const MISSES = isQuick ? 200 : 1000;
const TILES_PER_BATCH = 32;
const MEMORY_LIMIT_MB = 150;

/** A square of level-0 tiles, its last row short, and the chunks of any of them. */
function pave({ chunks, fullTiles }, size) {
    const stones = fullTiles.map(({ x, y }) =>
        chunks.filter((chunk) => chunk.x >> 4 === x && chunk.y >> 4 === y),
    );
    const count = Math.ceil(size / 256);
    const side = Math.ceil(Math.sqrt(count));
    return {
        tiles: range(count).map((i) => ({ level: 0, x: i % side, y: Math.floor(i / side) })),
        chunksOf: (tile) =>
            stones[(tile.y * side + tile.x) % stones.length].map(({ x, y, rgba }) => ({
                x: tile.x * 16 + (x & 15),
                y: tile.y * 16 + (y & 15),
                rgba,
            })),
    };
}

async function buildWorld(world, size) {
    const { tiles, chunksOf } = pave(world, size);
    const store = newStore();
    const daemon = await startDaemon(store);
    const batches = range(Math.ceil(tiles.length / TILES_PER_BATCH)).map((i) =>
        tiles.slice(i * TILES_PER_BATCH, (i + 1) * TILES_PER_BATCH),
    );
    const ms = await wallMs(() =>
        inParallel(2, batches, (batch) => postChunks(daemon, batch.flatMap(chunksOf))),
    );
    const [{ chunks }] = await listLayers(daemon);
    assert.equal(chunks, tiles.length * 256, "the large world lacks chunks");
    const writingMB = peakMB(daemon.pid);

    const spread = shuffled(tiles);
    for (const tile of spread.slice(0, 20)) {
        const near = tiles.filter(({ x, y }) => Math.hypot(x - tile.x, y - tile.y) < 2);
        await checkTiles(daemon, new Model(near.flatMap(chunksOf)), [tile]);
    }
    await daemon.stop();
    return { store, chunks, ms, writingMB, paths: spread.map(tilePath) };
}

/** Each trial goes on to further tiles. */
function missTrial(daemon, { paths }) {
    let next = 0;
    return async () => {
        const some = range(MISSES).map(() => paths[next++ % paths.length]);
        return { ...(await costPerRequest(daemon, some)), resident: residentMB(daemon.pid) };
    };
}

async function peakAtDefaults({ store, paths }) {
    const daemon = await startDaemon(store);
    await inParallel(64, paths, (path) => daemon.get(path));
    const peak = peakMB(daemon.pid);
    await daemon.stop();
    return peak;
}

/** A write comes before each moment, so that it has something to record. */
function momentTrial(daemon, { chunks }) {
    let next = 0;
    return async () => {
        let [cpu, wall] = [0, 0];
        for (let i = 0; i < MOMENTS; i++) {
            await putChunk(daemon, { ...chunks[next++ % chunks.length], x: 0, y: 0 });
            const before = cpuMs(daemon.pid);
            wall += await wallMs(() => takeMoment(daemon));
            cpu += cpuMs(daemon.pid) - before;
        }
        return { cpu: cpu / MOMENTS, wall: wall / MOMENTS };
    };
}

async function momentRows(world, large) {
    const worlds = [await buildWorld(world, SIZE_BESIDE_MOMENTS), large];
    const daemons = await Promise.all(worlds.map(({ store }) => startDaemon(store)));
    const trials = daemons.map((daemon) => momentTrial(daemon, world));
    const [peer, ours] = await interleave(trials, 2 * REPEATS - 1);
    for (const daemon of daemons) await daemon.stop();
    const [few, many] = worlds.map(({ chunks }) => figure(chunks, "chunks"));
    return [
        compared(`Wait for taking a moment, world of ${many}`, {
            ours: ours.wall,
            peer: peer.wall,
            beside: few,
            unit: "ms",
            goal: AT_MOST,
            must: 1.5,
            aim: 1,
        }),
        noted(
            `CPU for taking a moment, world of ${many}`,
            `${figure(ours.cpu, "ms")}; with ${few}, ${figure(peer.cpu, "ms")}`,
        ),
    ];
}

export async function scale(world) {
    const worlds = [await buildWorld(world, SIZES[0]), await buildWorld(world, SIZES[1])];
    const daemons = await Promise.all(
        worlds.map(({ store }) => startDaemon(store, ["--pool-mb", 0])),
    );
    const trials = daemons.map((daemon, i) => missTrial(daemon, worlds[i]));
    const [small, large] = await interleave(trials, 2 * REPEATS - 1);
    for (const daemon of daemons) await daemon.stop();
    const peak = await peakAtDefaults(worlds[1]);
    const moments = await momentRows(world, worlds[1]);
    for (const { store } of worlds) remove(dirname(store));

    const [few, many] = worlds.map(({ chunks }) => figure(chunks, "chunks"));
    const { chunks, ms, writingMB } = worlds[1];
    const row = (measure, key, unit) =>
        compared(`${measure}, world of ${many}`, {
            ours: large[key],
            peer: small[key],
            beside: few,
            unit,
            goal: AT_MOST,
            must: 1.3,
            aim: 1,
        });
    return [
        row("CPU for a miss", "cpu", "ms"),
        row("Resident memory without a pool", "resident", "MB"),
        ...moments,
        noted(
            `Wait for a miss, world of ${many}`,
            `${figure(large.wall, "ms")}; with ${few}, ${figure(small.wall, "ms")}`,
        ),
        noted(
            `Peak memory at the defaults, serving every level-0 tile of ${many}`,
            `${figure(peak, "MB")} (${ownAtMost("MB").judge(MEMORY_LIMIT_MB, null, peak)})`,
        ),
        noted(
            "Filling that world through POST /chunks",
            `${figure((chunks / ms) * 1000)} chunks per second, peak ${figure(writingMB, "MB")}`,
        ),
    ];
}
