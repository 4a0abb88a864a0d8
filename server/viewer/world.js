// What the page knows of its map. Every view of the map is handed the same World.

import { fetchInfo, fetchMarkers, fetchTile } from "./api.js";
import { TileCache } from "./tile-cache.js";
import { growArea, uniteAreas } from "./view.js";

/** @import { Area } from "./view.js" */
/** @import { Info, Layer, Marker } from "./api.js" */
/**
 * @typedef {object} World
 * @property {Info} info
 * @property {Layer[]} layers Those shown, topmost first.
 * @property {Area | null} bounds Around their chunks.
 * @property {TileCache | null} tiles Null while there are no chunks.
 * @property {Marker[]} markers
 * @property {Area | null} markerBounds
 */

const LAYERS_MAX = 32;
const ROOM_AROUND_MARKER = 16;

/**
 * Those that ?layers= names; or else the world; or else whatever this visitor may see.
 * @type {(info: Info) => Layer[]}
 */
function chooseLayers(info) {
    const filled = info.layers.filter((layer) => layer.chunks > 0);
    /** @type {(name: string) => Layer[]} */
    const named = (name) => filled.filter((layer) => layer.name === name.trim());
    const asked = new URLSearchParams(location.search).get("layers");
    if (asked) return asked.split(",").flatMap(named);
    return named("world").length ? named("world") : filled.slice(0, LAYERS_MAX);
}

/**
 * Equal for two worlds whose pictures can stand in for each other.
 * @type {(info: Info, layers: Layer[]) => string}
 */
const identityOf = (info, layers) =>
    JSON.stringify([info.content_key, info.scale, layers.map((layer) => layer.name)]);

/** @type {(info: Info, layers: Layer[], before: World | null) => TileCache | null} */
function tilesFor(info, layers, before) {
    if (before && identityOf(before.info, before.layers) === identityOf(info, layers)) {
        if (JSON.stringify(layers) !== JSON.stringify(before.layers)) {
            before.tiles?.invalidate([-Infinity, -Infinity, Infinity, Infinity]);
        }
        return before.tiles;
    }
    const names = layers.map((layer) => layer.name);
    return names.length ? new TileCache(info.scale, (tile) => fetchTile(tile, names)) : null;
}

/** @type {(areas: (Area | null)[]) => Area | null} */
const around = (areas) => areas.reduce(uniteAreas, null);

/**
 * Reads the map as it is now. Tiles carry over from `before` while they show the same world.
 * @type {(before: World | null) => Promise<World>}
 */
export async function loadWorld(before) {
    const info = await fetchInfo();
    const markers = await fetchMarkers();
    const layers = chooseLayers(info);
    return {
        info,
        layers,
        bounds: around(layers.map((layer) => layer.bounds)),
        tiles: tilesFor(info, layers, before),
        markers,
        markerBounds: around(markers.map(({ x, y }) => growArea([x, y, x, y], ROOM_AROUND_MARKER))),
    };
}
