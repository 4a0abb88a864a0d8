// A miss in the past among many moments, beside one of the same tile in the present.

import { costPerRequest, postChunks, takeMoment, tilePath } from "../daemon.js";
import { Model } from "../model.js";
import { checkTiles } from "../pixels.js";
import { AT_MOST, compared, figure } from "../report.js";
import { interleave, isQuick, range, REPEATS, shuffled } from "../sampling.js";

const MOMENTS = isQuick ? 100 : 1000;
const CHANGES = 8;
const MISSES = 400;

export async function past({ serve, chunks, fullTiles }) {
    const tiles = fullTiles.slice(0, 16);
    const isIn = (tile, chunk) => chunk.x >> 4 === tile.x && chunk.y >> 4 === tile.y;
    const busy = chunks.filter((chunk) => tiles.some((tile) => isIn(tile, chunk)));
    const order = shuffled(range(busy.length));
    // A chunk takes the colours of a near one, so the tiles stay as costly to draw as they were.
    const changes = range(MOMENTS * CHANGES).map((i) => {
        const at = order[i % order.length];
        return { ...busy[at], rgba: busy[at ^ (1 + Math.floor(i / order.length))].rgba };
    });

    const daemon = await serve(["--pool-mb", 0, "--public-history"]);
    const moments = [];
    for (const i of range(MOMENTS)) {
        await postChunks(daemon, changes.slice(i * CHANGES, (i + 1) * CHANGES));
        moments.push(await takeMoment(daemon));
    }
    const halfway = new Model([...chunks, ...changes.slice(0, changes.length / 2)]);
    await checkTiles(
        daemon,
        halfway,
        tiles.map((tile) => ({ ...tile, at: moments[MOMENTS / 2 - 1] })),
    );

    const spread = shuffled(moments);
    const [then, now] = await interleave(
        [(i) => spread[i % MOMENTS], () => null].map((momentOf) => {
            const paths = range(MISSES).map((i) =>
                tilePath({ ...tiles[i % tiles.length], at: momentOf(i) }),
            );
            return () => costPerRequest(daemon, paths);
        }),
        2 * REPEATS - 1,
    );
    await daemon.stop();
    return [
        compared(`CPU for a miss in the past, among ${figure(MOMENTS)} moments`, {
            ours: then.cpu,
            peer: now.cpu,
            beside: "the present",
            unit: "ms",
            goal: AT_MOST,
            must: 1.3,
            aim: 1,
        }),
    ];
}
