// The admin page's areas, between the game's coordinates and the API's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { areaOf, cornersOf, describeArea } from "../../../server/viewer/admin/coordinates.js";

const gridOf = (sign, scale = 1) => ({
    axes: { x: { name: "x", sign: 1 }, y: { name: "z", sign } },
    scale,
});

test("Minecraft's z runs south, and both corners are included", () => {
    assert.deepEqual(areaOf(gridOf(-1), [10, 100, 19, 131]), [10, -132, 20, -100]);
    assert.deepEqual(areaOf(gridOf(-1), [-0.5, -0.5, -1, -1]), [-1, 0, 0, 1]);
    assert.equal(describeArea(gridOf(-1), [10, -132, 20, -100]), "x 10 to 19, z 100 to 131");
});

test("any two opposite corners give the same area", () => {
    assert.deepEqual(areaOf(gridOf(1), [19, 100, 10, 131]), [10, 100, 20, 132]);
});

test("an area survives the way to its corners and back, at any scale", () => {
    for (const grid of [gridOf(1, 0.1), gridOf(-1, 0.1)]) {
        const area = [-0.7, 0.3, 0.6, 2.9];
        assert.deepEqual(areaOf(grid, cornersOf(grid, area)), area);
    }
});
