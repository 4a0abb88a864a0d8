// Pool hits beside bare libmicrohttpd and nginx on the same files.
// The server has one core and wrk another.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { client, tilePath } from "../daemon.js";
import { LOAD_CORE, readLoad, SERVER_CORE } from "../load.js";
import { startNginx } from "../nginx.js";
import { checkTiles } from "../pixels.js";
import { AT_LEAST, compared, figure, noted } from "../report.js";
import { HIT_REPEATS, interleave, SHORT_SECONDS } from "../sampling.js";
import { built, newFolder, start } from "../system.js";

async function startBare(files) {
    const folder = newFolder();
    for (const [path, bytes] of files) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), bytes);
    }
    const command = [built("bench-microhttpd"), folder, ...files.map(([path]) => path)];
    const { child, pid, output } = start(command, SERVER_CORE);
    const [port] = await Promise.race([once(child.stdout, "data"), output]);
    const stop = () => {
        child.stdin.end();
        return output;
    };
    return { ...client(Number(String(port))), pid, stop };
}

export async function hits({ serve, model, fullTiles }) {
    const daemon = await serve([], SERVER_CORE);
    const pngs = await checkTiles(daemon, model, fullTiles);
    const files = fullTiles.map((tile, i) => [tilePath(tile), pngs[i]]);
    const servers = [daemon, await startBare(files), await startNginx(files, SERVER_CORE)];
    const rows = [];
    for (const connections of [64, 128, 1000]) {
        const load = { connections, seconds: SHORT_SECONDS, ...LOAD_CORE };
        const [ours, bare, nginx] = await interleave(
            servers.map((server) => () => readLoad(server, fullTiles, load)),
            HIT_REPEATS,
        );
        rows.push(
            compared(`Pool hits per second, ${figure(connections)} connections`, {
                ours: ours.rate,
                peer: bare.rate,
                beside: "bare libmicrohttpd",
                goal: AT_LEAST,
                must: 0.9,
                aim: 0.98,
            }),
            compared(`The same beside static files, ${figure(connections)} connections`, {
                ours: ours.rate,
                peer: nginx.rate,
                beside: "nginx",
                goal: AT_LEAST,
                must: 0.9,
                aim: 1.05,
            }),
            // Rates come out alike when wrk is the limit; this still tells them apart.
            noted(
                `Server CPU for a hit, ${figure(connections)} connections`,
                `${figure(ours.cpu, "µs")}; bare ${figure(bare.cpu, "µs")}; nginx ${figure(nginx.cpu, "µs")}`,
            ),
        );
    }
    for (const server of servers) {
        for (const [path, png] of files)
            assert(png.equals(await server.get(path)), `the servers disagree about ${path}`);
        await server.stop();
    }
    return rows;
}
