// An nginx of our own, tuned to serve a folder of finished files.

import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { client } from "./daemon.js";
import { newFolder, start } from "./system.js";

const TEMP_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

const config = (port, site) => `
daemon off;
master_process off;
pid nginx.pid;
error_log stderr notice;
events { worker_connections 4096; multi_accept on; }
http {
    access_log off;
    sendfile on;
    tcp_nopush on;
    open_file_cache max=10000 inactive=1h;
    open_file_cache_valid 1h;
    keepalive_requests 2000000000;
    default_type image/png;
    types { text/html html; text/css css; text/javascript js; }
    gzip on;
    gzip_comp_level 6;
    gzip_types text/css text/javascript;
    ${TEMP_PATHS.map((kind) => `${kind}_temp_path temp;`).join(" ")}
    server { listen 127.0.0.1:${port} backlog=4096; ${site} }
}`;

async function freePort() {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    await once(server.close(), "close");
    return port;
}

/** Stands in front of a daemon. */
export const startProxy = ({ port }) =>
    startNginx(
        [],
        undefined,
        `location / { proxy_pass http://127.0.0.1:${port}; proxy_http_version 1.1; }`,
    );

/** Serves pairs of a path and its bytes. */
export async function startNginx(files, placement, site = "root files;") {
    const folder = newFolder();
    for (const [path, bytes] of files) {
        mkdirSync(dirname(join(folder, "files", path)), { recursive: true });
        writeFileSync(join(folder, "files", path), bytes);
    }
    const port = await freePort();
    writeFileSync(join(folder, "nginx.conf"), config(port, site));
    const command = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"];
    const { child, pid, output, stop } = start(command, placement);
    // It names its system once it listens.
    const listening = new Promise((resolve) =>
        child.stderr.on("data", (text) => text.includes("OS: ") && resolve()),
    );
    await Promise.race([listening, output]);
    return { ...client(port), pid, stop };
}
