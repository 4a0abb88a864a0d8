// A first visit over a slow link, beside plain Leaflet on nginx with the same map exported.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, newStore, startDaemon } from "../daemon.js";
import { TILE_SIDE } from "../model.js";
import { startNginx, startProxy } from "../nginx.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, range, sum } from "../sampling.js";
import { built, newFolder, run } from "../system.js";
import { importInto } from "../world.js";
import { DATA, sampleChunks, writeRegion } from "./minecraft.js";

const SCREEN = { width: 1440, height: 900 };
const LINK = { latency: 150, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
// A visit is over when nothing has been asked for in this time, which outlasts the viewer's timers.
const QUIET_MS = 2000;
const LEAFLET = "/usr/share/javascript/leaflet";
// In the XYZ numbering, level 0 is zoom 18, and our origin is the middle of 2^26 pixels.
const [ZOOM, ORIGIN] = [18, 2 ** 25];

const plainPage = ({ x, y }) => `<!doctype html><link rel="icon" href="data:,">
<link rel="stylesheet" href="leaflet.css"><script src="leaflet.min.js"></script>
<div id="map" style="position: fixed; inset: 0"></div><script>
const map = L.map("map", { crs: L.CRS.Simple });
map.setView(map.unproject([${ORIGIN + x}, ${ORIGIN - y}], ${ZOOM}), ${ZOOM});
L.tileLayer("tiles/{z}/{x}/{y}.png").addTo(map);
</script>`;

/** The corner between tiles that has the most explored land on the screen around it. */
function busiestPlace(tiles) {
    const isNear = (a, b, side) => Math.abs(a + 0.5 - b) * TILE_SIDE < (side + TILE_SIDE) / 2;
    const landAround = (corner) =>
        tiles
            .filter(
                ({ x, y }) =>
                    isNear(x, corner.x, SCREEN.width) && isNear(y, corner.y, SCREEN.height),
            )
            .reduce((land, { explored }) => land + explored, 0);
    const best = tiles.reduce((a, b) => (landAround(b) > landAround(a) ? b : a));
    return { x: best.x * TILE_SIDE, y: best.y * TILE_SIDE };
}

async function startPlainSite(store, place) {
    const folder = join(newFolder(), "tiles");
    await run([built("chunkmap"), "export", folder, "--db", store, "--soft-fog", "--public"]);
    const tiles = readdirSync(folder, { recursive: true })
        .filter((name) => statSync(join(folder, name)).isFile())
        .map((name) => [`tiles/${name}`, readFileSync(join(folder, name))]);
    const leaflet = ["leaflet.css", "leaflet.min.js"].map((name) => [
        name,
        readFileSync(join(LEAFLET, name)),
    ]);
    return startNginx([["index.html", plainPage(place)], ...leaflet, ...tiles]);
}

/** With an empty cache. An event stream counts until its headers are in. */
async function visitOnce(browser, url, finestTile, secret) {
    const value = JSON.stringify([{ secret, root: "/", folder: "/" }]);
    const kept = {
        origin: new URL(url).origin,
        localStorage: [{ name: "chunkmap.sessions", value }],
    };
    const storageState = { cookies: [], origins: secret ? [kept] : [] };
    const page = await browser.newPage({ viewport: SCREEN, storageState });
    const network = await page.context().newCDPSession(page);
    await network.send("Network.enable");
    await network.send("Network.emulateNetworkConditions", { offline: false, ...LINK });
    const requests = new Map();
    const note = (id, facts) => requests.has(id) && Object.assign(requests.get(id), facts);
    network.on("Network.requestWillBeSent", ({ requestId, request: { url }, timestamp }) => {
        if (url.startsWith("http")) requests.set(requestId, { url, start: timestamp, bytes: 0 });
    });
    network.on("Network.responseReceived", ({ requestId, response, timestamp }) => {
        const batch = response.headers["Content-Location"];
        if (batch) note(requestId, { url: new URL(batch, response.url).href });
        if (response.mimeType === "text/event-stream") note(requestId, { end: timestamp });
    });
    network.on("Network.loadingFinished", ({ requestId, timestamp, encodedDataLength }) =>
        note(requestId, { end: timestamp, bytes: encodedDataLength }),
    );
    network.on("Network.loadingFailed", ({ requestId, timestamp }) =>
        note(requestId, { end: timestamp, hasFailed: true }),
    );
    await page.goto(url);
    for (let seen = 0; seen < requests.size || [...requests.values()].some(({ end }) => !end);) {
        seen = requests.size;
        await sleep(QUIET_MS);
    }
    const all = [...requests.values()].map((request) => ({ ...request }));
    await page.close();

    const countIn = (url) => (new URL(url).searchParams.get("places") ?? ",").split(",").length / 2;
    const tiles = sum(all.filter(({ url }) => finestTile.test(url)).map(({ url }) => countIn(url)));
    assert(!all.some(({ hasFailed }) => hasFailed), `a request of ${url} failed`);
    assert(tiles >= (SCREEN.width * SCREEN.height) / TILE_SIDE ** 2, `${url} lacks tiles`);
    return {
        last: 1000 * (Math.max(...all.map(({ end }) => end)) - all[0].start),
        requests: all.length,
        megabytes: all.reduce((total, { bytes }) => total + bytes, 0) / 1e6,
    };
}

/** A `token` is that of a player who has signed in before. */
async function compareVisits(title, { store, port }, place, token) {
    const { launchBrowser } = await import("../../browser/support/harness.js");
    const nginx = await startPlainSite(store, place);
    const browser = await launchBrowser();
    const view = `#x=${place.x}&y=${place.y}&span=${SCREEN.height}`;
    const [ours, plain] = await interleave([
        () => visitOnce(browser, `http://127.0.0.1:${port}/${view}`, /\/tiles\/0[/?]/, token),
        () => visitOnce(browser, `http://127.0.0.1:${nginx.port}/`, RegExp(`/tiles/${ZOOM}/`)),
    ]).finally(() => browser.close());
    await nginx.stop();
    const describe = ({ requests, megabytes }) =>
        `${requests} requests, ${figure(megabytes, "MB")}`;
    return [
        compared(`First screen of ${title}, until the last reply`, {
            ours: ours.last,
            peer: plain.last,
            beside: "Leaflet on nginx",
            unit: "ms",
            goal: AT_MOST,
            must: 0.9,
            aim: 0.7,
        }),
        noted("That visit", `${describe(ours)}; Leaflet on nginx: ${describe(plain)}`),
    ];
}

async function visitAsPlayer(serve, place) {
    const daemon = await serve(["--private"]);
    const write = (method, path, body) =>
        daemon.get(path, { method, headers: ADMIN, body: JSON.stringify(body) });
    await write("POST", "/reveal?layers=player.ann");
    const { token } = JSON.parse(await write("POST", "/tokens", { role: "player", player: "ann" }));
    const proxy = await startProxy(daemon);
    const site = { store: daemon.store, port: proxy.port };
    const rows = await compareVisits("a signed-in player behind nginx", site, place, token);
    await Promise.all([proxy.stop(), daemon.stop()]);
    return rows;
}

async function visitMinecraft() {
    if (!existsSync(DATA)) return [noted("First screen of Minecraft", "skipped: no sample worlds")];
    const [world, store, chunks] = [newFolder(), newStore(), sampleChunks()];
    mkdirSync(join(world, "region"));
    for (const i of range(16)) {
        const name = `r.${(i % 4) - 2}.${Math.floor(i / 4) - 2}.mca`;
        writeRegion(join(world, "region", name), chunks, 1024 * i);
    }
    await importInto(store, [world]);
    const daemon = await startDaemon(store);
    const rows = await compareVisits("a Minecraft world", { ...daemon, store }, { x: 0, y: 0 });
    await daemon.stop();
    return rows;
}

export async function visit({ serve, levels }) {
    const place = busiestPlace(levels[0]);
    const daemon = await serve([]);
    const rows = await compareVisits("a visitor", daemon, place);
    await daemon.stop();
    return [...rows, ...(await visitAsPlayer(serve, place)), ...(await visitMinecraft())];
}
