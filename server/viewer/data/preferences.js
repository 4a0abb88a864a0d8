// The minimap's settings, and the marker groups that are off. The browser remembers them for each
// map, and the address overrides them, for web views that keep nothing.

import { changeAddress, isFramed, query } from "./address.js";
import { announce } from "../panels/messages.js";
import { isOverlay, listed } from "../page.js";
import { recall, remember } from "./storage.js";
import { clamp } from "../map/view.js";

/** @typedef {typeof DEFAULTS} Values */

const SIZES = { least: 120, most: 480 };
const OPACITY_LEAST = 0.2;

const isCramped = matchMedia("(max-width: 680px), (max-height: 560px)").matches && !isOverlay;
// Here even a small minimap would cover much of the world map.
const TINY = "(max-width: 370px), (max-height: 360px)";
const isTiny = matchMedia(TINY).matches && !isOverlay && !isFramed;

/** @type {(keyof Values)[]} The minimap's own page has these to itself. */
const PER_PAGE = ["minimap", "compass"];

const DEFAULTS = {
    minimap: !isTiny,
    compass: !isTiny,
    rotate: false,
    shape: "round",
    size: isCramped ? 132 : 220,
    opacity: 1,
    /** 0 is the map's own. */
    span: 0,
    follow: "",
};
const NAMES = /** @type {(keyof Values)[]} */ (Object.keys(DEFAULTS));

const address = query();

/** @type {(name: keyof Values) => string} */
const savedNameOf = (name) => (isOverlay && PER_PAGE.includes(name) ? `overlay-${name}` : name);

/**
 * Undefined if the text makes no sense for this setting.
 * @type {(name: keyof Values, text: string) => string | number | boolean | undefined}
 */
function parsed(name, text) {
    const word = text.trim().toLowerCase();
    if (name === "follow") return text;
    if (name === "shape") return ["round", "square"].find((shape) => shape === word);
    if (typeof DEFAULTS[name] === "number") return Number.isFinite(+word) ? +word : undefined;
    if (["1", "true", "on", "yes"].includes(word)) return true;
    return ["0", "false", "off", "no"].includes(word) ? false : undefined;
}

/**
 * Takes from the fields what makes sense, and the rest from `values`.
 * @type {(values: Values, fields: URLSearchParams, keyOf?: (name: keyof Values) => string) => Values}
 */
function overridden(values, fields, keyOf = String) {
    const entries = NAMES.map((name) => {
        const text = fields.get(keyOf(name));
        return [name, (text ? parsed(name, text) : undefined) ?? values[name]];
    });
    /** @type {Values} */
    const read = Object.fromEntries(entries);
    const size = clamp(read.size, SIZES.least, SIZES.most);
    return { ...read, size, opacity: clamp(read.opacity, OPACITY_LEAST, 1) };
}

function announceIgnored() {
    const ignored = NAMES.filter((name) => address.get(name))
        .filter((name) => parsed(name, address.get(name) ?? "") === undefined)
        .map((name) => `${name}=${address.get(name)}`);
    if (ignored.length) announce("settings", `Not understood in the address: ${listed(ignored)}.`);
}

/** Sends "change". */
export class Preferences extends EventTarget {
    #key;
    /** @type {Set<string> | null} The groups that have had their start; null if a link chose. */
    #offered;

    /** @param {string} mapId */
    constructor(mapId) {
        super();
        this.#key = `${mapId}.minimap`;
        this.values = overridden(overridden(DEFAULTS, this.#saved(), savedNameOf), address);
        const namesGroups = address.has("hide") || address.has("groups");
        this.hiddenGroups = new Set((namesGroups ? address : this.#saved()).getAll("hide"));
        this.#offered = namesGroups ? null : new Set(this.#saved().getAll("offered"));
        this.#keepGroupsInAddress();
        announceIgnored();
    }

    /** Back also undoes what the browser remembers of a group. */
    followAddress() {
        const hidden = new Set(query().getAll("hide"));
        for (const group of new Set([...hidden, ...this.hiddenGroups])) {
            if (hidden.has(group) !== this.hiddenGroups.has(group)) {
                this.#saveGroup(group, !hidden.has(group));
            }
        }
        this.hiddenGroups = hidden;
    }

    /** @param {keyof Values} name */
    isInAddress(name) {
        return Boolean(address.get(name));
    }

    /**
     * @param {keyof Values} name
     * @param {string | number | boolean} value
     */
    set(name, value) {
        this.values = overridden(this.values, new URLSearchParams({ [name]: String(value) }));
        this.#save((saved) => saved.set(savedNameOf(name), String(value)));
    }

    /**
     * @param {string} group
     * @param {boolean} wanted
     */
    showGroup(group, wanted) {
        if (wanted) this.hiddenGroups.delete(group);
        else this.hiddenGroups.add(group);
        this.#saveGroup(group, wanted);
        this.#keepGroupsInAddress();
    }

    /**
     * Hides a group that starts off, once: from then on the choice is the user's.
     * @param {string} group
     * @returns {boolean} Whether it did.
     */
    startHidden(group) {
        if (!this.#offered || this.#offered.has(group)) return false;
        this.#offered.add(group);
        this.#save((saved) => saved.append("offered", group));
        this.showGroup(group, false);
        return true;
    }

    /** A reload shows the same groups, whatever the browser remembers. */
    #keepGroupsInAddress() {
        const overridesSaved = !this.hiddenGroups.size && this.#saved().has("hide");
        changeAddress({ hide: [...this.hiddenGroups], groups: overridesSaved ? "all" : null });
    }

    /**
     * @param {string} group
     * @param {boolean} wanted
     */
    #saveGroup(group, wanted) {
        this.#save((saved) => {
            const others = saved.getAll("hide").filter((each) => each !== group);
            saved.delete("hide");
            for (const each of wanted ? others : [...others, group]) saved.append("hide", each);
        });
    }

    /** Only what the user has set, so that neither defaults nor an address are remembered. */
    #saved() {
        return new URLSearchParams(recall("localStorage", this.#key) ?? "");
    }

    /**
     * The change is made to a fresh reading, since another tab may have saved meanwhile.
     * @param {(saved: URLSearchParams) => void} change
     */
    #save(change) {
        const saved = this.#saved();
        change(saved);
        remember("localStorage", this.#key, saved.toString());
        this.dispatchEvent(new Event("change"));
    }
}
