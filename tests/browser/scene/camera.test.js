// The tilted camera and its choice of detail, without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { areasOverlap, worldToScreen } from "../../../server/viewer/map/view.js";
import { choosePages, choosePatches } from "../../../server/viewer/scene/detail.js";
import { skyOf } from "../../../server/viewer/scene/daylight.js";
import { PICTURE_SIDE, heightsOf } from "../../../server/viewer/scene/heights.js";
import { Lens } from "../../../server/viewer/scene/lens.js";
import * as perspective from "../../../server/viewer/scene/perspective.js";
import { Relief } from "../../../server/viewer/scene/relief.js";

const { eyeOf, matrixOf, onPlane, onScreen, seenFrom } = perspective;
const FLAT = { x: 100, y: 120, span: 200, rotation: 0, width: 1920, height: 1080 };
const POSES = [20, 55, 85].flatMap((tilt) =>
    [0, 130, 275].flatMap((rotation) =>
        [24, 300, 20_000].map((span) => ({ ...FLAT, tilt, rotation, span, ground: 64 })),
    ),
);
const SURVEY = {
    scale: 1,
    bounds: [-1e6, -1e6, 1e6, 1e6],
    heightsOver: () => ({ range: [40, 90], isKnown: true }),
};

function assertNear(actual, expected, slack = 1e-6) {
    for (const key in expected) {
        assert.ok(Math.abs(actual[key] - expected[key]) <= slack, `${key} is ${actual[key]}`);
    }
}

/** Tile 0/0/0 with `heightAt(x, y)`, which gives null where it is unknown. */
function reliefOf(heightAt) {
    const rgba = new Uint8ClampedArray(4 * PICTURE_SIDE ** 2);
    for (let i = 0; i < PICTURE_SIDE ** 2; i++) {
        const height = heightAt((i % PICTURE_SIDE) - 1, 256 - Math.floor(i / PICTURE_SIDE));
        const steps = (height + 32768) * 256;
        if (height !== null) rgba.set([steps >> 16, (steps >> 8) & 255, steps & 255, 255], 4 * i);
    }
    return new Relief(1, [{ tile: [0, 0, 0], heights: heightsOf([rgba], 1) }]);
}

test("with hardly any tilt, even a mountain is where the flat map has it", () => {
    const eye = eyeOf({ ...FLAT, tilt: 0.01, ground: 64 }, 1);
    const place = { x: 170, y: 60 };
    assertNear(onScreen(eye, seenFrom(eye, place.x, place.y, 250)), worldToScreen(FLAT, place), 1);
});

test("the heading points away, and what is higher is farther up the screen", () => {
    const eye = eyeOf({ ...FLAT, tilt: 60, rotation: 90, ground: 64 }, 1);
    const at = (x, y, z) => onScreen(eye, seenFrom(eye, x, y, z));
    assertNear(at(100, 120, 64), { x: 960, y: 540 });
    assertNear(at(150, 120, 64), { x: 960 });
    assert.ok(at(150, 120, 64).y < 540 && at(100, 120, 80).y < 540 && at(100, 100, 64).x > 960);
});

test("the matrix, the projection and the ray agree", () => {
    for (const view of [...POSES, { ...POSES[0], tilt: 5 }]) {
        const eye = eyeOf(view, 1);
        const place = [view.x + 3, view.y - 2, 66];
        const point = onScreen(eye, seenFrom(eye, ...place));
        const relative = [place[0] - eye.position[0], place[1] - eye.position[1], place[2], 1];
        const [x, y, , w] = [0, 1, 2, 3].map((row) =>
            relative.reduce((sum, each, i) => sum + each * matrixOf(eye)[4 * i + row], 0),
        );
        assertNear({ x: 960 * (1 + x / w), y: 540 * (1 - y / w) }, point, 1e-4);
        assertNear(onPlane(eye, point, 66, Infinity), { x: place[0], y: place[1] }, 1e-4);
    }
});

