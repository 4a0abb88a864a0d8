// The box that the sun sees, and that the shadow map covers. It moves and grows in steps, so the
// map is seldom drawn again and its edges do not crawl.

import { SUN } from "./daylight.js";
import { dot } from "./perspective.js";

/** @import { Area } from "../map/view.js" */
/** @import { Eye, Range, Vector } from "./perspective.js" */
/** @typedef {{middle: number[], reach: number, depth: number}} SunView Along the sun's axes. */

const LEVEL = Math.hypot(SUN[0], SUN[1]);
/** @type {Vector[]} Across, up and ahead, as the sun sees them. */
const AXES = [
    [-SUN[1] / LEVEL, SUN[0] / LEVEL, 0],
    [(-SUN[0] * SUN[2]) / LEVEL, (-SUN[1] * SUN[2]) / LEVEL, LEVEL],
    [-SUN[0], -SUN[1], -SUN[2]],
];
// Shadows reach this many of the eye's distances from the centre, so near ones are sharp.
const REACH_DISTANCES = 2;
const REACH_PIXELS_LEAST = 96;
const STEPS_PER_REACH = 8;

/** @type {(length: number) => number} */
const roundedUp = (length) => 2 ** (Math.ceil(2 * Math.log2(length)) / 2);

/** @type {(eye: Eye, boxes: {area: Area, range: Range}[], scale: number) => SunView} */
export function sunViewOf(eye, boxes, scale) {
    const corners = boxes.flatMap(({ area, range }) =>
        [0, 1, 2, 3, 4, 5, 6, 7].map(
            (i) => /** @type {Vector} */ ([area[i & 2], area[1 + 2 * (i & 1)], range[i >> 2]]),
        ),
    );
    const most = Math.max(REACH_DISTANCES * eye.distance, REACH_PIXELS_LEAST * scale);
    const spans = AXES.map((axis, i) => {
        const all = corners.map((corner) => dot(corner, axis));
        const centre = dot(eye.position, axis) + eye.distance * dot(eye.forward, axis);
        const limit = i < 2 ? most : Infinity;
        return [
            Math.max(Math.min(...all), centre - limit),
            Math.min(Math.max(...all), centre + limit),
        ];
    });
    const [across, up, ahead] = spans.map(([low, high]) => Math.max(high - low, scale));
    const [reach, depth] = [roundedUp(0.6 * Math.max(across, up)), roundedUp(ahead)];
    const middle = spans.map(([low, high], i) => {
        const step = (i < 2 ? reach : depth) / STEPS_PER_REACH;
        return step * Math.round((low + high) / 2 / step);
    });
    return { middle, reach, depth };
}

/**
 * The matrix from places, counted from the eye's x and y, to the box; column by column.
 * @type {(view: SunView, eye: Eye) => number[]}
 */
export function sunMatrixOf({ middle, reach, depth }, { position: [x, y] }) {
    const rows = AXES.map((axis, i) =>
        [...axis, dot([x, y, 0], axis) - middle[i]].map((each) => each / (i < 2 ? reach : depth)),
    );
    return [0, 1, 2, 3].flatMap((column) => [
        ...rows.map((row) => row[column]),
        Number(column > 2),
    ]);
}
