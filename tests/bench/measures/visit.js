// A first visit over a slow link, beside plain Leaflet on nginx with the same map exported.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TILE_SIDE } from "../model.js";
import { startNginx } from "../nginx.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave } from "../sampling.js";
import { built, newFolder, run } from "../system.js";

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
    await run([built("chunkmap"), "export", folder, "--db", store, "--soft-fog"]);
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
async function visitOnce(browser, url, finestTile) {
    const page = await browser.newPage({ viewport: SCREEN });
    const network = await page.context().newCDPSession(page);
    await network.send("Network.enable");
    await network.send("Network.emulateNetworkConditions", { offline: false, ...LINK });
    const requests = new Map();
    const note = (id, facts) => requests.has(id) && Object.assign(requests.get(id), facts);
    network.on("Network.requestWillBeSent", ({ requestId, request: { url }, timestamp }) => {
        if (url.startsWith("http")) requests.set(requestId, { url, start: timestamp, bytes: 0 });
    });
    network.on("Network.responseReceived", ({ requestId, type, timestamp }) => {
        if (type === "EventSource") note(requestId, { end: timestamp });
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

    const tiles = all.filter(({ url }) => finestTile.test(url));
    assert(!all.some(({ hasFailed }) => hasFailed), `a request of ${url} failed`);
    assert(tiles.length >= (SCREEN.width * SCREEN.height) / TILE_SIDE ** 2, `${url} lacks tiles`);
    const waitFor = (pick, some) => 1000 * (pick(...some.map(({ end }) => end)) - all[0].start);
    return {
        last: waitFor(Math.max, all),
        first: waitFor(Math.min, tiles),
        requests: all.length,
        megabytes: all.reduce((total, { bytes }) => total + bytes, 0) / 1e6,
    };
}

export async function visit({ serve, levels }) {
    const { launchBrowser } = await import("../../browser/support/harness.js");
    const place = busiestPlace(levels[0]);
    const daemon = await serve([]);
    const nginx = await startPlainSite(daemon.store, place);
    const browser = await launchBrowser();
    const view = `#x=${place.x}&y=${place.y}&span=${SCREEN.height}`;
    const [ours, plain] = await interleave([
        () => visitOnce(browser, `http://127.0.0.1:${daemon.port}/${view}`, /\/tiles\/0\//),
        () => visitOnce(browser, `http://127.0.0.1:${nginx.port}/`, RegExp(`/tiles/${ZOOM}/`)),
    ]).finally(() => browser.close());
    await Promise.all([daemon.stop(), nginx.stop()]);
    const describe = ({ first, requests, megabytes }) =>
        `first tile after ${figure(first, "ms")}, ${requests} requests, ${figure(megabytes, "MB")}`;
    return [
        compared("First visit at 1440x900 over 150 ms and 10 Mbit/s, until the last reply", {
            ours: ours.last,
            peer: plain.last,
            beside: "Leaflet on nginx",
            unit: "ms",
            goal: AT_MOST,
            must: 1.2,
            aim: 0.8,
        }),
        noted("That visit", `${describe(ours)}; Leaflet on nginx: ${describe(plain)}`),
    ];
}
