// Adds, changes and deletes markers: a player's waypoints, and an operator's markers, lines and
// areas. Only Save, Delete and Cancel end a form that has changes.

import { fetchMarker, reasonOf } from "../data/api.js";
import { Draft } from "./draft.js";
import { closeDrawer } from "../panels/drawers.js";
import { PING_GROUP, WAYPOINT_GROUP, mayAdd, mayEdit, writableLayers } from "./editing-rights.js";
import { onLongPress } from "../map/long-press.js";
import { MarkerForm, field } from "./marker-form.js";
import { nameOf } from "./marker-set.js";
import { newId, rereadMarker, writeMarker } from "./marker-writes.js";
import { announce } from "../panels/messages.js";
import { element, restFocus, setText } from "../page.js";
import { liveKeyOf, privateLayerOf, sharedLayerOf } from "../data/player-keys.js";
import { openSignIn } from "../panels/sign-in.js";
import { worldToScreen } from "../map/view.js";

/** @import { Marker } from "../data/api.js" */
/** @import { Point } from "../map/view.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */

const CLEARANCE = 40;
const PING_SECONDS = 120;
const UNSAVED = "This is not saved yet. Press Save, or × to discard it.";
const GONE = "It was deleted or moved elsewhere meanwhile. Save again to make it anew.";

export class MarkerEditor {
    #world;
    #worldMap;
    #draft;
    #form;
    /** @type {Marker | null} The stored one that is being edited. */
    #original = null;
    #id = "";
    #isBusy = false;

    /**
     * @param {World} world
     * @param {WorldMap} worldMap
     */
    constructor(world, worldMap) {
        this.#world = world;
        this.#worldMap = worldMap;
        this.#draft = new Draft(world, worldMap.camera);
        this.#form = new MarkerForm(world, this.#draft);
        this.#wireMap();
        this.#wireForm();
        this.#showButtons();
    }

    get isOpen() {
        return !this.#form.element.hidden;
    }

    get #hasChanges() {
        return this.isOpen && Object.keys(this.#form.edits).length > 0;
    }

    /** Closes the form unless it has changes, and tells whether it was open. */
    leave() {
        if (!this.isOpen) return false;
        if (this.#hasChanges) setText("edit-problem", UNSAVED);
        else this.#close();
        return true;
    }

    addInMiddle() {
        const { width, height } = this.#worldMap.camera.view;
        this.#pointAt({ x: width / 2, y: height / 2 });
    }

    get #player() {
        return this.#world.info.you?.player ?? null;
    }

