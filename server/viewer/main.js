// Starts the viewer, and connects its parts.

import { closeDrawer, wireDrawers } from "./drawers.js";
import { wireLayersDrawer } from "./layers-drawer.js";
import { LiveFeed } from "./live.js";
import { wireMapChoice } from "./map-choice.js";
import { wireMinimapDrawer } from "./minimap-drawer.js";
import { Minimap } from "./minimap.js";
import { matchHostScheme, mayClose, openingEvents, setMapOpen } from "./opening.js";
import { element, isMapOpen } from "./page.js";
import { wireSearchDrawer } from "./search-drawer.js";
import { wireShareDrawer } from "./share-drawer.js";
import { Status } from "./status.js";
import { steerByGamepad, steerByKeys } from "./steering.js";
import { WorldMap } from "./world-map.js";

/** @import { Commands } from "./steering.js" */
/** @import { World } from "./world.js" */

const status = new Status();
/** @type {{worldMap: WorldMap, minimap: Minimap} | null} They wait for the first reading. */
let maps = null;

/** @type {Commands} */
const commands = {
    pan: (offset) => isMapOpen() && maps?.worldMap.camera.panBy(offset),
    zoom: (factor) => (isMapOpen() ? maps?.worldMap.camera : maps?.minimap)?.zoomBy(factor),
    recall: () => maps?.worldMap.recall(),
    toggle: () => setMapOpen(!isMapOpen() || !mayClose()),
    back() {
        if (closeDrawer() || !isMapOpen()) return;
        if (maps?.worldMap.markers.selected) maps.worldMap.markers.select(null);
        else commands.toggle();
    },
};

/** @param {World} world */
function start(world) {
    status.watch(world);
    const { worldMap, minimap } = (maps = {
        worldMap: new WorldMap(world),
        minimap: new Minimap(world),
    });
    openingEvents.addEventListener("change", () => {
        worldMap.paint();
        minimap.repaint.now();
    });
    wireSearchDrawer(world, worldMap);
    wireLayersDrawer(world);
    wireMinimapDrawer(world, minimap);
    wireShareDrawer(world, worldMap);
}

matchHostScheme();
steerByKeys(commands);
steerByGamepad(commands);
for (const id of ["open", "close"]) element(id).addEventListener("click", commands.toggle);
element("minimap").addEventListener("click", () => commands[isMapOpen() ? "recall" : "toggle"]());
element("minimap").addEventListener("keydown", ({ key }) => {
    if (key === "Enter") element("minimap").click();
});
wireDrawers();
wireMapChoice();
new LiveFeed(start, (connection) => status.report(connection));
