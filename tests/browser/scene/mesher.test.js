// Shells and their meshes, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { meshShell } from "../../../server/viewer/scene/block-mesh.js";
import { SURFACE } from "../../../server/viewer/scene/quads.js";
import { Relief } from "../../../server/viewer/scene/relief.js";
import * as format from "../../../server/viewer/scene/shell.js";

const { DOWN, EAST, NORTH, SHAPE, UP, mergeShells, readShell } = format;
// prettier-ignore
const STEPS = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]];
const { cube, water } = SHAPE;

/** As the route gives the first 16x16 columns. `shapeAt` gives undefined for air. */
function bytesOf(shapeAt) {
    const [counts, steps, types, faces] = [new Uint16Array(128 * 128), [], [], []];
    for (let column = 0, top = 0; column < 128 * 16; column++) {
        const [x, y] = [column % 128, column >> 7];
        for (let z = 12, last = top; z >= -4 && x < 16; z--) {
            const shape = shapeAt(x, y, z);
            const isOpen = (other) => other === undefined || (shape !== water && other >= water);
            const open = STEPS.map(
                ([a, b, c], face) => isOpen(shapeAt(x + a, y + b, z + c)) << face,
            );
            if (shape === undefined || !open.some(Boolean)) continue;
            if (!counts[column]++) top = z;
            steps.push(z - last);
            types.push(shape);
            faces.push(open.reduce((a, b) => a | b));
            last = z;
        }
    }
    const palette = Uint32Array.from({ length: 256 }, (_, i) => (i << 24) | 0x808080);
    const parts = [Uint32Array.of(256, steps.length), palette, counts];
    parts.push(Int16Array.from(steps), Uint16Array.from(types), Uint8Array.from(faces));
    return Uint8Array.from(Buffer.concat(parts.map(({ buffer }) => Buffer.from(buffer)))).buffer;
}

const shellOf = (shapeAt) => readShell(bytesOf(shapeAt));
const only = (blocks) => (x, y, z) => blocks[`${x},${y},${z}`];
const onGround = (blocks) => (x, y, z) => only(blocks)(x, y, z) ?? (z < 0 ? cube : undefined);

/** Each with its box in blocks, as west, south, bottom, east, north, top. */
function quadsOf(shapeAt, before) {
    const [{ corners, colors, quads, range }] = meshShell(
        shellOf(shapeAt),
        before && shellOf(before),
    );
    return Array.from({ length: quads }, (_, quad) => {
        const each = (list, field) => [0, 4, 8, 12].map((at) => list[16 * quad + at + field]);
        const edges = (pick) =>
            [0, 1, 2].map(
                (axis) => pick(...each(corners, axis)) / 16 + (axis === 2 ? range[0] : 0),
            );
        const word = corners[16 * quad + 3];
        const box = [...edges(Math.min), ...edges(Math.max)];
        return { box, face: word & 7, surface: (word >> 3) & 15, shades: each(colors, 3) };
    });
}

const boxAround = (quads) =>
    [0, 1, 2, 3, 4, 5].map((i) => Math[i < 3 ? "min" : "max"](...quads.map(({ box }) => box[i])));
const areaOf = (quads) =>
    quads.reduce((sum, { box }) => sum + (box[3] - box[0]) * (box[4] - box[1]), 0);

test("a block in the air has six faces, and the three that cast its shadow come first", () => {
    const block = only({ "3,4,-2": cube });
    const quads = quadsOf(block);
    assert.deepEqual(boxAround(quads), [3, 4, -2, 4, 5, -1]);
    assert.equal(new Set(quads.map(({ face }) => face)).size, 6);
    assert.deepEqual(
        quads.slice(0, 3).map(({ face }) => face),
        [DOWN, EAST, NORTH],
    );
    assert.equal(meshShell(shellOf(block), null)[0].casters, 3);
});

test("level ground is joined into strips, and is dark only at the foot of a block", () => {
    const topsOf = (quads) => quads.filter(({ face, box }) => face === UP && box[5] === 0);
    assert.equal(topsOf(quadsOf(onGround({}))).length, 16);
    const tops = topsOf(quadsOf(onGround({ "8,8,0": cube })));
    const shaded = tops.filter(({ shades }) => shades.some((shade) => shade < 255));
    assert.equal(areaOf(tops), 255);
    assert.deepEqual(boxAround(shaded), [7, 7, 0, 10, 10, 0]);
});

