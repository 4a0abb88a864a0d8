// A first import as the game and its operator feel it: the share of its core that a busy neighbour
// keeps, how soon the land that matters shows, and the memory that it takes. And what one moved
// player costs the store.

import assert from "node:assert/strict";
import { existsSync, linkSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, newStore, startDaemon } from "../daemon.js";
import { AT_LEAST, AT_MOST, compared, figure, noted, ownAtMost } from "../report.js";
import { isQuick, range, wallMs } from "../sampling.js";
import { cores, cpuMs, newFolder, peakMB, remove, start, threadCpuMs } from "../system.js";
import { DATA, sampleChunks, writeRegion } from "./minecraft.js";

const SIDE = isQuick ? 6 : 32; // regions
const WINDOW_MS = isQuick ? 3000 : 10_000;
const SPAWN = [SIDE - 1, SIDE - 1];
const PLAYERS = [
    [SIDE - 2, 1],
    [SIDE / 2, SIDE / 2],
];
const middleOf = (region) => 512 * region + 256;

function tag(type, name, ...body) {
    return Buffer.concat([Buffer.from([type, 0, name.length]), Buffer.from(name), ...body]);
}

function number(method, size, value) {
    const bytes = Buffer.alloc(size);
    bytes[method](value);
    return bytes;
}

const int = (value) => number("writeInt32BE", 4, value);
const double = (value) => number("writeDoubleBE", 8, value);
const compound = (name, ...fields) => tag(10, name, ...fields, Buffer.from([0]));

/** All regions are links to one file, so a million chunks take no room. */
function writeWorld(regions) {
    const world = newFolder();
    const sample = join(world, "sample");
    for (const folder of ["region", "playerdata"]) mkdirSync(join(world, folder));
    writeRegion(sample, sampleChunks(), 0);
    for (const i of range(regions))
        linkSync(sample, join(world, "region", `r.${i % SIDE}.${Math.floor(i / SIDE)}.mca`));
    const spawn = Object.entries({ X: middleOf(SPAWN[0]), Y: 64, Z: middleOf(SPAWN[1]) });
    const fields = spawn.map(([axis, value]) => tag(3, `Spawn${axis}`, int(value)));
    writeFileSync(join(world, "level.dat"), compound("", compound("Data", ...fields)));
    PLAYERS.forEach(([x, z], i) => {
        const place = [middleOf(x), 64, middleOf(z)].map(double);
        writeFileSync(
            join(world, "playerdata", `00000000-0000-0000-0000-00000000000${i}.dat`),
            compound("", tag(9, "Pos", Buffer.from([6]), int(3), ...place)),
        );
    });
    return world;
}

async function until(isDone) {
    while (!(await isDone())) await sleep(10);
}

const sourceOf = async (daemon) =>
    JSON.parse(await daemon.get("/info", { headers: ADMIN })).sources[0];

/** Some of the samples' chunks are unfinished, so any of a row will do. */
async function showsRegion(daemon, [x, z]) {
    const asked = range(8).map((i) =>
        daemon.get(`/chunks/${32 * x + 4 * i}/${-32 * z - 1 - 4 * i}`),
    );
    return (await Promise.allSettled(asked)).some(({ status }) => status === "fulfilled");
}

async function firstLandRow(world) {
    let daemon;
    const ms = await wallMs(async () => {
        daemon = await startDaemon(newStore(), [world]);
        for (const region of [SPAWN, ...PLAYERS]) await until(() => showsRegion(daemon, region));
    });
    assert.equal((await sourceOf(daemon)).state, "reading");
    await daemon.stop();
    const measure = `Land at the spawn and ${PLAYERS.length} players, of ${figure(SIDE ** 2 * 1024)} chunks`;
    return compared(measure, {
        ours: ms / 1000,
        peer: 1,
        beside: "a second",
        unit: "s",
        goal: ownAtMost("s"),
        must: 3,
        aim: 1,
    });
}

