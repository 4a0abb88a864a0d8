// A hundred players walk over the world, each with a page that follows the events of all.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, listLayers, newStore, postChunks, startDaemon } from "../daemon.js";
import { AT_MOST, compared, figure, noted, ownAtMost } from "../report.js";
import { isQuick, range, shuffled, sum } from "../sampling.js";
import { cpuMs } from "../system.js";

const PLAYERS = 100;
const SECONDS = isQuick ? 5 : 20;
const PACE = 5.6; // blocks a second: a sprint
/** The store is measured after this much play. Its rest is pushed in strides, without waiting. */
const PLAYED_SECONDS = isQuick ? 30 : 900;
const CHUNKS_PER_BATCH = 8192;

async function storeOf(chunks) {
    const store = newStore();
    const daemon = await startDaemon(store);
    for (let first = 0; first < chunks.length; first += CHUNKS_PER_BATCH)
        await postChunks(daemon, chunks.slice(first, first + CHUNKS_PER_BATCH));
    await daemon.stop();
    return store;
}

/** Each walks straight on, and turns where the land ends. */
function newWalkers(chunks) {
    const land = new Set(chunks.map(({ x, y }) => `${x},${y}`));
    const walkers = shuffled(chunks)
        .slice(0, PLAYERS)
        .map(({ x, y }, i) => ({ id: `p${i}`, x: x * 16 + 8, y: y * 16 + 8, heading: i * 37 }));
    return () =>
        walkers.map((walker) => {
            const x = walker.x + PACE * Math.sin((walker.heading * Math.PI) / 180);
            const y = walker.y + PACE * Math.cos((walker.heading * Math.PI) / 180);
            if (land.has(`${Math.floor(x / 16)},${Math.floor(y / 16)}`))
                return Object.assign(walker, { x, y });
            return Object.assign(walker, { heading: walker.heading + 137 });
        });
}

const push = (daemon, players) =>
    daemon.get("/players", { method: "POST", headers: ADMIN, body: JSON.stringify(players) });

/** Like the viewer, a page fetches each tile of its player's land that an event touches. */
async function openPage(daemon, player, counts) {
    const issued = await fetch(`http://127.0.0.1:${daemon.port}/tokens`, {
        method: "POST",
        headers: ADMIN,
        body: JSON.stringify({ role: "player", player }),
    });
    const headers = { Authorization: `Bearer ${(await issued.json()).token}` };
    const stream = await daemon.open("/events", { headers });
    const lines = createInterface(stream).on("error", () => {});
    lines.on("line", (line) => {
        if (line === "event: marker") counts.markers++;
        if (!line.startsWith("data:") || !line.includes('"area"')) return;
        const { layer, area } = JSON.parse(line.slice("data:".length));
        for (let y = Math.floor(area[1] / 256); y * 256 < area[3]; y++)
            for (let x = Math.floor(area[0] / 256); x * 256 < area[2]; x++)
                counts.tiles.push(
                    daemon.get(`/tiles/0/${x}/${y}?layers=${layer}&fog=soft`, { headers }),
                );
    });
    return stream;
}

export async function players({ chunks }) {
    const store = await storeOf(chunks);
    const alone = statSync(store).size / 1e6;
    const daemon = await startDaemon(store, ["--private", "--show-players"]);
    const step = newWalkers(chunks);
    await push(daemon, step());
    const counts = { markers: 0, tiles: [] };
    const pages = [];
    for (const i of range(PLAYERS)) pages.push(await openPage(daemon, `p${i}`, counts));

    const [start, before] = [performance.now(), cpuMs(daemon.pid)];
    for (const second of range(SECONDS)) {
        await push(daemon, step());
        await sleep(start + (second + 1) * 1000 - performance.now());
    }
    await Promise.all(counts.tiles);
    const share = (100 * (cpuMs(daemon.pid) - before)) / (performance.now() - start);
    assert(counts.markers >= 0.9 * SECONDS * PLAYERS ** 2, "the pages missed positions");
    assert(counts.tiles.length, "the pages heard of no new land");
    for (const page of pages) page.destroy();

    for (let second = SECONDS; second < PLAYED_SECONDS; second++) {
        const moved = step();
        if (second % 4 === 0) await push(daemon, moved);
    }
    const layers = (await listLayers(daemon)).filter(({ name }) => name.startsWith("player."));
    await daemon.stop();
    return [
        compared("CPU for 100 walking players and their 100 pages", {
            ours: share,
            peer: 100,
            beside: "one core",
            unit: "%",
            goal: ownAtMost("%"),
            must: 25,
        }),
        compared(`Their store after ${figure(PLAYED_SECONDS / 60)} minutes' walk`, {
            ours: statSync(store).size / 1e6,
            peer: alone,
            beside: "the world alone",
            unit: "MB",
            goal: AT_MOST,
            must: 3,
        }),
        noted(
            "Those players",
            `${figure(counts.markers / SECONDS)} positions and ` +
                `${figure(counts.tiles.length / SECONDS)} tiles a second to the pages; ` +
                `${figure(sum(layers.map((layer) => layer.chunks)))} chunks uncovered`,
        ),
    ];
}
