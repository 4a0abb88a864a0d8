// deploy/nginx.conf, apart from its cache.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { startDaemon, startEdge } from "./harness.js";

const allowing = (count) => ({ "rate=200r/s": "rate=1r/m", "burst=600": `burst=${count - 1}` });

async function startWithMaps(t, edits) {
    const daemon = await startDaemon(t, { open_metrics: true });
    return { daemon, edge: await startEdge(t, daemon, edits) };
}

test("the viewer, redirects and TileJSON work under the subpath", async (t) => {
    const { edge } = await startWithMaps(t);
    const base = `https://127.0.0.1:${edge.port}/chunkmap`;
    const target = async (path) =>
        new URL((await edge.ask(path)).headers.location, base + path).href;
    assert.equal(await target("?x=1"), `${base}/?x=1`);
    assert.equal(await target("/maps/main?x=1"), `${base}/maps/main/?x=1`);

    const links = [...`${(await edge.ask("/")).body}`.matchAll(/(?:src|href)="(viewer[^"]+)"/g)];
    assert.ok(links.length);
    for (const [, link] of links) assert.equal((await edge.ask(`/${link}`)).status, 200, link);

    const { tiles } = (await edge.ask("/tilejson.json")).json();
    assert.deepEqual(tiles, [`${base}/maps/main/xyz/{z}/{x}/{y}.png`]);
});

test("escapes and large batches reach the daemon as they were sent", async (t) => {
    const { edge } = await startWithMaps(t);
    const id = "a/../b %?é";
    await edge.write("PUT", `/markers/${encodeURIComponent(id)}`, { x: 1, y: 2 });
    assert.equal((await edge.ask("/markers")).json().markers[0].id, id);

    const batch = Buffer.alloc(4096 * 520);
    for (let i = 0; i < 4096; i++) batch.writeInt32LE(i, i * 520);
    assert.equal((await edge.write("POST", "/chunks", batch)).written, 4096);
});

test("open metrics stay behind the proxy", async (t) => {
    const { daemon, edge } = await startWithMaps(t);
    for (const path of ["/metrics", "/maps/main/metrics", "/%6Detrics?x"]) {
        assert.equal((await daemon.ask(path)).status, 200, path);
        assert.equal((await edge.ask(path)).status, 404, path);
    }
});

test("each event passes at once", async (t) => {
    const { edge } = await startWithMaps(t);
    const lines = createInterface(await edge.open("/events"))[Symbol.asyncIterator]();
    // The next is written only when this one has arrived, so a buffer would never fill.
    for (const id of ["first", "second", "third"]) {
        await edge.write("PUT", `/markers/${id}`, { x: 1, y: 2 });
        while (!(await lines.next()).value.includes(id));
    }
    await edge.stop();
});

test("a client past its rate is refused, and others are not", async (t) => {
    const { edge } = await startWithMaps(t, allowing(5));
    const statuses = [];
    for (let i = 0; i < 7; i++) statuses.push((await edge.ask("/health")).status);
    assert.deepEqual(statuses, [200, 200, 200, 200, 200, 429, 429]);
    assert.equal((await edge.ask("/health", { localAddress: "127.0.0.2" })).status, 200);
});

test("a client can hold only so many streams", async (t) => {
    const { edge } = await startWithMaps(t, { "connections 200": "connections 3" });
    const statuses = [];
    for (let i = 0; i < 4; i++) statuses.push((await edge.open("/events")).statusCode);
    assert.deepEqual(statuses, [200, 200, 200, 429]);
});

test("nginx logs no token, even for a refusal or a daemon that is down", async (t) => {
    const { daemon, edge } = await startWithMaps(t, allowing(2));
    const { token } = await daemon.write("POST", "/tokens", { role: "read", layers: ["*"] });
    const path = `/info?token=${token}`;
    const ask = () => edge.ask(path, { headers: { Referer: path } });
    await ask();
    await daemon.stop();
    await ask();
    await ask();
    await edge.stop();
    const logs = ["access", "error"].map((kind) => join(edge.folder, `chunkmap.${kind}.log`));
    const logged = logs.map((path) => readFileSync(path)).join("") + edge.log();
    for (const status of [200, 502, 429]) {
        assert.ok(logged.includes(`"GET /chunkmap/info" ${status}`), logged);
    }
    assert.ok(!logged.includes(token), logged);
});

test("maps are split over two daemons behind one address", async (t) => {
    const first = await startDaemon(t, { maps: [{ id: "main" }, { id: "arena2" }] });
    const second = await startDaemon(t, { maps: [{ id: "arena" }] });
    const edge = await startEdge(t, first, {
        "#split ": "",
        "127.0.0.1:8191": `127.0.0.1:${second.port}`,
    });
    for (const [shade, map, daemon] of [
        [1, "main", first],
        [2, "arena", second],
        [3, "arena2", first],
    ]) {
        const path = `/maps/${map}/chunks/0/0`;
        await edge.paint(shade, path);
        assert.deepEqual((await daemon.ask(path)).body, Buffer.alloc(512, shade));
    }
    const grant = { role: "read", layers: ["hidden"] };
    const { token } = await edge.write("POST", "/maps/arena/tokens", grant);
    const statusOf = async (map) =>
        (await edge.ask(`/maps/${map}/tiles/0/0/0?layers=hidden&token=${token}`)).status;
    assert.deepEqual([await statusOf("arena"), await statusOf("main")], [200, 401]);

    await first.stop();
    assert.deepEqual([await statusOf("arena"), await statusOf("main")], [200, 502]);
});
