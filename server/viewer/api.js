// Requests to the daemon. Paths are relative to the page, so any proxy subpath works.

import { clearTo, contextOf } from "./canvas.js";
import { token } from "./token.js";

/** @import { Area, Tile, ZoomLimits } from "./view.js" */
/** @typedef {{name: string, sign: number}} Axis */
/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} [title]
 * @property {number} chunks
 * @property {Area | null} bounds
 * @property {Area[]} [clusters] Its lands, the largest first, if they lie far apart.
 * @property {"soft" | "hard"} fog
 */
/**
 * @typedef {object} Info
 * @property {string} id
 * @property {string} name
 * @property {string} content_key
 * @property {number} scale
 * @property {string} unit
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
const LAYERS_PER_REQUEST = 32;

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

    get isDenial() {
        return this.status === 401 || this.status === 403;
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
const get = (path, query) => request(urlOf(path, query));

/** @type {(url: URL | string) => Promise<Response>} */
async function request(url) {
    // The browser's copy may be older than the last event, whatever `max-age` allows.
    const response = await fetch(url, {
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

/**
 * What a visitor without a token learns, or null if the map is private. Only the request for
 * markers tells that, since a private map still gives its name.
 * @type {() => Promise<Info | null>}
 */
export const fetchPublicInfo = () =>
    Promise.all([request("info"), request("markers?limit=1")]).then(
        ([info]) => info.json(),
        (error) => (error instanceof Refusal && error.isDenial ? null : Promise.reject(error)),
    );

/**
 * Null if the daemon does not tell.
 * @type {(layer: string) => Promise<boolean | null>}
 */
export const mayRead = (layer) =>
    get("markers", { layers: layer, limit: "1" }).then(
        () => true,
        (error) => (error instanceof Refusal && error.status < 500 ? false : null),
    );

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

/**
 * More layers than one request may name are fetched in parts, and put together here.
 * @type {(tile: Tile, layers: Layer[]) => Promise<Picture>}
 */
export async function fetchTile(tile, layers) {
    if (layers.length <= LAYERS_PER_REQUEST) {
        return fetchPart(tile, layers, layers.some(({ fog }) => fog === "hard") ? "hard" : "soft");
    }
    const context = contextOf();
    let [stale, maxAge] = [false, 0];
    for (let first = 0; first < layers.length; first += LAYERS_PER_REQUEST) {
        // Soft edges would leave a dark seam where two parts meet.
        const part = await fetchPart(tile, layers.slice(first, first + LAYERS_PER_REQUEST), "hard");
        if (!first) clearTo(context, part.image);
        context.globalCompositeOperation = "destination-over";
        context.drawImage(part.image, 0, 0);
        part.image.close();
        [stale, maxAge] = [stale || part.stale, Math.max(maxAge, part.maxAge)];
    }
    return { image: await createImageBitmap(context.canvas), stale, maxAge };
}

/** @type {(tile: Tile, layers: Layer[], fog: string) => Promise<Picture>} */
async function fetchPart(tile, layers, fog) {
    const names = layers.map(({ name }) => name);
    const response = await get(`tiles/${tile.join("/")}`, { layers: names.join(), fog });
    const shared = response.headers.get("Cache-Control")?.match(/public, max-age=(\d+)/);
    return {
        image: await createImageBitmap(await response.blob()),
        stale: response.headers.has("X-Tile-Stale"),
        maxAge: Number(shared?.[1] ?? 0),
    };
}
