// Requests to the daemon. Paths are relative to the page, so any proxy subpath works.

/** @import { Area, Tile, ZoomLimits } from "./view.js" */
/** @typedef {{name: string, sign: number}} Axis */
/** @typedef {{name: string, title?: string, chunks: number, bounds: Area | null}} Layer */
/**
 * @typedef {object} Info
 * @property {string} id
 * @property {string} name
 * @property {string} content_key
 * @property {number} scale
 * @property {string} background
 * @property {ZoomLimits} zoom
 * @property {number} minimap_span
 * @property {{x: Axis, y: Axis}} axes
 * @property {Layer[]} layers
 */
/**
 * @typedef {object} Marker
 * @property {string} id
 * @property {string} layer
 * @property {number} x
 * @property {number} y
 * @property {string} [name]
 * @property {string} [group]
 * @property {string} [icon]
 * @property {string} [color]
 * @property {number} [heading]
 * @property {string[]} [targets]
 * @property {boolean} [edge]
 * @property {number} [min_distance]
 * @property {number} [max_distance]
 * @property {number} [ttl]
 * @property {{circle?: number, line?: number[][], polygon?: number[][]}} [shape]
 */
/** @typedef {{image: ImageBitmap, stale: boolean, maxAge: number}} Picture */

const SILENCE_MS = 15_000;
const MARKERS_PER_PAGE = "10000";
const token = new URLSearchParams(location.search).get("token");

/** The daemon answered with an error. */
export class Refusal extends Error {
    /**
     * @param {number} status
     * @param {string} detail
     */
    constructor(status, detail) {
        super(detail);
        this.status = status;
    }
}

/** @type {(error: unknown) => boolean} The page's token is unknown, expired or revoked. */
export const isDeadLink = (error) => !!token && error instanceof Refusal && error.status === 401;

/**
 * With the page's token.
 * @type {(path: string, query?: Record<string, string>) => URL}
 */
export function urlOf(path, query = {}) {
    const url = new URL(path, location.href);
    url.search = new URLSearchParams(token ? { ...query, token } : query).toString();
    return url;
}

/** @type {(path: string, query?: Record<string, string>) => Promise<Response>} */
async function get(path, query) {
    // The browser's copy may be older than the last event, whatever `max-age` allows.
    const response = await fetch(urlOf(path, query), {
        cache: "no-cache",
        signal: AbortSignal.timeout(SILENCE_MS),
    });
    if (response.ok) return response;
    // A proxy's error page is not JSON.
    const problem = await response.json().catch(() => null);
    throw new Refusal(response.status, problem?.detail ?? `HTTP status ${response.status}`);
}

/** @type {() => Promise<Info>} */
export const fetchInfo = async () => (await get("info")).json();

/** @type {() => Promise<{id: string, name: string}[]>} */
export const fetchMaps = async () => (await (await get("maps")).json()).maps;

/** @type {(name: string) => Promise<ImageBitmap>} */
export async function fetchIcon(name) {
    const file = encodeURIComponent(name.endsWith(".png") ? name : `${name}.png`);
    return createImageBitmap(await (await get(`icons/${file}`)).blob());
}

/**
 * Every marker that the caller may read.
 * @type {() => Promise<Marker[]>}
 */
export async function fetchMarkers() {
    const markers = [];
    const query = { limit: MARKERS_PER_PAGE, cursor: "" };
    do {
        /** @type {{markers: Marker[], next: string | null}} */
        const page = await (await get("markers", query)).json();
        markers.push(...page.markers);
        query.cursor = page.next ?? "";
    } while (query.cursor);
    return markers;
}

/** @type {(tile: Tile, layers: string[]) => Promise<Picture>} */
export async function fetchTile(tile, layers) {
    const response = await get(`tiles/${tile.join("/")}`, { layers: layers.join(), fog: "soft" });
    const shared = response.headers.get("Cache-Control")?.match(/public, max-age=(\d+)/);
    return {
        image: await createImageBitmap(await response.blob()),
        stale: response.headers.has("X-Tile-Stale"),
        maxAge: Number(shared?.[1] ?? 0),
    };
}
