// A Minecraft import, beside a program that only reads the same files and inflates their chunks.
// The size of a tile in the natural style, beside the classic one.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listLayers, newStore, startDaemon, tilePath } from "../daemon.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, isQuick, range, sum, wallMs } from "../sampling.js";
import { built, newFolder, remove, run } from "../system.js";
import { importInto, tilesOver } from "../world.js";

export const DATA = fileURLToPath(new URL("../../../../shared/data/minecraft", import.meta.url));
const SAMPLES = ["1.17.1-coast", "1.18.1-forest", "1.21.11-snow"];
const SECTOR = 4096;
const SLOTS = 1024;
const SIDE = isQuick ? 2 : 8;

/** The sectors that an entry of a region file's header names. */
export const sectorsAt = (file, entry) =>
    Buffer.concat([file.subarray((entry >> 8) * SECTOR)], (entry & 255) * SECTOR);

/** The sectors of each chunk in a region file. */
function chunksOf(file) {
    return range(file.length ? SLOTS : 0)
        .map((slot) => file.readUInt32BE(4 * slot))
        .filter(Boolean)
        .map((entry) => sectorsAt(file, entry));
}

export const sampleChunks = () =>
    SAMPLES.map((name) => join(DATA, name, "region")).flatMap((regions) =>
        readdirSync(regions).flatMap((name) => chunksOf(readFileSync(join(regions, name)))),
    );

/** A full region of the chunks from the `first` on, over and over. */
export function writeRegion(path, chunks, first) {
    const own = range(SLOTS).map((slot) => chunks[(first + slot) % chunks.length]);
    const header = Buffer.alloc(2 * SECTOR);
    let sector = 2;
    own.forEach((chunk, slot) => {
        header.writeUInt32BE((sector << 8) | (chunk.length / SECTOR), 4 * slot);
        sector += chunk.length / SECTOR;
    });
    writeFileSync(path, Buffer.concat([header, ...own]));
}

/** Full regions of the samples' chunks, finished or not. */
function writeWorld(folder) {
    const chunks = sampleChunks();
    mkdirSync(join(folder, "region"));
    return range(SIDE * SIDE).map((region) => {
        const path = join(folder, "region", `r.${region % SIDE}.${Math.floor(region / SIDE)}.mca`);
        writeRegion(path, chunks, region * SLOTS);
        return path;
    });
}

/** User and kernel time of the children that have ended, which Linux counts in hundredths. */
function childrenCpuMs() {
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ");
    return 10 * (Number(fields[13]) + Number(fields[14]));
}

export async function timed(work) {
    const before = childrenCpuMs();
    const wall = await wallMs(work);
    return { cpu: childrenCpuMs() - before, wall };
}

export async function timeImport(source) {
    const folder = newFolder();
    const times = await timed(() => importInto(join(folder, "map.db"), source));
    remove(folder);
    return times;
}

async function timeInflating(files) {
    const told = JSON.parse(await run([built("bench-inflate"), ...files]));
    assert.equal(told.chunks, files.length * SLOTS);
    return { cpu: told.inflating };
}

async function importRows() {
    const world = newFolder();
    const files = writeWorld(world);
    const [classic, natural, peer] = await interleave([
        () => timeImport([world, "--flat", "--style", "classic"]),
        () => timeImport([world, "--flat", "--style", "natural"]),
        () => timeInflating(files),
    ]);
    remove(world);
    const row = (style, { cpu }, targets) =>
        compared(
            `CPU for a Minecraft import of ${figure(files.length * SLOTS)} chunks, ${style} and flat`,
            {
                ours: cpu / 1000,
                peer: peer.cpu / 1000,
                beside: "libdeflate only inflating them",
                unit: "s",
                goal: AT_MOST,
                ...targets,
            },
        );
    return [
        row("classic", classic, { must: 1.5, aim: 1.3 }),
        row("natural", natural, { must: 2.3, aim: 1.7 }),
        noted(
            "Those imports' wall time, classic and natural",
            `${figure(classic.wall / 1000, "s")}; ${figure(natural.wall / 1000, "s")}`,
        ),
    ];
}

/** The mean size of the samples' tiles at level 0, as the daemon serves them. */
async function tileBytes(style) {
    const sizes = [];
    for (const name of SAMPLES) {
        const store = newStore();
        await importInto(store, [join(DATA, name), "--style", style]);
        const daemon = await startDaemon(store, []);
        const { bounds } = (await listLayers(daemon)).find((layer) => layer.name === "world");
        for (const tile of tilesOver(bounds, 0))
            sizes.push((await daemon.get(tilePath(tile))).length);
        await daemon.stop();
    }
    return sum(sizes) / sizes.length;
}

export async function minecraft() {
    if (!existsSync(DATA)) return [noted("Minecraft import", "skipped: no sample worlds")];
    return [
        ...(await importRows()),
        compared("A tile of real Minecraft worlds, natural", {
            ours: (await tileBytes("natural")) / 1000,
            peer: (await tileBytes("classic")) / 1000,
            beside: "classic",
            unit: "kB",
            goal: AT_MOST,
            must: 3,
            aim: 1.8,
        }),
    ];
}
