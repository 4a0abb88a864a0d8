// Turns a shell into the meshes of its four pages: the open faces, shaded in corners, with equal
// neighbours joined into strips.

import { PAGE_SIDE } from "./detail.js";
import { CUBE, WHOLE, boxesOf } from "./forms.js";
import { CORNERS, Quads, SURFACE, joinQuads } from "./quads.js";
import { DOWN, EAST, NORTH, SHAPE, SHELL_SIDE, UP } from "./shell.js";
import { bareChunks, blockAt, blocksNotIn, shapeOf, variantOf } from "./shell.js";

/** @import { Box } from "./forms.js" */
/** @import { Range } from "./perspective.js" */
/** @import { Vertices } from "./quads.js" */
/** @import { Shell } from "./shell.js" */
/**
 * Its quads are in this order: undersides, the other faces that look away from the sun, the rest
 * that is solid, glass and the like, and water. The first two kinds suffice to cast its shadows.
 * @typedef {object} MeshFacts
 * @property {Range} range Vertices count up from its low end.
 * @property {number} quads
 * @property {number} undersides
 * @property {number} casters
 * @property {number} bare The chunks that it leaves to heights; see `bareChunks`.
 */
/** @typedef {Vertices & MeshFacts} PageMesh */
/** @typedef {{placed: Set<number>, broken: Set<number>, before: Shell}} Changes */

// prettier-ignore
const STEPS = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]];
/** By how many of the three blocks around a corner are solid. */
const CORNER_SHADES = [255, 185, 140, 105];
const UNSHADED = -1;
const [GREEN, RED, SOIL, STONE] = [0x50e030, 0x3030ff, 0x3a5470, 0x5c5e60];
// Where the known land ends, it is cut off this deep, or it would look like paper.
const EDGE = { soil: 3, depth: 12 };
const WATER_BOX = [0, WHOLE, 0, WHOLE, 0, 14];
// At this depth, water has swallowed about two thirds of the light.
const WATER_REACH = 5;
// Red goes first, which turns the shallows turquoise.
const WATER_CLARITY = [0.68, 1, 0.96];
const WATER_DEEPEST = 14;
const PLANT_BOX = [2, 14, 2, 14, 0, 14];
// prettier-ignore
const PLANT_CORNERS = [
    [[0, 2, 4], [1, 3, 4], [1, 3, 5], [0, 2, 5]],
    [[0, 3, 4], [1, 2, 4], [1, 2, 5], [0, 3, 5]],
];
const PLANT_SHADES = 0xffff9090 | 0;

/** @type {Record<number, number>} */
const SURFACES = {
    [SHAPE.turf]: SURFACE.turf,
    [SHAPE.leaves]: SURFACE.leaves,
    [SHAPE.glass]: SURFACE.glass,
    [SHAPE.pane]: SURFACE.glass,
    [SHAPE.ice]: SURFACE.ice,
    [SHAPE.water]: SURFACE.water,
    [SHAPE.light]: SURFACE.light,
    [SHAPE.plant]: SURFACE.plant,
};
const DARKENING = [SHAPE.cube, SHAPE.turf, SHAPE.leaves, SHAPE.stairs].reduce(
    (bits, shape) => bits | (1 << shape),
    0,
);

/** @type {(type: number) => number} */
const surfaceOf = (type) =>
    shapeOf(type) === SHAPE.post && variantOf(type) & 1
        ? SURFACE.light
        : (SURFACES[shapeOf(type)] ?? SURFACE.plain);

/** @type {(depth: number) => number} */
const murkAt = (depth) => 1 - Math.exp(-Math.min(depth, WATER_DEEPEST) / WATER_REACH);

/** @type {(color: number, water: number, depth: number) => number} */
function underWater(color, water, depth) {
    const murk = murkAt(depth);
    let mixed = 0;
    WATER_CLARITY.forEach((clarity, i) => {
        const [own, tint] = [(color >> (8 * i)) & 255, (water >> (8 * i)) & 255];
        mixed |= (own * clarity * (1 - murk) + 0.6 * tint * murk) << (8 * i);
    });
    return mixed;
}

