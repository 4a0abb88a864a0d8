// What a second worker adds. wrk shares the machine's cores with them.

import { readLoad } from "../load.js";
import { checkTiles } from "../pixels.js";
import { figure, noted } from "../report.js";
import { interleave, SHORT_SECONDS } from "../sampling.js";

export async function workers({ serve, model, fullTiles }) {
    const daemons = await Promise.all([1, 2].map((n) => serve(["--pool-mb", 0, "--workers", n])));
    // Requests for one tile at the same time would share a render.
    const load = { connections: Math.min(8, fullTiles.length), seconds: SHORT_SECONDS };
    const [one, two] = await interleave(
        daemons.map((daemon) => () => readLoad(daemon, fullTiles, load)),
    );
    for (const daemon of daemons) {
        await checkTiles(daemon, model, fullTiles);
        await daemon.stop();
    }
    return [
        noted(
            "Misses per second, one worker and two",
            `${figure(one.rate)} and ${figure(two.rate)} (${figure(two.rate / one.rate)}x)`,
        ),
    ];
}
