// Over HTTP/1.1 a browser has six requests under way at most, so a view's tiles would take several
// round trips. Tiles that are asked for together therefore come in one reply.

/** @import { Tile } from "../map/view.js" */
/** @typedef {{blob: Blob, headers: Headers}} Reply */
/** @typedef {(path: string, query: Record<string, string>) => Promise<Response>} Get */
/** @typedef {{tile: Tile, settle: (reply: Reply | null) => void}} Waiter */

export const CONNECTIONS = 6;
export const BATCH_MOST = 64;
const SIZE_BYTES = 4;
const FIRST_VIEW_PATIENCE_MS = 3000;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
);
export const IS_MULTIPLEXED = /^h[23]/.test(navigation?.nextHopProtocol ?? "");

/** @type {Map<string, Waiter[]>} By level and query. */
const gathering = new Map();
/** @type {Map<string, Promise<Reply | null>>} By tile and query. */
const early = new Map();

/** @type {(place: string, query: Record<string, string>) => string} */
const keyOf = (place, query) => JSON.stringify([place, query]);

/**
 * Gives null for a tile that is to be fetched by itself: one of few, or one that the batch lacks.
 * @type {(tile: Tile, query: Record<string, string>, get: Get) => Promise<Reply | null>}
 */
export function fetchInBatch(tile, query, get) {
    const own = keyOf(tile.join(), query);
    const reply = early.get(own);
    if (reply && early.delete(own)) return reply;
    const key = keyOf(`${tile[0]}`, query);
    const waiters = gathering.get(key) ?? [];
    if (IS_MULTIPLEXED || waiters.length === BATCH_MOST) return Promise.resolve(null);
    if (!waiters.length) {
        gathering.set(key, waiters);
        queueMicrotask(async () => {
            gathering.delete(key);
            if (waiters.length > CONNECTIONS) await load(waiters, query, get).catch(() => {});
            for (const { settle } of waiters) settle(null);
        });
    }
    return new Promise((settle) => waiters.push({ tile, settle }));
}

/** @type {(waiters: Waiter[], query: Record<string, string>, get: Get) => Promise<void>} */
async function load(waiters, query, get) {
    const places = waiters.flatMap(({ tile: [, x, y] }) => [x, y]).join();
    await handOut(await get(`tiles/${waiters[0].tile[0]}`, { ...query, places }), waiters);
}

/**
 * Each tile is handed on as soon as its bytes are in.
 * @type {(response: Response, waiters: Pick<Waiter, "settle">[]) => Promise<void>}
 */
async function handOut({ body, headers }, waiters) {
    const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
    let rest = new Uint8Array();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
        const bytes = new Uint8Array(rest.length + part.value.length);
        bytes.set(rest);
        bytes.set(part.value, rest.length);
        rest = bytes;
        while (rest.length >= SIZE_BYTES) {
            const end = SIZE_BYTES + new DataView(rest.buffer, rest.byteOffset).getUint32(0, true);
            if (rest.length < end) break;
            waiters.shift()?.settle({ blob: new Blob([rest.subarray(SIZE_BYTES, end)]), headers });
            rest = rest.subarray(end);
        }
    }
}

/**
 * Offers the tiles that head.js has asked for to the page's first view. Gives the id of the last
 * event that they show, if there are any.
 */
export async function adoptFirstView() {
    const { firstView } = /** @type {{firstView?: Promise<Response | null>}} */ (window);
    const late = new Promise((resolve) => setTimeout(resolve, FIRST_VIEW_PATIENCE_MS));
    /** @type {Response | null | undefined} */
    const response = await Promise.race([firstView, late]);
    const [level, search] = response?.headers.get("Content-Location")?.split("?") ?? [];
    if (!response || !search) return null;
    const { places, ...query } = Object.fromEntries(new URLSearchParams(search));
    /** @type {Pick<Waiter, "settle">[]} */
    const waiters = [];
    for (const [place] of places.matchAll(/[^,]+,[^,]+/g)) {
        const reply = new Promise((settle) => waiters.push({ settle }));
        early.set(keyOf(`${level},${place}`, query), reply);
    }
    const settleRest = () => waiters.forEach(({ settle }) => settle(null));
    handOut(response, waiters).then(settleRest, settleRest);
    return Number(response.headers.get("X-Event-ID"));
}

/** Once events may have told of changes, the early tiles that nobody has taken are too old. */
export const dropFirstView = () => early.clear();
