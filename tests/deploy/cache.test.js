// Two nginx edges before one daemon.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { ADMIN_TOKEN, bearer, startDaemon, startEdge } from "./harness.js";

const TILE = "/tiles/0/0/0";
const POLL_MS = 50;

async function startWithMaps(t, map) {
    const daemon = await startDaemon(t, { maps: [{ id: "main", ...map }] });
    await daemon.paint(1);
    return { daemon, edges: [await startEdge(t, daemon), await startEdge(t, daemon)] };
}

/** Nothing announces that a cached picture has expired. Gives the first reply that is not a hit. */
async function askUntilExpired(edge, maxAge) {
    // nginx counts in whole seconds. However slow this machine is, no later request may be a hit.
    const expiry = Date.now() + (maxAge + 1) * 1000;
    for (;;) {
        const asked = Date.now();
        const reply = await edge.ask(TILE);
        if (reply.cache !== "HIT") return reply;
        assert.ok(asked <= expiry, "a picture has outlived max_age");
        await pause(POLL_MS);
    }
}

function cachedFiles(edge) {
    const paths = readdirSync(join(edge.folder, "chunkmap"), { recursive: true });
    return paths.filter((path) => /[0-9a-f]{32}/.test(path));
}

test("the daemon is asked once by each edge for each tile", async (t) => {
    const { daemon, edges } = await startWithMaps(t, { max_age: 3600 });
    for (let i = 0; i < 500; i++) {
        const path = `/tiles/${i % 5}/0/0`;
        assert.equal((await edges[i % 2].ask(path)).status, 200);
    }
    assert.equal(await daemon.tilesAnswered(200), 10);

    const { etag } = (await daemon.ask(TILE)).headers;
    assert.equal((await edges[0].ask(TILE, { headers: { "If-None-Match": etag } })).status, 304);
    assert.equal(await daemon.tilesAnswered(304), 0);
});

test("each kind of shared picture is cached, and facts are not", async (t) => {
    const { edges } = await startWithMaps(t, { max_age: 3600 });
    const second = async (path) => (await edges[0].ask(path), (await edges[0].ask(path)).cache);
    const pictures = ["/overview", "/xyz/10/512/511.png", "/map/4/0/0.png"];
    for (const path of [...pictures, `/maps/main${TILE}?layers=world%2Cworld&fog=soft`]) {
        assert.equal(await second(path), "HIT", path);
    }
    for (const path of ["/info", "/markers", "/chunks/0/0", "/map/mapinfo.json"]) {
        assert.equal(await second(path), undefined, path);
    }
});

test("a crowd that wants a new tile makes one request", async (t) => {
    const daemon = await startDaemon(t, { maps: [{ id: "main", max_age: 3600 }] });
    const edge = await startEdge(t, daemon, { "lock_timeout 2s": "lock_timeout 60s" });
    const crowd = (path) => Promise.all(Array.from({ length: 20 }, () => edge.ask(path)));
    await crowd("/health"); // opens the connections
    daemon.signal("SIGSTOP");
    const replies = crowd(TILE);
    // nginx answers this itself, after a handshake that puts it behind the crowd.
    await edge.ask("/metrics");
    daemon.signal("SIGCONT");
    for (const reply of await replies) assert.equal(reply.status, 200);
    assert.equal(await daemon.tilesAnswered(200), 1);
});

test("a change reaches both edges within max_age", async (t) => {
    const { daemon, edges } = await startWithMaps(t, { max_age: 2 });
    const [before] = await Promise.all(edges.map((edge) => edge.ask(TILE)));
    await daemon.paint(2);
    const replies = await Promise.all(edges.map((edge) => askUntilExpired(edge, 2)));
    const after = await daemon.ask(TILE);
    assert.notDeepEqual(after.body, before.body);
    for (const reply of replies) assert.deepEqual(reply.body, after.body);
});

test("a tile that has not changed is revalidated, not sent again", async (t) => {
    const { daemon, edges } = await startWithMaps(t, { max_age: 1 });
    const first = await edges[0].ask(TILE);
    const later = await askUntilExpired(edges[0], 1);
    assert.equal(later.cache, "REVALIDATED");
    assert.deepEqual(later.body, first.body);
    assert.deepEqual([await daemon.tilesAnswered(200), await daemon.tilesAnswered(304)], [1, 1]);
});

test("without max_age every request sees the latest write", async (t) => {
    const { daemon, edges } = await startWithMaps(t, {});
    const before = await edges[0].ask(TILE);
    await daemon.paint(2);
    assert.notDeepEqual((await edges[0].ask(TILE)).body, before.body);
});

test("a request with a token is neither stored nor answered from the cache", async (t) => {
    const { daemon, edges } = await startWithMaps(t, { max_age: 3600 });
    await daemon.paint(3, "/chunks/0/0?layers=player.7");
    const grant = { role: "read", layers: ["player.7"] };
    const { id, token } = await daemon.write("POST", "/tokens", grant);
    const tile = (layer) => `/map/4/0/0.png?layers=${layer}`;
    const ways = [
        (edge, path) => edge.ask(path, { headers: bearer(token) }),
        (edge, path) => edge.ask(path, { headers: { "X-SDTD-API-SECRET": token } }),
        (edge, path) => edge.ask(`${path}&token=${token}`),
        (edge, path) => edge.ask(`${path}&t%6Fken=${token}`),
    ];
    async function expectOfEachWay(layer, status) {
        for (const edge of edges) {
            for (const way of ways) {
                const reply = await way(edge, tile(layer));
                assert.deepEqual([reply.status, reply.cache], [status, undefined], `${way}`);
            }
        }
    }
    await expectOfEachWay("player.7", 200);
    await expectOfEachWay("world", 200);
    for (const edge of edges) {
        assert.equal((await edge.ask(tile("player.7"))).status, 403);
        assert.equal(cachedFiles(edge).length, 0);
        await edge.ask(tile("world"));
        assert.equal(cachedFiles(edge).length, 1);
    }
    await daemon.ask(`/tokens/${id}`, { method: "DELETE", headers: bearer(ADMIN_TOKEN) });
    await expectOfEachWay("player.7", 403);
    await expectOfEachWay("world", 403);
});

test("a layer that is made private leaves the cache within max_age, for good", async (t) => {
    const { daemon, edges } = await startWithMaps(t, { max_age: 1 });
    assert.equal((await edges[0].ask(TILE)).status, 200);
    await daemon.reload({ maps: [{ id: "main", max_age: 1, public_layers: [] }] });
    assert.equal((await askUntilExpired(edges[0], 1)).status, 401);
    const crowd = await Promise.all(Array.from({ length: 20 }, () => edges[0].ask(TILE)));
    for (const reply of crowd) assert.equal(reply.status, 401);
    await daemon.stop();
    assert.equal((await edges[0].ask(TILE)).status, 502);
});
