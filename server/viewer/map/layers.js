// Which layers are on show, and their tiles. The world and the players make the ground, which the
// daemon composites. Any other layer is a sheet with its own opacity: the preview under the ground,
// the rest over it. Each floor is a sheet too, and a view shows only one of them.

import { beginStep, changeAddress, query } from "../data/address.js";
import { fetchTile } from "../data/api.js";
import { floorAt, floorsOf } from "./floors.js";
import { privateLayerOf, sharedLayerOf } from "../data/player-keys.js";
import { TileCache } from "../data/tile-cache.js";
import { areasOverlap, clamp, growArea, longerSide, uniteAreas } from "./view.js";

/** @import { Area } from "./view.js" */
/** @import { Info, Layer, When } from "../data/api.js" */
/** @import { Floor } from "./floors.js" */
/** @import { Likeness } from "../time/past.js" */
/** @typedef {{layers: Layer[], cache: TileCache, opacity: number}} Sheet */

export const WORLD = "world";
const PREVIEW = "preview";
const OFF_BY_DEFAULT = ["biomes", "radiation"];
// Dimmed, so that what has been explored stands out.
const PREVIEW_OPACITY = 0.5;
// Land within this many of its own widths of the main land shares the first view with it.
const NEARBY_WIDTHS = 8;
// Pixels run this far each way.
const PIXEL_LIMIT = 2 ** 25;

/** @type {(name: string) => boolean} */
const isPlayer = (name) => name.startsWith("player.");

/** @type {(name: string) => boolean} A player's own land, or that which they share. */
const isPlayersLand = (name) => /^(player|shared)\./.test(name);

/** @type {(name: string) => boolean} */
export const isGround = (name) => name === WORLD || isPlayersLand(name);

/** @type {(layer: Layer) => boolean} */
const isFloorCopy = ({ name, player }) => !!player && !isPlayersLand(name);

/** @type {(layer: Layer) => string} A player's copy of a floor shows when their ground does. */
const groundOf = ({ name, player }) =>
    player ? (name.startsWith("player") ? privateLayerOf : sharedLayerOf)(player) : name;

/** @type {(layer: {name: string, title?: string}) => string} */
export const titleOf = ({ name, title }) => title ?? name.replace(/^(player|shared)\./, "");

/** @type {(layer: Layer) => Area[]} Its separate lands, the largest first. */
const landsOf = ({ clusters, bounds }) => clusters ?? (bounds ? [bounds] : []);

/** @type {(layer: Layer) => boolean} */
export const isEndless = ({ generated, bounds }) => Boolean(generated) && !bounds;

/** @type {(layer: Layer) => boolean} */
const hasLand = (layer) => layer.bounds !== null || isEndless(layer);

/** @type {(layers: Layer[], scale: number) => Area | null} */
export const boundsOf = (layers, scale) =>
    layers.some(isEndless)
        ? growArea([0, 0, 0, 0], PIXEL_LIMIT * scale)
        : layers.map((layer) => layer.bounds).reduce(uniteAreas, null);

/** @type {(layers: Layer[]) => string[]} */
const namesOf = (layers) => layers.map(({ name }) => name);

/** @type {(names: string[], team: string[]) => string[]} */
function defaultChoice(names, team) {
    if (team.length) return [...team, PREVIEW];
    const ground = names.includes(WORLD) ? [WORLD] : names.filter(isPlayersLand);
    if (ground.length) return [...ground, PREVIEW];
    const usual = names.filter((name) => !OFF_BY_DEFAULT.includes(name));
    return usual.length ? usual : names;
}

/** Sends "change" when the layers or the choice have changed, and "tiles" when pictures have. */
export class Layers extends EventTarget {
    /** @type {Layer[]} Those that have land, and can be ticked. */
    all = [];
    /** @type {Floor[]} Lowest first. */
    floors = [];
    /** @type {string | null} The world map's floor. */
    floor = null;
    /** @type {string | null} The floor that the address asks for, if there is none such. */
    missingFloor = null;
    /** @type {When | null} The time on show; null is the present. */
    when = null;
    /** @type {Layer[]} Those that are ticked, topmost first. */
    shown = [];
    /** @type {string[]} Those that were chosen and have no chunks, or cannot be read. */
    missing = [];
    /** Whether the usual layers stand in, since none of the chosen ones can be shown. */
    isFallback = false;
    /** @type {Map<string, Sheet>} By layer, the ground's under WORLD; lowest first. */
    #sheets = new Map();
    /** @type {Map<string, number>} */
    #opacities = new Map();
    /** @type {string[]} Empty for the usual ones. */
    #chosen = [];
    #scale = 1;
    /** @type {string[]} The ground of the signed-in player and their allies, once any has land. */
    #team = [];
    /** @type {Layer[]} Players' copies of floors. */
    #copies = [];
    /** @type {Layer[]} Those of all floors, so that a switch between them leaves the view alone. */
    #everyLayer = [];

