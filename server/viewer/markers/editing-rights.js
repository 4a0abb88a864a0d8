// What the person who is signed in may edit. The daemon decides; this only spares them a refusal.

import { WORLD } from "../map/layers.js";
import { isPlayersLayer, playerAt, privateLayerOf, sharedLayerOf } from "../data/player-keys.js";

/** @import { Info } from "../data/api.js" */
/** @import { Pin } from "./marker-set.js" */
/** @import { World } from "../data/world.js" */

export const WAYPOINT_GROUP = "waypoints";
export const PING_GROUP = "pings";

/** @type {(info: Info) => boolean} The past never changes. */
export const mayAdd = (info) => !!info.you?.writes.length && !info.isPast;

/** @type {(info: Info, layer: string) => boolean} */
export const mayWrite = ({ you }, layer) =>
    !!you?.writes.some((pattern) =>
        new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(layer),
    );

/**
 * The game would write a moving marker again at once. A player's own layer also holds their bed and
 * the like, which are the game's.
 * @type {(info: Info, pin: Pin) => boolean}
 */
export function mayEdit(info, { key, id, layer, group, ttl }) {
    if (!id || !mayAdd(info) || ttl !== undefined || playerAt(key)) return false;
    const player = info.you?.player;
    if (!player) return mayWrite(info, layer);
    const isWaypoint = layer === privateLayerOf(player) && group === WAYPOINT_GROUP;
    return isWaypoint || layer === sharedLayerOf(player);
}

/** @type {(world: World) => string[]} Those that an operator is offered, the floor on show first. */
export function writableLayers({ info, layers, markers }) {
    const named = (info.you?.writes ?? []).filter((pattern) => !pattern.includes("*"));
    const described = info.layers.map(({ name }) => name);
    const known = [layers.floor ?? WORLD, WORLD, ...named, ...described, ...markers.layers];
    return [...new Set(known)].filter((name) => mayWrite(info, name) && !isPlayersLayer(name));
}
