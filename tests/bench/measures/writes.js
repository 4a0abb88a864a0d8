// Sustained durable writes: the world's chunks are overwritten with each other's colours.

import { postChunks, putChunk } from "../daemon.js";
import { expectPixels } from "../pixels.js";
import { figure, noted } from "../report.js";
import { inParallel, interleave, LOAD_SECONDS, range, shuffled, wallMs } from "../sampling.js";

const BATCH = 256;
export const WAYS = [
    { name: "single, 1 connection", lanes: 1, size: 1 },
    { name: "single, 16 connections", lanes: 16, size: 1 },
    { name: `batches of ${BATCH}, 2 connections`, lanes: 2, size: BATCH },
];

/** Gives a trial that writes the chunks in some order and way, and tells how many changed a second. */
export function writeTrial(daemon, chunks) {
    const send = (batch) =>
        batch.length === 1 ? putChunk(daemon, batch[0]) : postChunks(daemon, batch);
    let shift = 0;

    /** Each pass over the world takes its colours from a tile further on. */
    function* batchesUntil(end, order, size) {
        for (let at = 0; performance.now() < end; at = at + size < order.length ? at + size : 0) {
            if (at === 0) shift += 257;
            yield order
                .slice(at, at + size)
                .map((i) => ({ ...chunks[i], rgba: chunks[(i + shift) % chunks.length].rgba }));
        }
    }

    return async (order, { lanes, size }) => {
        const batches = batchesUntil(performance.now() + LOAD_SECONDS * 500, order, size);
        let changed = 0;
        let last;
        const ms = await wallMs(() =>
            inParallel(lanes, batches, async (batch) => {
                last = batch[0];
                const count = await send(batch);
                changed += count;
            }),
        );
        const path = `/chunks/${last.x}/${last.y}?format=rgba`;
        expectPixels(await daemon.get(path), last.rgba, path);
        return { rate: (changed / ms) * 1000 };
    };
}

export async function writes({ serve, chunks }) {
    const daemon = await serve();
    const adjacent = range(chunks.length);
    const scattered = shuffled(adjacent);
    const trial = writeTrial(daemon, chunks);
    const rows = [];
    for (const way of WAYS) {
        const [near, far] = await interleave(
            [adjacent, scattered].map((order) => () => trial(order, way)),
        );
        const rates = `${figure(near.rate)} adjacent, ${figure(far.rate)} scattered`;
        rows.push(noted(`Chunks changed per second, ${way.name}`, rates));
    }
    await daemon.stop();
    return rows;
}
