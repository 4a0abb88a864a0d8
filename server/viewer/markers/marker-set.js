// The map's markers as the page shows them: filtered by layer and group, and gliding as they move.

import { Repaint } from "../map/canvas.js";
import { hiddenKeyOf, lastSeenKeyOf, liveKeyOf, playerAt } from "../data/player-keys.js";
import { pointListsOf } from "./shapes.js";
import { distanceBetween, growArea, turnBetween, uniteAreas } from "../map/view.js";

/** @import { Area, Point } from "../map/view.js" */
/** @import { Marker } from "../data/api.js" */
/** @typedef {"map" | "minimap" | "compass"} Target */
/**
 * A marker on its way to where the daemon says it is. `reach` is how far its shape extends, and
 * `box` holds it.
 * @typedef {Marker & {key: string, group: string, reach: number, box: Area, seen: number}} Pin
 */
/** @typedef {Point & {height?: number, heading?: number}} Pose */
/** @typedef {{pin: Pin, from: Pose, to: Pose, duration: number}} Glide */
/**
 * @typedef {object} Index
 * @property {Pin[]} listed In the layers on show.
 * @property {Pin[]} shown Of those, in the groups that are on.
 * @property {Pin[]} movers
 * @property {Map<string, Pin[]>} groups
 * @property {Set<string>} layers Of all markers, on show or not.
 * @property {Area | null} [bounds] Measured when they are needed.
 */

// A glide lasts as long as the pause before it, so steady reports make steady motion.
const GLIDE_LONGEST_MS = 1000;
const ROOM_AROUND = 16;

/** @type {(marker: {layer: string, id: string}) => string} */
const keyOf = ({ layer, id }) => `${layer}/${id}`;

/** @type {(marker: Marker) => string} */
export const nameOf = (marker) => marker.name || marker.id;

/** @type {(marker: Marker, target: Target) => boolean} */
export const isShownOn = (marker, target) => marker.targets?.includes(target) ?? true;

/** @type {(marker: Marker, from: Point) => boolean} */
export function passesGates(marker, from) {
    const distance = distanceBetween(from, marker);
    return distance >= (marker.min_distance ?? 0) && distance <= (marker.max_distance ?? Infinity);
}

/** @type {(marker: Marker) => boolean} */
export const isMover = ({ icon, heading, ttl }) =>
    icon === "player" || heading !== undefined || ttl !== undefined;

/** @type {(marker: Marker) => Pin} */
export function pinOf(marker) {
    let reach = marker.shape?.circle ?? 0;
    let [west, south, east, north] = growArea([marker.x, marker.y, marker.x, marker.y], reach);
    for (const points of pointListsOf(marker.shape)) {
        for (const { 0: x, 1: y } of points) {
            reach = Math.max(reach, Math.sqrt((x - marker.x) ** 2 + (y - marker.y) ** 2));
            west = Math.min(west, x);
            south = Math.min(south, y);
            east = Math.max(east, x);
            north = Math.max(north, y);
        }
    }
    // Every pin has the same fields in the same order, which keeps loops over thousands fast.
    return {
        key: keyOf(marker),
        id: marker.id,
        layer: marker.layer,
        group: marker.group ?? "",
        name: marker.name,
        description: marker.description,
        x: marker.x,
        y: marker.y,
        height: marker.height,
        heading: marker.heading,
        icon: marker.icon,
        color: marker.color,
        targets: marker.targets,
        edge: marker.edge,
        min_distance: marker.min_distance,
        max_distance: marker.max_distance,
        ttl: marker.ttl,
        shape: marker.shape,
        data: marker.data,
        reach,
        box: [west, south, east, north],
        seen: performance.now(),
    };
}

/**
 * A pin without an id is a bare place.
 * @type {(point: Point) => Pin}
 */
export const placePin = ({ x, y }) => pinOf({ id: "", layer: "", name: "This place", x, y });

/** @type {(markers: Marker[]) => Map<string, Pin>} */
const pinsByKey = (markers) => new Map(markers.map((marker) => [keyOf(marker), pinOf(marker)]));

/** @type {(pin: Pin) => string} */
const listingOf = (pin) => JSON.stringify([pin.group, pin.name, pin.icon, pin.color, isMover(pin)]);

/** Sends "change" when the list has changed, and "move" whenever the markers need painting. */
export class MarkerSet extends EventTarget {
    /** @type {Map<string, Pin>} The present's, which events keep current even while unseen. */
    #pins = new Map();
    /** @type {Map<string, Pin> | null} */
    #pastPins = null;
    /** @type {Map<string, Glide>} */
    #glides = new Map();
    /** @type {Index | null} Made when it is needed. */
    #index = null;
    #isListNew = false;
    #announce = new Repaint(() => this.#step());
    #showsLayer;
    #showsGroup;

    /**
     * @param {(layer: string) => boolean} showsLayer
     * @param {(group: string) => boolean} showsGroup
     */
    constructor(showsLayer, showsGroup) {
        super();
        this.#showsLayer = showsLayer;
        this.#showsGroup = showsGroup;
    }

    /** On show or not. */
    get all() {
        return [...this.#pinsOnShow.values()];
    }

    get #pinsOnShow() {
        return this.#pastPins ?? this.#pins;
    }

    get listed() {
        return this.#indexed().listed;
    }

