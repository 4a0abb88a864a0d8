// Loads and keeps the heights and blocks of some sheets. They grow old when their tiles do.

import { TileCache } from "../data/tile-cache.js";
import { TILE_SIDE, areasOverlap, tileArea } from "../map/view.js";
import { SHELL_SIDE } from "./shell.js";

/** @import { When, fetchShape } from "../data/api.js" */
/** @import { Sheet } from "../map/layers.js" */
/** @import { Area, Tile } from "../map/view.js" */
/** @import { PageMesh } from "./block-mesh.js" */
/** @import { Heights } from "./heights.js" */
/** @import { MesherLink } from "./mesher-link.js" */
/** @import { Resources } from "./resources.js" */
/** @import { Shell } from "./shell.js" */
/** @typedef {{shell: Shell, meshes: PageMesh[]}} Blocks */
/** @typedef {{since: When, areas: Area[]}} Comparison What differs from an earlier moment. */
/**
 * @typedef {object} Supplies
 * @property {typeof fetchShape} fetchShape
 * @property {() => When | null} when
 * @property {MesherLink} mesher
 * @property {Resources} resources
 * @property {() => void} onChange
 */

const SPARE = { heights: 16, shells: 4 };

export class Land {
    /** @type {Comparison | null} */
    #comparison = null;
    #supplies;

    /**
     * @param {Sheet[]} sheets The topmost first, which goes before the others where it has land.
     * @param {Supplies} supplies
     */
    constructor(sheets, supplies) {
        const { scale } = sheets[0].cache;
        this.sheets = sheets;
        this.#supplies = supplies;
        this.heights = new TileCache(scale, (tile) => this.#loadHeights(tile), SPARE.heights);
        /** @type {TileCache<Blocks & {close(): void}>} */
        this.shells = new TileCache(
            (scale * SHELL_SIDE) / TILE_SIDE,
            (tile) => this.#loadShell(tile),
            SPARE.shells,
        );
        for (const cache of [this.heights, this.shells]) {
            cache.addEventListener("change", supplies.onChange);
        }
        for (const { cache } of sheets) cache.followers.add(this);
    }

    get #layers() {
        return this.sheets.flatMap(({ layers }) => layers);
    }

    get hasBlocks() {
        return this.#layers.some(({ blocks }) => blocks);
    }

    get failure() {
        return this.heights.failure ?? this.shells.failure;
    }

    get isLoading() {
        return this.heights.isLoading || this.shells.isLoading;
    }

    /** @param {Area} area */
    invalidate(area) {
        this.heights.invalidate(area);
        this.shells.invalidate(area);
    }

    renew() {
        this.heights.renew();
        this.shells.renew();
    }

    /** @param {(tile: Tile) => boolean} isSame */
    travel(isSame) {
        this.heights.travel(isSame);
        this.shells.travel(([, x, y]) => isSame([0, x >> 1, y >> 1]));
    }

    /** @param {Comparison | null} comparison */
    compare(comparison) {
        const before = this.#comparison;
        if (comparison === before) return;
        this.#comparison = comparison;
        const { scale } = this.shells;
        this.shells.travel(
            (tile) => ![before, comparison].some((each) => touches(each, tileArea(tile, scale))),
        );
    }

    close() {
        for (const { cache } of this.sheets) cache.followers.delete(this);
        this.heights.close();
        this.shells.close();
    }

    /** @param {Tile} tile */
    async #loadHeights(tile) {
        const { fetchShape, when, mesher, resources } = this.#supplies;
        const layers = this.#layers.filter(({ heights }) => heights);
        const { parts, ...freshness } = await fetchShape(
            `heights/${tile.join("/")}`,
            layers,
            when(),
        );
        const pixel = this.heights.scale * 2 ** tile[0];
        /** @type {Heights | null} */
        const heights = await mesher.run("heights", { parts, pixel });
        return { ...freshness, image: { heights, close: () => resources.releaseHeights(heights) } };
    }

    /** @param {Tile} tile */
    async #loadShell(tile) {
        const { fetchShape, when, mesher, resources } = this.#supplies;
        const layers = this.#layers.filter(({ blocks }) => blocks);
        const path = `shell/${tile[1]}/${tile[2]}`;
        const comparison = this.#comparison;
        const isCompared = comparison && touches(comparison, tileArea(tile, this.shells.scale));
        const [{ parts, ...freshness }, before] = await Promise.all([
            fetchShape(path, layers, when()),
            isCompared ? fetchShape(path, layers, comparison.since) : null,
        ]);
        /** @type {Blocks} */
        const blocks = await mesher.run("blocks", { parts, before: before && before.parts });
        const close = () => blocks.meshes.forEach((mesh) => resources.releasePage(mesh));
        return { ...freshness, image: { ...blocks, close } };
    }
}

/** @type {(comparison: Comparison | null, area: Area) => boolean} */
const touches = (comparison, area) => !!comparison?.areas.some((each) => areasOverlap(each, area));
