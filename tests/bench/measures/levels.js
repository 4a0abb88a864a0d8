// A miss on the fullest tiles of every level.

import { costPerRequest, tilePath } from "../daemon.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, range } from "../sampling.js";

/** Those that are within a tenth of the fullest. */
function fullest(tiles) {
    const most = Math.max(...tiles.map(({ explored }) => explored));
    return tiles.filter(({ explored }) => explored >= 0.9 * most);
}

export async function levels(world) {
    const daemon = await world.serve(["--pool-mb", 0]);
    const trials = [world.fullTiles, ...world.levels.slice(1).map(fullest)].map((tiles) => {
        const paths = range(120).map((i) => tilePath(tiles[i % tiles.length]));
        return () => costPerRequest(daemon, paths);
    });
    const costs = (await interleave(trials)).map(({ cpu }) => cpu);
    await daemon.stop();
    const worst = costs.indexOf(Math.max(...costs.slice(1)), 1);
    return [
        compared(`CPU for a miss at the worst coarser level, which is ${worst}`, {
            ours: costs[worst],
            peer: costs[0],
            beside: "level 0",
            unit: "ms",
            goal: AT_MOST,
            must: 2,
            aim: 1.2,
        }),
        noted("CPU for a miss at levels 0 to 17, ms", costs.map((ms) => figure(ms)).join(", ")),
    ];
}
