// A Bedrock import beside inflating its tables, and what ten times the world costs in memory and in
// following one change.

import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { ADMIN, listLayers, newStore, startDaemon } from "../daemon.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, isQuick, median, range } from "../sampling.js";
import { built, cpuMs, newFolder, peakMB, remove, run } from "../system.js";
import { importInto } from "../world.js";
import { timed } from "./minecraft.js";

const SAMPLE = fileURLToPath(
    new URL("../../../../shared/data/bedrock/26.0-forest.mcworld", import.meta.url),
);
const SIDE = isQuick ? 32 : 72; // chunks
const LARGE_SIDE = Math.round(SIDE * Math.sqrt(10));
const CHANGES = 7;
const SETTLING_MS = 1500;

const tool = (...words) => run([built("bench-bedrock"), ...words]);

async function writeWorld(side) {
    const world = newFolder();
    mkdirSync(join(world, "db"));
    await tool("write", SAMPLE, join(world, "db"), side);
    return world;
}

async function importRows(world) {
    const importAs = (style) => async () => {
        const folder = newFolder();
        const source = [world, "--flat", "--style", style];
        const times = await timed(() => importInto(join(folder, "map.db"), source));
        remove(folder);
        return times;
    };
    const [natural, classic, peer] = await interleave([
        importAs("natural"),
        importAs("classic"),
        async () => ({ cpu: Number(await tool("inflate", join(world, "db"))) }),
    ]);
    return Object.entries({ natural, classic }).map(([style, { cpu }]) =>
        compared(`CPU for a flat Bedrock import of ${figure(LARGE_SIDE ** 2)} chunks, ${style}`, {
            ours: cpu / 1000,
            peer: peer.cpu / 1000,
            beside: "libdeflate only inflating its tables",
            unit: "s",
            goal: AT_MOST,
            must: 3,
            aim: 2,
        }),
    );
}

/** The daemon's CPU from a change until it is idle again. */
async function changeMs(daemon, world, number) {
    const chunk = () => daemon.get(`/chunks/${number}/-1`);
    const [old, before] = [await chunk(), cpuMs(daemon.pid)];
    await tool("change", SAMPLE, join(world, "db"), number);
    await sleep(SETTLING_MS);
    assert(!old.equals(await chunk()), "the change does not show");
    return cpuMs(daemon.pid) - before;
}

async function follow(world, side) {
    const daemon = await startDaemon(newStore(), [world, "--flat"]);
    const state = async () =>
        JSON.parse(await daemon.get("/info", { headers: ADMIN })).sources[0].state;
    while ((await state()) !== "current") await sleep(200);
    const peak = peakMB(daemon.pid);
    assert.equal((await listLayers(daemon)).find(({ name }) => name === "world").chunks, side ** 2);
    const costs = [];
    for (const number of range(CHANGES)) costs.push(await changeMs(daemon, world, number));
    await daemon.stop();
    return { peak, change: median(costs) };
}

export async function bedrock() {
    if (!existsSync(SAMPLE)) return [noted("Bedrock import", "skipped: no sample")];
    const worlds = [await writeWorld(SIDE), await writeWorld(LARGE_SIDE)];
    const rows = await importRows(worlds[1]);
    const [small, large] = [await follow(worlds[0], SIDE), await follow(worlds[1], LARGE_SIDE)];
    worlds.forEach(remove);
    const row = (measure, key, unit) =>
        compared(measure, {
            ours: large[key],
            peer: small[key],
            beside: "a tenth of that world",
            unit,
            goal: AT_MOST,
            must: 1.5,
            aim: 1.1,
        });
    return [
        ...rows,
        row("Peak memory of that import", "peak", "MB"),
        row("CPU for following one changed chunk of it", "change", "ms"),
    ];
}
