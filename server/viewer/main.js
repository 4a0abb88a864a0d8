// Starts the viewer, and says why when there is nothing to see.

import { Refusal, hasToken } from "./api.js";
import { showHeading, showNotice } from "./page.js";
import { WorldMap } from "./world-map.js";
import { loadWorld } from "./world.js";

/** @import { World } from "./world.js" */

const LOOK_AGAIN_MS = 2000;

const EMPTY = {
    title: "Nothing to show yet",
    detail: "The map appears here as soon as a save has been read or a game sends its first chunks.",
};
const PRIVATE = {
    title: "This map is private",
    detail: "Ask whoever runs it for a share link.",
};
const EXPIRED = {
    title: "This link does not work any more",
    detail: "It has expired or was revoked. Ask whoever runs the map for a new one.",
};
const UNREACHABLE = {
    title: "The map server does not answer",
    detail: "This page keeps trying.",
};

/** @type {(error: unknown) => boolean} */
const isDenial = (error) => error instanceof Refusal && [401, 403].includes(error.status);

/** @param {unknown} error */
function explain(error) {
    if (isDenial(error)) return hasToken ? EXPIRED : PRIVATE;
    if (error instanceof Refusal) return { title: "The map cannot be read", detail: error.message };
    return UNREACHABLE;
}

const worldMap = new WorldMap();

/**
 * Shows the map, and looks again for as long as it is empty, out of reach or still filling.
 * @param {World | null} before
 */
async function refresh(before) {
    let world;
    try {
        world = await loadWorld(before);
    } catch (error) {
        showNotice(explain(error));
        if (!isDenial(error)) setTimeout(refresh, LOOK_AGAIN_MS, before);
        return;
    }
    showHeading(world.info, world.layers, world.markers.length);
    showNotice(world.bounds || world.markerBounds ? null : EMPTY);
    worldMap.show(world);

    const settled = world.bounds && JSON.stringify(world.info) === JSON.stringify(before?.info);
    if (!settled) setTimeout(refresh, LOOK_AGAIN_MS, world);
}

refresh(null);
