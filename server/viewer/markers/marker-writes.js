// Reads and writes the marker that is being edited.

import { writePathOf } from "../data/address.js";
import { Refusal, fetchMarker, send } from "../data/api.js";
import { privateLayerOf, sharedLayerOf } from "../data/player-keys.js";

/** @import { Marker } from "../data/api.js" */
/** @import { World } from "../data/world.js" */

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * The content key keeps a late write out of the next season.
 * @type {(world: World, method: "PUT" | "DELETE", marker: Marker) => Promise<void>}
 */
export async function writeMarker({ info, markers }, method, marker) {
    const query = { layer: marker.layer, content_key: info.content_key };
    const body = method === "PUT" ? marker : undefined;
    const path = writePathOf(info.id, `markers/${encodeURIComponent(marker.id)}`);
    const stored = await send(method, path, { query, body });
    if (stored) markers.put(stored);
    else markers.remove(marker);
}

/**
 * The marker as it is stored now, or null if it is gone. A waypoint may have been shared or taken
 * back on another device, which moves it to the player's other layer.
 * @type {(world: World, marker: Marker) => Promise<Marker | null>}
 */
export async function rereadMarker({ info }, { id, layer }) {
    const player = info.you?.player;
    const own = player ? [privateLayerOf(player), sharedLayerOf(player)] : [];
    for (const each of new Set([layer, ...own])) {
        try {
            return await fetchMarker({ layer: each, id });
        } catch (error) {
            if (!(error instanceof Refusal && error.status === 404)) throw error;
        }
    }
    return null;
}
