// The editor's form: it shows a marker's fields and its Draft, and tells what the user has changed.

import { isPublic } from "../data/api.js";
import { HANDLES_MOST } from "./draft.js";
import { WAYPOINT_GROUP, mayEdit, mayWrite, writableLayers } from "./editing-rights.js";
import { ICON_NAMES, iconNamed } from "./icons.js";
import { badgeElement, element, fill, inputElement, make, setText } from "../page.js";
import { PIXELS_TO_THE_EDGE, coordinatesOf, readPlace } from "../map/places.js";
import { privateLayerOf, sharedLayerOf } from "../data/player-keys.js";

/** @import { Marker } from "../data/api.js" */
/** @import { Draft, Kind } from "./draft.js" */
/** @import { World } from "../data/world.js" */
/** @typedef {Omit<Marker, "id">} Fields */

const CORNERS_LEAST = { point: 0, circle: 0, polygons: 0, line: 2, polygon: 3 };
const IN_THE_PAST = "The past cannot be edited. Return to now to save this.";

/** @type {(name: string) => HTMLInputElement} */
export const field = (name) => inputElement(`edit-${name}`);

/** @type {(name: string) => string | undefined} */
const textOf = (name) => field(name).value.trim() || undefined;

export class MarkerForm {
    element = element("editor");
    #world;
    #draft;
    #icon = "pin";
    /** @type {string | undefined} Without one, the marker has its icon's colour. */
    #color;
    #isNew = false;
    /** @type {Record<string, unknown>} The fields as they were filled in. */
    #initial = {};

