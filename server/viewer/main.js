// Starts the viewer, and connects its parts.

import { Refusal } from "./api.js";
import { closeDrawer, wireDrawers } from "./drawers.js";
import { wireFloorSwitch } from "./floor-switch.js";
import { wireGrid } from "./grid.js";
import { wireLayersDrawer } from "./layers-drawer.js";
import { LiveFeed } from "./live.js";
import { wireMapChoice } from "./map-choice.js";
import { MarkerEditor } from "./marker-editor.js";
import { wireMinimapDrawer } from "./minimap-drawer.js";
import { Minimap } from "./minimap.js";
import { matchHostScheme, mayClose, openingEvents, setMapOpen } from "./opening.js";
import { element, isMapOpen } from "./page.js";
import { PlayerList } from "./player-list.js";
import { liveKeyOf } from "./player-keys.js";
import { wireSearchDrawer } from "./search-drawer.js";
import { resumeSession } from "./session.js";
import { wireShareDrawer } from "./share-drawer.js";
import { SignIn } from "./sign-in.js";
import { Status } from "./status.js";
import { steerByGamepad, steerByKeys } from "./steering.js";
import { wireTimelineBar } from "./timeline-bar.js";
import { Timeline } from "./timeline.js";
import { WorldMap } from "./world-map.js";

/** @import { Commands } from "./steering.js" */
/** @import { World } from "./world.js" */

const status = new Status();
matchHostScheme();
await resumeSession();
const signIn = new SignIn();
/** @type {MarkerEditor | null} */
let editor = null;
/** @type {{worldMap: WorldMap, minimap: Minimap} | null} They wait for the first reading. */
let maps = null;

/** @type {Commands} */
const commands = {
    pan: (offset) => isMapOpen() && maps?.worldMap.camera.panBy(offset),
    zoom: (factor) => (isMapOpen() ? maps?.worldMap.camera : maps?.minimap)?.zoomBy(factor),
    recall: () => maps?.worldMap.recall(),
    add: () => isMapOpen() && editor?.addInMiddle(),
    toggle: () => setMapOpen(!isMapOpen() || !mayClose()),
    back() {
        if (closeDrawer() || !isMapOpen() || editor?.close()) return;
        if (maps?.worldMap.markers.selected) maps.worldMap.markers.select(null);
        else commands.toggle();
    },
};

/** @param {World} world */
async function start(world) {
    status.watch(world);
    const timeline = new Timeline(world);
    // A link to the past never shows the present first.
    await timeline.followAddress();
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
    wireFloorSwitch(world);
    wireGrid(world, worldMap.camera);
    wireTimelineBar(world, worldMap, timeline);
    signIn.describe(world.info);
    world.addEventListener("change", () => signIn.describe(world.info));
    const player = world.info.you?.player;
    if (player && signIn.isFresh) world.preferences.set("follow", liveKeyOf(player));
    new PlayerList(world, worldMap);
    editor = new MarkerEditor(world, worldMap);
}

steerByKeys(commands);
steerByGamepad(commands);
for (const id of ["open", "close"]) element(id).addEventListener("click", commands.toggle);
element("minimap").addEventListener("click", () => commands[isMapOpen() ? "recall" : "toggle"]());
element("minimap").addEventListener("keydown", ({ key }) => {
    if (key === "Enter") element("minimap").click();
});
wireDrawers();
wireMapChoice();
new LiveFeed(start, (connection) => {
    status.report(connection);
    if (connection.error instanceof Refusal && connection.error.isDenial) signIn.offer();
});