/** The neighbour ends by itself too, should this process die. */
async function neighbourRow(name, source) {
    const core = cores[0];
    const spin = `for (const end = Date.now() + ${4 * WINDOW_MS}; Date.now() < end; );`;
    const neighbour = start([process.execPath, "-e", spin], { core });
    neighbour.output.catch(() => {});
    const shareDuring = async (work) => {
        const before = cpuMs(neighbour.pid);
        const ms = await wallMs(work);
        return (100 * (cpuMs(neighbour.pid) - before)) / ms;
    };
    const alone = await shareDuring(() => sleep(WINDOW_MS / 3));
    const daemon = await startDaemon(newStore(), source, { core });
    const ours = await shareDuring(async () => {
        const end = Date.now() + WINDOW_MS;
        assert.equal((await sourceOf(daemon)).state, "reading");
        do await sleep(500);
        while (Date.now() < end && (await sourceOf(daemon)).state === "reading");
    });
    neighbour.child.kill();
    await daemon.stop();
    return compared(`Share of its core that a busy neighbour keeps during ${name}`, {
        ours,
        peer: alone,
        beside: "alone",
        unit: "%",
        goal: AT_LEAST,
        must: 0.85,
        aim: 0.95,
    });
}

async function writerMsPerMove(players) {
    const save = newFolder();
    const write = (x) => {
        const rows = range(players).map(
            (i) =>
                `<player id="${i}" playername="P${i}" position="${i ? i : x},60,0">` +
                `<bedroll pos="${i},60,9"/></player>`,
        );
        writeFileSync(
            join(save, "next"),
            `<persistentplayerdata>${rows.join("")}</persistentplayerdata>`,
        );
        renameSync(join(save, "next"), join(save, "players.xml"));
    };
    write(0);
    const daemon = await startDaemon(newStore(), [save]);
    await until(async () => (await sourceOf(daemon)).state === "current");
    const before = threadCpuMs(daemon.pid, "writer");
    const moves = 10;
    for (const x of range(moves)) {
        write(x + 1);
        await until(async () => {
            const listed = await daemon.get("/markers?layers=player.0&group=players", {
                headers: ADMIN,
            });
            return JSON.parse(listed).markers[0].x === x + 1;
        });
    }
    const ms = (threadCpuMs(daemon.pid, "writer") - before) / moves;
    await daemon.stop();
    return ms;
}

export async function movedPlayer() {
    return [
        compared("The writer's CPU for one moved player in players.xml, among 5,000", {
            ours: await writerMsPerMove(5000),
            peer: await writerMsPerMove(500),
            beside: "among 500",
            unit: "ms",
            goal: AT_MOST,
            must: 1.5,
        }),
    ];
}

export async function firstImport({ name, source }) {
    if (!existsSync(DATA)) return [noted("A first import", "skipped: no sample worlds")];
    const world = writeWorld(SIDE * SIDE);
    const rows = [
        await firstLandRow(world),
        await neighbourRow("a Minecraft import", [world]),
        await neighbourRow(`an import of ${name}`, source),
    ];
    remove(world);
    return rows;
}

async function peakOfImport(regions) {
    const world = writeWorld(regions);
    const daemon = await startDaemon(newStore(), [world]);
    while ((await sourceOf(daemon)).state !== "current") await sleep(1000);
    const peak = peakMB(daemon.pid);
    await daemon.stop();
    remove(world);
    return peak;
}

export async function importMemory() {
    if (!existsSync(DATA)) return [noted("An import's memory", "skipped: no sample worlds")];
    return [
        compared(`Peak memory of a first import of ${figure(SIDE ** 2 * 1024)} chunks`, {
            ours: await peakOfImport(SIDE * SIDE),
            peer: await peakOfImport(Math.round((SIDE * SIDE) / 10)),
            beside: "a tenth of them",
            unit: "MB",
            goal: AT_MOST,
            must: 1.5,
            aim: 1.1,
        }),
    ];
}