    /**
     * @param {World} world
     * @param {Draft} draft
     */
    constructor(world, draft) {
        this.#world = world;
        this.#draft = draft;
        this.element.addEventListener("input", ({ target }) =>
            this.#take(/** @type {HTMLInputElement} */ (target)),
        );
        field("layer").addEventListener("change", () => this.#showAudience());
        field("undo").addEventListener("click", () => draft.removeCorner());
        draft.addEventListener("move", () => {
            this.#showPlace();
            this.#show();
        });
        world.addEventListener("change", () => this.element.hidden || this.#show());
    }

    /** @returns {Fields} */
    get fields() {
        const player = this.#player;
        const own = player && (field("shared").checked ? sharedLayerOf : privateLayerOf)(player);
        return {
            ...this.#draft.geometry,
            layer: own ?? textOf("layer") ?? "",
            group: player ? WAYPOINT_GROUP : textOf("group"),
            name: textOf("name"),
            description: textOf("description"),
            icon: this.#icon,
            color: this.#color,
            edge: field("edge").checked || undefined,
        };
    }

    /** @returns {Partial<Fields>} Those that the user has changed. */
    get edits() {
        const changed = Object.entries(this.fields).filter(
            ([name, value]) => JSON.stringify(value) !== JSON.stringify(this.#initial[name]),
        );
        return Object.fromEntries(changed);
    }

    /**
     * @param {Marker} marker
     * @param {boolean} isNew
     */
    open(marker, isNew) {
        const [draft, player] = [this.#draft, this.#player];
        [this.#icon, this.#color, this.#isNew] = [marker.icon ?? "pin", marker.color, isNew];
        draft.load(marker);
        for (const name of /** @type {const} */ (["name", "description", "group", "layer"])) {
            field(name).value = marker[name] ?? "";
        }
        field("kind").value = draft.kind;
        field("radius").value = String(draft.radius);
        field("radius").max = String(PIXELS_TO_THE_EDGE * this.#world.info.scale);
        field("edge").checked = !!marker.edge;
        field("shared").checked = !!player && marker.layer === sharedLayerOf(player);
        field("delete").hidden = isNew;
        field("ping").hidden = !isNew;
        setText("edit-title", `${isNew ? "New" : "Edit the"} ${player ? "waypoint" : "marker"}`);
        setText("edit-problem", "");
        setText("edit-audience", "");
        const layers = writableLayers(this.#world);
        fill("edit-layers", layers, () => layers.map((name) => new Option(name)));
        this.element.dataset.role = player ? "player" : "operator";
        this.element.hidden = false;
        this.#initial = this.fields;
        this.#showIcons();
        this.#showPlace();
        this.#showAudience();
        this.#show();
        // A phone's keyboard would cover the map before the place has been seen.
        (matchMedia("(pointer: coarse)").matches ? this.element : field("name")).focus();
        this.element.scrollTop = 0;
    }

    get #player() {
        return this.#world.info.you?.player ?? null;
    }

    /** @param {HTMLInputElement} input */
    #take({ name, value, validity }) {
        const draft = this.#draft;
        if (name === "icon") this.#icon = value;
        if (name === "color") this.#color = value;
        if (name === "kind") draft.setKind(/** @type {Kind} */ (value));
        if (name === "kind") this.#showPlace();
        if (name === "for-players") this.#chooseAudience();
        if (name === "radius" && validity.valid) draft.radius = Number(value);
        if (name === "place") {
            const { place, refusal } = readPlace(this.#world.info, value);
            field("place").setCustomValidity(place ? "" : (refusal ?? "Type two numbers."));
            if (place) draft.place = place;
        }
        this.#show();
        // The hint says what the shape still needs, and a phone has it below the fold.
        if (name === "kind") element("edit-hint").scrollIntoView({ block: "nearest" });
    }

    #chooseAudience() {
        const { players_layer } = this.#world.info;
        const other = writableLayers(this.#world).find((name) => name !== players_layer);
        field("layer").value = (field("for-players").checked ? players_layer : other) ?? "";
        this.#showAudience();
    }

    /** A waypoint may not pass for a player. */
    #showIcons() {
        const offered = ICON_NAMES.filter((name) => !this.#player || name !== "player");
        const names = [...new Set([...offered, this.#icon])];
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
        const [layer, player] = [textOf("layer"), this.#player];
        const isOpen = layer ? await isPublic(player ? sharedLayerOf(player) : layer) : null;
        if (layer !== textOf("layer")) return;
        if (player)
            return setText("edit-sharing", `Share with ${isOpen ? "everyone" : "my allies"}`);
        setText("edit-audience", layer && isOpen !== null ? this.#audienceOf(layer, isOpen) : "");
    }

    /**
     * @param {string} layer
     * @param {boolean} isOpen
     */
    #audienceOf(layer, isOpen) {
        const { info } = this.#world;
        if (!mayWrite(info, layer)) return `Your token needs the layer “${layer}” for this.`;
        if (isOpen) return "Everyone sees this layer.";
        return layer === info.players_layer
            ? "Every player who is signed in sees this layer."
            : "Only those with access see this layer. Players do not.";
    }

    #show() {
        const draft = this.#draft;
        draft.look = { icon: this.#icon, color: this.#color };
        draft.repaint.now();
        this.element.dataset.kind = draft.hasCorners ? "corners" : draft.kind;
        field("radius").disabled = draft.kind !== "circle";
        field("layer").disabled = !!this.#player;
        field("for-players").checked = textOf("layer") === this.#world.info.players_layer;
        field("color").value = this.#color ?? iconNamed(this.#icon).color;
        setText("edit-hint", this.#hint());

        const { info, markers, when } = this.#world;
        const limit = info.you?.waypoint_limit ?? null;
        const used = limit === null ? 0 : markers.all.filter((pin) => mayEdit(info, pin)).length;
        const isFull = limit !== null && this.#isNew && used >= limit;
        const way = isFull
            ? " Delete one to add another; Search lists them under “waypoints”."
            : "";
        const count = limit === null ? "" : `You have ${used} of ${limit} waypoints.${way}`;
        setText("edit-limit", when ? IN_THE_PAST : count);
        element("edit-limit").classList.toggle("problem", isFull || !!when);
        field("delete").disabled = field("ping").disabled = !!when;
        field("save").disabled =
            isFull || !!when || draft.corners.length < CORNERS_LEAST[draft.kind];
    }

    #hint() {
        const { hasCorners, corners, kind } = this.#draft;
        if (!hasCorners) return "To move it, drag it or pick another place on the map.";
        if (corners.length > HANDLES_MOST) return "It has too many corners to drag them here.";
        const lacking = CORNERS_LEAST[kind] - corners.length;
        const need = lacking > 0 ? `It needs ${lacking} more.` : "Drag one to move it.";
        return `Pick places on the map or on an edge to add corners. ${need}`;
    }
}
