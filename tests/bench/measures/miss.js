// A whole request that misses the pool, beside libpng doing nothing but encode the same pixels.

import { costPerRequest, tilePath } from "../daemon.js";
import { checkTiles, libpngTrial } from "../pixels.js";
import { AT_MOST, compared, timesBetter } from "../report.js";
import { interleave, range, REPEATS, sum } from "../sampling.js";

export async function miss({ serve, model, fullTiles }) {
    const count = fullTiles.length;
    const daemon = await serve(["--pool-mb", 0]);
    const pngs = await checkTiles(daemon, model, fullTiles);
    const paths = range(500).map((i) => tilePath(fullTiles[i % count]));
    const [ours, libpng] = await interleave(
        [() => costPerRequest(daemon, paths), libpngTrial(model, fullTiles)],
        2 * REPEATS - 1,
    );
    await daemon.stop();
    return [
        compared(`CPU for a whole pool miss, ${count} fully explored tiles`, {
            ours: ours.cpu,
            peer: libpng.cpu,
            beside: "libpng, encoding only",
            unit: "ms",
            goal: timesBetter("less"),
            must: 10,
            aim: 25,
        }),
        compared("Bytes of such a tile", {
            ours: sum(pngs.map((png) => png.length)) / count,
            peer: libpng.bytes,
            beside: "libpng",
            goal: AT_MOST,
            must: 0.6,
            aim: 0.5,
        }),
    ];
}
