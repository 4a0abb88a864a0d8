// Real daemons, and real nginx edges that run deploy/nginx.conf, all on the loopback interface.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

export const ADMIN_TOKEN = "admin-token-of-the-proxy-tests";
export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

const SITE = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8");
const TEMP_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
const MAIN_CONFIG = `
daemon off;
master_process off;
pid nginx.pid;
error_log stderr notice;
events { worker_connections 1024; }
http {
    access_log off;
    ${TEMP_PATHS.map((kind) => `${kind}_temp_path temp;`).join(" ")}
    include site.conf;
}`;

const scratch = mkdtempSync(join(tmpdir(), "chunkmap-deploy-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const newFolder = () => mkdtempSync(join(scratch, "part-"));

function makeCertificate() {
    const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out fullchain.pem`;
    execFileSync("openssl", command.split(/\s+/), { cwd: scratch, stdio: "pipe" });
    return readFileSync(join(scratch, "fullchain.pem"));
}
const certificate = makeCertificate();

/** Ends with the test. `said(pattern)` waits for new output that matches. */
export function start(t, program, words, options) {
    const child = spawn(program, words, options);
    const closed = once(child, "close");
    const outputs = [child.stdout, child.stderr];
    let log = "";
    for (const output of outputs) output.on("data", (text) => (log += text));
    const said = (pattern, from = log.length) =>
        new Promise((resolve, reject) => {
            function look() {
                const match = log.slice(from).match(pattern);
                if (!match) return;
                for (const output of outputs) output.off("data", look);
                resolve(match);
            }
            for (const output of outputs) output.on("data", look);
            closed.then(() => reject(new Error(`${program} has ended: ${log}`)), reject);
        });
    const stop = () => (child.kill("SIGCONT"), child.kill(), closed);
    t.after(stop);
    return { signal: (name) => child.kill(name), said, stop, log: () => log };
}

/** Paths are sent as they are written. `open` returns at the headers, `ask` at the body's end. */
export function client(t, protocol, port, prefix, ca = certificate) {
    const agent = new protocol.Agent({ keepAlive: true, ca });
    t.after(() => agent.destroy());
    async function open(path, { body, ...options } = {}) {
        const target = { host: "127.0.0.1", port, path: prefix + path, agent, ...options };
        return (await once(protocol.request(target).end(body), "response"))[0];
    }
    async function ask(path, options) {
        const reply = await open(path, options);
        const body = await buffer(reply);
        const { statusCode: status, headers } = reply;
        return { status, headers, body, cache: headers["x-cache"], json: () => JSON.parse(body) };
    }
    async function write(method, path, value) {
        const body = Buffer.isBuffer(value) ? value : JSON.stringify(value);
        const reply = await ask(path, { method, body, headers: bearer(ADMIN_TOKEN) });
        assert.ok(reply.status < 300, `${method} ${path}: ${reply.status} ${reply.body}`);
        return reply.json();
    }
    const paint = (shade, path = "/chunks/0/0") => write("PUT", path, Buffer.alloc(512, shade));
    return { port, open, ask, write, paint };
}

export async function startDaemon(t, config, ...flags) {
    const cwd = mkdtempSync(join(scratch, "daemon-"));
    const configure = (value) => writeFileSync(join(cwd, "config.json"), JSON.stringify(value));
    configure(config);
    const words = "serve --listen 127.0.0.1:0 --db map.db --config config.json".split(" ");
    if (!flags.includes("--private")) words.push("--public");
    const env = { ...process.env, CHUNKMAP_TOKEN: ADMIN_TOKEN };
    const daemon = start(t, process.env.CHUNKMAP, [...words, ...flags], { cwd, env });
    const [, port] = await daemon.said(/listening on http:\S+:(\d+)\//);
    const direct = client(t, http, port, "");
    const asAdmin = { headers: bearer(ADMIN_TOKEN) };
    const metrics = async () => `${(await direct.ask("/metrics", asAdmin)).body}`;

    async function tilesAnswered(status) {
        const count = new RegExp(`route="/tiles/[^"]*",code="${status}"} (\\d+)`);
        return Number((await metrics()).match(count)?.[1] ?? 0);
    }
    function reload(value) {
        configure(value);
        daemon.signal("SIGHUP");
        return daemon.said(/reloaded the configuration/);
    }
    return { ...daemon, ...direct, metrics, tilesAnswered, reload };
}

export async function freePort() {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    await once(server.close(), "close");
    return port;
}

/** The shipped file, with only its addresses and folders changed, and whatever `edits` names. */
export async function startEdge(t, daemon, edits = {}) {
    const folder = mkdtempSync(join(scratch, "edge-"));
    const port = await freePort();
    const changes = {
        "127.0.0.1:8190": `127.0.0.1:${daemon.port}`,
        "listen 443": `listen 127.0.0.1:${port}`,
        "listen [::]": "# listen [::]",
        "/etc/ssl/chunkmap": scratch,
        "/var/lib/nginx": folder,
        "/var/log/nginx": folder,
        ...edits,
    };
    let site = SITE;
    for (const [from, to] of Object.entries(changes)) {
        assert.ok(site.includes(from), `deploy/nginx.conf has no "${from}"`);
        site = site.replaceAll(from, to);
    }
    writeFileSync(join(folder, "site.conf"), site);
    writeFileSync(join(folder, "nginx.conf"), MAIN_CONFIG);
    const nginx = start(t, "nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
    await nginx.said(/OS: /); // It names its system once it listens.
    return { ...nginx, ...client(t, https, port, "/chunkmap"), folder };
}
