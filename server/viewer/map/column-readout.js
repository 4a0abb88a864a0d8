// Shows the height, block and biome beside the coordinates, once the cursor has come to rest.

import { fetchColumn } from "../data/api.js";
import { isMapOpen, setText } from "../page.js";
import { rounded } from "./places.js";

/** @import { Column } from "../data/api.js" */
/** @import { Spot } from "./view.js" */
/** @import { World } from "../data/world.js" */

const REST_MS = 120;

/** @type {(id: string) => string} As "Snowy taiga" for snowy_taiga, without a mod's namespace. */
const wordsOf = (id) =>
    id
        .replace(/^.*:/, "")
        .replace(/[_/]/g, " ")
        .replace(/^./, (first) => first.toUpperCase());

/** @type {(column: Column) => string} */
const lineOf = ({ height, block, biome }) =>
    [height !== null && `y ${height}`, block && wordsOf(block), biome && wordsOf(biome)]
        .filter(Boolean)
        .join(" · ");

/**
 * In a tilted view the cursor may be on a block below the top, and only the top's name is known.
 * @type {(column: Partial<Column>, height?: number) => Column}
 */
const atHeight = ({ height: top = null, block = null, biome = null }, height) => ({
    height: height ?? top,
    block: height === undefined || height === top ? block : null,
    biome,
});

export class ColumnReadout {
    #world;
    #subject = "";
    #timer = 0;
    #read = async () => {};

    /** @param {World} world */
    constructor(world) {
        this.#world = world;
        // The land under a resting cursor may change or go.
        world.addEventListener("describe", () => this.#read());
    }

    /** @param {Spot} point */
    pointAt(point) {
        const { info, layers } = this.#world;
        const corner = rounded(info, point);
        const middle = {
            x: corner.x + (info.axes.x.sign * info.scale) / 2,
            y: corner.y + (info.axes.y.sign * info.scale) / 2,
        };
        const shown = [...layers.visible].reverse();
        const isOffered = info.columns && !layers.when && shown.length && isMapOpen();
        const top =
            point.height === undefined || isOffered ? undefined : Math.ceil(point.height) - 1;
        const level = point.block ?? top;
        const names = isOffered ? shown.map(({ name }) => name) : null;
        const subject = JSON.stringify([middle, level, names]);
        if (subject === this.#subject) return;
        this.#subject = subject;
        clearTimeout(this.#timer);
        setText("column", lineOf(atHeight({}, level)));
        this.#read = async () => {
            const column = isOffered ? await fetchColumn(shown, middle).catch(() => ({})) : {};
            if (subject === this.#subject) setText("column", lineOf(atHeight(column, level)));
        };
        this.#timer = setTimeout(this.#read, REST_MS);
    }
}
