// Adds, changes and deletes markers: a player's waypoints, and an operator's markers, lines and
// areas.

import { isPageOf } from "../data/address.js";
import { fetchMarker, isPublic, reasonOf, send } from "../data/api.js";
import { Draft, HANDLES_MOST } from "./draft.js";
import { closeDrawer } from "../panels/drawers.js";
import { WAYPOINT_GROUP, mayAdd, mayEdit, mayWrite } from "./editing-rights.js";
import { ICON_NAMES, iconNamed } from "./icons.js";
import { WORLD, isPlayer } from "../map/layers.js";
import { onLongPress } from "../map/long-press.js";
import { nameOf } from "./marker-set.js";
import { announce } from "../panels/messages.js";
import { badgeElement, element, fill, inputElement, make, restFocus, setText } from "../page.js";
import { coordinatesOf, readPlace } from "../map/places.js";
import { privateLayerOf, sharedLayerOf } from "../data/player-keys.js";
import { openSignIn } from "../panels/sign-in.js";
import { worldToScreen } from "../map/view.js";

/** @import { Marker } from "../data/api.js" */
/** @import { Kind } from "./draft.js" */
/** @import { Point } from "../map/view.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */

const CORNERS_LEAST = { point: 0, circle: 0, line: 2, polygon: 3 };
const CLEARANCE = 40;

/** @type {(name: string) => HTMLInputElement} */
const field = (name) => inputElement(`edit-${name}`);

