// Starts the viewer, and says why when there is nothing to see.

import { Refusal, isDeadLink } from "./api.js";
import { closeDrawer, wireDrawers } from "./drawers.js";
import { wireLayersDrawer, wireMapChoice } from "./layers-drawer.js";
import { LiveFeed } from "./live.js";
import { wireMinimapDrawer } from "./minimap-drawer.js";
import { Minimap } from "./minimap.js";
import { element, isMapOpen, showHeading, showNotice } from "./page.js";
import { wireSearchDrawer } from "./search-drawer.js";
import { steerByGamepad, steerByKeys } from "./steering.js";
import { WorldMap } from "./world-map.js";

/** @import { Commands } from "./steering.js" */
/** @import { World } from "./world.js" */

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
const GONE = {
    title: "This map is not served any more",
    detail: "It shows here again if it returns.",
};
const UNREACHABLE = {
    title: "The map server does not answer",
    detail: "This page keeps trying.",
};

/** @type {World | null} */
let shownWorld = null;
/** @type {unknown} Why the latest reading failed, or null. */
let trouble = null;

/** A map that has been read stays on screen while the daemon is away. */
function notice() {
    if (isDeadLink(trouble)) return EXPIRED;
    const status = trouble instanceof Refusal && trouble.status;
    if (status === 401 || status === 403) return PRIVATE;
    if (status === 404) return GONE;
    if (shownWorld) return shownWorld.layers.all.length || shownWorld.bounds ? null : EMPTY;
    if (trouble instanceof Refusal) {
        return { title: "The map cannot be read", detail: trouble.message };
    }
    return UNREACHABLE;
}

function showState() {
    if (shownWorld) showHeading(shownWorld);
    showNotice(notice());
    element("offline").hidden = !trouble || notice() !== null;
}

/** @type {(worldMap: WorldMap, minimap: Minimap) => Commands} */
function commandsFor(worldMap, minimap) {
    /** @param {boolean} open */
    function setOpen(open) {
        if (open === isMapOpen()) return;
        closeDrawer();
        document.documentElement.classList.toggle("closed", !open);
        if (open) element("map").focus();
        worldMap.paint();
        minimap.repaint.now();
        // It holds nothing private, so any embedding page may hear it.
        parent.postMessage({ source: "chunkmap", type: open ? "opened" : "closed" }, "*");
    }
    return {
        pan: (offset) => isMapOpen() && worldMap.camera.panBy(offset),
        zoom: (factor) => (isMapOpen() ? worldMap.camera : minimap).zoomBy(factor),
        recall: () => worldMap.recall(),
        toggle: () => setOpen(!isMapOpen()),
        back() {
            if (closeDrawer()) return;
            if (isMapOpen() && worldMap.markers.selected) worldMap.markers.select(null);
            else setOpen(false);
        },
    };
}

/** @param {World} world */
function start(world) {
    shownWorld = world;
    const worldMap = new WorldMap(world);
    const minimap = new Minimap(world);
    const commands = commandsFor(worldMap, minimap);
    steerByKeys(commands);
    steerByGamepad(commands);
    for (const id of ["open", "close"]) element(id).addEventListener("click", commands.toggle);
    element("minimap").addEventListener("click", () => {
        if (isMapOpen()) commands.recall();
        else commands.toggle();
    });
    wireSearchDrawer(world, worldMap);
    wireLayersDrawer(world);
    wireMinimapDrawer(world, minimap);
    world.addEventListener("change", showState);
}

wireDrawers();
wireMapChoice();
new LiveFeed(start, (latest) => {
    trouble = latest;
    showState();
});
