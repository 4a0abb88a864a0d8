// Starts the viewer, and connects its parts.

import { Refusal } from "./data/api.js";
import { showBranding, wireBranding } from "./panels/branding.js";
import { closeDrawer, wireDrawers } from "./panels/drawers.js";
import { wireFloorSwitch } from "./panels/floor-switch.js";
import { wireGrid } from "./map/grid.js";
import { wireLayersDrawer } from "./panels/layers-drawer.js";
import { LiveFeed } from "./data/live.js";
import { wireMapChoice } from "./panels/map-choice.js";
import { MarkerEditor } from "./markers/marker-editor.js";
import { wireMinimapDrawer } from "./panels/minimap-drawer.js";
import { Minimap } from "./map/minimap.js";
import { matchHostScheme, mayClose, openingEvents, setMapOpen } from "./map/opening.js";
import { element, isMapOpen } from "./page.js";
import { PlayerList } from "./panels/player-list.js";
import { liveKeyOf } from "./data/player-keys.js";
import { wireSearchDrawer } from "./panels/search-drawer.js";
import { resumeSession } from "./data/session.js";
import { wireShareDrawer } from "./panels/share-drawer.js";
import { SignIn } from "./panels/sign-in.js";
import { showGameNotice, watchSources } from "./panels/source-notice.js";
import { Status } from "./panels/status.js";
import { wireTeam } from "./panels/team.js";
import { steerByGamepad, steerByKeys } from "./map/steering.js";
import { wireTimelineBar } from "./time/timeline-bar.js";
import { Timeline } from "./time/timeline.js";
import { WorldMap } from "./map/world-map.js";

/** @import { Commands } from "./map/steering.js" */
/** @import { World } from "./data/world.js" */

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
        if (closeDrawer() || !isMapOpen() || editor?.leave()) return;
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
    wireLayersDrawer(world, worldMap);
    wireMinimapDrawer(world, minimap);
    wireShareDrawer(world, worldMap);
    wireFloorSwitch(world);
    wireGrid(world, worldMap.camera);
    wireTimelineBar(world, worldMap, timeline);
    showBranding(world.info);
    world.addEventListener("change", () => showBranding(world.info));
    watchSources(world.info);
    showGameNotice(world.info);
    signIn.describe(world.info);
    world.addEventListener("change", () => signIn.describe(world.info));
    const player = world.info.you?.player;
    if (player && signIn.isFresh) world.preferences.set("follow", liveKeyOf(player));
    new PlayerList(world, worldMap);
    wireTeam(world, worldMap);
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
wireBranding();
new LiveFeed(start, (connection) => {
    status.report(connection);
    if (connection.error instanceof Refusal && connection.error.isDenial) signIn.offer();
});
