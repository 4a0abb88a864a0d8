// The first misses of a daemon that has just started, beside libpng only encoding the same pixels.

import { costPerRequest, startDaemon, tilePath } from "../daemon.js";
import { checkTiles, libpngTrial } from "../pixels.js";
import { compared, timesBetter } from "../report.js";
import { interleave, REPEATS } from "../sampling.js";

const MISSES = 72;

export async function cold({ serve, model, levels }) {
    const tiles = [...levels[0]].sort((a, b) => b.explored - a.explored).slice(0, MISSES);
    const { store, stop } = await serve();
    await stop();

    async function firstMisses() {
        const daemon = await startDaemon(store);
        const cost = await costPerRequest(daemon, tiles.map(tilePath));
        await checkTiles(daemon, model, tiles);
        await daemon.stop();
        return cost;
    }

    const trials = [firstMisses, libpngTrial(model, tiles)];
    const [ours, libpng] = await interleave(trials, 2 * REPEATS - 1);
    return [
        compared(`CPU for each of the first ${tiles.length} misses of a newly started daemon`, {
            ours: ours.cpu,
            peer: libpng.cpu,
            beside: "libpng, encoding only",
            unit: "ms",
            goal: timesBetter("less"),
            must: 12,
            aim: 25,
        }),
    ];
}
