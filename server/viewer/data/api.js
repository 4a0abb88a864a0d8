// Requests to the daemon. Paths are relative to the page, so any proxy subpath works.

import { clearTo, contextOf } from "../map/canvas.js";
import { EventStream } from "./event-stream.js";
import { Recent } from "./recent.js";
import { authorization, endSession, isSignedIn } from "./session.js";
import { SiteEvents, fetchFromSite, isSite } from "./site.js";
import { adoptFirstView, fetchInBatch } from "./tile-batch.js";
import { token } from "./token.js";

/** @import { Area, Tile, ZoomLimits } from "../map/view.js" */
/** @typedef {{name: string, sign: number}} Axis */
/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} [title]
 * @property {number} chunks
 * @property {Area | null} bounds
 * @property {Area[]} [clusters] Its lands, the largest first, if they lie far apart.
 * @property {boolean} [generated] It has no chunks, and without bounds it is endless.
 * @property {boolean} [heights]
 * @property {boolean} [blocks]
 * @property {"soft" | "hard"} fog
 * @property {[low: number, high: number] | null} [floor]
 * @property {string} [player] Whose it is.
 * @property {string} [copy_of] The layer that the player's land comes from.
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
 * @property {import("../panels/brand-style.js").Branding} branding
 * @property {number} [at] The moment that it describes.
 * @property {boolean} [isPast] The page sets this, also for the end of an old season.
 * @property {boolean} [sign_in] Whether a game vouches for its players.
 * @property {You | null} [you]
 * @property {{layer: string, title?: string, floor: [number, number]}[]} [floors] Readable or not.
 * @property {string} [players_layer] Every player who is signed in reads it.
 * @property {string} [dimension] The game's name of it.
 * @property {boolean} [columns] Whether the daemon tells the block at a place.
 * @property {string} [notice] What a visitor should know of this game's maps.
 * @property {{chunk: number, region: number}} [grid] The sides of the game's own.
 */
/**
 * @typedef {object} You What the caller's token is.
 * @property {string} role
 * @property {string | null} player
 * @property {string | null} name
 * @property {string[]} writes Layers, or patterns of them.
 * @property {number | null} waypoint_limit
 * @property {boolean} [hidden]
 * @property {boolean} [share_land]
 * @property {Team} [team]
 */
/**
 * @typedef {object} Team
 * @property {{id: string, name: string, shares_land: boolean}[]} allies
 * @property {{id: string, name: string}[]} named Whom the player has named on the page.
 * @property {{id: string, name: string}[]} named_by Who waits for the player to name them too.
 * @property {string[]} layers The player's land, and that which allies share.
 */
/**
 * @typedef {object} Player
 * @property {string} id
 * @property {string} name
 * @property {boolean} online
 * @property {boolean} ally
 * @property {string | null} map Where they are or were last seen, if that is known.
 * @property {number | null} x
 * @property {number | null} y
 * @property {string | null} [floor] Its title.
 */
/**
 * @typedef {object} Marker
 * @property {string} id
 * @property {string} layer
 * @property {number} x
 * @property {number} y
 * @property {string} [name]
 * @property {string} [description]
 * @property {string} [group]
 * @property {string} [icon]
 * @property {string} [color]
 * @property {number} [height]
 * @property {number} [heading]
 * @property {string[]} [targets]
 * @property {boolean} [edge]
 * @property {number} [min_distance]
 * @property {number} [max_distance]
 * @property {number} [ttl]
 * @property {{circle?: number, line?: number[][], polygon?: number[][], polygons?: number[][][][]}} [shape]
 * @property {any} [data] Any JSON.
 */
/** @typedef {{height: number | null, block: string | null, biome: string | null}} Column */
/** @typedef {{image: ImageBitmap, stale: boolean, maxAge: number}} Picture */
/** @typedef {{season: string, at?: string}} When A moment, or without one the season's end. */
/** @typedef {{id: number, time: string, name: string | null}} Moment */
/**
 * @typedef {object} Moments
 * @property {string} content_key
 * @property {Moment[]} moments Oldest first.
 * @property {{key: string, current: boolean, created: string}[]} seasons
 * @property {boolean} automatic
 */

const SILENCE_MS = 15_000;
const MARKERS_PER_PAGE = "10000";
const LAYERS_PER_REQUEST = 32;
const PAST_TILES_KEPT = 1024;

/** @type {Recent<{blob: Blob, headers: Headers}>} */
const pastTiles = new Recent(PAST_TILES_KEPT);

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
const get = (path, query) => requestAsVisitor(urlOf(path, query));

/**
 * As whoever is signed in. The session ends when the daemon no longer knows its token.
 * @type {typeof request}
 */
