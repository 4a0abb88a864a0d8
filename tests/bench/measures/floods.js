// How much one caller's flood of one kind of work slows down everybody else.

import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, client, putChunk, tilePath } from "../daemon.js";
import { pathLoad } from "../load.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { interleave, range, SHORT_SECONDS, sum, wallMs } from "../sampling.js";

const CONNECTIONS = 150;
/** Large pictures are refused beyond a short queue, and wrk takes a refusal for a failure. */
const LARGE_CONNECTIONS = 8;
const MARKERS = 20_000;
const LARGEST_BATCH = 15_000; // markers

const post = (daemon, path, body, headers = ADMIN) =>
    daemon.get(path, { method: "POST", body, headers });

const markers = (numbers) =>
    JSON.stringify(numbers.map((i) => ({ id: `m${i}`, x: i % 1000, y: i % 997 })));

/** Repeats the work, one at a time, and gives the mean and the longest wait in ms. */
async function probe(work, seconds = SHORT_SECONDS) {
    const waits = [];
    for (const end = performance.now() + seconds * 1000; performance.now() < end; )
        waits.push(await wallMs(() => work(waits.length)));
    return { mean: sum(waits) / waits.length, longest: Math.max(...waits) };
}

async function awaitIdle(daemon) {
    const queued = /^chunkmap_queue_length\S+ [1-9]/m;
    while (queued.test(String(await daemon.get("/metrics", { headers: ADMIN })))) await sleep(10);
}

async function probeInFlood(daemon, work, { paths, connections = CONNECTIONS }) {
    const [waits] = await Promise.all([
        sleep(500).then(() => probe(work)),
        pathLoad(daemon, paths, { connections, seconds: SHORT_SECONDS + 1 }),
    ]);
    await awaitIdle(daemon);
    return waits;
}

async function readFloods({ serve, fullTiles }) {
    const daemon = await serve(["--pool-mb", 0]);
    for (let first = 0; first < MARKERS; first += LARGEST_BATCH)
        await post(daemon, "/markers", markers(range(MARKERS).slice(first, first + LARGEST_BATCH)));
    const coldTile = (i) => daemon.get(tilePath(fullTiles[i % fullTiles.length]));
    const info = () => daemon.get("/info");
    const views = (side) =>
        fullTiles.map(
            ({ x, y }) =>
                `/view?x=${x * 256}&y=${y * 256}&span=${side}&width=${side}&height=${side}`,
        );
    const searches = { paths: ["/markers?q=absent"] };
    const large = (paths) => ({ paths, connections: LARGE_CONNECTIONS });
    const overviews = range(100).map((i) => `/overview?max=${4096 - i}`);
    const cases = [
        ["A cold tile", coldTile, "512x512 views", { paths: views(512) }],
        ["A cold tile", coldTile, "2048x2048 views", large(views(2048))],
        ["A cold tile", coldTile, "the largest overviews", large(overviews)],
        ["A cold tile", coldTile, `searches of ${figure(MARKERS)} markers`, searches],
        ["`/info`", info, `searches of ${figure(MARKERS)} markers`, searches],
    ];
    const rows = [];
    for (const [name, work, floodName, flood] of cases) {
        const [flooded, quiet] = await interleave([
            () => probeInFlood(daemon, work, flood),
            () => probe(work, SHORT_SECONDS / 4),
        ]);
        const connections = flood.connections ?? CONNECTIONS;
        rows.push(
            compared(`${name} while ${connections} connections ask for ${floodName}`, {
                ours: flooded.mean,
                peer: quiet.mean,
                beside: "in quiet",
                unit: "ms",
                goal: AT_MOST,
                must: 20,
            }),
        );
    }
    await daemon.stop();
    return rows;
}

/** Gives 23 chunks far apart, which in 32 layers come close to the limit on a batch's pages. */
function scatteredBatch(color) {
    const size = 8 + 512;
    const body = Buffer.alloc(23 * size, color);
    for (const i of range(23)) {
        body.writeInt32LE(i * 8192, i * size);
        body.writeInt32LE(0, i * size + 4);
    }
    return body;
}

/** Gives the longest wait of the admin's single chunks, while a token keeps 8 writes queued. */
async function writeFlood(daemon, path, bodyOf) {
    const grant = JSON.stringify({ role: "write", layers: ["*"] });
    const issued = await fetch(`http://127.0.0.1:${daemon.port}/tokens`, {
        method: "POST",
        body: grant,
        headers: ADMIN,
    });
    const headers = { Authorization: `Bearer ${(await issued.json()).token}` };
    const flooder = client(daemon.port);
    let sent = 0;
    let isOver = false;
    async function keepWriting() {
        while (!isOver) await post(flooder, path, bodyOf(++sent), headers);
    }
    const writeOne = (i) => putChunk(daemon, { x: 0, y: 9, rgba: Buffer.alloc(1024, 255 - (i % 9)) });
    const [waits] = await Promise.all([
        probe(writeOne, 2 * SHORT_SECONDS).finally(() => (isOver = true)),
        ...range(8).map(keepWriting),
    ]);
    return waits;
}

async function writeFloods({ serve }) {
    const daemon = await serve([]);
    const layers = range(32).map((i) => `player.${i}`);
    const batch = markers(range(LARGEST_BATCH));
    const [chunks, lists] = await interleave([
        () => writeFlood(daemon, `/chunks?layers=${layers}`, scatteredBatch),
        () => writeFlood(daemon, "/markers", () => batch),
    ]);
    await daemon.stop();
    return [
        noted(
            "The longest wait of a write behind another token's 8 largest batches: chunks, markers",
            `${figure(chunks.longest, "ms")}, ${figure(lists.longest, "ms")}`,
        ),
    ];
}

export const floods = async (world) => [
    ...(await readFloods(world)),
    ...(await writeFloods(world)),
];
