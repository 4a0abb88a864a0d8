// Chooses what a tilted view draws: pages of blocks near the eye, and patches of heights beyond.
// Patches form a quadtree by distance alone. Each turns into its parent's shape on the way to where
// the parent takes over, so levels meet without a crack and change without a leap.

import { LEVEL_MAX, TILE_SIDE, areasOverlap, clamp, growArea, longerSide } from "../map/view.js";
import { sees } from "./perspective.js";

/** @import { Area, Tile } from "../map/view.js" */
/** @import { Eye, Range } from "./perspective.js" */
/** @typedef {[depth: number, x: number, y: number]} Square Depth 0 is a page; each above doubles. */
/** @typedef {{tile: Tile, coarser: Tile | null}} Sources A patch's own, and the one it turns into. */
/**
 * @typedef {object} Patch
 * @property {Area} area
 * @property {number} cells Along a side.
 * @property {Sources} colorTiles
 * @property {Sources} heightTiles These are a level coarser, and still finer than its grid.
 * @property {Range} turn The distances between which it turns.
 * @property {Square | null} page The page that may take its place.
 */
/**
 * @typedef {object} Survey What is known of the land.
 * @property {number} scale
 * @property {Area} bounds
 * @property {(area: Area) => {range: Range, isKnown: boolean}} heightsOver Land without heights
 *     is drawn too, in some range.
 */

export const PAGE_SIDE = 64;
const PATCH_CELLS = 32;
const DEPTH_LEAST = -1;
// A pixel of a patch's tile covers at most about the square of this many of the screen.
const TEXEL_PIXELS = 3;
// With fewer, a patch would begin to turn while it still touches finer ones.
const SPLIT_SIDES_LEAST = 2.6;
// Smaller blocks would only shimmer.
const BLOCK_PIXELS_LEAST = 1;
// Pages just off the screen cast shadows onto it.
const SHADOW_MARGIN = 12;
// Heights tell only of tops, and blocks may lie far beneath those.
const BELOW_TOP_PIXELS = 40;
const BLOCKS_MOST = { triangles: 780_000, pages: 64, shells: 32 };
// What a page is taken to hold until one has loaded.
const TRIANGLES_GUESSED = 24_000;

/** @type {(square: Square, scale: number) => Area} */
export function squareArea([depth, x, y], scale) {
    const side = PAGE_SIDE * 2 ** depth * scale;
    return [x * side, y * side, (x + 1) * side, (y + 1) * side];
}

/** @type {(area: Area, depth: number, scale: number) => Square[]} */
function squaresOver([west, south, east, north], depth, scale) {
    const side = PAGE_SIDE * 2 ** depth * scale;
    /** @type {Square[]} */
    const squares = [];
    for (let y = Math.floor(south / side); y * side < north; y++) {
        for (let x = Math.floor(west / side); x * side < east; x++) squares.push([depth, x, y]);
    }
    return squares;
}

/** @type {(square: Square) => Square[]} */
const quartersOf = ([depth, x, y]) =>
    [0, 1, 2, 3].map((i) => [depth - 1, 2 * x + (i & 1), 2 * y + (i >> 1)]);

/** @type {(square: Square) => Tile} A square is a quarter of its tile, or less of one of level 0. */
export function tileOf([depth, x, y]) {
    const level = clamp(depth - 1, 0, LEVEL_MAX);
    const shift = level + 2 - depth;
    return [level, x >> shift, y >> shift];
}

/** @type {(page: Square) => Tile} A shell has four pages, and is numbered like a tile of level 0. */
export const shellOf = ([, x, y]) => [0, x >> 1, y >> 1];

/** @type {(eye: Eye, reach: number, bounds: Area) => Area} */
function around({ position: [x, y] }, reach, bounds) {
    const [west, south, east, north] = growArea([x, y, x, y], reach);
    return [
        Math.max(west, bounds[0]),
        Math.max(south, bounds[1]),
        Math.min(east, bounds[2]),
        Math.min(north, bounds[3]),
    ];
}

/**
 * To the nearest and the farthest of an area. The land's own height plays no part, so that what
 * arrives changes no choice.
 * @type {(eye: Eye, area: Area) => Range}
 */
function distancesTo({ position: [x, y, z], ground }, [west, south, east, north]) {
    return [
        Math.hypot(clamp(x, west, east) - x, clamp(y, south, north) - y, z - ground),
        Math.hypot(Math.max(x - west, east - x), Math.max(y - south, north - y), z - ground),
    ];
}

/**
 * A square is split when it is nearer than this many of its sides. A tilt foreshortens its pixels.
 * @type {(eye: Eye) => number}
 */
const splitSides = ({ focal, forward }) =>
    Math.max(
        (focal * Math.sqrt(-forward[2])) / (TEXEL_PIXELS * (TILE_SIDE / 2)),
        SPLIT_SIDES_LEAST,
    );

/**
 * The pages to draw as blocks, and the shells to ask for; the most important first.
 * @param {Eye} eye
 * @param {Survey} survey
 * @param {(page: Square) => number | null} trianglesOf Null until the page has loaded.
 * @returns {{pages: Square[], shells: Tile[]}}
 */
