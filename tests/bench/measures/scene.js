// The tilted view of a Minecraft world: its first screen beside the flat one, and the work of flying
// over it all. There may be no graphics card, so draw calls are counted and not carried out.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { newStore, startDaemon } from "../daemon.js";
import { AT_MOST, compared, figure, noted, ownAtMost } from "../report.js";
import { interleave, isQuick, range, shuffled, sum } from "../sampling.js";
import { newFolder, remove } from "../system.js";
import { importInto } from "../world.js";

const DATA = fileURLToPath(new URL("../../../../shared/data/minecraft", import.meta.url));
/** The north-west corner of a square of finished chunks in each. */
const SAMPLES = { "1.17.1-coast": [-21, -16], "1.18.1-forest": [-10, -10] };
const SAMPLE_SIDE = 20;
const SECTOR = 4096;
const REGIONS_ACROSS = isQuick ? 4 : 8;
const REGION_BLOCKS = 512;
const SCREEN = { width: 1920, height: 1080 };
const LINK = { latency: 150, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };
const QUIET_MS = 2000;
const SETTLING_MS = 120_000;
const OUR_TASKS = [
    "FireAnimationFrame",
    "TimerFire",
    "EventDispatch",
    "RunMicrotasks",
    "FunctionCall",
];

function sampleChunks([name, [west, north]]) {
    return range(SAMPLE_SIDE ** 2).map((i) => {
        const [x, z] = [west + (i % SAMPLE_SIDE), north + Math.floor(i / SAMPLE_SIDE)];
        const file = readFileSync(join(DATA, name, "region", `r.${x >> 5}.${z >> 5}.mca`));
        const entry = file.readUInt32BE(4 * (32 * (z & 31) + (x & 31)));
        return Buffer.concat([file.subarray((entry >> 8) * SECTOR)], (entry & 255) * SECTOR);
    });
}

/** A quilt of the samples' squares, so that hills and trees are whole. */
function writeWorld(folder) {
    const samples = Object.entries(SAMPLES).map(sampleChunks);
    const choices = shuffled(range(16 * 16));
    mkdirSync(join(folder, "region"));
    for (const region of range(REGIONS_ACROSS ** 2)) {
        const [east, south] = [region % REGIONS_ACROSS, Math.floor(region / REGIONS_ACROSS)];
        const header = Buffer.alloc(2 * SECTOR);
        let sector = 2;
        const chunks = range(32 * 32).map((slot) => {
            const [x, z] = [32 * east + (slot & 31), 32 * south + (slot >> 5)];
            const choice = choices[16 * Math.floor(z / SAMPLE_SIDE) + Math.floor(x / SAMPLE_SIDE)];
            const chunk = samples[choice % 2][SAMPLE_SIDE * (z % SAMPLE_SIDE) + (x % SAMPLE_SIDE)];
            header.writeUInt32BE((sector << 8) | (chunk.length / SECTOR), 4 * slot);
            sector += chunk.length / SECTOR;
            return chunk;
        });
        const path = join(folder, "region", `r.${east}.${south}.mca`);
        writeFileSync(path, Buffer.concat([header, ...chunks]));
    }
}

/** Runs in the page. A frame is one task, so it has the shadow map's draws too. */
function countDraws() {
    const most = (globalThis.most = { triangles: 0, calls: 0 });
    let frame = null;
    globalThis.WebGL2RenderingContext.prototype.drawElements = (mode, indices) => {
        if (!frame) queueMicrotask(() => (frame = null));
        frame ??= { triangles: 0, calls: 0 };
        most.triangles = Math.max(most.triangles, (frame.triangles += indices / 3));
        most.calls = Math.max(most.calls, ++frame.calls);
    };
}

async function newPage(browser) {
    const page = await browser.newPage({ viewport: SCREEN });
    await page.addInitScript(countDraws);
    return page;
}

const settled = (page) =>
    page.locator('#tilt[aria-busy="false"]').waitFor({ timeout: SETTLING_MS });

/** With an empty cache, until the last reply other than the event stream. */
async function visitOnce(browser, url) {
    const page = await newPage(browser);
    const network = await page.context().newCDPSession(page);
    await network.send("Network.enable");
    await network.send("Network.emulateNetworkConditions", { offline: false, ...LINK });
    const replies = [];
    const pending = new Set();
    let start;
    network.on("Network.requestWillBeSent", ({ requestId, timestamp, request }) => {
        start ??= timestamp;
        // The end of a worker's script is told only to the worker.
        if (!/\/events|mesher\.js/.test(request.url)) pending.add(requestId);
    });
    network.on("Network.loadingFailed", ({ requestId }) => pending.delete(requestId));
    network.on(
        "Network.loadingFinished",
        (reply) => pending.delete(reply.requestId) && replies.push(reply),
    );
    await page.goto(url);
    if (url.includes("tilt")) await settled(page);
    for (let seen = -1; seen < replies.length || pending.size; await sleep(QUIET_MS))
        seen = replies.length;
    assert.doesNotMatch(await page.textContent("#messages"), /missing|cannot/);
    await page.close();
    return {
        ms: 1000 * (replies.at(-1).timestamp - start),
        megabytes: sum(replies.map(({ encodedDataLength }) => encodedDataLength)) / 1e6,
    };
}

