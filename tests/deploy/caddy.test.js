// deploy/Caddyfile with the real Caddy. At a loopback address it signs its own certificate.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import https from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import { client, freePort, newFolder, start, startDaemon } from "./harness.js";

const SITE = readFileSync(new URL("../../deploy/Caddyfile", import.meta.url), "utf8");
// These keep Caddy from opening any other port, and from changing the machine's trusted roots.
const OPTIONS = `{
    admin off
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}
`;

async function startCaddy(t, daemon) {
    const [cwd, port] = [newFolder(), await freePort()];
    const site = SITE.replace("map.example.org", `127.0.0.1:${port}`);
    writeFileSync(join(cwd, "Caddyfile"), OPTIONS + site.replace(":8190", `:${daemon.port}`));
    const env = { PATH: process.env.PATH, HOME: cwd };
    await start(t, "caddy", ["run"], { cwd, env }).said(/certificate obtained successfully/);
    const ca = readFileSync(join(cwd, ".local/share/caddy/pki/authorities/local/root.crt"));
    const edge = client(t, https, port, "", ca);
    // It logs the certificate just before it puts it to use.
    while (!(await edge.ask("/health").catch(() => null))) continue;
    return edge;
}

test("three lines of Caddy give HTTPS, with tokens, live events and right links", async (t) => {
    assert.equal(SITE.trim().split("\n").length, 3);
    const manual = readFileSync(new URL("../../docs/servers.md", import.meta.url), "utf8");
    assert.ok(manual.includes(SITE));
    const edge = await startCaddy(t, await startDaemon(t, {}));
    assert.match(`${(await edge.ask("/")).body}`, /viewer\/bundle.js/);
    assert.equal((await edge.ask("/settings")).status, 401);

    const events = await edge.open("/events");
    let heard = "";
    events.on("data", (text) => (heard += text));
    await edge.paint(0x7f);
    await edge.write("PUT", "/markers/a%2Fb", { x: 1, y: 1 });
    while (!heard.includes("a/b")) await once(events, "data");
    events.destroy();

    const { headers } = await edge.ask("/tiles/0/0/0");
    const again = await edge.ask("/tiles/0/0/0", { headers: { "If-None-Match": headers.etag } });
    assert.equal(again.status, 304);
    const [tiles] = (await edge.ask("/tilejson.json")).json().tiles;
    assert.ok(tiles.startsWith(`https://127.0.0.1:${edge.port}/`), tiles);
});