/** All pages are collected in these, which leaves the worker little garbage. */
const lists = {
    undersides: new Quads(),
    shaded: new Quads(),
    lit: new Quads(),
    clear: new Quads(),
    water: new Quads(),
};

class PageMesher {
    #shell;
    #changes;
    #west;
    #south;
    #low = 0;
    /** @type {Map<number, {quad: number, color: number, surface: number, shades: number}>} */
    #strips = new Map();

    /**
     * @param {Shell} shell
     * @param {number} quarter
     * @param {Changes | null} changes
     */
    constructor(shell, quarter, changes) {
        this.#shell = shell;
        this.#changes = changes;
        this.#west = (quarter & 1) * PAGE_SIDE;
        this.#south = (quarter >> 1) * PAGE_SIDE;
    }

    /** @returns {PageMesh} */
    build() {
        let [low, high] = [Infinity, -Infinity];
        for (const { starts, heights } of [this.#shell, this.#changes?.before ?? this.#shell]) {
            this.#eachColumn((x, y, column) => {
                if (starts[column] === starts[column + 1]) return;
                high = Math.max(high, heights[starts[column]] + 1);
                low = Math.min(low, heights[starts[column + 1] - 1] - EDGE.depth);
            });
        }
        this.#low = low;
        for (const list of Object.values(lists)) list.count = 0;
        this.#eachColumn((x, y, column) => this.#addColumn(x, y, column));
        const { undersides, shaded } = lists;
        const vertices = joinQuads(Object.values(lists));
        return {
            ...vertices,
            range: [low, high],
            quads: vertices.corners.length / 16,
            undersides: undersides.count,
            casters: undersides.count + shaded.count,
            bare: bareChunks(this.#shell, this.#west, this.#south),
        };
    }

