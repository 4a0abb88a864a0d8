// Checks of served pictures. A wrong pixel ends the run.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tilePath } from "./daemon.js";
import { TILE_SIDE } from "./model.js";
import { built, newFolder, remove, run } from "./system.js";

/** The RGBA pixels of pictures of one size. */
export async function decode(pngs) {
    const folder = newFolder();
    const files = pngs.map((png, i) => {
        writeFileSync(join(folder, `${i}.png`), png);
        return join(folder, `${i}.png`);
    });
    const all = await run([built("bench-png"), "decode", ...files]);
    remove(folder);
    const size = all.length / pngs.length;
    return pngs.map((_, i) => all.subarray(i * size, (i + 1) * size));
}

export function expectPixels(got, wanted, what) {
    assert(got.equals(wanted), `${what} has wrong pixels`);
}

/** Gives the tiles as they were served. */
export async function checkTiles(server, model, tiles) {
    const pngs = [];
    for (const tile of tiles) pngs.push(await server.get(tilePath(tile)));
    const pictures = await decode(pngs);
    tiles.forEach((tile, i) => expectPixels(pictures[i], model.tile(tile), tilePath(tile)));
    return pngs;
}

/** Gives a trial in which libpng encodes the tiles: its CPU in ms, and its bytes, for each. */
export function libpngTrial(model, tiles) {
    const input = Buffer.concat(tiles.map((tile) => model.tile(tile)));
    return async () => {
        const told = JSON.parse(await run([built("bench-png"), "encode", TILE_SIDE], { input }));
        return { cpu: (told.seconds * 1000) / tiles.length, bytes: told.bytes / tiles.length };
    };
}