/** `crypto.randomUUID` is missing on plain HTTP. */
const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class MarkerEditor {
    #form = element("editor");
    #world;
    #worldMap;
    #draft;
    /** @type {Marker | null} As it is stored, with the fields that the form lacks. */
    #original = null;
    #id = "";
    #icon = "pin";
    /** @type {string | undefined} Without one, the marker has its icon's colour. */
    #color;
    #isBusy = false;

    /**
     * @param {World} world
     * @param {WorldMap} worldMap
     */
    constructor(world, worldMap) {
        this.#world = world;
        this.#worldMap = worldMap;
        this.#draft = new Draft(world, worldMap.camera);
        this.#wireMap();
        this.#wireForm();
        this.#showButtons();
    }

    get isOpen() {
        return !this.#form.hidden;
    }

    /** Tells whether it was open. */
    close() {
        if (!this.isOpen) return false;
        this.#form.hidden = true;
        this.#draft.look = null;
        this.#draft.repaint.now();
        restFocus();
        return true;
    }

    addInMiddle() {
        const { width, height } = this.#worldMap.camera.view;
        this.#pointAt({ x: width / 2, y: height / 2 });
    }

    get #player() {
        return this.#world.info.you?.player ?? null;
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
            if (!this.isOpen) return;
            markers.select(null);
            this.#pointAt(/** @type {L.LeafletMouseEvent} */ (event).containerPoint);
        });
        element("add-marker").addEventListener("click", () => this.addInMiddle());
        element("edit").addEventListener("click", () => {
            if (markers.selected) this.#edit(markers.selected);
        });
        markers.addEventListener("select", () => this.#showButtons());
        world.addEventListener("change", () => this.#showButtons());
        for (const type of ["switch", "travel"]) world.addEventListener(type, () => this.close());
        this.#draft.addEventListener("move", () => {
            this.#showPlace();
            this.#show();
        });
    }

    #wireForm() {
        const draft = this.#draft;
        this.#form.addEventListener("input", ({ target }) => {
            const { name, value } = /** @type {HTMLInputElement} */ (target);
            if (name === "icon") this.#icon = value;
            if (name === "color") this.#color = value;
            if (name === "kind") draft.setKind(/** @type {Kind} */ (value));
            if (name === "kind") this.#showPlace();
            if (name === "radius") draft.radius = Number(value);
            if (name === "place") {
                const { place, refusal } = readPlace(this.#world.info, value);
                field("place").setCustomValidity(place ? "" : (refusal ?? "Type two numbers."));
                if (place) draft.place = place;
            }
            this.#show();
        });
        field("place").addEventListener("change", () => this.#bringIntoSight());
        field("layer").addEventListener("change", () => this.#showAudience());
        this.#form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.#attempt(() => this.#save());
        });
        field("delete").addEventListener("click", () => this.#attempt(() => this.#delete()));
        field("undo").addEventListener("click", () => draft.removeCorner());
        field("cancel").addEventListener("click", () => this.close());
    }

    /**
     * Tells whether pointing there means anything to this visitor.
     * @param {Point} point On the screen.
     */
    #pointAt(point) {
        const { info } = this.#world;
        const place = this.#draft.placeAt(point);
        if (this.isOpen) this.#draft.pointAt(place);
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
            return { id: newId(), layer: this.#writableLayers()[0] ?? "", group: "places" };
        return { id: newId(), layer: privateLayerOf(player), group: WAYPOINT_GROUP, edge: true };
    }

    #writableLayers() {
        const { info, markers } = this.#world;
        const named = (info.you?.writes ?? []).filter((pattern) => !pattern.includes("*"));
        const known = [WORLD, ...named, ...info.layers.map(({ name }) => name), ...markers.layers];
        return [...new Set(known)].filter(
            (name) => mayWrite(info, name) && !isPlayer(name) && !name.startsWith("shared."),
        );
    }

    /** @param {Marker} pin */
    async #edit(pin) {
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
        const [draft, player] = [this.#draft, this.#player];
        closeDrawer();
        this.#worldMap.markers.select(null);
        [this.#original, this.#id] = [original, marker.id];
        [this.#icon, this.#color] = [marker.icon ?? "pin", marker.color];
        draft.load(marker);
        for (const name of /** @type {const} */ (["name", "description", "group", "layer"])) {
            field(name).value = marker[name] ?? "";
        }
        field("kind").value = draft.kind;
        field("radius").value = String(draft.radius);
        field("edge").checked = !!marker.edge;
        field("shared").checked = !!player && marker.layer === sharedLayerOf(player);
        field("delete").hidden = !original;
        setText("edit-title", `${original ? "Edit the" : "New"} ${player ? "waypoint" : "marker"}`);
        setText("edit-problem", "");
        const layers = this.#writableLayers();
        fill("edit-layers", layers, () => layers.map((name) => new Option(name)));
        this.#form.dataset.role = player ? "player" : "operator";
        this.#form.hidden = false;
        this.#showIcons();
        this.#showPlace();
        this.#showAudience();
        this.#show();
        this.#bringIntoSight();
        // A phone's keyboard would cover the map before the place has been seen.
        (matchMedia("(pointer: coarse)").matches ? this.#form : field("name")).focus();
        this.#form.scrollTop = 0;
    }

    /** The form lies at the side of the map, or on a phone at its foot. */
    #bringIntoSight() {
        const { camera } = this.#worldMap;
        const { width, height } = camera.view;
        const { x, y } = worldToScreen(camera.view, this.#draft.place);
        const { right, top, bottom } = this.#form.getBoundingClientRect();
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
        if (this.isOpen) this.#show();
    }

    #showIcons() {
        const names = [...new Set([...ICON_NAMES, this.#icon])];
        fill("edit-icons", names, () =>
            names.map((icon) =>
                make(
                    "label",
                    { title: icon },
                    make("input", { type: "radio", name: "icon", value: icon, ariaLabel: icon }),
                    badgeElement({ id: "", layer: "", x: 0, y: 0, icon }),
                ),
            ),
        );
        for (const input of field("icons").querySelectorAll("input")) {
            input.checked = input.value === this.#icon;
        }
    }

    #showPlace() {
        field("place").value = coordinatesOf(this.#world.info, this.#draft.place);
        field("place").setCustomValidity("");
    }

    async #showAudience() {
        const layer = field("layer").value.trim();
        setText("edit-audience", "");
        const player = this.#player;
        const isOpen = layer ? await isPublic(player ? sharedLayerOf(player) : layer) : null;
        if (isOpen === null || layer !== field("layer").value.trim()) return;
        if (player)
            return setText("edit-sharing", `Share with ${isOpen ? "everyone" : "my allies"}`);
        const text = isOpen
            ? "Everyone sees this layer."
            : "Only those with access see this layer.";
        setText("edit-audience", text);
    }

    #show() {
        const draft = this.#draft;
        draft.look = { icon: this.#icon, color: this.#color };
        draft.repaint.now();
        this.#form.dataset.kind = draft.hasCorners ? "corners" : draft.kind;
        field("radius").disabled = draft.kind !== "circle";
        field("layer").disabled = !!this.#player;
        field("color").value = this.#color ?? iconNamed(this.#icon).color;
        setText("edit-hint", this.#hint());

        const { info, markers } = this.#world;
        const limit = info.you?.waypoint_limit ?? null;
        const used = limit === null ? 0 : markers.all.filter((pin) => mayEdit(info, pin)).length;
        const isFull = limit !== null && !this.#original && used >= limit;
        const way = isFull
            ? " Delete one to add another; Search lists them under “waypoints”."
            : "";
        setText(
            "edit-limit",
            limit === null ? "" : `You have ${used} of ${limit} waypoints.${way}`,
        );
        element("edit-limit").classList.toggle("problem", isFull);
        field("save").disabled = isFull || draft.corners.length < CORNERS_LEAST[draft.kind];
    }

    #hint() {
        const { hasCorners, corners, kind } = this.#draft;
        if (!hasCorners) return "To move it, drag it or pick another place on the map.";
        if (corners.length > HANDLES_MOST) return "It has too many corners to drag them here.";
        const lacking = CORNERS_LEAST[kind] - corners.length;
        const need = lacking > 0 ? `It needs ${lacking} more.` : "Drag one to move it.";
        return `Pick places on the map to add corners. ${need}`;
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
     * A write must name its map where there are several. The content key keeps a late one out of
     * the next season's world.
     * @param {"PUT" | "DELETE"} method
     * @param {Marker} marker
     */
    async #write(method, marker) {
        const { info, markers } = this.#world;
        const query = { layer: marker.layer, content_key: info.content_key };
        const body = method === "PUT" ? marker : undefined;
        const map = isPageOf(info.id) ? "" : `maps/${info.id}/`;
        const path = `${map}markers/${encodeURIComponent(marker.id)}`;
        const stored = await send(method, path, { query, body });
        if (stored) markers.put(stored);
        else markers.remove(marker);
    }

    async #save() {
        const [original, player, world] = [this.#original, this.#player, this.#world];
        /** @type {(name: string) => string | undefined} */
        const text = (name) => field(name).value.trim() || undefined;
        const ownLayer =
            player && (field("shared").checked ? sharedLayerOf : privateLayerOf)(player);
        /** @type {Marker} */
        const marker = {
            ...original,
            ...this.#draft.geometry,
            id: this.#id,
            layer: ownLayer ?? text("layer") ?? WORLD,
            group: player ? WAYPOINT_GROUP : text("group"),
            name: text("name") ?? (original ? undefined : player ? "Waypoint" : "Marker"),
            description: text("description"),
            icon: this.#icon,
            color: this.#color,
            edge: field("edge").checked || undefined,
        };
        const leavesLayer = original !== null && original.layer !== marker.layer;
        if (leavesLayer && !player && world.markers.has(`${marker.layer}/${marker.id}`)) {
            marker.id = this.#id = newId();
        }
        // The copy comes first, so a break in between loses nothing.
        await this.#write("PUT", marker);
        if (leavesLayer) await this.#write("DELETE", original);
        this.close();
        const group = marker.group ?? "";
        if (world.preferences.hiddenGroups.has(group)) world.showGroup(group, true);
        this.#worldMap.markers.select(world.markers.find(`${marker.layer}/${marker.id}`));
    }

    async #delete() {
        const marker = this.#original;
        if (!marker) return;
        await this.#write("DELETE", marker);
        this.close();
        const run = () =>
            this.#write("PUT", marker).then(
                () => announce("editor", null),
                (error) => announce("editor", `It could not be put back. ${reasonOf(error)}`),
            );
        announce("editor", `“${nameOf(marker)}” is deleted.`, { label: "Undo", run });
    }
}