test("slabs, fences, panes, glass and plants are no solid cubes", () => {
    const lone = (shape, variant = 0) => quadsOf(only({ "0,0,0": shape + 16 * variant }));
    assert.deepEqual(boxAround(lone(SHAPE.slab)), [0, 0, 0, 1, 1, 0.5]);
    assert.deepEqual(boxAround(lone(SHAPE.slab, 4)), [0, 0, 0.5, 1, 1, 1]);
    assert.deepEqual(boxAround(lone(SHAPE.fence, 1 << EAST)), [0.375, 0.375, 0, 1, 0.625, 1]);
    assert.deepEqual(boxAround(lone(SHAPE.panel, NORTH)), [0, 0.875, 0, 1, 1, 1]);
    const step = lone(SHAPE.stairs, EAST).filter(({ box }) => box[5] === 1);
    assert.deepEqual(boxAround(step), [0.5, 0, 0.5, 1, 1, 1]);
    for (const shape of [SHAPE.glass, SHAPE.pane]) {
        assert.deepEqual([...new Set(lone(shape).map(({ surface }) => surface))], [SURFACE.glass]);
    }
    assert.deepEqual(
        lone(SHAPE.plant).map(({ surface }) => surface),
        [SURFACE.plant, SURFACE.plant],
    );
});

test("water comes last, over its bed, and hides more where it is deep", () => {
    const quads = quadsOf((x, y, z) => (z < (x < 8 ? 7 : 0) ? cube : z < 8 ? water : undefined));
    const wet = quads.filter(({ surface }) => surface === SURFACE.water);
    const opacityAt = (x) => wet.find(({ box }) => box[0] <= x && x < box[3]).shades[0];
    assert.deepEqual(quads.slice(-wet.length), wet);
    assert.equal(areaOf(wet), 256);
    assert.equal(areaOf(quads.filter(({ face, surface }) => face === UP && !surface)), 256);
    assert.ok(opacityAt(2) < 128 && opacityAt(13) > 180);
});

test("in Changes, only what was broken is red and what was placed is green", () => {
    const dug = (x, y, z) =>
        `${x},${y},${z}` === "2,2,-1" ? undefined : onGround({ "9,9,0": cube })(x, y, z);
    const quads = quadsOf(dug, onGround({}));
    const marked = (surface) => boxAround(quads.filter((quad) => quad.surface === surface));
    assert.deepEqual(marked(SURFACE.placed), [9, 9, 0, 10, 10, 1]);
    assert.deepEqual(marked(SURFACE.broken), [2, 2, 0, 3, 3, 0]);
});

test("newly explored land is not marked as placed", () => {
    assert.ok(quadsOf(onGround({}), only({})).every(({ surface }) => surface === SURFACE.plain));
});

test("a ray passes under a bridge and meets the ground", () => {
    const shell = shellOf(onGround({ "5,5,6": cube }));
    const relief = new Relief(1, [], [{ page: [0, 0, 0], shell, mesh: meshShell(shell, null)[0] }]);
    const hitFrom = (z) => relief.hit({ origin: [0.5, 5.5, z], direction: [1, 0, -0.5] }, [0, 99]);
    assert.equal(relief.heightAt(5.5, 5.5), 7);
    assert.equal(hitFrom(9).block, 6);
    assert.deepEqual([Math.floor(hitFrom(5).x), hitFrom(5).block], [10, -1]);
});

test("of several layers, the first that has a column gives it", () => {
    const layers = [only({ "1,1,5": cube }), only({ "1,1,9": cube, "2,1,3": cube }), only({})];
    const { starts, heights } = mergeShells(layers.map(shellOf));
    assert.deepEqual([...heights.subarray(0, starts.at(-1))], [5, 3]);
});

test("a reply that is cut short or does not add up is refused", () => {
    const bytes = bytesOf(onGround({}));
    assert.throws(() => readShell(bytes.slice(0, -1)), /cut short/);
    new Uint16Array(bytes, 8 + 1024, 1)[0]++;
    assert.throws(() => readShell(bytes), /do not add up/);
});
