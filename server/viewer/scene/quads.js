// Collects the faces of a page as the vertices that the block shader reads.

import { WHOLE } from "./forms.js";

/** @import { Box } from "./forms.js" */
/**
 * Four vertices make a quad.
 * @typedef {object} Vertices
 * @property {Uint16Array} corners East, north and up in sixteenths, then a word that holds the face
 *     in 3 bits, the surface in 4, and the higher bits of up.
 * @property {Uint8Array} colors Red, green, blue, and the share of skylight, or water's opacity.
 */

/** How the shader paints a face. From `glass` on, they let light through. */
export const SURFACE = {
    plain: 0,
    turf: 1,
    leaves: 2,
    light: 3,
    plant: 4,
    placed: 5,
    glass: 6,
    ice: 7,
    water: 8,
    broken: 9,
};

/**
 * For each face, its corners anticlockwise from outside, as the sides of a box that meet there.
 * From the first to the second corner, and from the fourth to the third, only x or y grows or falls.
 */
export const CORNERS = [
    [
        [0, 3, 4],
        [0, 2, 4],
        [0, 2, 5],
        [0, 3, 5],
    ],
    [
        [1, 2, 4],
        [1, 3, 4],
        [1, 3, 5],
        [1, 2, 5],
    ],
    [
        [0, 2, 4],
        [1, 2, 4],
        [1, 2, 5],
        [0, 2, 5],
    ],
    [
        [1, 3, 4],
        [0, 3, 4],
        [0, 3, 5],
        [1, 3, 5],
    ],
    [
        [0, 3, 4],
        [1, 3, 4],
        [1, 2, 4],
        [0, 2, 4],
    ],
    [
        [0, 2, 5],
        [1, 2, 5],
        [1, 3, 5],
        [0, 3, 5],
    ],
];

export class Quads {
    count = 0;
    corners = new Uint16Array(16 * 256);
    colors = new Uint8Array(16 * 256);

    /**
     * Gives the quad's number.
     * @param {number[]} place Of the block in the page, never negative.
     * @param {Box} box
     * @param {{face: number, surface: number, color: number, shades: number}} look
     *     `shades` has a byte for each corner.
     * @param {number[][]} [corners]
     */
    add([x, y, z], box, { face, surface, color, shades }, corners = CORNERS[face]) {
        if (16 * this.count === this.corners.length) this.#grow();
        // The seam between the two triangles must not run through a lone dark corner.
        const evenness = (shades & 255) + ((shades >> 16) & 255);
        const turn = evenness < ((shades >> 8) & 255) + (shades >>> 24) ? 1 : 0;
        for (let i = 0, at = 16 * this.count; i < 4; i++, at += 4) {
            const corner = (i + turn) & 3;
            const up = z * WHOLE + box[corners[corner][2]];
            this.corners[at] = x * WHOLE + box[corners[corner][0]];
            this.corners[at + 1] = y * WHOLE + box[corners[corner][1]];
            this.corners[at + 2] = up;
            this.corners[at + 3] = face | (surface << 3) | ((up >> 16) << 7);
            this.colors[at] = color;
            this.colors[at + 1] = color >> 8;
            this.colors[at + 2] = color >> 16;
            this.colors[at + 3] = shades >> (8 * corner);
        }
        return this.count++;
    }

    /**
     * Makes a quad one block longer.
     * @param {number} quad
     * @param {number} axis 0 for east, 1 for north.
     */
    lengthen(quad, axis) {
        const { corners } = this;
        const first = 16 * quad + axis;
        const end = Math.max(corners[first], corners[first + 8]);
        for (let at = first; at < first + 16; at += 4) {
            if (corners[at] === end) corners[at] += WHOLE;
        }
    }

    #grow() {
        const { corners, colors } = this;
        (this.corners = new Uint16Array(2 * corners.length)).set(corners);
        (this.colors = new Uint8Array(2 * colors.length)).set(colors);
    }
}

/** @type {(lists: Quads[]) => Vertices} */
export function joinQuads(lists) {
    const size = lists.reduce((sum, { count }) => sum + 16 * count, 0);
    const [corners, colors] = [new Uint16Array(size), new Uint8Array(size)];
    let at = 0;
    for (const list of lists) {
        corners.set(list.corners.subarray(0, 16 * list.count), at);
        colors.set(list.colors.subarray(0, 16 * list.count), at);
        at += 16 * list.count;
    }
    return { corners, colors };
}
