// Whether the daemon's memory levels off under a long, steady load of writers and viewers.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, client, metric, tilePath } from "../daemon.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { isQuick, range, shuffled } from "../sampling.js";
import { cpuMs, residentMB } from "../system.js";
import { smallChanges } from "../world.js";

const WRITERS = 100;
const VIEWERS = 500;
const MINUTES = Number(process.env.BENCH_MINUTES ?? (isQuick ? 0.5 : 15));
const SAMPLES = 15;
/** In a round, each writer changes a chunk in three layers and moves a marker, and some viewers pan. */
const ROUND_MS = 2000;
const VIEWERS_PER_ROUND = 100;

function* cycle(items) {
    for (;;) yield* items;
}

function newWriter(port, id, changed) {
    const own = client(port);
    return async () => {
        const { x, y, rgba } = changed.next().value;
        const put = (path, body) => own.get(path, { method: "PUT", body, headers: ADMIN });
        const layers = `world,player.${id},player.team-${id.at(-1)}`;
        await put(`/chunks/${x}/${y}?format=rgba&layers=${layers}`, rgba);
        await put(`/markers/${id}`, JSON.stringify({ x: x * 16, y: y * 16, name: id, ttl: 60 }));
    };
}

/** A viewer follows the events, and asks on a second connection for whatever path is next. */
async function newViewer(port, paths) {
    const own = client(port);
    const viewer = { bytes: 0, pan: () => own.get(paths.next().value) };
    viewer.stream = await own.open("/events");
    viewer.stream.on("data", ({ length }) => (viewer.bytes += length));
    return viewer;
}

function viewerPaths(levels) {
    const tiles = levels.flat().map(tilePath);
    const others = range(5).flatMap(() => ["/info", "/markers", "/overview?max=256"]);
    return shuffled([...tiles, ...tiles.map((path) => `${path}?fog=soft`), ...others]);
}

export async function memory({ serve, chunks, levels }) {
    assert(MINUTES > 0, "BENCH_MINUTES must be a number above 0");
    const daemon = await serve();
    const changed = smallChanges(chunks);
    const writers = range(WRITERS).map((i) => newWriter(daemon.port, `w${i}`, changed));
    const paths = cycle(viewerPaths(levels));
    const viewers = [];
    while (viewers.length < VIEWERS) viewers.push(await newViewer(daemon.port, paths));
    const panning = cycle(viewers);

    const rounds = Math.ceil((MINUTES * 60_000) / ROUND_MS / SAMPLES);
    const [start, daemonBefore, ownBefore] = [performance.now(), cpuMs(daemon.pid), cpuMs("self")];
    const [samples, pools] = [[], []];
    for (const round of range(rounds * SAMPLES)) {
        await Promise.all([
            ...writers.map((write) => write()),
            ...range(VIEWERS_PER_ROUND).map(() => panning.next().value.pan()),
        ]);
        await sleep(start + (round + 1) * ROUND_MS - performance.now());
        if ((round + 1) % rounds) continue;
        samples.push(residentMB(daemon.pid));
        pools.push((await metric(daemon, "pool_bytes")) / 1e6);
        console.error(`bench: memory: ${figure(samples.at(-1), "MB")}`);
    }
    const ms = performance.now() - start;
    const share = (cpu) => figure((100 * cpu) / ms, "%");
    const shares = [cpuMs(daemon.pid) - daemonBefore, cpuMs("self") - ownBefore].map(share);
    for (const { stream, bytes } of viewers) {
        assert(!stream.destroyed && bytes > rounds * SAMPLES * WRITERS, "a viewer missed events");
        stream.destroy();
    }
    await daemon.stop();

    const mostInThird = (i) => Math.max(...samples.slice((i * SAMPLES) / 3).slice(0, SAMPLES / 3));
    const load = `${WRITERS} writers and ${VIEWERS} viewers`;
    return [
        compared(`Memory in the last third of ${figure(ms / 60_000)} minutes of ${load}`, {
            ours: mostInThird(2),
            peer: mostInThird(1),
            beside: "the middle third",
            unit: "MB",
            goal: AT_MOST,
            must: 1.05,
            aim: 1.01,
        }),
        noted("That memory at even intervals, MB", samples.map((mb) => figure(mb)).join(", ")),
        noted("The pool's part of it, MB", pools.map((mb) => figure(mb)).join(", ")),
        noted("Share of a core for that daemon, and for its load", shares.join(", ")),
    ];
}