    #close() {
        this.#form.element.hidden = true;
        this.#draft.look = null;
        this.#draft.repaint.now();
        restFocus();
    }

    #wireMap() {
        const [world, { camera, markers }] = [this.#world, this.#worldMap];
        onLongPress(element("map"), (event) => {
            const point = camera.map.mouseEventToContainerPoint(event);
            const pin = this.isOpen ? null : markers.markerAt(point);
            if (!pin || !mayEdit(world.info, pin)) return this.#pointAt(point);
            this.#edit(pin);
            return true;
        });
        camera.map.on("click", (event) => {
            if (!this.isOpen || this.#isCovered) return;
            markers.select(null);
            this.#pointAt(/** @type {L.LeafletMouseEvent} */ (event).containerPoint);
        });
        element("add-marker").addEventListener("click", () => this.addInMiddle());
        element("edit").addEventListener("click", () => {
            if (markers.selected) this.#edit(markers.selected);
        });
        markers.addEventListener("select", () => this.#showButtons());
        world.addEventListener("change", () => this.#showButtons());
        for (const type of ["switch", "travel"]) {
            world.addEventListener(type, () => this.#hasChanges || this.leave());
        }
        addEventListener("beforeunload", (event) => this.#hasChanges && event.preventDefault());
    }

    #wireForm() {
        const { layers } = this.#world;
        field("place").addEventListener("change", () => this.#bringIntoSight());
        field("layer").addEventListener("change", () =>
            layers.chooseFloor(layers.floorOf({ layer: field("layer").value.trim() })),
        );
        this.#form.element.addEventListener("submit", (event) => {
            event.preventDefault();
            this.#attempt(() => this.#save());
        });
        field("delete").addEventListener("click", () => this.#attempt(() => this.#delete()));
        field("ping").addEventListener("click", () => this.#attempt(() => this.#ping()));
        field("cancel").addEventListener("click", () => this.#close());
    }

    /** A drawer takes the form's place while it is open. */
    get #isCovered() {
        return this.isOpen && !this.#form.element.offsetParent;
    }

    /**
     * Tells whether pointing there means anything to this visitor.
     * @param {Point} point On the screen.
     */
    #pointAt(point) {
        const { info } = this.#world;
        const place = this.#draft.placeAt(point);
        if (this.#isCovered) closeDrawer();
        else if (this.isOpen) this.#draft.pointAt(place);
        else if (mayAdd(info)) this.#open({ ...this.#defaults(), ...place }, null);
        else if (info.sign_in && !info.you?.writes.length) {
            announce("editor", "Waypoints need you to sign in.", {
                label: "Sign in",
                run: openSignIn,
            });
        } else return false;
        return true;
    }

    #defaults() {
        const player = this.#player;
        if (!player)
            return { id: newId(), layer: writableLayers(this.#world)[0] ?? "", group: "places" };
        return { id: newId(), layer: privateLayerOf(player), group: WAYPOINT_GROUP, edge: true };
    }

    /** @param {Marker} pin */
    async #edit(pin) {
        if (this.#hasChanges) return this.leave();
        try {
            const marker = await fetchMarker(pin);
            this.#open(marker, marker);
        } catch (error) {
            announce("editor", `The marker cannot be edited. ${reasonOf(error)}`);
        }
    }

    /**
     * @param {Marker} marker
     * @param {Marker | null} original
     */
    #open(marker, original) {
        closeDrawer();
        this.#worldMap.markers.select(null);
        [this.#original, this.#id] = [original, marker.id];
        this.#form.open(marker, !original);
        this.#bringIntoSight();
    }

    /** The form lies at the side of the map, or on a phone at its foot. */
    #bringIntoSight() {
        const { camera } = this.#worldMap;
        const { width, height } = camera.view;
        const { x, y } = worldToScreen(camera.view, this.#draft.place);
        const { right, top, bottom } = this.#form.element.getBoundingClientRect();
        const isCovered = x < right + CLEARANCE && y > top - CLEARANCE && y < bottom + CLEARANCE;
        if (!isCovered && x > 0 && y > 0 && x < width && y < height) return;
        const isAtFoot = right > width - 2 * CLEARANCE;
        const free = isAtFoot ? [width / 3, top * 0.6] : [(right + width) / 2, height / 2];
        camera.panBy({ x: x - free[0], y: y - free[1] });
    }

    #showButtons() {
        const { info } = this.#world;
        const { selected } = this.#worldMap.markers;
        const label = this.#player ? "Add a waypoint" : "Add a marker";
        const title = `${label} (N, right click or long press)`;
        Object.assign(element("add-marker"), { hidden: !mayAdd(info), ariaLabel: label, title });
        element("edit").hidden = !selected || !mayEdit(info, selected);
    }

    /**
     * After a failure the form stays as it was filled in.
     * @param {() => Promise<void>} act
     */
    async #attempt(act) {
        if (this.#isBusy) return;
        this.#isBusy = true;
        setText("edit-problem", "");
        await act().catch((error) => setText("edit-problem", reasonOf(error)));
        this.#isBusy = false;
    }

    /**
     * A marker goes on the floor on show, unless it has been on all of them.
     * @param {Marker} marker
     * @param {Marker | null} stored
     */
    #heightFor(marker, stored) {
        const { layers, markers } = this.#world;
        const staysOnAll = stored && layers.floorOf(stored) === null;
        const isPlaced = layers.floorOf(marker) === layers.floor;
        if (layers.floors.length < 2 || staysOnAll || isPlaced) return marker.height;
        const you = this.#player && markers.find(liveKeyOf(this.#player));
        if (you && layers.floorOf(you) === layers.floor) return you.height;
        return layers.floors.find(({ name }) => name === layers.floor)?.floor[0];
    }

    /** Only the user's changes are written over what is stored by now. */
    async #save() {
        const [world, form] = [this.#world, this.#form];
        const stored = this.#original && (await rereadMarker(world, this.#original));
        if (this.#original && !stored) {
            [this.#original, field("shared").checked] = [null, false];
            return setText("edit-problem", GONE);
        }
        /** @type {Marker} */
        const marker = { ...(stored ?? form.fields), ...form.edits, id: this.#id };
        if (!stored) marker.name ??= this.#player ? "Waypoint" : "Marker";
        marker.height = this.#heightFor(marker, stored);
        const leavesLayer = stored !== null && stored.layer !== marker.layer;
        if (leavesLayer && !this.#player && world.markers.has(`${marker.layer}/${marker.id}`)) {
            marker.id = this.#id = newId();
        }
        // The copy comes first, so a break in between loses nothing.
        await writeMarker(world, "PUT", marker);
        if (leavesLayer) await writeMarker(world, "DELETE", stored);
        this.#close();
        const group = marker.group ?? "";
        if (world.preferences.hiddenGroups.has(group)) world.showGroup(group, true);
        this.#worldMap.markers.select(world.markers.find(`${marker.layer}/${marker.id}`));
    }

    async #ping() {
        const { name = "Look here", ...fields } = this.#form.fields;
        const [id, layer] = [this.#id, sharedLayerOf(this.#player ?? "")];
        const ping = {
            ...fields,
            id,
            layer,
            name,
            group: PING_GROUP,
            edge: true,
            ttl: PING_SECONDS,
        };
        await writeMarker(this.#world, "PUT", { ...ping, height: this.#heightFor(ping, null) });
        this.#close();
    }

    async #delete() {
        const world = this.#world;
        const marker = this.#original && (await rereadMarker(world, this.#original));
        if (marker) await writeMarker(world, "DELETE", marker);
        this.#close();
        if (!marker) return;
        const run = () =>
            writeMarker(world, "PUT", marker).then(
                () => announce("editor", null),
                (error) => announce("editor", `It could not be put back. ${reasonOf(error)}`),
            );
        announce("editor", `“${nameOf(marker)}” is deleted.`, { label: "Undo", run });
    }
}
