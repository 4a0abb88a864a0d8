// A tile of heights: made from its picture in the worker, and then asked about places.

import { TILE_BORDER, TILE_SIDE, clamp } from "../map/view.js";
import { SUN } from "./daylight.js";

/** @import { Range } from "./perspective.js" */
/**
 * @typedef {object} Heights
 * @property {Uint8Array} texels Laid out as the picture. Two bytes count steps up from `low`, one
 *     is the share of sunlight, and one that of skylight, which is 0 where the height is unknown.
 * @property {number} low
 * @property {number} step
 * @property {number} mean Of those that are known.
 * @property {Float32Array} ranges The lowest and highest of each cell, north row first. Unknown
 *     heights count as they are drawn.
 * @property {Uint8Array} knownCells 1 for each cell that has a known height.
 */

export const PICTURE_SIDE = TILE_SIDE + 2 * TILE_BORDER;
const CELL_SIDE = 16;
const CELLS = TILE_SIDE / CELL_SIDE;
const TERRARIUM_ZERO = 32768;
// How dark the foot of a slope of 45 degrees is.
const HOLLOW_SHADE = 0.3;

/**
 * Gives each NaN a value from what is known nearby, so that land does not plunge at its edge.
 * @type {(values: Float32Array, side: number) => void}
 */
function fillUnknown(values, side) {
    if (side === 1 || !values.includes(NaN)) return;
    const half = Math.ceil(side / 2);
    const [means, counts] = [new Float32Array(half * half), new Uint8Array(half * half)];
    /** @type {(i: number) => number} */
    const above = (i) => ((i / side) >> 1) * half + ((i % side) >> 1);
    values.forEach((value, i) => {
        if (Number.isNaN(value)) return;
        means[above(i)] += value;
        counts[above(i)]++;
    });
    counts.forEach((count, i) => (means[i] /= count));
    fillUnknown(means, half);
    values.forEach((value, i) => Number.isNaN(value) && (values[i] = means[above(i)]));
}

/** @type {(values: Float32Array) => Float32Array} */
function rangesOf(values) {
    const ranges = new Float32Array(2 * CELLS * CELLS).map((_, i) => (i % 2 ? -1 : 1) * Infinity);
    for (let y = 0; y < TILE_SIDE; y++) {
        for (let x = 0; x < TILE_SIDE; x++) {
            const value = values[(y + TILE_BORDER) * PICTURE_SIDE + x + TILE_BORDER];
            const at = 2 * (Math.floor(y / CELL_SIDE) * CELLS + Math.floor(x / CELL_SIDE));
            if (value < ranges[at]) ranges[at] = value;
            if (value > ranges[at + 1]) ranges[at + 1] = value;
        }
    }
    return ranges;
}

/**
 * Gives null if no height is known.
 * @param {Uint8ClampedArray[]} pictures Terrarium RGBA; the first that knows a height gives it.
 * @param {number} pixel The world units from one height to the next.
 * @returns {Heights | null}
 */
export function heightsOf(pictures, pixel) {
    const values = new Float32Array(PICTURE_SIDE ** 2).fill(NaN);
    let [low, high, sum, count] = [Infinity, -Infinity, 0, 0];
    for (const rgba of pictures) {
        for (let i = 0, at = 0; i < values.length; i++, at += 4) {
            if (!rgba[at + 3] || !Number.isNaN(values[i])) continue;
            const value = rgba[at] * 256 + rgba[at + 1] + rgba[at + 2] / 256 - TERRARIUM_ZERO;
            values[i] = value;
            low = Math.min(low, value);
            high = Math.max(high, value);
            sum += value;
            count++;
        }
    }
    if (!count) return null;
    const knownCells = new Uint8Array(CELLS ** 2);
    rangesOf(values).forEach((edge, i) => (knownCells[i >> 1] = Number(Number.isFinite(edge))));
    const known = new Uint8Array(values.length).map((_, i) => Number(!Number.isNaN(values[i])));
    fillUnknown(values, PICTURE_SIDE);

    const step = 2 ** Math.ceil(Math.log2(Math.max(high - low, 1) / 0xffff));
    const texels = new Uint8Array(4 * values.length);
    const last = PICTURE_SIDE - 1;
    for (let y = 0, i = 0; y <= last; y++) {
        for (let x = 0; x <= last; x++, i++) {
            const here = values[i];
            const west = values[x ? i - 1 : i];
            const east = values[x < last ? i + 1 : i];
            const north = values[y ? i - PICTURE_SIDE : i];
            const south = values[y < last ? i + PICTURE_SIDE : i];
            const eastward = (east - west) / (x % last ? 2 : 1) / pixel;
            const northward = (north - south) / (y % last ? 2 : 1) / pixel;
            const facing = SUN[2] - SUN[0] * eastward - SUN[1] * northward;
            const depth = ((west + east + north + south) / 4 - here) / pixel;
            const steps = Math.round((here - low) / step);
            texels[4 * i] = steps >> 8;
            texels[4 * i + 1] = steps;
            texels[4 * i + 2] =
                255 * clamp(facing / Math.sqrt(1 + eastward ** 2 + northward ** 2), 0, 1);
            texels[4 * i + 3] = known[i] * 255 * clamp(1 - HOLLOW_SHADE * depth, 0.5, 1);
        }
    }
    return { texels, low, step, mean: sum / count, ranges: rangesOf(values), knownCells };
}

/**
 * The height at a point of the picture, or null if it is unknown.
 * @type {(heights: Heights, x: number, y: number) => number | null}
 */
export function heightIn({ texels, low, step }, x, y) {
    const at = 4 * (Math.floor(y) * PICTURE_SIDE + Math.floor(x));
    return texels[at + 3] ? low + step * (texels[at] * 256 + texels[at + 1]) : null;
}

/**
 * The heights in a square of the tile, counted without the border from its north-west corner.
 * @type {(heights: Heights, left: number, top: number, side: number)
 *     => {range: Range, isKnown: boolean}}
 */
export function rangeIn({ ranges, knownCells }, left, top, side) {
    let [low, high, known] = [Infinity, -Infinity, 0];
    for (let y = Math.floor(top / CELL_SIDE); y * CELL_SIDE < top + side; y++) {
        for (let x = Math.floor(left / CELL_SIDE); x * CELL_SIDE < left + side; x++) {
            low = Math.min(low, ranges[2 * (y * CELLS + x)]);
            high = Math.max(high, ranges[2 * (y * CELLS + x) + 1]);
            known |= knownCells[y * CELLS + x];
        }
    }
    return { range: [low, high], isKnown: known > 0 };
}
