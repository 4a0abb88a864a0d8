// From a write, through its event, to holding fresh tiles at levels 0 and 17, under read load.
//
// One chunk among many seldom changes a pixel of level 17, and then a stale tile would pass for
// fresh. So each write has two chunks: one in a tile that the readers ask for, and one on its own.

import { on } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { postChunks, tilePath } from "../daemon.js";
import { readLoad } from "../load.js";
import { MAX_LEVEL, Model } from "../model.js";
import { decode, expectPixels } from "../pixels.js";
import { compared, figure, noted, timesBetter } from "../report.js";
import { LOAD_SECONDS, median, percentile, REPEATS } from "../sampling.js";

const PEER_DEFAULT_MS = 5000;
const LOAD_MARGIN_MS = 200;
const CONNECTIONS = 64;
const LONE = { x: 1 << 20, y: 1 << 20 };
const COARSEST = { level: MAX_LEVEL, x: 0, y: 0 };

/** Reads on until events have covered all the chunks. */
async function awaitEvents(lines, chunks) {
    while (chunks.length) {
        const [line] = (await lines.next()).value;
        const area = line.startsWith("data:") && JSON.parse(line.slice(5)).area;
        if (!area) continue;
        const [west, south, east, north] = area.map((units) => units / 16);
        chunks = chunks.filter(({ x, y }) => x < west || x >= east || y < south || y >= north);
    }
}

async function writeAndFetch(daemon, lines, tile, serial) {
    const rgba = Buffer.alloc(1024, Uint8Array.of(serial, serial >> 8, 1, 255));
    const chunks = [
        { x: tile.x * 16 + 8, y: tile.y * 16 + 8, rgba },
        { ...LONE, rgba },
    ];
    const tiles = [tile, COARSEST];
    const fetchTiles = () => Promise.all(tiles.map((each) => daemon.get(tilePath(each))));
    const start = performance.now();
    const [, pngs] = await Promise.all([
        postChunks(daemon, chunks),
        awaitEvents(lines, chunks).then(fetchTiles),
    ]);
    return { ms: performance.now() - start, chunks, tiles, pngs };
}

async function checkSamples(model, samples) {
    const pictures = await decode(samples.flatMap(({ pngs }) => pngs));
    for (const { chunks, tiles } of samples) {
        for (const chunk of chunks) model.write(chunk);
        for (const tile of tiles)
            expectPixels(pictures.shift(), model.tile(tile), `${tilePath(tile)} after a write`);
    }
}

export async function freshness({ serve, chunks, levels, fullTiles }) {
    const daemon = await serve();
    const model = new Model(chunks);
    const events = await daemon.open("/events");
    const signal = AbortSignal.timeout(300_000);
    const lines = on(createInterface(events), "line", { signal });
    const waits = [];
    const rates = [];

    async function sampleDuringLoad() {
        const end = performance.now() + LOAD_SECONDS * 1000 - LOAD_MARGIN_MS;
        await setTimeout(LOAD_MARGIN_MS);
        const samples = [];
        do {
            const tile = fullTiles[waits.length % fullTiles.length];
            samples.push(await writeAndFetch(daemon, lines, tile, waits.length));
            waits.push(samples.at(-1).ms);
        } while (performance.now() < end);
        return samples;
    }

    for (let repeat = 0; repeat < REPEATS; repeat++) {
        const load = readLoad(daemon, levels.flat(), { connections: CONNECTIONS });
        const [{ rate }, samples] = await Promise.all([load, sampleDuringLoad()]);
        rates.push(rate);
        await checkSamples(model, samples);
    }
    await lines.return();
    events.destroy();
    await daemon.stop();
    return [
        compared("Write, to event, to fresh tiles at levels 0 and 17, p99 under read load", {
            ours: percentile(waits, 0.99),
            peer: PEER_DEFAULT_MS,
            beside: "the quickest peer's default (not run)",
            unit: "ms",
            goal: timesBetter("sooner"),
            must: 50,
            aim: 500,
        }),
        noted(
            "Write to fresh tiles, median",
            `${figure(median(waits), "ms")} over ${figure(waits.length)} writes, beside ` +
                `${figure(median(rates))} reads per second on ${CONNECTIONS} connections`,
        ),
    ];
}