export function choosePages(eye, { scale, bounds, heightsOver }, trianglesOf) {
    const reach = Math.min((eye.focal / BLOCK_PIXELS_LEAST) * scale, eye.far);
    const [x, y] = [0, 1].map((i) => eye.position[i] + eye.forward[i] * eye.distance);
    /** @type {{page: Square, rank: number}[]} */
    const ranked = [];
    /** @param {Square} square */
    function visit(square) {
        const area = squareArea(square, scale);
        const [distance] = distancesTo(eye, area);
        if (distance > reach || !areasOverlap(area, bounds)) return;
        const { range, isKnown } = heightsOver(area);
        const low = range[0] - BELOW_TOP_PIXELS * scale;
        if (!isKnown || !sees(eye, growArea(area, SHADOW_MARGIN * scale), [low, range[1]])) return;
        if (square[0]) return quartersOf(square).forEach(visit);
        const offCentre = Math.hypot((area[0] + area[2]) / 2 - x, (area[1] + area[3]) / 2 - y);
        ranked.push({ page: square, rank: distance + offCentre / 2 });
    }
    squaresOver(around(eye, reach, bounds), 3, scale).forEach(visit);
    ranked.sort((a, b) => a.rank - b.rank);

    /** @type {Square[]} */
    const pages = [];
    /** @type {Map<string, Tile>} */
    const shells = new Map();
    let triangles = 0;
    for (const { page } of ranked) {
        const shell = shellOf(page);
        if (triangles >= BLOCKS_MOST.triangles || pages.length >= BLOCKS_MOST.pages) break;
        if (shells.size >= BLOCKS_MOST.shells && !shells.has(`${shell}`)) break;
        const count = trianglesOf(page) ?? (triangles / pages.length || TRIANGLES_GUESSED);
        triangles += count;
        shells.set(`${shell}`, shell);
        if (count) pages.push(page);
    }
    return { pages, shells: [...shells.values()] };
}

/**
 * The patches that cover what the eye sees, nearest first. Each of the pages has one of its own.
 * @type {(eye: Eye, survey: Survey, pages: Square[]) => Patch[]}
 */
export function choosePatches(eye, { scale, bounds, heightsOver }, pages) {
    const sides = splitSides(eye);
    const holes = pages.map((page) => squareArea(page, scale));
    /** @type {(Patch & {distance: number})[]} */
    const patches = [];

    /** @type {(square: Square, whole: Square, holes: Area[]) => void} A part keeps the whole's grid. */
    function visit(square, whole, holes) {
        const area = squareArea(square, scale);
        const [nearest, farthest] = distancesTo(eye, area);
        if (nearest > eye.far || !areasOverlap(area, bounds)) return;
        const inside = holes.filter((hole) => areasOverlap(hole, area));
        const page = inside.length && square[0] === 0 ? square : null;
        if (!sees(eye, area, heightsOver(area).range)) return;

        const side = longerSide(squareArea(whole, scale));
        const splits = square === whole && square[0] > DEPTH_LEAST && nearest < sides * side;
        if (!page && (splits || inside.length)) {
            for (const part of quartersOf(square)) visit(part, splits ? part : whole, inside);
            return;
        }
        const [own, parent, grandparent] = [0, 1, 2].map((up) =>
            tileOf([whole[0] + up, whole[1] >> up, whole[2] >> up]),
        );
        /** @type {Range} */
        const turn = [Math.max(sides + Math.SQRT2, 1.6 * sides) * side, 2 * sides * side];
        const cells = Math.max(PATCH_CELLS >> (whole[0] - square[0]), 2);
        /** @type {(tile: Tile, next: Tile) => Sources} */
        const sources = (tile, next) => ({
            tile,
            coarser: farthest > turn[0] && next[0] > tile[0] ? next : null,
        });
        const [colorTiles, heightTiles] = [sources(own, parent), sources(parent, grandparent)];
        patches.push({ area, cells, colorTiles, heightTiles, turn, page, distance: nearest });
    }
    const depth = clamp(Math.ceil(Math.log2(eye.far / 2 / (PAGE_SIDE * scale))), 1, LEVEL_MAX + 1);
    for (const root of squaresOver(around(eye, eye.far, bounds), depth, scale)) {
        visit(root, root, holes);
    }
    return patches.sort((a, b) => a.distance - b.distance);
}

/**
 * A few coarse tiles under all that the eye could turn to. They stand in for whatever is on its way.
 * @type {(eye: Eye, survey: Survey) => Tile[]}
 */
export function backdropOf(eye, { scale, bounds }) {
    const area = around(eye, eye.far, bounds);
    const side = Math.min(2 * eye.far, longerSide(bounds));
    const level = clamp(Math.ceil(Math.log2(side / (TILE_SIDE * scale))), 0, LEVEL_MAX);
    const coarsest = Math.ceil(Math.log2(eye.distance / splitSides(eye) / (PAGE_SIDE * scale)));
    const chosen = clamp(coarsest, level, LEVEL_MAX);
    return squaresOver(area, chosen + 2, scale).map(([, x, y]) => [chosen, x, y]);
}
