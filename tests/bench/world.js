// The world that is measured: a save or the demo's, imported into a store and read back as chunks.

import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { ADMIN, listLayers, newStore, startDaemon, tilePath } from "./daemon.js";
import { MAX_LEVEL, Model, TILE_SIDE } from "./model.js";
import { checkTiles, decode } from "./pixels.js";
import { inParallel, isQuick, range, shuffled, sum } from "./sampling.js";
import { built, newFolder, run } from "./system.js";

const SHARED = fileURLToPath(new URL("../../../shared/data/7dtd", import.meta.url));
const USUAL_SAVE = join(SHARED, "saves/v1.0-4players");

export const importInto = (store, source, program = built("chunkmap")) =>
    run([program, "import", "--db", store, ...source]);

export function tilesOver([west, south, east, north], level) {
    const shift = 8 + level;
    const tiles = [];
    for (let y = south >> shift; y <= (north - 1) >> shift; y++)
        for (let x = west >> shift; x <= (east - 1) >> shift; x++) tiles.push({ level, x, y });
    return tiles;
}

/** A pixel of level 4 is a chunk, so that level says which to ask for. They come tile by tile. */
async function readWorldLayer(daemon) {
    const layer = (await listLayers(daemon)).find(({ name }) => name === "world");
    assert(layer?.chunks, "the save has no explored chunks");
    const chunks = [];
    for (const tile of tilesOver(layer.bounds, 4)) {
        const [rgba] = await decode([await daemon.get(`${tilePath(tile)}?border=0`)]);
        for (const i of range(256 * 256).filter((i) => rgba[i * 4 + 3]))
            chunks.push({ x: tile.x * 256 + (i & 255), y: tile.y * 256 + 255 - (i >> 8) });
    }
    assert.equal(chunks.length, layer.chunks, "level 4 and /info disagree about the chunks");
    await inParallel(16, chunks, async (chunk) => {
        chunk.rgba = await daemon.get(`/chunks/${chunk.x}/${chunk.y}?format=rgba`);
    });
    chunks.sort((a, b) => (a.y >> 4) - (b.y >> 4) || (a.x >> 4) - (b.x >> 4));
    return { chunks, bounds: layer.bounds, model: new Model(chunks) };
}

/** The whole layer as one picture file, of the type that its name says. */
export async function savePicture({ model, bounds: [west, south, east, north] }, path) {
    const size = [east - west, north - south];
    writeFileSync(`${path}.raw`, model.picture(0, west, south, ...size));
    await run(["vips", "rawload", `${path}.raw`, path, ...size, 4, "--interpretation", "srgb"]);
}

/** The demo has no save, so its picture stands in for one. */
async function demoSource() {
    const daemon = await startDaemon(newStore(), ["--demo"]);
    const layer = await readWorldLayer(daemon);
    await daemon.stop();
    const path = join(newFolder(), "demo.png");
    await savePicture(layer, path);
    return [path, `--bounds=${layer.bounds}`];
}

/** Compares the players' tiles with the checksums that come with a shared save. */
async function checkKnownTiles(daemon, save) {
    if (dirname(save) !== join(SHARED, "saves")) return 0;
    const rows = readFileSync(join(SHARED, "tiles.tsv"), "utf8")
        .split("\n")
        .map((line) => line.split("\t"))
        .filter(([name], i) => name === basename(save) && (!isQuick || i % 10 === 0));
    const paths = rows.map(([, layer, level, x, y]) => `/tiles/${level}/${x}/${y}?layers=${layer}`);
    const pngs = [];
    for (const path of paths) pngs.push(await daemon.get(path, { headers: ADMIN }));
    (await decode(pngs)).forEach((rgba, i) => {
        const crc = gzipSync(rgba, { level: 0 }).subarray(-8).readUInt32LE();
        assert.equal(crc, parseInt(rows[i][5], 16), `${paths[i]} differs from tiles.tsv`);
    });
    return rows.length;
}

/** The tiles of a level that show anything, each with the share of it that is explored. */
function exploredTiles({ model, bounds }, level) {
    return tilesOver(bounds, level)
        .map((tile) => {
            const rgba = model.tile(tile);
            let visible = 0;
            for (let alpha = 3; alpha < rgba.length; alpha += 4) if (rgba[alpha]) visible++;
            return { ...tile, explored: visible / TILE_SIDE ** 2 };
        })
        .filter(({ explored }) => explored > 0);
}

export async function loadWorld(given) {
    const save = given ? resolve(given) : existsSync(USUAL_SAVE) && USUAL_SAVE;
    const source = save ? [save] : await demoSource();
    const store = newStore();
    await importInto(store, source);

    const daemon = await startDaemon(store);
    const layers = (await listLayers(daemon)).filter(({ chunks }) => chunks);
    const layer = await readWorldLayer(daemon);
    const levels = range(MAX_LEVEL + 1).map((level) => exploredTiles(layer, level));
    for (const tiles of levels) await checkTiles(daemon, layer.model, tiles);
    const known = save ? await checkKnownTiles(daemon, save) : 0;
    await daemon.stop();

    const fullTiles = levels[0].filter(({ explored }) => explored === 1);
    assert(fullTiles.length, "the save is too small: none of its tiles is fully explored");
    return {
        ...layer,
        name: save ? basename(save) : "the demo, imported as a picture",
        source,
        layers,
        allChunks: sum(layers.map(({ chunks }) => chunks)),
        levels,
        fullTiles,
        checkedTiles: levels.flat().length + known,

        /** Starts a daemon on a copy of the store. */
        async serve(options, placement) {
            const copy = newStore();
            cpSync(dirname(store), dirname(copy), { recursive: true });
            return { ...(await startDaemon(copy, options, placement)), store: copy };
        },
    };
}

/** Gives chunks from all over the world, each with one pixel changed, so tiles keep their size. */
export function* smallChanges(chunks) {
    const order = shuffled(chunks);
    for (let pass = 0; ; pass++)
        for (const chunk of order) {
            const rgba = Buffer.from(chunk.rgba);
            rgba.set([pass % 2, 0, 1, 255]);
            yield { ...chunk, rgba };
        }
}
