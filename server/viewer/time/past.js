// Reads a world's past, and works out what a step from one time to another has to load.

import { fetchChanges, fetchInfo, fetchMarkers, fetchTile, inParts } from "../data/api.js";
import { Recent } from "../data/recent.js";
import { TILE_BORDER, areasOverlap, growArea, tileArea, uniteAreas } from "../map/view.js";

/** @import { Area, Tile } from "../map/view.js" */
/** @import { Info, Layer, Marker, When } from "../data/api.js" */
/** @import { Sheet } from "../map/layers.js" */
/** @import { World } from "../data/world.js" */
/** @typedef {{when: When, info: Info, markers: Marker[]}} Past */
/** @typedef {Map<Sheet, (tile: Tile) => boolean>} Likeness Which tiles two times have in common. */

// Soft fog fades over one chunk, so new land changes the look of its neighbours.
const FOG_PIXELS = 16;
const READINGS_KEPT = 16;

/** @type {Recent<[Info, Marker[]]>} */
const readings = new Recent(READINGS_KEPT);
/** @type {Recent<Area[] | null>} */
const differences = new Recent(4 * READINGS_KEPT);

/**
 * The reading names its moment by id, even if it was asked for by a time.
 * @type {(when: When) => Promise<Past>}
 */
export async function readPast(when) {
    const read = () => Promise.all([fetchInfo(when), fetchMarkers(when)]);
    const [info, markers] = await readings.obtain(JSON.stringify(when), read);
    return { when: { season: when.season, ...(info.at && { at: `${info.at}` }) }, info, markers };
}

/** @type {(tile: Tile, scale: number) => Area} All the land that the tile's picture depends on. */
const reachOf = (tile, scale) =>
    growArea(tileArea(tile, scale), (TILE_BORDER * 2 ** tile[0] + FOG_PIXELS) * scale);

/** @type {(outer: Area, inner: Area) => boolean} */
const encloses = (outer, inner) => `${uniteAreas(outer, inner)}` === `${outer}`;

/**
 * Gives null if there are too many for one reply.
 * @type {(layers: Layer[], area: Area, times: When[]) => Promise<Area[] | null>}
 */
function changedAreas(layers, area, times) {
    const [early, late] = times.sort((a, b) => Number(a.at) - Number(b.at));
    const query = { ...late, since: early.at ?? "", area: area.join() };
    return differences.obtain(JSON.stringify([layers.map(({ name }) => name), query]), async () => {
        const pages = await Promise.all(inParts(layers).map((part) => fetchChanges(part, query)));
        return pages.some(({ next }) => next) ? null : pages.flatMap(({ areas }) => areas);
    });
}

/**
 * Only two moments are compared, since the present may change before the answer is in.
 * @type {(sheet: Sheet, from: When | null, to: When) => Promise<(tile: Tile) => boolean>}
 */
async function compare({ cache, layers }, from, to) {
    const area = cache.wanted.map((tile) => reachOf(tile, cache.scale)).reduce(uniteAreas, null);
    const changed = area && from?.at && to.at && (await changedAreas(layers, area, [from, to]));
    if (!changed) return () => false;
    return (tile) => {
        const reach = reachOf(tile, cache.scale);
        return encloses(area, reach) && !changed.some((each) => areasOverlap(each, reach));
    };
}

/**
 * Loads all that a step from the time on show needs, so that the step itself takes one frame.
 * @type {(world: World, to: When) => Promise<{past: Past, likeness: Likeness}>}
 */
export async function prepareStep({ layers, info, when: from }, to) {
    /** @type {Likeness} */
    const likeness = new Map();
    /** @param {Sheet} sheet */
    async function prepare(sheet) {
        const isSame = await compare(sheet, from, to);
        likeness.set(sheet, isSame);
        const needed = sheet.cache.wanted.filter((tile) => !isSame(tile));
        const loads = needed.map(async (tile) =>
            (await fetchTile(tile, sheet.layers, to)).image.close(),
        );
        // The cache asks again for a tile that fails here, and has the page say why.
        await Promise.allSettled(loads);
    }
    const sheets = to.season === info.content_key ? layers.everySheet : [];
    const [past] = await Promise.all([readPast(to), Promise.allSettled(sheets.map(prepare))]);
    return { past, likeness };
}

/**
 * A past's layers keep the places and the room that they have later, so that neither the choice of
 * layers nor the view leaps as the land grows.
 * @type {(past: Info, later: Layer[]) => Info}
 */
export function withRoomFor(past, later) {
    const layers = new Map(past.layers.map((layer) => [layer.name, layer]));
    for (const layer of later) {
        const then = layers.get(layer.name);
        const bounds = uniteAreas(then?.bounds ?? null, layer.bounds);
        const clusters = layer.clusters ?? then?.clusters;
        layers.set(layer.name, { ...layer, chunks: then?.chunks ?? 0, bounds, clusters });
    }
    return { ...past, isPast: true, layers: [...layers.values()] };
}
