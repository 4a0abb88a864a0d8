// Coordinates as players type and paste them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { coordinatesOf, readPlace } from "../../../server/viewer/map/places.js";

const gridOf = (x, y, sign, scale = 1) => ({
    axes: { x: { name: x, sign: 1 }, y: { name: y, sign } },
    scale,
});
const PLAIN = gridOf("x", "y", 1);
const MINECRAFT = gridOf("x", "z", -1);

function outcome(grid, text) {
    const { place, refusal } = readPlace(grid, text);
    if (place) return [place.x, place.y];
    return refusal ? "refused" : "a name";
}

const ON_ANY_MAP = [
    ["120, -40", 120, -40],
    ["120,-40", 120, -40],
    ["120,400", 120, 400],
    ["(120, 61, -40)", 120, -40],
    ["100,120,200", 100, 200],
    ["120 61 -40", 120, -40],
    [".5, -.5", 0.5, -0.5],
    ["z 700 x 1200", 1200, 700],
    ["x 120 z -40 y 61", 120, -40],
    ["X: 120, Y: 61, Z: -40", 120, -40],
    ["x=120,z=-40", 120, -40],
    ["1,200, 700", 1200, 700],
    ["x 1,200 z -12,700.5", 1200, -12700.5],
    ["120,5; -40,25", 120.5, -40.25],
    ["120,500 / 64,00000 / -40,200", 120.5, -40.2],
    ["1200, - 700", 1200, -700],
    ["1200, –700", 1200, -700],
    ["−1200 —700", -1200, -700],
    ["１２０，－４０", 120, -40],
    ["XYZ: 120.5 / 64 / -40.2", 120.5, -40.2],
    ["Block: 120 64 -40", 120, -40],
    ["Block: -700 64 700 [4 0 12]", -700, 700],
    ["Targeted Block: -700, 64, 700", -700, 700],
    ["/tp -700 ~ 700", -700, 700],
    ["/tp @s -700 ~-2.5 700 ~ ~", -700, 700],
    ["/tp 120 61 -40", 120, -40],
    ["/tp Steve_7 120 61 -40", 120, -40],
    ["/execute in minecraft:overworld run tp @s 120.50 61.00 -40.20 90.3 12.0", 120.5, -40.2],
    ["/teleport 120,61,-40", 120, -40],
];
for (const [text, x, y] of ON_ANY_MAP) {
    test(`"${text}" is ${x}, ${y} in the game's axes`, () => {
        assert.deepEqual(outcome(PLAIN, text), [x, y]);
        assert.deepEqual(outcome(MINECRAFT, text), [x, -y]);
    });
}

test("compass points hold whichever way the axes run", () => {
    for (const grid of [PLAIN, MINECRAFT]) {
        assert.deepEqual(outcome(grid, "700 N, 1200 E"), [1200, 700]);
        assert.deepEqual(outcome(grid, "1200W 700S"), [-1200, -700]);
        assert.deepEqual(outcome(grid, "south 700 east 1200"), [1200, -700]);
    }
});

test("a command names its dimension", () => {
    const dimensionOf = (name) =>
        readPlace(MINECRAFT, `/execute in ${name} run tp 1 2 3`).dimension;
    assert.equal(dimensionOf("the_nether"), "minecraft:the_nether");
    assert.equal(dimensionOf("aether:the_aether"), "aether:the_aether");
    assert.equal(readPlace(MINECRAFT, "/tp 1 2 3").dimension, undefined);
});

test("a map's own names for its axes count", () => {
    assert.deepEqual(outcome(gridOf("Y", "X", 1), "X=700 Y=1200 Z=30"), [1200, 700]);
    assert.equal(outcome(MINECRAFT, "x 120 y 61"), "refused");
});

const UNCLEAR = [
    ...["1200 - 700", "1200-700", "1 200, 700", "1,200,700", "700,1,200", "120, 64,30", "1.2.3 4"],
    ...[
        "1 2 3 4",
        "x 120 700",
        "x 1 x 2",
        "700 N, 1200 S",
        "/tp ~5 ~ ~-3",
        "/tp ~5 64 3",
        "1e3 5",
        "99999999 0",
    ],
];
for (const text of UNCLEAR) {
    test(`"${text}" is refused`, () => assert.equal(outcome(PLAIN, text), "refused"));
}

test("names are left to the search for markers", () => {
    for (const text of ["", "7", "Base 2", "house 12 14", "x"]) {
        assert.equal(outcome(PLAIN, text), "a name", text);
    }
});

test("any text gives a place in the world or none, and a place's readout leads back to it", () => {
    const pieces = [..."0123456789--,,.. /;:xyznew~−", "  ", "000", "/tp ", "@s", "\u0301", "😀"];
    let seed = 1;
    const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
    let places = 0;
    for (let round = 0; round < 20_000; round++) {
        const grid = [PLAIN, MINECRAFT, gridOf("x", "z", -1, 0.02)][round % 3];
        const text = Array.from({ length: below(12) }, () => pieces[below(pieces.length)]).join("");
        const { place } = readPlace(grid, text);
        if (!place) continue;
        places++;
        const readout = coordinatesOf(grid, place);
        assert.equal(coordinatesOf(grid, readPlace(grid, readout).place), readout, text);
    }
    assert.ok(places > 100, `only ${places} texts were places`);
});
