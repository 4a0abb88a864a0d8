// The shape of the land in one frame: how high a place is, and what a ray meets.

import { TILE_BORDER, TILE_SIDE, tileArea } from "../map/view.js";
import { heightIn } from "./heights.js";
import { along } from "./perspective.js";
import { SHAPE, SHELL_SIDE, blockAt, shapeOf } from "./shell.js";

/** @import { Spot, Tile } from "../map/view.js" */
/** @import { Square } from "./detail.js" */
/** @import { Heights } from "./heights.js" */
/** @import { Range, Ray } from "./perspective.js" */
/** @import { Shell } from "./shell.js" */

// Among heights, a ray goes on by this share of its length.
const STRIDE = 1 / 400;
const GROWTH = [SHAPE.leaves, SHAPE.plant];
const NUDGE = 1e-3;
const SAMPLES_ACROSS = 5;

/** @type {(x: number, y: number) => number} Of a page. */
const keyOf = (x, y) => x * 2 ** 21 + y;

export class Relief {
    #tiles;
    #pages;

    /**
     * @param {number} scale
     * @param {{tile: Tile, heights: Heights | null}[]} tiles
     * @param {{page: Square, shell: Shell, mesh: {bare: number}}[]} pages Those that are drawn as blocks.
     */
    constructor(scale, tiles = [], pages = []) {
        this.scale = scale;
        this.#tiles = tiles
            .map(({ tile, heights }) => ({ area: tileArea(tile, scale), level: tile[0], heights }))
            .sort((a, b) => a.level - b.level);
        this.#pages = new Map(pages.map((each) => [keyOf(each.page[1], each.page[2]), each]));
    }

    /** @type {(x: number, y: number) => Shell | undefined} By pixel. */
    #shellAt(x, y) {
        const page = this.#pages.get(keyOf(x >> 6, y >> 6));
        const chunk = 4 * ((y >> 4) & 3) + ((x >> 4) & 3);
        return page && !(page.mesh.bare & (1 << chunk)) ? page.shell : undefined;
    }

    /**
     * The top of the land, if it is known.
     * @param {number} x
     * @param {number} y
     * @param {boolean} [isBare] Leaves out trees and plants, where blocks tell them apart.
     */
    heightAt(x, y, isBare = false) {
        const [east, north] = [Math.floor(x / this.scale), Math.floor(y / this.scale)];
        const shell = this.#shellAt(east, north);
        if (shell) {
            const column = (north & (SHELL_SIDE - 1)) * SHELL_SIDE + (east & (SHELL_SIDE - 1));
            const end = shell.starts[column + 1];
            let top = shell.starts[column];
            while (isBare && top + 1 < end && GROWTH.includes(shapeOf(shell.types[top]))) top++;
            return top < end ? (shell.heights[top] + 1) * this.scale : null;
        }
        for (const { area, heights } of this.#tiles) {
            if (x < area[0] || x >= area[2] || y <= area[1] || y > area[3]) continue;
            const texels = TILE_SIDE / (area[2] - area[0]);
            const [right, down] = [(x - area[0]) * texels, (area[3] - y) * texels];
            return heights && heightIn(heights, TILE_BORDER + right, TILE_BORDER + down);
        }
        return null;
    }

    /**
     * The mean height within some reach of a place, or as much farther as it takes to find land.
     * @type {(x: number, y: number, reach: number) => number | null}
     */
    heightAround(x, y, reach) {
        for (const widening of [1, 3, 9]) {
            let [sum, count] = [0, 0];
            const gap = (2 * reach * widening) / (SAMPLES_ACROSS - 1);
            for (let i = 0; i < SAMPLES_ACROSS ** 2; i++) {
                const east = x - reach * widening + gap * (i % SAMPLES_ACROSS);
                const north = y - reach * widening + gap * Math.floor(i / SAMPLES_ACROSS);
                const height = this.heightAt(east, north);
                if (height !== null) [sum, count] = [sum + height, count + 1];
            }
            if (count) return sum / count;
        }
        return this.#tiles.filter(({ heights }) => heights).at(-1)?.heights?.mean ?? null;
    }

    /**
     * The first land on a stretch of a ray. `block` is the height of the block there, if it is one.
     * @type {(ray: Ray, stretch: Range) => Spot | null}
     */
    hit({ origin, direction }, [near, far]) {
        const { scale } = this;
        for (let steps = near; steps < far;) {
            const place = along(origin, direction, steps);
            const [x, y, height] = place;
            const cell = place.map((each) => Math.floor(each / scale));
            const shell = this.#shellAt(cell[0], cell[1]);
            if (!shell) {
                const top = this.heightAt(x, y);
                if (top !== null && height <= top) return { x, y, height: top };
                steps += steps * STRIDE;
            } else if (
                blockAt(shell, cell[0] & (SHELL_SIDE - 1), cell[1] & (SHELL_SIDE - 1), cell[2]) >= 0
            ) {
                return { x, y, height, block: cell[2] };
            } else {
                /** @type {(way: number, i: number) => number} */
                const toEdge = (way, i) =>
                    way ? ((cell[i] + Number(way > 0)) * scale - place[i]) / way : Infinity;
                const [east, north, up] = direction.map(toEdge);
                // While the land is hardly risen, a ray falls through very many empty cells.
                const fall = (this.heightAt(x, y) ?? -Infinity) - height;
                const isAbove = fall < -scale;
                const down = direction[2] < 0 ? fall / direction[2] : Infinity;
                steps +=
                    Math.min(east, north, isAbove ? down : up) +
                    (NUDGE * scale) / Math.hypot(...direction);
            }
        }
        return null;
    }
}
