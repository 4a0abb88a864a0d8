// The minimap's settings, and the marker groups that are off. The browser remembers them for each
// map, and the address overrides them, for web views that keep nothing.

import { clamp } from "./view.js";

/** @typedef {typeof DEFAULTS} Values */

const SIZES = { least: 120, most: 480 };
const OPACITY_LEAST = 0.2;

const isCramped =
    matchMedia("(max-width: 680px), (max-height: 560px)").matches &&
    !document.documentElement.classList.contains("overlay");

const DEFAULTS = {
    minimap: true,
    compass: true,
    rotate: false,
    shape: "round",
    size: isCramped ? 132 : 220,
    opacity: 1,
    /** 0 is the map's own. */
    span: 0,
    follow: "",
};

const address = new URLSearchParams(location.search);

/**
 * Takes from the fields what makes sense, and the rest from `values`.
 * @type {(values: Values, fields: URLSearchParams) => Values}
 */
function overridden(values, fields) {
    const entries = Object.entries(values).map(([name, value]) => {
        const text = fields.get(name);
        if (!text) return [name, value];
        if (typeof value === "boolean") return [name, !["0", "false"].includes(text)];
        if (typeof value === "string") return [name, text];
        return [name, Number.isFinite(Number(text)) ? Number(text) : value];
    });
    /** @type {Values} */
    const read = Object.fromEntries(entries);
    const size = clamp(read.size, SIZES.least, SIZES.most);
    return { ...read, size, opacity: clamp(read.opacity, OPACITY_LEAST, 1) };
}

/** Sends "change". */
export class Preferences extends EventTarget {
    #key;
    /** Only what the user has set, so that neither defaults nor an address are remembered. */
    #saved = new URLSearchParams();

    /** @param {string} mapId */
    constructor(mapId) {
        super();
        this.#key = `chunkmap.${mapId}.minimap`;
        try {
            this.#saved = new URLSearchParams(localStorage.getItem(this.#key) ?? "");
        } catch {
            // An embedded page may be denied storage.
        }
        this.values = overridden(overridden(DEFAULTS, this.#saved), address);
        this.hiddenGroups = new Set((address.has("hide") ? address : this.#saved).getAll("hide"));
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
        this.#saved.set(name, String(value));
        this.#save();
    }

    /**
     * @param {string} group
     * @param {boolean} wanted
     */
    showGroup(group, wanted) {
        if (wanted) this.hiddenGroups.delete(group);
        else this.hiddenGroups.add(group);
        const remembered = this.#saved.getAll("hide").filter((each) => each !== group);
        this.#saved.delete("hide");
        for (const each of wanted ? remembered : [...remembered, group]) {
            this.#saved.append("hide", each);
        }
        this.#save();
    }

    #save() {
        try {
            localStorage.setItem(this.#key, this.#saved.toString());
        } catch {
            // The setting still holds until the page closes.
        }
        this.dispatchEvent(new Event("change"));
    }
}
