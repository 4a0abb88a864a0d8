// What heights and blocks cost, on a Minecraft world of 65,536 chunks, beside the same with --flat.

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { costPerRequest, newStore, startDaemon, tilePath } from "../daemon.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, isQuick, range, REPEATS } from "../sampling.js";
import { bytesIn, newFolder, remove } from "../system.js";
import { importInto, tilesOver } from "../world.js";
import { DATA, sectorsAt, timeImport, writeRegion } from "./minecraft.js";

/** Squares of finished chunks, which keep their neighbours, since a seam has cliffs that land has not. */
const SQUARES = [
    { name: "1.17.1-coast", x: -24, z: -18, side: 25 },
    { name: "1.18.1-forest", x: -12, z: -12, side: 23 },
    { name: "1.21.11-snow", x: 64, z: 9, side: 10 },
];
const SIDE = isQuick ? 2 : 8;
const CHUNKS = SIDE * SIDE * 1024;

/** A region's chunks, in which the square repeats. */
function tileRegion({ name, x, z, side }) {
    const folder = join(DATA, name, "region");
    const files = new Map(readdirSync(folder).map((own) => [own, readFileSync(join(folder, own))]));
    return range(1024).map((slot) => {
        const [east, south] = [x + ((slot & 31) % side), z + ((slot >> 5) % side)];
        const file = files.get(`r.${east >> 5}.${south >> 5}.mca`);
        return sectorsAt(file, file.readUInt32BE(4 * ((east & 31) + 32 * (south & 31))));
    });
}

function writeWorld() {
    const world = newFolder();
    const regions = SQUARES.map(tileRegion);
    mkdirSync(join(world, "region"));
    for (const i of range(SIDE * SIDE)) {
        const path = join(world, "region", `r.${i % SIDE}.${Math.floor(i / SIDE)}.mca`);
        writeRegion(path, regions[i % regions.length], 0);
    }
    return world;
}

async function storeRows(world) {
    const stores = [newStore(), newStore()];
    await importInto(stores[0], [world]);
    await importInto(stores[1], [world, "--flat"]);
    const [size, flatSize] = stores.map((store) => statSync(store).size / 1e6);
    const daemons = [];
    for (const store of stores) daemons.push(await startDaemon(store, ["--pool-mb", 0]));
    const tiles = tilesOver([0, -512 * SIDE, 512 * SIDE, 0], 0);
    const paths = range(256).map((i) => tilePath(tiles[i % tiles.length]));
    const [miss, flatMiss] = await interleave(
        daemons.map((daemon) => () => costPerRequest(daemon, paths)),
        2 * REPEATS - 1,
    );
    const heights = await costPerRequest(
        daemons[0],
        paths.map((path) => path.replace("tiles", "heights")),
    );
    const squares = await costPerRequest(
        daemons[0],
        range(64).map((i) => `/shell/${i & 7}/${-1 - (i >> 3)}`),
    );
    for (const daemon of daemons) await daemon.stop();
    return [
        compared(`The store of ${figure(CHUNKS)} Minecraft chunks, with heights and blocks`, {
            ours: size,
            peer: bytesIn(join(world, "region")) / 1e6,
            beside: "their region files",
            unit: "MB",
            goal: AT_MOST,
            must: 0.15,
            aim: 0.08,
        }),
        compared("CPU for a tile's miss in that store", {
            ours: miss.cpu,
            peer: flatMiss.cpu,
            beside: "--flat",
            unit: "ms",
            goal: AT_MOST,
            must: 1.05,
            aim: 1,
        }),
        noted("That store with --flat", figure(flatSize, "MB")),
        noted(
            "CPU for a miss of heights, and of a square of blocks",
            `${figure(heights.cpu, "ms")}; ${figure(squares.cpu, "ms")}`,
        ),
    ];
}

export async function geometry() {
    if (!existsSync(DATA)) return [noted("Heights and blocks", "skipped: no sample worlds")];
    const world = writeWorld();
    const [whole, flat] = await interleave([
        () => timeImport([world]),
        () => timeImport([world, "--flat"]),
    ]);
    const rows = await storeRows(world);
    remove(world);
    return [
        compared(`CPU for importing ${figure(CHUNKS)} Minecraft chunks with heights and blocks`, {
            ours: whole.cpu / 1000,
            peer: flat.cpu / 1000,
            beside: "--flat",
            unit: "s",
            goal: AT_MOST,
            must: 2,
            aim: 1.5,
        }),
        ...rows,
    ];
}
