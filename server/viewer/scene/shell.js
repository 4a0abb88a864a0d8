// A square of blocks as `GET /shell` gives it; docs/3d.md has the format.

/**
 * @typedef {object} Shell
 * @property {Uint32Array} starts Each column's first block, and then the number of all.
 * @property {Int16Array} heights From the top down within a column.
 * @property {Uint32Array} types Red, green, blue, shape and variant, from the low bits up.
 * @property {Uint8Array} faces Those that are open, as bits.
 */

export const SHELL_SIDE = 128;
const COLUMNS = SHELL_SIDE ** 2;
const CHUNK_SIDE = 16;
const HEADER_SIZE = 8;

/** The number of a face is that of its bit. */
export const [WEST, EAST, SOUTH, NORTH, DOWN, UP] = [0, 1, 2, 3, 4, 5];

export const SHAPE = {
    cube: 0,
    turf: 1,
    leaves: 2,
    glass: 3,
    ice: 4,
    water: 5,
    light: 6,
    slab: 7,
    stairs: 8,
    carpet: 9,
    panel: 10,
    fence: 11,
    wall: 12,
    pane: 13,
    plant: 14,
    post: 15,
};

/** @type {(type: number) => number} */
export const shapeOf = (type) => (type >> 24) & 15;

/** @type {(type: number) => number} */
export const variantOf = (type) => type >>> 28;

/** @type {(count: number) => Shell} */
const newShell = (count) => ({
    starts: new Uint32Array(COLUMNS + 1),
    heights: new Int16Array(count),
    types: new Uint32Array(count),
    faces: new Uint8Array(count),
});

/**
 * Throws if the bytes are not a whole shell.
 * @type {(bytes: ArrayBuffer) => Shell}
 */
export function readShell(bytes) {
    const [typeCount, count] = new Uint32Array(bytes, 0, 2);
    if (!count) return newShell(0);
    const countsAt = HEADER_SIZE + 4 * typeCount;
    const blocksAt = countsAt + 2 * COLUMNS;
    if (bytes.byteLength !== blocksAt + 5 * count) throw new Error("the blocks are cut short");
    const palette = new Uint32Array(bytes, HEADER_SIZE, typeCount);
    const counts = new Uint16Array(bytes, countsAt, COLUMNS);
    const steps = new Int16Array(bytes, blocksAt, count);
    const indices = new Uint16Array(bytes, blocksAt + 2 * count, count);

    const { starts, heights, types, faces } = newShell(count);
    counts.forEach((each, column) => (starts[column + 1] = starts[column] + each));
    if (starts[COLUMNS] !== count) throw new Error("the columns do not add up to the blocks");
    for (let column = 0, top = 0; column < COLUMNS; column++) {
        const first = starts[column];
        for (let i = first; i < starts[column + 1]; i++) {
            heights[i] = steps[i] + (i === first ? top : heights[i - 1]);
            types[i] = palette[indices[i]];
        }
        if (counts[column]) top = heights[first];
    }
    faces.set(new Uint8Array(bytes, blocksAt + 4 * count, count));
    return { starts, heights, types, faces };
}

/**
 * Each column comes from the first shell that has it.
 * @type {(shells: Shell[]) => Shell}
 */
export function mergeShells(shells) {
    if (shells.length === 1) return shells[0];
    const merged = newShell(shells.reduce((count, { heights }) => count + heights.length, 0));
    for (let column = 0, at = 0; column < COLUMNS; merged.starts[++column] = at) {
        const shell = shells.find(({ starts }) => starts[column + 1] > starts[column]);
        if (!shell) continue;
        const [first, end] = [shell.starts[column], shell.starts[column + 1]];
        for (const field of /** @type {const} */ (["heights", "types", "faces"])) {
            merged[field].set(shell[field].subarray(first, end), at);
        }
        at += end - first;
    }
    return merged;
}

/**
 * The index of the block at a place, or -1.
 * @type {(shell: Shell, x: number, y: number, height: number) => number}
 */
export function blockAt({ starts, heights }, x, y, height) {
    if ((x | y) & -SHELL_SIDE) return -1;
    const column = y * SHELL_SIDE + x;
    for (let i = starts[column], end = starts[column + 1]; i < end; i++) {
        if (heights[i] <= height) return heights[i] === height ? i : -1;
    }
    return -1;
}

/**
 * The chunks of a page that have no blocks, as bits in rows from the south-west.
 * @type {(shell: Shell, west: number, south: number) => number}
 */
export function bareChunks({ starts }, west, south) {
    let bare = 0xffff;
    for (let y = 0; y < 4 * CHUNK_SIDE; y++) {
        for (let east = 0; east < 4; east++) {
            const first = (south + y) * SHELL_SIDE + west + east * CHUNK_SIDE;
            if (starts[first] < starts[first + CHUNK_SIDE]) bare &= ~(1 << (4 * (y >> 4) + east));
        }
    }
    return bare;
}

/**
 * Whether a place without a block of the shell is empty, rather than hidden inside the ground.
 * @type {(shell: Shell, column: number, height: number) => boolean}
 */
function isEmptyAt({ starts, heights, faces, types }, column, height) {
    const [first, end] = [starts[column], starts[column + 1]];
    let below = first;
    while (below < end && heights[below] > height) below++;
    /** @type {(i: number, face: number) => boolean} */
    const looksOut = (i, face) => (faces[i] & (1 << face)) !== 0;
    if (below > first && shapeOf(types[below - 1]) === SHAPE.water) return below < end;
    if (below === first) return true;
    return below < end ? looksOut(below, UP) : looksOut(below - 1, DOWN);
}

/**
 * The blocks of `shell` where `other` had none, or another. Digging uncovers blocks and building
 * covers them, and those are not meant. Nor is a chunk of which `other` knows nothing.
 * @type {(shell: Shell, other: Shell) => {added: Set<number>, replaced: Set<number>}}
 */
export function blocksNotIn(shell, other) {
    /** @type {(column: number) => number} */
    const chunkOf = (column) =>
        ((column / SHELL_SIDE) & -16) * SHELL_SIDE + ((column % SHELL_SIDE) >> 4);
    const known = new Set();
    for (let column = 0; column < COLUMNS; column++) {
        if (other.starts[column + 1] > other.starts[column]) known.add(chunkOf(column));
    }
    const [added, replaced] = [new Set(), new Set()];
    for (let column = 0; column < COLUMNS; column++) {
        if (!known.has(chunkOf(column))) continue;
        for (let i = shell.starts[column]; i < shell.starts[column + 1]; i++) {
            const height = shell.heights[i];
            const twin = blockAt(other, column % SHELL_SIDE, (column / SHELL_SIDE) | 0, height);
            // A fence that joins a new neighbour is still the same fence.
            if (twin >= 0 && (shell.types[i] ^ other.types[twin]) << 4) replaced.add(i);
            else if (twin < 0 && isEmptyAt(other, column, height)) added.add(i);
        }
    }
    return { added, replaced };
}