async function firstScreenRows(browser, url) {
    const middle = (REGIONS_ACROSS * REGION_BLOCKS) / 2;
    const views = {
        "as it opens": "",
        "at a block to a pixel": `x=${middle}&y=${-middle}&span=${SCREEN.height}&`,
        "250 blocks high": `x=${middle}&y=${-middle}&span=250&`,
    };
    const rows = [];
    for (const [name, view] of Object.entries(views)) {
        const visits = ["tilt=55", ""].map(
            (tilt) => () => visitOnce(browser, `${url}#${view}${tilt}`),
        );
        const [tilted, flat] = await interleave(visits, isQuick ? 1 : 3);
        for (const [what, key, unit] of [
            ["Bytes", "megabytes", "MB"],
            ["Time", "ms", "ms"],
        ]) {
            const goals = { beside: "flat", unit, goal: AT_MOST, must: 2, aim: 1.3 };
            const measure = `${what} of a tilted first screen over 150 ms and 10 Mbit/s, ${name}`;
            rows.push(compared(measure, { ours: tilted[key], peer: flat[key], ...goals }));
        }
    }
    return rows;
}

/** What the browser's pages and its software graphics card hold, without mapped files. */
async function megabytesOf(browser, page) {
    await page.requestGC();
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const kilobytes = processInfo
        .filter(({ type }) => /renderer|gpu/i.test(type))
        .flatMap(({ id }) => [
            ...readFileSync(`/proc/${id}/smaps_rollup`, "utf8").matchAll(
                /^Pss_(?:Anon|Shmem): +(\d+)/gm,
            ),
        ]);
    return sum(kilobytes.map(([, number]) => Number(number))) / 1000;
}

/** Over the middle of each region in turn, in all poses. Gives the longest task's CPU time in ms. */
async function flyOver(browser, page) {
    await browser.startTracing(page, { categories: ["devtools.timeline", "v8.execute"] });
    for (const stop of range(REGIONS_ACROSS ** 2)) {
        const row = Math.floor(stop / REGIONS_ACROSS);
        const column =
            row % 2 ? REGIONS_ACROSS - 1 - (stop % REGIONS_ACROSS) : stop % REGIONS_ACROSS;
        const [x, y] = [column + 0.5, -row - 0.5].map((each) => each * REGION_BLOCKS);
        const pose = `span=${[80, 250, 600][stop % 3]}&tilt=${[35, 55, 70, 82][stop % 4]}`;
        await page.evaluate(
            (hash) => (globalThis.location.hash = hash),
            `x=${x}&y=${y}&${pose}&heading=${stop * 50}`,
        );
        await page.keyboard.press("w");
        await sleep(500);
        await settled(page);
    }
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const main = traceEvents.find(({ name }) => name === "FireAnimationFrame");
    const tasks = traceEvents.filter(
        ({ name, pid, tid }) => OUR_TASKS.includes(name) && pid === main.pid && tid === main.tid,
    );
    return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur / 1000), 0);
}

async function flightRows(browser, url) {
    const page = await newPage(browser);
    const blank = await megabytesOf(browser, page);
    await page.goto(`${url}#tilt=55`);
    await settled(page);
    const laps = [];
    for (let lap = 0; lap < 2; lap++) {
        const longest = await flyOver(browser, page);
        laps.push({ longest, megabytes: (await megabytesOf(browser, page)) - blank });
    }
    const { triangles, calls } = await page.evaluate(() => globalThis.most);
    assert(triangles > 100_000, "no blocks were drawn");
    const row = (measure, ours, unit, must, aim) =>
        compared(measure, {
            ours,
            peer: must,
            beside: "the limit",
            unit,
            goal: ownAtMost(unit),
            must,
            aim,
        });
    return [
        row(
            "Triangles of the busiest tilted frame at 1920x1080, with shadows",
            triangles,
            "",
            1_500_000,
            750_000,
        ),
        row("Draw calls of the busiest tilted frame", calls, "", 300, 150),
        row(
            "The page's memory after flying over it all twice, with the graphics card's",
            laps[1].megabytes,
            "MB",
            400,
            200,
        ),
        row(
            "CPU time of our longest main-thread task while flying",
            Math.max(...laps.map(({ longest }) => longest)),
            "ms",
            50,
            16,
        ),
        noted("That memory after the first flight", figure(laps[0].megabytes, "MB")),
    ];
}

export async function scene() {
    if (!existsSync(DATA)) return [noted("The tilted view", "skipped: no sample worlds")];
    const { launchBrowser } = await import("../../browser/support/harness.js");
    const [world, store] = [newFolder(), newStore()];
    writeWorld(world);
    await importInto(store, [world]);
    remove(world);
    const daemon = await startDaemon(store);
    const rows = [
        noted(
            "The tilted view's world",
            `${figure(1024 * REGIONS_ACROSS ** 2)} chunks of forest and coast`,
        ),
    ];
    for (const measure of [firstScreenRows, flightRows]) {
        const browser = await launchBrowser();
        rows.push(
            ...(await measure(browser, `http://127.0.0.1:${daemon.port}/`).finally(() =>
                browser.close(),
            )),
        );
    }
    await daemon.stop();
    return rows;
}
