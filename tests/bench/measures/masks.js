// A miss on tiles that a mask's edge crosses, beside the same tiles without masks.

import assert from "node:assert/strict";
import { ADMIN, costPerRequest, tilePath } from "../daemon.js";
import { AT_MOST, compared } from "../report.js";
import { interleave, range, REPEATS } from "../sampling.js";

const TILES = 32;

export async function masks({ serve, fullTiles }) {
    const daemon = await serve(["--pool-mb", 0]);
    const tiles = fullTiles.slice(0, TILES);
    const paths = range(500).map((i) => tilePath(tiles[i % tiles.length]));
    // A narrow mask leaves nearly all of the tile to encode, so it saves no work.
    const strips = tiles.map(({ x, y }) => [256 * x + 100, 256 * y, 256 * x + 102, 256 * (y + 1)]);
    const eachMask = (method, bodyOf) =>
        Promise.all(
            strips.map((area, i) =>
                daemon.get(`/masks/${i}`, { method, headers: ADMIN, body: bodyOf?.(area) }),
            ),
        );
    const whole = await daemon.get(paths[0]);
    async function withMasks() {
        await eachMask("PUT", (area) => JSON.stringify({ area }));
        assert(!whole.equals(await daemon.get(paths[0])), "the mask hides nothing");
        const cost = await costPerRequest(daemon, paths);
        await eachMask("DELETE");
        return cost;
    }
    const [masked, plain] = await interleave(
        [withMasks, () => costPerRequest(daemon, paths)],
        2 * REPEATS - 1,
    );
    await daemon.stop();
    return [
        compared(`CPU for a miss on a mask's edge, with ${strips.length} masks on the map`, {
            ours: masked.cpu,
            peer: plain.cpu,
            beside: "no masks",
            unit: "ms",
            goal: AT_MOST,
            must: 1.1,
            aim: 1.05,
        }),
    ];
}