const requestAsVisitor = (url, init) =>
    request(url, { ...init, headers: authorization() }).catch((error) => {
        if (error instanceof Refusal && error.status === 401) endSession("revoked");
        throw error;
    });

/** @type {(url: URL | string, init?: RequestInit) => Promise<Response>} */
async function request(url, init) {
    // The browser's copy may be older than the last event, whatever `max-age` allows.
    const response = await (isSite ? fetchFromSite : fetch)(url, {
        ...init,
        cache: "no-cache",
        signal: AbortSignal.timeout(SILENCE_MS),
    });
    if (response.ok) return response;
    // A proxy's error page is not JSON.
    const problem = await response.json().catch(() => null);
    throw new Refusal(response.status, problem?.detail ?? `HTTP status ${response.status}`);
}

/**
 * Gives the reply's JSON, or null. A `secret`, even null, takes the place of the session's.
 * @param {string} method
 * @param {string} path
 * @param {{query?: Record<string, string>, body?: unknown, secret?: string | null}} [options]
 */
export async function send(method, path, { query, body, secret } = {}) {
    const url = query ? `${path}?${new URLSearchParams(query)}` : path;
    const init = { method, body: JSON.stringify(body) };
    const response = await (secret === undefined
        ? requestAsVisitor(url, init)
        : request(url, { ...init, headers: authorization(secret) }));
    return response.status === 204 ? null : response.json();
}

/** @type {(error: unknown) => string} Why a request failed, as a sentence. */
export const reasonOf = (error) =>
    error instanceof Refusal
        ? `${error.message.replace(/^./, (first) => first.toUpperCase())}.`
        : "The map server does not answer. Try again.";

/** @type {(query: Record<string, string>) => EventSource | EventStream | SiteEvents} */
export function openEvents(query) {
    if (isSite) return new SiteEvents();
    const url = urlOf("events", query);
    return isSignedIn() ? new EventStream(url, authorization()) : new EventSource(url);
}

/** @type {(when?: When) => Promise<Info>} */
export const fetchInfo = async (when) => (await get("info", when)).json();

/**
 * A reading of the present, and the id from which the event stream tells the rest, if the replies
 * name one. The daemon has the browser preload these very addresses.
 * @type {() => Promise<{info: Info, markers: Marker[], eventId: number | null}>}
 */
export async function fetchFirstReading() {
    /** @type {number[]} */
    const ids = [];
    // A preloaded reply is anonymous, and a browser hands it out whatever the request's headers.
    const unlikePreload = isSignedIn() && { signed_in: "1" };
    /** @type {typeof get} */
    async function getNotingId(path, query) {
        const response = await get(path, { event_id: "1", ...query, ...unlikePreload });
        ids.push(Number(response.headers.get("X-Event-ID")));
        return response;
    }
    const [info, markers, tilesId] = await Promise.all([
        getNotingId("info").then((response) => response.json()),
        fetchMarkers(undefined, getNotingId),
        adoptFirstView(),
    ]);
    if (tilesId !== null) ids.push(tilesId);
    // A site's stream compares with the latest reading, whatever the id.
    return { info, markers, eventId: isSite ? 1 : Math.min(...ids) || null };
}

/** @type {(season: string) => Promise<Moments>} */
export const fetchMoments = async (season) => (await get("moments", { season })).json();

/** @type {(layers: Layer[]) => Layer[][]} Each has no more than one request may name. */
export const inParts = (layers) =>
    Array.from({ length: Math.ceil(layers.length / LAYERS_PER_REQUEST) }, (_, i) =>
        layers.slice(i * LAYERS_PER_REQUEST, (i + 1) * LAYERS_PER_REQUEST),
    );

/** @type {(layers: Layer[]) => string} */
const listOf = (layers) => layers.map(({ name }) => name).join();

/**
 * @type {(layers: Layer[], query: Record<string, string>)
 *     => Promise<{areas: Area[], next: string | null}>}
 */
export const fetchChanges = async (layers, query) =>
    (await get("changes", { ...query, layers: listOf(layers) })).json();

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

/**
 * Null if the daemon does not tell.
 * @type {(layer: string) => Promise<boolean | null>}
 */
export const isPublic = (layer) =>
    request(`markers?${new URLSearchParams({ layers: layer, limit: "1" })}`).then(
        () => true,
        (error) => (error instanceof Refusal && error.isDenial ? false : null),
    );

/** @type {(layers: Layer[], point: {x: number, y: number}) => Promise<Column>} */
export const fetchColumn = async (layers, { x, y }) =>
    (await get("column", { layers: listOf(inParts(layers)[0]), x: `${x}`, y: `${y}` })).json();

/** @type {() => Promise<{players: Player[], more?: number}>} */
export const fetchPlayers = async () => (await get("players")).json();