    get shown() {
        return this.#indexed().shown;
    }

    get movers() {
        return this.#indexed().movers;
    }

    get groups() {
        return this.#indexed().groups;
    }

    get bounds() {
        const index = this.#indexed();
        return (index.bounds ??= index.listed
            .map((pin) => this.#areaOf(pin))
            .reduce(uniteAreas, null));
    }

    get layers() {
        return this.#indexed().layers;
    }

    /** @param {string} key */
    has(key) {
        return this.#pinsOnShow.has(key);
    }

    /**
     * Either of a player's keys gives their live marker, or else where they were last seen.
     * @param {string} key As layer/id, or the id alone of a player or of a marker in the world.
     */
    find(key) {
        const player = playerAt(key) ?? key;
        const keys = [
            liveKeyOf(player),
            hiddenKeyOf(player),
            key,
            `world/${key}`,
            lastSeenKeyOf(player),
        ];
        const pin = this.#pinsOnShow.get(keys.find((each) => this.has(each)) ?? "");
        return pin && this.#showsLayer(pin.layer) ? pin : null;
    }

    /** @param {Marker[]} markers */
    replace(markers) {
        this.#pins = pinsByKey(markers);
        this.#glides.clear();
        this.review();
    }

    /** @param {Marker[] | null} markers Null brings back those of the present. */
    showPast(markers) {
        this.#pastPins = markers && pinsByKey(markers);
        this.review();
    }

    /** @param {Marker} marker */
    put(marker) {
        const fresh = pinOf(marker);
        const pin = this.#pins.get(fresh.key);
        if (!pin || fresh.shape || listingOf(pin) !== listingOf(fresh)) this.review();
        if (this.#index?.bounds && !this.#pastPins && this.#showsLayer(fresh.layer)) {
            // The bounds may shrink when a marker at their edge moves.
            const { bounds } = this.#index;
            const wasAtEdge = pin && this.#areaOf(pin)?.some((edge, i) => edge === bounds[i]);
            this.#index.bounds = wasAtEdge ? null : uniteAreas(bounds, areaOf(fresh));
        }
        if (pin) {
            const from = { x: pin.x, y: pin.y, height: pin.height, heading: pin.heading };
            const duration = Math.min(fresh.seen - pin.seen, GLIDE_LONGEST_MS);
            this.#glides.set(pin.key, { pin, from, to: marker, duration });
            Object.assign(pin, fresh, from);
        } else {
            this.#pins.set(fresh.key, fresh);
        }
        this.#announce.soon();
    }

    /** @param {{layer: string, id: string}} marker */
    remove(marker) {
        this.#pins.delete(keyOf(marker));
        this.review();
    }

    /** For when anything that the list depends on has changed. */
    review() {
        this.#index = null;
        this.#isListNew = true;
        this.#announce.soon();
    }

    /** @param {Pin} pin It counts where its glide will end. */
    #areaOf(pin) {
        const glide = this.#glides.get(pin.key);
        return areaOf(glide?.pin === pin ? { ...pin, x: glide.to.x, y: glide.to.y } : pin);
    }

    #indexed() {
        if (this.#index) return this.#index;
        const { all } = this;
        const listed = all.filter((pin) => this.#showsLayer(pin.layer));
        const shown = listed.filter((pin) => this.#showsGroup(pin.group));
        const movers = listed.filter(isMover).sort(playersFirst);
        this.#index = {
            listed,
            shown,
            movers,
            groups: byGroup(listed),
            layers: new Set(all.map((pin) => pin.layer)),
        };
        return this.#index;
    }

    #step() {
        const now = performance.now();
        for (const { pin, from, to, duration } of this.#glides.values()) {
            const left = now < pin.seen + duration ? 1 - (now - pin.seen) / duration : 0;
            pin.x = to.x + (from.x - to.x) * left;
            pin.y = to.y + (from.y - to.y) * left;
            pin.height = to.height;
            if (pin.height !== undefined)
                pin.height += ((from.height ?? pin.height) - pin.height) * left;
            pin.heading = to.heading;
            if (pin.heading !== undefined) {
                pin.heading += turnBetween(pin.heading, from.heading ?? pin.heading) * left;
            }
            if (!left) this.#glides.delete(pin.key);
        }
        if (this.#glides.size) this.#announce.soon();
        if (this.#isListNew) {
            this.#isListNew = false;
            this.dispatchEvent(new Event("change"));
        }
        this.dispatchEvent(new Event("move"));
    }
}

/** @type {(a: Pin, b: Pin) => number} Among them, those who are online come first. */
const playersFirst = (a, b) =>
    Number(b.icon === "player") - Number(a.icon === "player") ||
    Number(b.ttl !== undefined) - Number(a.ttl !== undefined) ||
    (a.key < b.key ? -1 : 1);

/** @type {(pins: Pin[]) => Map<string, Pin[]>} */
export function byGroup(pins) {
    /** @type {Map<string, Pin[]>} */
    const groups = new Map();
    for (const pin of pins) {
        const members = groups.get(pin.group);
        if (members) members.push(pin);
        else groups.set(pin.group, [pin]);
    }
    return groups;
}

/** @type {(pin: Pin) => Area | null} With its shape. */
function areaOf({ x, y, shape, box }) {
    return uniteAreas(growArea([x, y, x, y], ROOM_AROUND), shape ? box : null);
}
