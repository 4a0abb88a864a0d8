// Pool hits while 10,000 event streams stand idle, beside a daemon that has none.

import assert from "node:assert/strict";
import { LOAD_CORE, readLoad, SERVER_CORE } from "../load.js";
import { checkTiles } from "../pixels.js";
import { figure, noted } from "../report.js";
import { inParallel, interleave, range, SHORT_SECONDS } from "../sampling.js";
import { peakMB } from "../system.js";

const STREAMS = 10_000;

export async function streams({ serve, model, fullTiles }) {
    const daemons = [await serve([], SERVER_CORE), await serve([], SERVER_CORE)];
    const [crowded] = daemons;
    const open = [];
    await inParallel(64, range(STREAMS), async () => {
        open.push((await crowded.open("/events")).resume());
    });
    for (const daemon of daemons) await checkTiles(daemon, model, fullTiles);
    const load = { connections: 64, seconds: SHORT_SECONDS, ...LOAD_CORE };
    const [beside, alone] = await interleave(
        daemons.map((daemon) => () => readLoad(daemon, fullTiles, load)),
    );
    assert(!open.some((stream) => stream.destroyed), "the daemon closed an idle event stream");
    const peak = peakMB(crowded.pid);
    for (const stream of open) stream.destroy();
    for (const daemon of daemons) await daemon.stop();
    return [
        noted(
            `Pool hits per second with ${figure(STREAMS)} idle event streams, 64 connections`,
            `${figure(beside.rate)}; with none, ${figure(alone.rate)} ` +
                `(${figure(beside.rate / alone.rate)}x); peak ${figure(peak, "MB")}`,
        ),
    ];
}