    /** @param {(x: number, y: number, column: number) => void} visit */
    #eachColumn(visit) {
        for (let y = this.#south; y < this.#south + PAGE_SIDE; y++) {
            for (let x = this.#west; x < this.#west + PAGE_SIDE; x++) {
                visit(x, y, y * SHELL_SIDE + x);
            }
        }
    }

    /** @type {(x: number, y: number, column: number) => void} */
    #addColumn(x, y, column) {
        const { starts, heights, types } = this.#shell;
        const [first, end] = [starts[column], starts[column + 1]];
        let water = -1;
        for (let i = first; i < end; i++) {
            let [color, surface] = [types[i] & 0xffffff, surfaceOf(types[i])];
            if (surface === SURFACE.water) water = i;
            else if (water >= 0)
                color = underWater(color, types[water], heights[water] - heights[i]);
            if (this.#changes?.placed.has(i)) [color, surface] = [GREEN, SURFACE.placed];
            this.#addBlock([x, y, heights[i]], i, color, surface);
            if (shapeOf(types[i]) < SHAPE.glass) water = -1;
        }
        if (first < end) this.#addEdges(x, y, first, end - 1);
        if (this.#changes) this.#addBroken(x, y, this.#changes);
    }

    /** @type {(place: number[], block: number, color: number, surface: number) => void} */
    #addBlock(place, block, color, surface) {
        const { types, faces } = this.#shell;
        if (surface === SURFACE.plant) {
            const look = { face: UP, surface, color, shades: PLANT_SHADES };
            for (const corners of PLANT_CORNERS) {
                lists.lit.add(this.#inPage(place), PLANT_BOX, look, corners);
            }
            return;
        }
        const isWater = surface === SURFACE.water;
        const boxes = isWater && faces[block] & (1 << UP) ? [WATER_BOX] : boxesOf(types[block]);
        for (const box of boxes) {
            for (let face = 0; face < 6; face++) {
                const isOuter = box[face] === CUBE[face] || isWater;
                if (isOuter && !(faces[block] & (1 << face))) continue;
                if (isOuter && surface >= SURFACE.glass && this.#meetsItsLike(place, block, face)) {
                    continue;
                }
                const shades = isWater
                    ? this.#opacities(place, face)
                    : this.#shades(place, face, isOuter);
                const look = { face, surface, color, shades };
                if (box === CUBE || isWater) this.#addToStrip(place, block, box, look);
                else this.#listFor(look).add(this.#inPage(place), box, look);
            }
        }
    }

    /** @param {number[]} place */
    #inPage([x, y, height]) {
        return [x - this.#west, y - this.#south, height - this.#low];
    }

    /** @param {{face: number, surface: number}} look */
    #listFor({ face, surface }) {
        const { undersides, shaded, lit, clear, water } = lists;
        if (surface >= SURFACE.glass) return surface === SURFACE.water ? water : clear;
        if (face === DOWN) return undersides;
        return face === EAST || face === NORTH ? shaded : lit;
    }

    /**
     * Water has no faces inside itself, though the shell keeps only its surface.
     * @type {(place: number[], block: number, face: number) => boolean}
     */
    #meetsItsLike([x, y, height], block, face) {
        const { types } = this.#shell;
        const [east, north, up] = STEPS[face];
        const other = blockAt(this.#shell, x + east, y + north, height + up);
        if (other >= 0) return shapeOf(types[other]) === shapeOf(types[block]);
        return shapeOf(types[block]) === SHAPE.water && face === DOWN;
    }

    /** @type {(place: number[], block: number, box: Box, look: Parameters<Quads["add"]>[2]) => void} */
    #addToStrip(place, block, box, look) {
        const [x, y, height] = place;
        const { face, surface, color, shades } = look;
        const list = this.#listFor(look);
        const isEven = ((shades ^ (shades >> 8)) & 0xff00ff) === 0;
        if (!isEven) return void list.add(this.#inPage(place), box, look);
        const axis = face <= EAST ? 1 : 0;
        const before = blockAt(this.#shell, x - 1 + axis, y - axis, height);
        const strip = this.#strips.get(6 * before + face);
        const joins =
            strip?.color === color && strip.surface === surface && strip.shades === shades;
        if (joins) list.lengthen(strip.quad, axis);
        this.#strips.set(
            6 * block + face,
            joins
                ? strip
                : { color, surface, shades, quad: list.add(this.#inPage(place), box, look) },
        );
    }

    /** @type {(x: number, y: number, height: number) => number} */
    #darkens(x, y, height) {
        const block = blockAt(this.#shell, x, y, height);
        return block < 0 ? 0 : (DARKENING >> shapeOf(this.#shell.types[block])) & 1;
    }

    /**
     * The skylight at each corner of a face, by the blocks around the space before it.
     * @type {(place: number[], face: number, isOuter: boolean) => number}
     */
    #shades(place, face, isOuter) {
        const x = place[0] + (isOuter ? STEPS[face][0] : 0);
        const y = place[1] + (isOuter ? STEPS[face][1] : 0);
        const z = place[2] + (isOuter ? STEPS[face][2] : 0);
        let shades = 0;
        for (let corner = 0; corner < 4; corner++) {
            const sides = CORNERS[face][corner];
            const a = STEPS[sides[face <= EAST ? 1 : 0]];
            const b = STEPS[sides[face >= DOWN ? 1 : 2]];
            let solid =
                this.#darkens(x + a[0], y + a[1], z + a[2]) +
                this.#darkens(x + b[0], y + b[1], z + b[2]);
            solid += solid === 2 ? 1 : this.#darkens(x + a[0] + b[0], y + a[1] + b[1], z + b[2]);
            shades |= CORNER_SHADES[solid] << (8 * corner);
        }
        return shades;
    }

    /**
     * How much the water hides at each corner of a face, by the depth of the columns around it.
     * @type {(place: number[], face: number) => number}
     */
    #opacities([x, y, height], face) {
        const { starts, heights, types } = this.#shell;
        let opacities = 0;
        CORNERS[face].forEach(([sideX, sideY], corner) => {
            let depth = face === UP ? 0 : WATER_REACH;
            for (let i = 0; i < 4 && face === UP; i++) {
                const east = Math.min(Math.max(x + sideX - (i & 1), 0), SHELL_SIDE - 1);
                const north = Math.min(Math.max(y + sideY - 2 - (i >> 1), 0), SHELL_SIDE - 1);
                const column = north * SHELL_SIDE + east;
                let bed = starts[column];
                const end = starts[column + 1];
                while (bed < end && (heights[bed] > height || shapeOf(types[bed]) >= SHAPE.water)) {
                    bed++;
                }
                depth += (bed < end ? height - heights[bed] : WATER_DEEPEST) / 4;
            }
            opacities |= (255 * (0.25 + 0.7 * murkAt(Math.round(depth)))) << (8 * corner);
        });
        return opacities;
    }

    /**
     * The cut through the ground beside unknown land. Beyond the shell's own edge nothing is known
     * either, and there the cut stays buried if land follows.
     * @type {(x: number, y: number, top: number, bottom: number) => void}
     */
    #addEdges(x, y, top, bottom) {
        const { starts, heights, types, faces } = this.#shell;
        if (faces[bottom] & (1 << DOWN) || shapeOf(types[bottom]) > SHAPE.light) return;
        for (let face = 0; face < DOWN; face++) {
            const [east, north] = [x + STEPS[face][0], y + STEPS[face][1]];
            const isOutside = (east | north) & -SHELL_SIDE;
            const column = north * SHELL_SIDE + east;
            if (!isOutside && starts[column] < starts[column + 1]) continue;
            if (faces[bottom] & (1 << face)) continue;
            /** @type {(low: number, high: number, color: number, surface?: number) => void} */
            const cut = (low, high, color, surface = SURFACE.plain) => {
                const box = [0, WHOLE, 0, WHOLE, 0, (high - low) * WHOLE];
                const look = { face, surface, color, shades: UNSHADED };
                lists.lit.add(this.#inPage([x, y, low]), box, look);
            };
            const ground = heights[bottom];
            cut(ground - EDGE.depth, ground - EDGE.soil, STONE);
            cut(ground - EDGE.soil, ground, SOIL);
            for (let i = top; i <= bottom; i++) {
                const [shape, color] = [shapeOf(types[i]), types[i] & 0xffffff];
                if (faces[i] & (1 << face) || (isOutside && i < bottom)) continue;
                if (shape < SHAPE.glass)
                    cut(heights[i], heights[i] + 1, color, surfaceOf(types[i]));
                else if (shape === SHAPE.water && i < bottom) {
                    cut(
                        heights[i + 1] + 1,
                        heights[i] + 0.875,
                        underWater(color, color, WATER_REACH),
                    );
                }
            }
        }
    }

    /** @type {(x: number, y: number, changes: Changes) => void} */
    #addBroken(x, y, { before, broken }) {
        const column = y * SHELL_SIDE + x;
        for (let i = before.starts[column]; i < before.starts[column + 1]; i++) {
            if (!broken.has(i)) continue;
            const height = before.heights[i];
            STEPS.forEach(([east, north, up], face) => {
                if (broken.has(blockAt(before, x + east, y + north, height + up))) return;
                if (this.#darkens(x + east, y + north, height + up)) return;
                const look = { face, surface: SURFACE.broken, color: RED, shades: UNSHADED };
                lists.clear.add(this.#inPage([x, y, height]), CUBE, look);
            });
        }
    }
}

/**
 * The pages go south-west, south-east, north-west, north-east.
 * @param {Shell} shell
 * @param {Shell | null} before With it, placed blocks are green and broken ones red.
 * @returns {PageMesh[]}
 */
export function meshShell(shell, before) {
    /** @type {Changes | null} */
    let changes = null;
    if (before) {
        const { added, replaced } = blocksNotIn(shell, before);
        const broken = blocksNotIn(before, shell).added;
        changes = { before, broken, placed: new Set([...added, ...replaced]) };
    }
    return [0, 1, 2, 3].map((quarter) => new PageMesher(shell, quarter, changes).build());
}
