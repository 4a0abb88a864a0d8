// The size of two months of daily moments, beside a store of the last state alone.
// The series is shaped like 58 real saves of one player, whose figures are in REAL.

import { dirname } from "node:path";
import { newStore, postChunks, startDaemon, takeMoment } from "../daemon.js";
import { MAX_LEVEL, Model } from "../model.js";
import { checkTiles } from "../pixels.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { range, shuffled, sum } from "../sampling.js";
import { bytesIn } from "../system.js";

const DAYS = 60;
const REAL = { chunks: 8482, chunkVersions: 9086, pages: 912, pageVersions: 3151 };
const REBUILT_EACH_DAY = Math.round((REAL.chunkVersions - REAL.chunks) / DAYS);
const SIGHT = 4; // chunks

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** The chunks in the order in which a player sees them, who walks from goal to goal around home. */
function wander({ chunks, fullTiles }) {
    const { x, y } = fullTiles[fullTiles.length >> 1];
    let at = { x: 16 * x + 8, y: 16 * y + 8 };
    const around = [...chunks].sort((a, b) => distance(a, at) - distance(b, at));
    const unseen = new Map(chunks.map((chunk) => [`${chunk.x}/${chunk.y}`, chunk]));
    const seen = [];
    for (const goal of shuffled(around.slice(0, 1.5 * REAL.chunks))) {
        const [from, steps] = [at, Math.ceil(distance(at, goal))];
        for (const share of range(steps).map((step) => (step + 1) / steps)) {
            at = { x: from.x + share * (goal.x - from.x), y: from.y + share * (goal.y - from.y) };
            for (let row = Math.ceil(at.y - SIGHT); row <= at.y + SIGHT; row++)
                for (let column = Math.ceil(at.x - SIGHT); column <= at.x + SIGHT; column++) {
                    const chunk = unseen.get(`${column}/${row}`);
                    if (unseen.delete(`${column}/${row}`)) seen.push(chunk);
                }
        }
        if (seen.length >= REAL.chunks) break;
    }
    return seen.slice(0, REAL.chunks);
}

/** Gives the chunks that each day writes. Every third day is a journey, and the others are short. */
function series(world) {
    const route = wander(world);
    const weights = range(DAYS).map((day) => (day % 3 ? 1 + (day % 5) : 20 + ((day * 7) % 40)));
    const endOf = (day) => Math.round((route.length * sum(weights.slice(0, day))) / sum(weights));
    const home = route.slice(0, 4 * REBUILT_EACH_DAY);
    return range(DAYS).map((day) => {
        const rebuilt = range(day ? REBUILT_EACH_DAY : 0).map((i) => {
            const at = (day * REBUILT_EACH_DAY + i) % home.length;
            const rgba = Buffer.from(home[at].rgba);
            for (const row of range(4))
                rgba.fill(
                    Buffer.of(4 * day, 96, 64, 255),
                    64 * ((day % 12) + row) + 16,
                    64 * ((day % 12) + row) + 40,
                );
            return (home[at] = { ...home[at], rgba });
        });
        return [...route.slice(endOf(day), endOf(day + 1)), ...rebuilt];
    });
}

const pagesOf = (chunks) =>
    new Set(
        range(MAX_LEVEL + 1).flatMap((level) =>
            chunks.map(({ x, y }) => `${level}/${x >> (level + 2)}/${y >> (level + 2)}`),
        ),
    ).size;

async function sizeAfter(fill) {
    const store = newStore();
    const daemon = await startDaemon(store, ["--public-history"]);
    await fill(daemon);
    await daemon.stop();
    return bytesIn(dirname(store)) / 1e6;
}

export async function history(world) {
    const days = series(world);
    const last = [
        ...new Map(days.flat().map((chunk) => [`${chunk.x}/${chunk.y}`, chunk])).values(),
    ];
    const peer = await sizeAfter((daemon) => postChunks(daemon, last));
    const ours = await sizeAfter(async (daemon) => {
        const moments = [];
        for (const chunks of days) {
            await postChunks(daemon, chunks);
            moments.push(await takeMoment(daemon));
        }
        const [{ x, y }] = last;
        for (const day of [0, DAYS / 2, DAYS - 1]) {
            const home = (level) => ({
                level,
                x: x >> (level + 4),
                y: y >> (level + 4),
                at: moments[day],
            });
            await checkTiles(daemon, new Model(days.slice(0, day + 1).flat()), [0, 3].map(home));
        }
    });
    const shape = ({ chunks, chunkVersions, pages, pageVersions }) =>
        `${figure(chunks)} chunks in ${figure(chunkVersions)} versions, ` +
        `${figure(pages)} pages in ${figure(pageVersions)}`;
    const made = {
        chunks: last.length,
        chunkVersions: days.flat().length,
        pages: pagesOf(last),
        pageVersions: sum(days.map(pagesOf)),
    };
    return [
        compared(`Store of ${DAYS} daily moments`, {
            ours,
            peer,
            beside: "the last state alone",
            unit: "MB",
            goal: AT_MOST,
            must: 3.5,
            aim: 2,
        }),
        noted("What those days write", `${shape(made)}; the real series, ${shape(REAL)}`),
    ];
}
