// A static site has no daemon. This module answers in its place, from the files that
// `export --site` has written, and refuses whatever only a daemon can do.

import { query } from "./address.js";
import { clearTo, contextOf } from "../map/canvas.js";
import { TILE_BORDER, TILE_SIDE } from "../map/view.js";

/** @typedef {Record<string, [first: number, last: number][]>} Index Runs of tiles, by "level/y". */

const HEARTBEAT_MS = 10_000;
const HEARTBEATS_PER_LOOK = 6;
const TILE_SIZE = { width: TILE_SIDE + 2 * TILE_BORDER, height: TILE_SIDE + 2 * TILE_BORDER };

const firstMap = document.documentElement.dataset.site;
export const isSite = firstMap !== undefined;

// These buttons open what needs a daemon.
for (const button of isSite ? document.querySelectorAll("#people, #history") : []) {
    button.toggleAttribute("hidden", true);
}

const folder = `map-${encodeURIComponent(query().get("map") || (firstMap ?? ""))}`;

/** The map's description, as it was last read. */
let infoText = "";
let hasChanged = false;
/** @type {Map<string, Promise<Index>>} By layer. */
const indexes = new Map();
/** @type {Promise<Blob> | undefined} */
let blankTile;

/** @type {(status: number, detail: string) => Response} */
const refusal = (status, detail) => new Response(JSON.stringify({ detail }), { status });

/**
 * Throws the reply to a failure. An object store says 403 of a file that it lacks.
 * @type {(path: string, init?: RequestInit) => Promise<Response>}
 */
async function fetchFile(path, init) {
    const response = await fetch(path, { ...init, cache: "no-cache" });
    if (response.ok) return response;
    throw [403, 404].includes(response.status) ? refusal(404, "the site lacks a file") : response;
}

/** @type {(init: RequestInit) => Promise<Response>} */
async function readInfo(init) {
    const text = await (await fetchFile(`${folder}/info.json`, init)).text();
    if (infoText && text !== infoText) {
        indexes.clear();
        hasChanged = true;
    }
    return new Response((infoText = text));
}

/** @type {(name: string, init: RequestInit) => Promise<Response>} */
async function readIcon(name, init) {
    /** @type {string[]} */
    const icons = JSON.parse(infoText).icons;
    const file = icons.find((icon) => icon.toLowerCase() === name.toLowerCase());
    if (!file) return refusal(404, "the site has no such icon");
    return fetchFile(`${folder}/icons/${encodeURIComponent(file)}`, init);
}

/** @type {(layer: string, init: RequestInit) => Promise<Index>} */
function indexOf(layer, init) {
    const index =
        indexes.get(layer) ??
        fetchFile(`${folder}/layer-${layer}/index.json`, init).then((response) => response.json());
    indexes.set(layer, index);
    index.catch(() => indexes.delete(layer));
    return index;
}

/** @type {(pictures: Blob[]) => Promise<Blob>} The first is on top. */
async function composite(pictures) {
    const context = contextOf();
    clearTo(context, TILE_SIZE);
    context.globalCompositeOperation = "destination-over";
    for (const image of await Promise.all(pictures.map((blob) => createImageBitmap(blob)))) {
        context.drawImage(image, 0, 0);
        image.close();
    }
    return new Promise((resolve) => context.canvas.toBlob((blob) => resolve(blob ?? new Blob())));
}

/** @type {(layer: string, tile: number[], init: RequestInit) => Promise<boolean>} */
async function hasTile(layer, [level, x, y], init) {
    const runs = (await indexOf(layer, init))[`${level}/${y}`] ?? [];
    return runs.some(([first, last]) => x >= first && x <= last);
}

/**
 * One layer's heights or blocks, which are empty where it has no tile.
 * @type {(route: string, place: number[], layer: string, init: RequestInit) => Promise<Response>}
 */
async function readShape(route, place, layer, init) {
    const [tile, ending] =
        route === "shell" ? [[0, place[0] >> 1, place[1] >> 1], "bin"] : [place, "png"];
    if (!(await hasTile(layer, tile, init))) return new Response();
    return fetchFile(`${folder}/layer-${layer}/${route}/${place.join("/")}.${ending}`, init);
}

/** @type {(tile: number[], layers: string[], init: RequestInit) => Promise<Response>} */
async function readTile([level, x, y], layers, init) {
    const found = layers.map(async (layer) => {
        if (!(await hasTile(layer, [level, x, y], init))) return [];
        const response = await fetchFile(`${folder}/layer-${layer}/${level}/${x}/${y}.png`, init);
        return [await response.blob()];
    });
    const pictures = (await Promise.all(found)).flat();
    if (!pictures.length) return new Response(await (blankTile ??= composite([])));
    return new Response(pictures.length === 1 ? pictures[0] : await composite(pictures));
}

/** @type {(url: URL, init: RequestInit) => Promise<Response>} */
async function answer({ pathname, searchParams }, init) {
    const base = new URL(".", location.href).pathname;
    const [route, ...rest] = pathname.slice(base.length).split("/");
    const layers = searchParams.get("layers");
    const isPast = searchParams.has("at") || searchParams.has("season");
    if (isPast || (init.method ?? "GET") !== "GET") return refusal(404, "this map has no server");
    if (route === "info") return readInfo(init);
    if (route === "maps") return fetchFile("maps.json", init);
    if (route === "players") return new Response(JSON.stringify({ players: [] }));
    if (route === "icons") return readIcon(decodeURIComponent(rest[0]), init);
    if (route === "tiles" && layers) return readTile(rest.map(Number), layers.split(","), init);
    if (["heights", "shell"].includes(route) && layers) {
        return readShape(route, rest.map(Number), layers, init);
    }
    if (route === "markers" && !rest.length && !layers) {
        return fetchFile(`${folder}/markers.json`, init);
    }
    return refusal(404, "this map has no server");
}

/** @type {(url: URL | string, init: RequestInit) => Promise<Response>} In place of `fetch`. */
export const fetchFromSite = (url, init) =>
    answer(new URL(url, location.href), init).catch((thrown) =>
        thrown instanceof Response ? thrown : Promise.reject(thrown),
    );

/** In place of the event stream. It sends "reset" once the site has been exported again. */
export class SiteEvents extends EventTarget {
    #beats = 0;
    #timer = setTimeout(() => this.#beat());

    close() {
        clearTimeout(this.#timer);
    }

    async #beat() {
        this.#timer = setTimeout(() => this.#beat(), HEARTBEAT_MS);
        this.dispatchEvent(new Event("heartbeat"));
        if (++this.#beats % HEARTBEATS_PER_LOOK) return;
        await readInfo({}).catch(() => null);
        if (hasChanged) this.dispatchEvent(new Event("reset"));
        hasChanged = false;
    }
}
