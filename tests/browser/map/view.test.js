import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { arrange } from "../../../server/viewer/markers/marker-layout.js";
import { pinOf } from "../../../server/viewer/markers/marker-set.js";
import { STYLE } from "../../../server/viewer/markers/marker-style.js";
import * as rules from "../../../server/viewer/map/view.js";

const vectors = JSON.parse(readFileSync(new URL("../../view-vectors.json", import.meta.url)));

const point = ([x, y]) => ({ x, y });
const pair = ({ x, y }) => [x, y];
const cover = ({ view, scale, max_tiles, turning }, changes) =>
    rules.cover({ ...view, ...changes }, { scale, maxTiles: max_tiles, turning });

function assertNear(actual, expected) {
    const near = expected.every((value, i) => Math.abs(actual[i] - value) <= vectors.tolerance);
    assert.ok(near, `got ${actual}, not ${expected}`);
}

const checks = {
    screen({ view, world, screen }) {
        assertNear(pair(rules.worldToScreen(view, point(world))), screen);
        assertNear(pair(rules.screenToWorld(view, point(screen))), world);
    },
    picture({ tile, scale, world, picture }) {
        assertNear(pair(rules.worldToPicture(tile, scale, point(world))), picture);
    },
    icon_angle({ rotation, heading, angle }) {
        assertNear([rules.iconAngle({ rotation }, heading)], [angle]);
    },
    visible_area({ view, area }) {
        assertNear(rules.visibleArea(view), area);
    },
    clamp_span({ view, nearest, farthest, bounds, span }) {
        assertNear([rules.clampSpan(view, { nearest, farthest }, bounds)], [span]);
    },
    clamp_centre({ centre, bounds, clamped }) {
        assertNear(pair(rules.clampCentre(point(centre), bounds)), clamped);
    },
    clamp_to_edge({ view, world, shape, inset, screen, clamped }) {
        const held = rules.clampToEdge(view, point(world), shape, inset);
        assertNear(pair(held), screen);
        assert.equal(held.clamped, clamped);
    },
    cover(vector) {
        assert.deepEqual(cover(vector), { level: vector.level, tiles: vector.tiles });
    },
    drag(vector) {
        for (const centre of vector.centres) {
            assert.equal(cover(vector, point(centre)).level, vector.level);
        }
    },
    turn(vector) {
        for (const rotation of vector.rotations) {
            assert.deepEqual(cover(vector, { rotation }), {
                level: vector.level,
                tiles: vector.tiles,
            });
        }
    },
    markers({ view, shape, markers, badges, dots, top }) {
        const pins = markers.flatMap(({ times, step = 0, ...marker }) =>
            Array.from({ length: times ?? 1 }, (_, i) =>
                pinOf({ ...marker, id: marker.id + (times ? i : ""), x: marker.x + i * step }),
            ),
        );
        const layout = arrange(view, pins, { radius: STYLE.minimapRadius, rim: shape });
        const placed = [...layout.badges, ...layout.leaders];
        assert.deepEqual([placed.length, layout.dots.length], [badges, dots]);
        top.forEach(([id, ...at], i) => {
            assert.equal(placed.at(i - top.length).pin.id, id);
            assertNear(pair(placed.at(i - top.length).at), at);
        });
    },
    stand_in({ tile, held, source }) {
        const isHeld = (candidate) => held.map(String).includes(String(candidate));
        assert.deepEqual(rules.standIn(tile, isHeld), source);
    },
};

for (const [rule, cases] of Object.entries(vectors).filter(([, value]) => Array.isArray(value))) {
    for (const vector of cases) test(`${rule}: ${vector.name}`, () => checks[rule](vector));
}
