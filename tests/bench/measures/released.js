// Misses, hits and writes in the present, beside the release from before history was kept.

import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { costPerRequest, newStore, startDaemon, tilePath } from "../daemon.js";
import { LOAD_CORE, readLoad, SERVER_CORE } from "../load.js";
import { checkTiles } from "../pixels.js";
import { AT_LEAST, compared, noted } from "../report.js";
import { HIT_REPEATS, interleave, range, REPEATS, SHORT_SECONDS } from "../sampling.js";
import { built, cores, run } from "../system.js";
import { importInto } from "../world.js";
import { WAYS, writeTrial } from "./writes.js";

const COMMIT = "3f0f8f5";
const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Gives null if there is neither a binary nor the commit to build one from. */
export async function findRelease() {
    if (process.env.BENCH_RELEASED) return resolve(process.env.BENCH_RELEASED);
    const folder = built("released");
    const program = join(folder, "chunkmap");
    if (existsSync(program)) return program;
    const archive = await run(["git", "-C", ROOT, "archive", COMMIT]).catch(() => null);
    if (!archive) return null;
    mkdirSync(folder, { recursive: true });
    await run(["tar", "-xC", folder], { input: archive });
    const steps = `cd "$0" && autoreconf -i && ./configure \${BUILD_CFLAGS:+"CFLAGS=$BUILD_CFLAGS"}`;
    await run(["sh", "-c", `${steps} && make -j${cores.length} chunkmap`, folder]);
    return program;
}

export async function released({ source, model, chunks, fullTiles }) {
    const release = await findRelease();
    if (!release) {
        const why = `git has no commit ${COMMIT} here, and BENCH_RELEASED names no binary`;
        return [noted("Misses, hits and writes beside the release", `**skipped**: ${why}`)];
    }
    const builds = [built("chunkmap"), release].map((program) => ({ program, store: newStore() }));
    for (const { store, program } of builds) await importInto(store, source, program);

    /** `trialOf` makes a daemon's trial, which gives a rate. */
    async function row(measure, trialOf, { options = [], core, repeats } = {}) {
        const daemons = await Promise.all(
            builds.map(({ store, program }) => startDaemon(store, options, { core, program })),
        );
        const [ours, peer] = await interleave(await Promise.all(daemons.map(trialOf)), repeats);
        for (const daemon of daemons) await daemon.stop();
        const targets = { goal: AT_LEAST, must: 0.9, aim: 1 };
        return compared(measure, {
            ours: ours.rate,
            peer: peer.rate,
            beside: "the release",
            ...targets,
        });
    }

    const paths = range(500).map((i) => tilePath(fullTiles[i % fullTiles.length]));
    async function misses(daemon) {
        await checkTiles(daemon, model, fullTiles);
        return async () => ({ rate: 1000 / (await costPerRequest(daemon, paths)).cpu });
    }
    async function hits(daemon) {
        await checkTiles(daemon, model, fullTiles);
        const load = { connections: 64, seconds: SHORT_SECONDS, ...LOAD_CORE };
        return () => readLoad(daemon, fullTiles, load);
    }
    const rows = [
        await row("Misses per second of CPU", misses, {
            options: ["--pool-mb", 0],
            repeats: 2 * REPEATS - 1,
        }),
        await row("Pool hits per second, 64 connections", hits, {
            ...SERVER_CORE,
            repeats: HIT_REPEATS,
        }),
    ];
    // Each way goes on from colours that the other has not written, so that every write changes.
    for (const [i, way] of [WAYS[0], WAYS.at(-1)].entries()) {
        const order = range(chunks.length);
        const writing = (daemon) => {
            const trial = writeTrial(daemon, i ? [...chunks].reverse() : chunks);
            return () => trial(order, way);
        };
        rows.push(await row(`Chunks changed per second, ${way.name}`, writing));
    }
    return rows;
}
