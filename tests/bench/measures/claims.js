// Reading many claims and a large town map, the cost of one changed file, and the page's longest task.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, newStore, startDaemon } from "../daemon.js";
import { figure, noted } from "../report.js";
import { isQuick, range } from "../sampling.js";
import { cpuMs, newFolder, peakMB, remove } from "../system.js";

const TOWN_CELLS = 200;
const CHANGES = 5;
// What follows a change is over in this time.
const QUIET_MS = 1000;
const MUST = { seconds: 3, megabytes: 200, changeMs: 50, taskMs: 50 };

const uuidOf = (i) => `00000000-0000-4000-8000-${String(i % 2000).padStart(12, "0")}`;
const cornerOf = (i, count) => {
    const across = Math.ceil(Math.sqrt(count));
    return [(i % across) * 64, Math.floor(i / across) * 64];
};

function griefClaim(i, count, size) {
    const [x, z] = cornerOf(i, count);
    const text = `Lesser Boundary Corner: world;${x};0;${z}
Greater Boundary Corner: world;${x + size};255;${z + size}
Owner: ${uuidOf(i)}\nBuilders:\n- ${uuidOf(i + 1)}\nContainers: []\nParent Claim ID: -1\n`;
    return [`plugins/GriefPreventionData/ClaimData/${i}.yml`, text];
}

function regions(count, firstSize) {
    const entries = range(count).map((i) => {
        const [[x, z], size] = [cornerOf(i, count), i ? 40 : firstSize];
        return `    plot${i}:\n        min: {x: ${x}, y: -64, z: ${z}}
        max: {x: ${x + size}, y: 319, z: ${z + size}}\n        members: {}\n        flags: {}
        owners:\n            unique-ids: [${uuidOf(i)}]\n        type: cuboid\n        priority: 0\n`;
    });
    return ["plugins/WorldGuard/worlds/world/regions.yml", `regions:\n${entries.join("")}`];
}

/** A town's cells are ragged rows, with holes. */
function cell(town, index, towns) {
    const [x, z] = cornerOf(town, towns).map((blocks) => blocks / 2);
    const place = index + Math.floor(index / 9);
    const name = `${x + (place % 17)}_${z + Math.floor(place / 17)}_16.data`;
    return [
        `plugins/Towny/data/townblocks/world/${name}`,
        `price=-1.0\ntown=Town${town}\ntype=0\n`,
    ];
}

/** Each gives its files, and the file that its nth change writes. */
const CASES = [
    {
        title: "GriefPrevention claims",
        count: 10_000,
        markers: (count) => count,
        files: (count) => range(count).map((i) => griefClaim(i, count, 40)),
        change: (count, n) => griefClaim(0, count, 10 + n),
    },
    {
        title: "WorldGuard regions in one file",
        count: 10_000,
        markers: (count) => count,
        files: (count) => [regions(count, 40)],
        change: (count, n) => regions(count, 10 + n),
    },
    {
        title: "Towny cells",
        count: 100_000,
        markers: (count) => count / TOWN_CELLS,
        files: (count) =>
            range(count / TOWN_CELLS).flatMap((town, _, { length }) => [
                [`plugins/Towny/data/towns/Town${town}.txt`, `name=Town${town}\nmayor=p${town}\n`],
                ...range(TOWN_CELLS).map((index) => cell(town, index, length)),
            ]),
        change: (count, n) => cell(0, TOWN_CELLS + n, count / TOWN_CELLS),
    },
];

function write(server, [path, text]) {
    mkdirSync(dirname(join(server, path)), { recursive: true });
    writeFileSync(join(server, path), text);
}

async function countClaims(daemon) {
    let [count, next] = [0, ""];
    do {
        const path = `/markers?layers=claims&limit=10000&cursor=${next}`;
        const page = JSON.parse(await daemon.get(path, { headers: ADMIN }));
        [count, next] = [count + page.markers.length, page.next];
    } while (next);
    return count;
}

/** The daemon's CPU for each change, which must send one event. */
async function costOfChange(daemon, change) {
    const stream = await daemon.open("/events?layers=claims", { headers: ADMIN });
    let [heard, least] = ["", Infinity];
    const events = () => heard.match(/^event: marker/gm)?.length ?? 0;
    stream.on("data", (text) => (heard += text));
    for (const n of range(CHANGES)) {
        const before = cpuMs(daemon.pid);
        change(n);
        while (events() <= n) await sleep(10);
        await sleep(QUIET_MS);
        // The rescan falls into one of them.
        least = Math.min(least, cpuMs(daemon.pid) - before);
    }
    assert.equal(events(), CHANGES);
    stream.destroy();
    return least;
}

/** From the start of a visit, through zooming out and in, in ms. */
async function longestTask(daemon) {
    const { chromium } = await import("../../browser/node_modules/playwright-core/index.mjs");
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(`window.longest = 0;
        new PerformanceObserver((list) => {
            for (const { duration } of list.getEntries()) longest = Math.max(longest, duration);
        }).observe({ type: "longtask" });`);
    await page.goto(`http://127.0.0.1:${daemon.port}/`);
    await page.locator("#zoom").waitFor();
    for (const key of "--++++") {
        await sleep(QUIET_MS);
        await page.keyboard.press(key);
    }
    const longest = await page.evaluate("longest");
    await browser.close();
    return longest;
}

async function measure({ markers, files, change }, count, withPage) {
    const server = newFolder();
    for (const file of [["world/region/r.0.0.mca", ""], ...files(count)]) write(server, file);
    const map = { id: "main", sources: ["world"], public_layers: ["world", "claims"] };
    write(server, ["config.json", JSON.stringify({ maps: [map] })]);
    const daemon = await startDaemon(newStore(), ["--config", join(server, "config.json")]);
    while (!(await daemon.get("/ready").catch(() => null))) await sleep(100);
    const [seconds, megabytes] = [cpuMs(daemon.pid) / 1000, peakMB(daemon.pid)];
    assert.equal(await countClaims(daemon), markers(count));
    const changeMs = await costOfChange(daemon, (n) => write(server, change(count, n)));
    const taskMs = withPage ? await longestTask(daemon) : 0;
    await daemon.stop();
    remove(server);
    return { seconds, megabytes, changeMs, taskMs };
}

const judged = (text, isMet) => (isMet ? text : `${text} (**missed**)`);

export async function claims() {
    const rows = [];
    for (const each of CASES) {
        const count = isQuick ? each.count / 10 : each.count;
        const usual = await measure(each, count, true);
        const tenfold = await measure(each, 10 * count, false);
        const show = (key, unit) => judged(figure(usual[key], unit), usual[key] <= MUST[key]);
        const task = usual.taskMs ? show("taskMs", "ms") : "under 50 ms";
        const growths = ["seconds", "megabytes", "changeMs"].map(
            (key) => tenfold[key] / usual[key],
        );
        rows.push(
            noted(
                `${figure(count)} ${each.title}: CPU and memory to read; one changed file; the page's longest task`,
                `${show("seconds", "s")}, ${show("megabytes", "MB")}; ${show("changeMs", "ms")}; ${task}`,
            ),
            noted(
                "The first three at ten times as many",
                growths.map((growth) => judged(`${figure(growth)}x`, growth <= 10)).join(", "),
            ),
        );
    }
    return rows;
}
