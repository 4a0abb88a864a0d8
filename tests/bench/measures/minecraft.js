// A Minecraft import, beside a program that only reads the same files and inflates their chunks.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, isQuick, range, wallMs } from "../sampling.js";
import { built, newFolder, remove, run } from "../system.js";
import { importInto } from "../world.js";

const DATA = fileURLToPath(new URL("../../../../shared/data/minecraft", import.meta.url));
const SAMPLES = ["1.17.1-coast", "1.18.1-forest", "1.21.11-snow"];
const SECTOR = 4096;
const SLOTS = 1024;
const SIDE = isQuick ? 2 : 8;

/** The sectors of each chunk in a region file. */
function chunksOf(file) {
    return range(file.length ? SLOTS : 0)
        .map((slot) => file.readUInt32BE(4 * slot))
        .filter(Boolean)
        .map((entry) => Buffer.concat([file.subarray((entry >> 8) * SECTOR)], (entry & 255) * SECTOR));
}

/** Full regions of the samples' chunks, finished or not, over and over. */
function writeWorld(folder) {
    const chunks = SAMPLES.map((name) => join(DATA, name, "region")).flatMap((regions) =>
        readdirSync(regions).flatMap((name) => chunksOf(readFileSync(join(regions, name)))),
    );
    mkdirSync(join(folder, "region"));
    return range(SIDE * SIDE).map((region) => {
        const own = range(SLOTS).map((slot) => chunks[(region * SLOTS + slot) % chunks.length]);
        const header = Buffer.alloc(2 * SECTOR);
        let sector = 2;
        own.forEach((chunk, slot) => {
            header.writeUInt32BE((sector << 8) | (chunk.length / SECTOR), 4 * slot);
            sector += chunk.length / SECTOR;
        });
        const path = join(folder, "region", `r.${region % SIDE}.${Math.floor(region / SIDE)}.mca`);
        writeFileSync(path, Buffer.concat([header, ...own]));
        return path;
    });
}

/** User and kernel time of the children that have ended, which Linux counts in hundredths. */
function childrenCpuMs() {
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ");
    return 10 * (Number(fields[13]) + Number(fields[14]));
}

async function timed(work) {
    const before = childrenCpuMs();
    const wall = await wallMs(work);
    return { cpu: childrenCpuMs() - before, wall };
}

export async function minecraft() {
    if (!existsSync(DATA)) return [noted("Minecraft import", "skipped: no sample worlds")];
    const world = newFolder();
    const files = writeWorld(world);
    const [ours, peer] = await interleave([
        async () => {
            const folder = newFolder();
            const times = await timed(() => importInto(join(folder, "map.db"), [world]));
            remove(folder);
            return times;
        },
        async () => {
            let told;
            const times = await timed(async () => {
                told = JSON.parse(await run([built("bench-inflate"), ...files]));
            });
            assert.equal(told.chunks, files.length * SLOTS);
            return { ...times, inflating: told.inflating };
        },
    ]);
    remove(world);
    return [
        compared(`CPU for a Minecraft import of ${figure(files.length * SLOTS)} chunks`, {
            ours: ours.cpu / 1000,
            peer: peer.inflating / 1000,
            beside: "libdeflate only inflating them",
            unit: "s",
            goal: AT_MOST,
            must: 1.5,
        }),
        noted(
            "That import's wall time; its CPU over reading and inflating",
            `${figure(ours.wall / 1000, "s")}; ${figure(ours.cpu / peer.cpu)}x`,
        ),
    ];
}
