// Over HTTP/1.1 a browser has six requests under way at most, so a view's tiles would take several
// round trips. Tiles that are asked for together therefore come in one reply.

/** @import { Tile } from "../map/view.js" */
/** @typedef {{blob: Blob, headers: Headers}} Reply */
/** @typedef {(path: string, query: Record<string, string>) => Promise<Response>} Get */
/** @typedef {{tile: Tile, settle: (reply: Reply | null) => void}} Waiter */

export const CONNECTIONS = 6;
export const BATCH_MOST = 64;
const SIZE_BYTES = 4;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
);
export const IS_MULTIPLEXED = /^h[23]/.test(navigation?.nextHopProtocol ?? "");

/** @type {Map<string, Waiter[]>} By level and query. */
const gathering = new Map();

/**
 * Gives null for a tile that is to be fetched by itself: one of few, or one that the batch lacks.
 * @type {(tile: Tile, query: Record<string, string>, get: Get) => Promise<Reply | null>}
 */
export function fetchInBatch(tile, query, get) {
    const key = JSON.stringify([tile[0], query]);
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

/**
 * Each tile is handed on as soon as its bytes are in.
 * @type {(waiters: Waiter[], query: Record<string, string>, get: Get) => Promise<void>}
 */
async function load(waiters, query, get) {
    const places = waiters.flatMap(({ tile: [, x, y] }) => [x, y]).join();
    const { body, headers } = await get(`tiles/${waiters[0].tile[0]}`, { ...query, places });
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