    /** Those of all floors. */
    get everySheet() {
        return [...this.#sheets.values()];
    }

    /** The world map's. */
    get sheets() {
        return this.sheetsOn(this.floor);
    }

    /** The layers that the world map draws. */
    get visible() {
        return this.sheets.flatMap(({ layers }) => layers);
    }

    get bounds() {
        return boundsOf(this.#everyLayer, this.#scale);
    }

    get isEndless() {
        return this.#everyLayer.some(isEndless);
    }

    /** The separate lands on show, beginning with the largest layer's largest. */
    get lands() {
        return [...this.#everyLayer].sort((a, b) => b.chunks - a.chunks).flatMap(landsOf);
    }

    /** Around the main land, without any so remote that both would shrink to nothing. */
    get mainArea() {
        const [main] = this.lands;
        if (!main) return null;
        const nearby = growArea(main, NEARBY_WIDTHS * longerSide(main));
        return this.lands.filter((land) => areasOverlap(land, nearby)).reduce(uniteAreas, null);
    }

    get hasRemoteLand() {
        const { mainArea } = this;
        return mainArea !== null && this.lands.some((land) => !areasOverlap(land, mainArea));
    }

    /** @param {Info} info */
    describe(info) {
        const landed = info.layers.filter(hasLand);
        const names = new Set(namesOf(landed));
        const team = info.you?.team?.layers ?? [];
        this.#team = landed.some((layer) => team.includes(groundOf(layer))) ? team : [];
        this.#copies = landed.filter(isFloorCopy);
        this.floors = floorsOf(info);
        // What a player shares adds nothing to their own land.
        /** @type {(layer: Layer) => boolean} */
        const isSpare = ({ name }) =>
            name.startsWith("shared.") && names.has(name.replace("shared", "player"));
        this.all = landed.filter((each) =>
            isGround(each.name) ? !isSpare(each) : !each.floor && !isFloorCopy(each),
        );
        this.#scale = info.scale;
        this.#arrange();
    }

    followAddress() {
        this.#chosen = [
            ...new Set(
                query()
                    .get("layers")
                    ?.match(/[^,\s]+/g),
            ),
        ];
        const fades = (query().get("fade") ?? "").matchAll(/([^,:]+):(\d*\.?\d+)/g);
        this.#opacities = new Map([...fades].map(([, name, text]) => [name, clamp(+text, 0, 1)]));
        this.#arrange();
    }

    /**
     * The players' land and the preview are copies of the world, so they lie on its floor.
     * @param {string | null} floor
     */
    sheetsOn(floor) {
        return [...this.#sheets]
            .filter(([key]) => this.isOnFloor({ layer: key === PREVIEW ? WORLD : key }, floor))
            .map(([, sheet]) => sheet);
    }

    /**
     * What stands on no floor shows on all of them.
     * @param {{layer: string, height?: number}} marker
     * @param {string | null} floor
     */
    isOnFloor(marker, floor) {
        return !this.floors.length || (this.floorOf(marker) ?? floor) === floor;
    }

    /**
     * The floor that a marker stands on, if its height or its layer tells.
     * @param {{layer: string, height?: number}} marker
     */
    floorOf({ layer, height }) {
        if (height !== undefined) return floorAt(this.floors, height)?.name ?? null;
        return this.#isFloor(layer) ? layer : null;
    }

    /**
     * Empty unless there are floors to tell apart.
     * @param {{layer: string, height?: number}} marker
     */
    floorTitleOf(marker) {
        const name = this.floors.length > 1 && this.floorOf(marker);
        const floor = this.floors.find((each) => each.name === name);
        return floor ? titleOf(floor) : "";
    }

    /** @param {string | null} name Null changes nothing. */
    chooseFloor(name) {
        if (!name || name === this.floor) return;
        changeAddress({ floor: name });
        this.#arrange();
    }

    /** @param {string} name */
    #isFloor(name) {
        return this.floors.some((floor) => floor.name === name);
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
        if (!isPlayer(name) || this.isFallback || !chosen.some(isPlayer)) return true;
        return chosen.includes(name) || chosen.includes(WORLD);
    }

    /**
     * The world holds all that the players know, so it and they take each other's place.
     * Tells whether any layer is left; if not, the usual ones come back.
     * @param {string} name
     * @param {boolean} wanted
     */
    choose(name, wanted) {
        let names = namesOf(this.shown).filter((each) => each !== name);
        if (wanted && isGround(name)) {
            names = names.filter((each) =>
                name === WORLD ? !isPlayersLand(each) : each !== WORLD,
            );
        }
        const needsGround = isPlayersLand(name) && !names.some(isGround);
        if (wanted) names.unshift(name);
        else if (needsGround && namesOf(this.all).includes(WORLD)) names.unshift(WORLD);
        this.#chosen = names;
        beginStep();
        changeAddress({ layers: names.join() || null });
        this.#arrange();
        return names.length > 0;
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
        changeAddress({ fade: [...this.#opacities].map((entry) => entry.join(":")).join() });
        this.#arrange();
    }

    /**
     * @param {string} name
     * @param {Area} area
     */
    invalidate(name, area) {
        for (const { layers, cache } of this.when ? [] : this.everySheet) {
            if (namesOf(layers).includes(name)) cache.invalidate(area);
        }
    }

    /** Fetches every picture again. */
    renew() {
        for (const { cache } of this.everySheet) cache.renew();
    }

    /**
     * @param {When | null} when
     * @param {Likeness} [likeness]
     */
    travel(when, likeness) {
        this.when = when;
        for (const sheet of this.everySheet)
            sheet.cache.travel(likeness?.get(sheet) ?? (() => false));
    }

    /** Drops every picture, and loads none until the layers are described again. */
    forget() {
        for (const { cache } of this.everySheet) cache.close();
        this.#sheets.clear();
        this.dispatchEvent(new Event("tiles"));
    }

    #arrange() {
        const known = new Map(this.all.map((layer) => [layer.name, layer]));
        const named = this.#chosen.filter((name) => name === WORLD || !this.#isFloor(name));
        this.missing = named.filter((name) => !known.has(name));
        const isUsual = this.missing.length === named.length;
        this.isFallback = isUsual && this.missing.length > 0;
        this.#settleFloor();
        const chosen = isUsual ? defaultChoice([...known.keys()], this.#team) : named;
        this.shown = chosen.flatMap((name) => known.get(name) ?? []);
        const overlays = namesOf(this.shown).filter((name) => !isGround(name) && name !== PREVIEW);

        const before = this.#sheets;
        this.#sheets = new Map();
        this.#everyLayer = [];
        const floors = this.floors.filter((floor) => !isGround(floor.name));
        for (const key of [PREVIEW, WORLD, ...namesOf(floors), ...overlays.reverse()]) {
            const floor = floors.find(({ name }) => name === key);
            const layers = floor
                ? this.#landOn(floor, chosen)
                : this.shown.filter(({ name }) => (isGround(name) ? WORLD : name) === key);
            if (!layers.length) continue;
            this.#everyLayer.push(...layers);
            const sheet = this.#sheetFor(layers, before.get(key), isUsual);
            this.#sheets.set(key, Object.assign(sheet, { layers, opacity: this.opacityOf(key) }));
            if (sheet === before.get(key)) before.delete(key);
        }
        for (const { cache } of before.values()) cache.close();
        this.dispatchEvent(new Event("change"));
        this.dispatchEvent(new Event("tiles"));
    }

    /**
     * The chosen players' copies of a floor, or without any the floor itself.
     * @param {Floor} floor
     * @param {string[]} chosen
     */
    #landOn(floor, chosen) {
        const copies = chosen.flatMap((name) =>
            this.#copies.filter((copy) => copy.copy_of === floor.name && groundOf(copy) === name),
        );
        return copies.length ? copies : [floor].filter(hasLand);
    }

    /** A link may name a floor among its layers. The usual one is the world, or that at height 0. */
    #settleFloor() {
        const asked = query().get("floor");
        const named = [asked ?? "", ...this.#chosen, WORLD].find((name) => this.#isFloor(name));
        this.floor = named ?? floorAt(this.floors, 0)?.name ?? null;
        this.missingFloor = asked && asked !== this.floor ? asked : null;
    }

    /**
     * Old pictures must not pass for those of a new choice. They stay only while layers join by
     * themselves, as a new player's does.
     * @param {Layer[]} layers
     * @param {Sheet | undefined} old
     * @param {boolean} mayGrow
     */
    #sheetFor(layers, old, mayGrow) {
        const names = namesOf(layers);
        if (old && namesOf(old.layers).join() === names.join()) return old;
        if (old && mayGrow && old.layers.every(({ name }) => names.includes(name))) {
            old.layers = layers;
            old.cache.renew();
            return old;
        }
        /** @type {Sheet} */
        const sheet = {
            layers,
            opacity: 1,
            cache: new TileCache(this.#scale, (tile) => fetchTile(tile, sheet.layers, this.when)),
        };
        sheet.cache.addEventListener("change", () => this.dispatchEvent(new Event("tiles")));
        return sheet;
    }
}
