// Pool hits beside nginx on the same files. The server has one core and wrk another.

import assert from "node:assert/strict";
import { tilePath } from "../daemon.js";
import { LOAD_CORE, readLoad, SERVER_CORE } from "../load.js";
import { startNginx } from "../nginx.js";
import { checkTiles } from "../pixels.js";
import { AT_LEAST, compared, figure, noted } from "../report.js";
import { HIT_REPEATS, interleave, SHORT_SECONDS } from "../sampling.js";

export async function hits({ serve, model, fullTiles }) {
    const daemon = await serve([], SERVER_CORE);
    const pngs = await checkTiles(daemon, model, fullTiles);
    const files = fullTiles.map((tile, i) => [tilePath(tile), pngs[i]]);
    const servers = [daemon, await startNginx(files, SERVER_CORE)];
    const rows = [];
    for (const connections of [64, 128, 1000]) {
        const load = { connections, seconds: SHORT_SECONDS, ...LOAD_CORE };
        const [ours, nginx] = await interleave(
            servers.map((server) => () => readLoad(server, fullTiles, load)),
            HIT_REPEATS,
        );
        rows.push(
            compared(`Pool hits per second, ${figure(connections)} connections`, {
                ours: ours.rate,
                peer: nginx.rate,
                beside: "nginx",
                goal: AT_LEAST,
                must: 0.9,
                aim: 1.05,
            }),
            // Rates come out alike when wrk is the limit; this still tells the two apart.
            noted(
                `Server CPU for a hit, ${figure(connections)} connections`,
                `${figure(ours.cpu, "µs")}; nginx ${figure(nginx.cpu, "µs")}`,
            ),
        );
    }
    for (const server of servers) {
        for (const [path, png] of files)
            assert(png.equals(await server.get(path)), `the two servers disagree about ${path}`);
        await server.stop();
    }
    return rows;
}
