// Reads whose cost must follow their answer, each beside the same read in a store a tenth as large.

import assert from "node:assert/strict";
import { ADMIN, costPerRequest, newStore, startDaemon, takeMoment } from "../daemon.js";
import { AT_MOST, compared, figure } from "../report.js";
import { interleave, isQuick, range, REPEATS } from "../sampling.js";

const SHRINK = isQuick ? 10 : 1;
const REQUESTS = 300;

async function postAll(daemon, path, items, batch) {
    for (let start = 0; start < items.length; start += batch) {
        const body = JSON.stringify(items.slice(start, start + batch));
        await daemon.get(path, { method: "POST", headers: ADMIN, body });
    }
}

/** `fill` makes a store of a size, and gives the path to read. */
async function compareSizes(measure, size, { fill, check }) {
    const sides = [];
    for (const count of [size, size / 10]) {
        const daemon = await startDaemon(newStore(), ["--public-history", "--show-players"]);
        const path = await fill(daemon, count);
        check(JSON.parse(await daemon.get(path)));
        sides.push({ daemon, paths: range(REQUESTS).map(() => path) });
    }
    const [large, small] = await interleave(
        sides.map((side) => () => costPerRequest(side.daemon, side.paths)),
        REPEATS,
    );
    for (const { daemon } of sides) await daemon.stop();
    return compared(measure(figure(size)), {
        ours: large.cpu,
        peer: small.cpu,
        beside: figure(size / 10),
        unit: "ms",
        goal: AT_MOST,
        must: 1.5,
        aim: 1.1,
    });
}

const infoAmongPlayers = {
    async fill(daemon, count) {
        const players = range(count).map((i) => ({ id: `p${i}`, x: i, y: 0, height: -9000 }));
        await postAll(daemon, "/players", players, 500);
        return "/info";
    },
    check: ({ layers }) => assert.equal(layers.length, 1),
};

const movingMarkers = {
    async fill(daemon, count) {
        const moments = [];
        for (const step of range(count)) {
            const markers = range(200).map((i) => ({ id: `m${i}`, x: i * 50 + step, y: i }));
            await postAll(daemon, "/markers", markers, 200);
            moments.push(await takeMoment(daemon));
        }
        return `/markers?at=${moments[count / 2]}`;
    },
    check: ({ markers }) => assert.equal(markers.length, 200),
};

/** Half of the markers have changed since the moment. */
const smallArea = {
    async fill(daemon, count) {
        const side = Math.ceil(Math.sqrt(count));
        const markers = range(count).map((i) => ({
            id: `m${i}`,
            x: (i % side) * 10,
            y: Math.floor(i / side) * 10,
        }));
        await postAll(daemon, "/markers", markers, 10000);
        const moment = await takeMoment(daemon);
        const changed = markers.filter((_, i) => i % 2).map((it) => ({ ...it, name: "New" }));
        await postAll(daemon, "/markers", changed, 10000);
        return `/markers?at=${moment}&area=100,100,200,200`;
    },
    check: ({ markers }) => assert.equal(markers.filter(({ name }) => !name).length, 100),
};

export async function growth() {
    return [
        await compareSizes(
            (size) => `CPU for a visitor's /info, with ${size} players`,
            5000 / SHRINK,
            infoAmongPlayers,
        ),
        await compareSizes(
            (size) => `CPU for 200 markers at one of ${size} moments`,
            400 / SHRINK,
            movingMarkers,
        ),
        await compareSizes(
            (size) => `CPU for a small area in the past, among ${size} markers`,
            100000 / SHRINK,
            smallArea,
        ),
    ];
}
