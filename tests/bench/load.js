// Read load from wrk.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tilePath } from "./daemon.js";
import { LOAD_SECONDS } from "./sampling.js";
import { cores, cpuMs, newFolder, run } from "./system.js";

const SCRIPT = fileURLToPath(new URL("load.lua", import.meta.url));

export const SERVER_CORE = { core: cores[0] };
export const LOAD_CORE = { core: cores.at(-1) };

export const readLoad = (server, tiles, options) => pathLoad(server, tiles.map(tilePath), options);

/** Cycles through the paths: replies per second, and the server's CPU for each, in µs. */
export async function pathLoad(server, paths, { connections, core, seconds = LOAD_SECONDS }) {
    const list = join(newFolder(), "paths");
    writeFileSync(list, paths.join("\n"));
    const url = `http://127.0.0.1:${server.port}`;
    const options = ["-t1", `-c${connections}`, `-d${seconds}s`, "--timeout=30s", "-s", SCRIPT];
    const before = cpuMs(server.pid);
    const printed = String(await run(["wrk", ...options, url, "--", list], { core }));
    const { replies, microseconds, failures } = JSON.parse(printed.trim().split("\n").at(-1));
    assert(replies > 0 && failures === 0, `requests failed under load:\n${printed}`);
    return {
        rate: (replies / microseconds) * 1e6,
        cpu: ((cpuMs(server.pid) - before) / replies) * 1e3,
    };
}