/** @type {(marker: {layer: string, id: string}) => Promise<Marker>} */
export const fetchMarker = async ({ layer, id }) =>
    (await get(`markers/${encodeURIComponent(id)}`, { layer })).json();

/** @type {() => Promise<{id: string, name: string, dimension?: string}[]>} */
export const fetchMaps = async () => (await (await get("maps")).json()).maps;

/** @type {(name: string) => Promise<ImageBitmap>} */
export async function fetchIcon(name) {
    const file = encodeURIComponent(name.endsWith(".png") ? name : `${name}.png`);
    return createImageBitmap(await (await get(`icons/${file}`)).blob());
}

/**
 * Every marker that the caller may read.
 * @type {(when?: When, getPage?: typeof get) => Promise<Marker[]>}
 */
export async function fetchMarkers(when, getPage = get) {
    const markers = [];
    const query = { ...when, limit: MARKERS_PER_PAGE, cursor: "" };
    do {
        /** @type {{markers: Marker[], next: string | null}} */
        const page = await (await getPage("markers", query)).json();
        markers.push(...page.markers);
        query.cursor = page.next ?? "";
    } while (query.cursor);
    return markers;
}

/**
 * More layers than one request may name are fetched in parts, and put together here.
 * @type {(tile: Tile, layers: Layer[], when: When | null) => Promise<Picture>}
 */
export async function fetchTile(tile, layers, when) {
    // Generated land has no past, so it shows as it is now.
    if (when && layers.some(({ generated }) => generated)) {
        const stored = layers.filter(({ generated }) => !generated);
        return stored.length ? fetchTile(tile, stored, when) : fetchTile(tile, layers, null);
    }
    if (layers.length <= LAYERS_PER_REQUEST) {
        const fog = layers.some(({ fog }) => fog === "hard") ? "hard" : "soft";
        // A batch is drawn tile by tile, which would leave a generator idle.
        const mayBatch = !isSite && !layers.some(({ generated }) => generated);
        return fetchPart(tile, { layers: listOf(layers), fog, ...when }, mayBatch);
    }
    const context = contextOf();
    let [stale, maxAge] = [false, 0];
    for (const [index, some] of inParts(layers).entries()) {
        // Soft edges would leave a dark seam where two parts meet.
        const part = await fetchPart(tile, { layers: listOf(some), fog: "hard", ...when });
        if (!index) clearTo(context, part.image);
        context.globalCompositeOperation = "destination-over";
        context.drawImage(part.image, 0, 0);
        part.image.close();
        [stale, maxAge] = [stale || part.stale, Math.max(maxAge, part.maxAge)];
    }
    return { image: await createImageBitmap(context.canvas), stale, maxAge };
}

/** @type {(tile: Tile, query: Record<string, string>, mayBatch?: boolean) => Promise<Picture>} */
async function fetchPart(tile, query, mayBatch) {
    const path = `tiles/${tile.join("/")}`;
    const { blob, ...freshness } = await fetchPicture(path, query, mayBatch ? tile : undefined);
    return { image: await createImageBitmap(blob), ...freshness };
}

/**
 * Heights or blocks, as the replies that make them up, the topmost first.
 * @type {(path: string, layers: Layer[], when: When | null)
 *     => Promise<{parts: Blob[], stale: boolean, maxAge: number}>}
 */
export async function fetchShape(path, layers, when) {
    const groups = isSite ? layers.map((layer) => [layer]) : inParts(layers);
    const replies = await Promise.all(
        groups.map((some) => fetchPicture(path, { layers: listOf(some), ...when })),
    );
    return {
        parts: replies.map(({ blob }) => blob).filter(({ size }) => size),
        stale: replies.some(({ stale }) => stale),
        maxAge: Math.max(0, ...replies.map(({ maxAge }) => maxAge)),
    };
}

/**
 * @type {(path: string, query: Record<string, string>, batchable?: Tile)
 *     => Promise<{blob: Blob, stale: boolean, maxAge: number}>}
 */
async function fetchPicture(path, query, batchable) {
    const load = async () => {
        const batched = batchable && (await fetchInBatch(batchable, query, get));
        if (batched) return batched;
        const response = await get(path, query);
        return { blob: await response.blob(), headers: response.headers };
    };
    const key = JSON.stringify([path, query]);
    const { blob, headers } = await (query.season ? pastTiles.obtain(key, load) : load());
    const stale = headers.has("X-Tile-Stale");
    if (stale) pastTiles.drop(key);
    const shared = query.season
        ? null
        : headers.get("Cache-Control")?.match(/public, max-age=(\d+)/);
    return { blob, stale, maxAge: Number(shared?.[1] ?? 0) };
}
