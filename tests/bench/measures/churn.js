// Hits while chunks change all over the world and the pool is full, beside hits while none changes.

import assert from "node:assert/strict";
import { metric, putChunk, tilePath } from "../daemon.js";
import { LOAD_CORE, readLoad, SERVER_CORE } from "../load.js";
import { Model } from "../model.js";
import { checkTiles } from "../pixels.js";
import { AT_LEAST, compared, figure, noted } from "../report.js";
import { inParallel, interleave, LOAD_SECONDS, paced, range, shuffled } from "../sampling.js";

const CHANGES_PER_SECOND = 100;
const BLANK_ROW = 1000; // tiles

/** Blank tiles are the smallest, so no pool holds more pictures. They lie north of the land. */
async function fillPool(daemon, bounds) {
    for (let y = (bounds[3] >> 8) + 2; !(await metric(daemon, "pool_evictions_total")); y++)
        await inParallel(16, range(BLANK_ROW), (x) =>
            daemon.get(tilePath({ level: 0, x: x - BLANK_ROW / 2, y })),
        );
}

export async function churn({ serve, bounds, chunks, fullTiles }) {
    const daemon = await serve([], SERVER_CORE);
    const model = new Model(chunks);
    await fillPool(daemon, bounds);
    await checkTiles(daemon, model, fullTiles);

    const order = shuffled(chunks);
    let next = 0;
    async function changeChunk() {
        const chunk = order[next++ % order.length];
        const rgba = Buffer.from(chunk.rgba);
        rgba.set([next % 2, 0, 1, 255], 4 * (next % 256));
        model.write({ ...chunk, rgba });
        assert.equal(await putChunk(daemon, { ...chunk, rgba }), 1, "a write changed nothing");
    }

    const hits = () => readLoad(daemon, fullTiles, { connections: 64, ...LOAD_CORE });
    const changes = () =>
        paced(CHANGES_PER_SECOND * LOAD_SECONDS, 1000 / CHANGES_PER_SECOND, changeChunk);
    const [changing, still] = await interleave([
        async () => (await Promise.all([hits(), changes()]))[0],
        hits,
    ]);
    await checkTiles(daemon, model, fullTiles);
    const pictures = await metric(daemon, "pool_pictures");
    await daemon.stop();
    return [
        compared(`Hits per second while ${CHANGES_PER_SECOND} chunks a second change, pool full`, {
            ours: changing.rate,
            peer: still.rate,
            beside: "none changing",
            goal: AT_LEAST,
            must: 0.8,
            aim: 0.95,
        }),
        noted(
            `Server CPU for such a hit, among ${figure(pictures)} pictures`,
            `${figure(changing.cpu, "µs")}; with none changing, ${figure(still.cpu, "µs")}`,
        ),
    ];
}
