// A real daemon, and a client to which anything but a fresh success is a failure.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { wallMs } from "./sampling.js";
import { built, cpuMs, newFolder, start } from "./system.js";

const TOKEN = randomUUID();
export const ADMIN = { Authorization: `Bearer ${TOKEN}` };

export const newStore = () => join(newFolder(), "map.db");
export const tilePath = ({ level, x, y, at }) =>
    `/tiles/${level}/${x}/${y}.png${at ? `?at=${at}` : ""}`;

export function client(port) {
    const agent = new Agent({ keepAlive: true });

    /** Gives the reply once its headers have come. */
    async function open(path, { body, ...options } = {}) {
        const asking = request({ host: "127.0.0.1", port, path, agent, ...options });
        const [reply] = await once(asking.end(body), "response");
        assert(reply.statusCode < 300, `${path} gave status ${reply.statusCode}`);
        assert(!reply.headers["x-tile-stale"], `${path} was stale`);
        return reply;
    }

    async function ask(path, options) {
        const reply = await open(path, options);
        const parts = [];
        reply.on("data", (part) => parts.push(part));
        await once(reply, "end");
        return { headers: reply.headers, body: Buffer.concat(parts) };
    }

    const get = async (path, options) => (await ask(path, options)).body;
    return { port, open, ask, get };
}

export async function startDaemon(store, options = [], { core, program } = {}) {
    program ??= built("chunkmap");
    // The release has no such flag, and needs none.
    if (program === built("chunkmap") && !options.includes("--private"))
        options = ["--public", ...options];
    const { child, pid, output, stop } = start(
        [program, "serve", "--listen", "127.0.0.1:0", "--db", store, ...options],
        { core, env: { CHUNKMAP_TOKEN: TOKEN } },
    );
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), output]);
    return { ...client(Number(line.match(/^listening on .*:(\d+)\//)[1])), pid, stop };
}

export const listLayers = async (daemon) =>
    JSON.parse(await daemon.get("/info", { headers: ADMIN })).layers;

export async function metric(daemon, name) {
    const text = String(await daemon.get("/metrics", { headers: ADMIN }));
    const found = text.match(RegExp(`^chunkmap_${name} (\\S+)`, "m"));
    assert(found, `/metrics lacks ${name}`);
    return Number(found[1]);
}

/** Gives the number of chunks that changed. */
async function write(daemon, method, path, body) {
    const reply = await daemon.get(`${path}?format=rgba`, { method, body, headers: ADMIN });
    return JSON.parse(reply).changed;
}

export const putChunk = (daemon, { x, y, rgba }) => write(daemon, "PUT", `/chunks/${x}/${y}`, rgba);

export function postChunks(daemon, chunks) {
    const size = 8 + 1024;
    const body = Buffer.allocUnsafe(chunks.length * size);
    chunks.forEach(({ x, y, rgba }, i) => {
        body.writeInt32LE(x, i * size);
        body.writeInt32LE(y, i * size + 4);
        body.set(rgba, i * size + 8);
    });
    return write(daemon, "POST", "/chunks", body);
}

/** Gives the moment's id. */
export async function takeMoment(daemon) {
    const reply = await daemon.get("/moments", { method: "POST", body: "{}", headers: ADMIN });
    return JSON.parse(reply).id;
}

/** Asks for the paths one after another: the daemon's CPU and the client's wait for each, in ms. */
export async function costPerRequest(daemon, paths) {
    const before = cpuMs(daemon.pid);
    const wall = await wallMs(async () => {
        for (const path of paths) await daemon.get(path);
    });
    return { cpu: (cpuMs(daemon.pid) - before) / paths.length, wall: wall / paths.length };
}
