// Which layers are on show, and their tiles. The world and the players make the ground, which the
// daemon composites. Any other layer is a sheet with its own opacity: the preview under the ground,
// the rest over it.

import { keepLayersInAddress, layersInAddress } from "./address.js";
import { fetchTile } from "./api.js";
import { TileCache } from "./tile-cache.js";
import { uniteAreas } from "./view.js";

/** @import { Area } from "./view.js" */
/** @import { Info, Layer } from "./api.js" */
/** @typedef {{names: string[], cache: TileCache, opacity: number}} Sheet */

export const WORLD = "world";
const PREVIEW = "preview";
const OFF_BY_DEFAULT = ["biomes", "radiation"];
const LAYERS_MAX = 32;
// Dimmed, so that what has been explored stands out.
const PREVIEW_OPACITY = 0.5;

/** @type {(name: string) => boolean} */
export const isPlayer = (name) => name.startsWith("player.");

/** @type {(name: string) => boolean} */
export const isGround = (name) => name === WORLD || isPlayer(name);

/** @type {(layer: Layer) => string} */
export const titleOf = ({ name, title }) => title ?? name.replace(/^player\./, "");

/** @type {(names: string[]) => string[]} */
function defaultChoice(names) {
    const ground = names.includes(WORLD) ? [WORLD] : names.filter(isPlayer);
    if (ground.length) return [...ground, PREVIEW];
    const usual = names.filter((name) => !OFF_BY_DEFAULT.includes(name));
    return usual.length ? usual : names;
}

/** Sends "change" when the layers or the choice have changed, and "tiles" when pictures have. */
export class Layers extends EventTarget {
    /** @type {Layer[]} Those that have chunks. */
    all = [];
    /** @type {Layer[]} Topmost first. */
    shown = [];
    /** @type {Map<string, Sheet>} By layer, the ground's under WORLD; lowest first. */
    #sheets = new Map();
    /** @type {Map<string, number>} */
    #opacities = new Map();
    #chosen = layersInAddress();
    #scale = 1;

    get sheets() {
        return [...this.#sheets.values()];
    }

    get bounds() {
        return this.shown.map((layer) => layer.bounds).reduce(uniteAreas, null);
    }

    /** @param {Info} info */
    describe({ layers, scale }) {
        this.all = layers.filter((layer) => layer.chunks > 0);
        this.#scale = scale;
        this.#arrange();
    }

    /** @param {string} name */
    isShown(name) {
        return this.shown.some((layer) => layer.name === name);
    }

    /**
     * A party's map leaves out the belongings of other players.
     * @param {string} name
     */
    showsMarkersOf(name) {
        const chosen = this.#chosen;
        if (!isPlayer(name) || !chosen?.some(isPlayer)) return true;
        return chosen.includes(name) || chosen.includes(WORLD);
    }

    /**
     * The world holds all that the players know, so it and they take each other's place.
     * @param {string} name
     * @param {boolean} wanted
     */
    choose(name, wanted) {
        let names = this.shown.map((layer) => layer.name).filter((each) => each !== name);
        if (wanted && isGround(name)) {
            names = names.filter((each) => (name === WORLD ? !isPlayer(each) : each !== WORLD));
        }
        if (wanted) names.unshift(name);
        else if (isPlayer(name) && !names.some(isGround)) names.unshift(WORLD);
        this.#chosen = names;
        keepLayersInAddress(names);
        this.#arrange();
    }

    /** @param {string} name */
    opacityOf(name) {
        const isUnderlay = name === PREVIEW && this.shown.some((layer) => isGround(layer.name));
        return this.#opacities.get(name) ?? (isUnderlay ? PREVIEW_OPACITY : 1);
    }

    /**
     * @param {string} name
     * @param {number} opacity
     */
    setOpacity(name, opacity) {
        this.#opacities.set(name, opacity);
        this.#arrange();
    }

    /**
     * @param {string} name
     * @param {Area} area
     */
    invalidate(name, area) {
        for (const { names, cache } of this.sheets) {
            if (names.includes(name)) cache.invalidate(area);
        }
    }

    /** Fetches every picture again. */
    renew() {
        for (const { cache } of this.sheets) cache.renew();
    }

    /** Drops every picture. */
    forget() {
        for (const { cache } of this.sheets) cache.close();
        this.#sheets.clear();
    }

    #arrange() {
        const chosen = this.#chosen ?? defaultChoice(this.all.map((layer) => layer.name));
        this.shown = [...new Set(chosen)]
            .flatMap((name) => this.all.filter((layer) => layer.name === name))
            .slice(0, LAYERS_MAX);
        const names = this.shown.map((layer) => layer.name);
        const overlays = names.filter((name) => !isGround(name) && name !== PREVIEW).reverse();

        const before = this.#sheets;
        this.#sheets = new Map();
        for (const key of [PREVIEW, WORLD, ...overlays]) {
            const members = names.filter((name) => (key === WORLD ? isGround(name) : name === key));
            if (!members.length) continue;
            const sheet = before.get(key) ?? this.#newSheet();
            const isSame = sheet.names.join() === members.join();
            Object.assign(sheet, { names: members, opacity: this.opacityOf(key) });
            if (!isSame) sheet.cache.renew();
            this.#sheets.set(key, sheet);
            before.delete(key);
        }
        for (const { cache } of before.values()) cache.close();
        this.dispatchEvent(new Event("change"));
        this.dispatchEvent(new Event("tiles"));
    }

    #newSheet() {
        /** @type {Sheet} */
        const sheet = {
            names: [],
            opacity: 1,
            cache: new TileCache(this.#scale, (tile) => fetchTile(tile, sheet.names)),
        };
        sheet.cache.addEventListener("change", () => this.dispatchEvent(new Event("tiles")));
        return sheet;
    }
}