test("patches cover the ground in sight once, and meet only where they have one shape", () => {
    for (const view of POSES) {
        const eye = eyeOf(view, 1);
        const patches = choosePatches(eye, SURVEY, []);
        for (let i = 0; i < 100; i++) {
            const point = { x: 7 + (i % 10) * 211, y: 5 + Math.floor(i / 10) * 119 };
            const { x, y } = onPlane(eye, point, 64, 2 * eye.far);
            if (
                Math.hypot(x - eye.position[0], y - eye.position[1], eye.position[2] - 64) > eye.far
            )
                continue;
            const under = patches.filter(({ area }) =>
                areasOverlap(area, [x, y, x + 1e-6, y + 1e-6]),
            );
            assert.equal(under.length, 1, `${under.length} patches at ${x},${y}`);
        }
        const away = (x, y) =>
            Math.hypot(x - eye.position[0], y - eye.position[1], eye.position[2] - 64);
        const sideOf = ({ area }) => area[2] - area[0];
        for (const fine of patches) {
            const [west, south, east, north] = fine.area;
            for (const coarse of patches.filter((each) => sideOf(each) > sideOf(fine))) {
                const [left, bottom, right, top] = coarse.area;
                for (const [x, y] of [
                    [west, south],
                    [east, south],
                    [west, north],
                    [east, north],
                ]) {
                    if (x < left || x > right || y < bottom || y > top) continue;
                    assert.equal(sideOf(coarse), 2 * sideOf(fine));
                    assert.ok(away(x, y) >= fine.turn[1] && away(x, y) <= coarse.turn[0]);
                }
            }
        }
    }
});

test("the work of a frame is bounded, however dense the blocks", () => {
    for (const view of POSES) {
        for (const triangles of [100, 40_000]) {
            const eye = eyeOf(view, 1);
            const { pages, shells } = choosePages(eye, SURVEY, () => triangles);
            const patches = choosePatches(eye, SURVEY, pages).filter(({ page }) => !page);
            const ofPatches = patches.reduce((sum, { cells }) => sum + 2 * (cells + 2) ** 2, 0);
            assert.equal(pages.length > 0, view.span < 1000);
            assert.ok(shells.length <= 32);
            assert.ok(
                pages.length + patches.length < 300,
                `${pages.length + patches.length} draws`,
            );
            assert.ok(pages.length * triangles + ofPatches < 1_500_000);
        }
    }
});

test("a slanting view asks for fewer pixels than it has", () => {
    const eye = eyeOf({ ...FLAT, span: 250, tilt: 55, ground: 64 }, 1);
    const patches = choosePatches(eye, SURVEY, []);
    const tilesOf = (kind) => new Set(patches.map((patch) => `${patch[kind].tile}`)).size;
    assert.ok(tilesOf("colorTiles") * 256 ** 2 < FLAT.width * FLAT.height * 0.75);
    assert.ok(tilesOf("heightTiles") < tilesOf("colorTiles"));
});

test("the sky is that of the dimension", () => {
    const skies = ["minecraft:the_nether", "minecraft:the_end", undefined].map(skyOf);
    assert.equal(new Set(skies).size, 3);
    assert.equal(skyOf("minecraft:resource_nether"), skies[0]);
    for (const other of ["minecraft:overworld", "mod:legend"]) assert.equal(skyOf(other), skies[2]);
});

test("the cursor finds the hill before the plain that it hides", () => {
    const lens = new Lens(reliefOf((x, y) => (y >= 100 && y < 110 ? 90.5 : -3)));
    const view = { ...FLAT, span: 100, tilt: 60, ground: -3, lens };
    assertNear(lens.screenToWorld(view, { x: 960, y: 540 }), { x: 100, y: 100, height: 90.5 }, 0.5);
});

test("a marker stands at its height, or else on the land, and nowhere behind the eye", () => {
    const lens = new Lens(reliefOf((x) => (x < 200 ? 80 : null)));
    const view = { ...FLAT, tilt: 60, ground: 64, lens };
    const at = (spot) => worldToScreen(view, spot);
    assertNear(at({ x: 100, y: 120, height: 64 }), { x: 960, y: 540 });
    assertNear(at({ x: 100, y: 120 }), at({ x: 100, y: 120, height: 80 }));
    assertNear(at({ x: 220, y: 120 }), at({ x: 220, y: 120, height: 64 }));
    assert.ok(at({ x: 100, y: -900 }).y < -1000);
});

test("a shape that reaches behind the eye is cut there, and not mirrored into the sky", () => {
    const lens = new Lens(reliefOf(() => 64));
    const view = { ...FLAT, tilt: 80, ground: 64, lens };
    const ring = [
        [90, -2000],
        [110, -2000],
        [110, 200],
        [90, 200],
    ];
    const points = [];
    const add = (x, y) => points.push({ x, y });
    const path = { moveTo: add, lineTo: add, closePath() {} };
    lens.outline(path, view, { x: 100, y: 0, shape: { polygons: [[ring]] } });
    const farthest = worldToScreen(view, { x: 90, y: 200 });
    assertNear({ y: Math.min(...points.map(({ y }) => y)) }, { y: farthest.y });
    assert.ok(points.some(({ y }) => y > view.height));
});
