// Hits while chunks change all over the world and the pool is full, beside hits while none changes.

import assert from "node:assert/strict";
import { metric, putChunk } from "../daemon.js";
import { LOAD_CORE, readLoad, SERVER_CORE } from "../load.js";
import { Model } from "../model.js";
import { checkTiles } from "../pixels.js";
import { AT_LEAST, compared, figure, noted } from "../report.js";
import { interleave, LOAD_SECONDS, paced, range } from "../sampling.js";
import { smallChanges } from "../world.js";

const CHANGES_PER_SECOND = 100;
/** A square of blank tiles is more than the daemon draws in a second. */
const SIDE = 128;

/** Blank tiles are the smallest, so no pool holds more pictures. They lie north of the land. */
async function fillPool(daemon, bounds) {
    for (let y = (bounds[3] >> 8) + 2; !(await metric(daemon, "pool_evictions_total")); y += SIDE) {
        const square = range(SIDE).flatMap((row) =>
            range(SIDE).map((x) => ({ level: 0, x, y: y + row })),
        );
        await readLoad(daemon, square, { connections: 64, seconds: 1 });
    }
}

export async function churn({ serve, bounds, chunks, fullTiles }) {
    const daemon = await serve([], SERVER_CORE);
    const model = new Model(chunks);
    await fillPool(daemon, bounds);
    await checkTiles(daemon, model, fullTiles);

    const changed = smallChanges(chunks);
    async function changeChunk() {
        const chunk = changed.next().value;
        model.write(chunk);
        assert.equal(await putChunk(daemon, chunk), 1, "a write changed nothing");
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
