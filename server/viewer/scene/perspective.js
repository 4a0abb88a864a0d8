// The rules of a tilted camera, as pure functions. In space x grows east, y north and z up, all in
// world units. The camera circles the view's centre at the height `ground`, from so far away that
// the span there is the flat map's.

import { clamp, radians, uniteAreas, unitsPerPixel } from "../map/view.js";

/** @import { Area, Point, View } from "../map/view.js" */
/** @typedef {[x: number, y: number, z: number]} Vector */
/** @typedef {{origin: Vector, direction: Vector}} Ray */
/** @typedef {[low: number, high: number]} Range Of heights. */
/**
 * @typedef {object} Eye
 * @property {Vector} position
 * @property {Vector} right These three are of length 1.
 * @property {Vector} up
 * @property {Vector} forward
 * @property {number} focal The distance at which a world unit is one screen pixel.
 * @property {number} distance To the centre.
 * @property {number} near
 * @property {number} far Where the haze hides everything.
 * @property {number} ground
 * @property {number} rise The share of its height that the land has. See `riseOf`.
 * @property {number} width Of the screen.
 * @property {number} height
 */

// A screen of this height, or one of 16:9, sees 44 degrees from top to bottom.
const FOCAL_HEIGHTS = 1.25;
const RISEN_DEGREES = 12;
const RISE_LEAST = 0.002;
const NEAR_DISTANCES = 0.02;
const FAR_DISTANCES = 6;
const FAR_PIXELS_LEAST = 1000;

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(from: Vector, way: Vector, times: number) => Vector} */
export const along = (from, way, times) => [
    from[0] + way[0] * times,
    from[1] + way[1] * times,
    from[2] + way[2] * times,
];

/**
 * The land grows out of the flat map over the first degrees, so that neither leaps into the other.
 * @type {(tilt: number) => number}
 */
function riseOf(tilt) {
    const share = clamp(tilt / RISEN_DEGREES, 0, 1);
    return Math.max(share * share * (3 - 2 * share), RISE_LEAST);
}

/** @type {(view: View, scale: number) => Eye} */
export function eyeOf(view, scale) {
    const { width, height, tilt = 0, ground = 0 } = view;
    const [east, north] = [Math.sin(radians(view.rotation)), Math.cos(radians(view.rotation))];
    const [ahead, down] = [Math.sin(radians(tilt)), Math.cos(radians(tilt))];
    const focal = FOCAL_HEIGHTS * Math.max(height, (width * 9) / 16);
    const distance = focal * unitsPerPixel(view);
    /** @type {Vector} */
    const forward = [east * ahead, north * ahead, -down];
    return {
        position: along([view.x, view.y, ground], forward, -distance),
        right: [north, -east, 0],
        up: [east * down, north * down, ahead],
        forward,
        focal,
        distance,
        near: NEAR_DISTANCES * distance,
        far: Math.max(FAR_DISTANCES * distance, FAR_PIXELS_LEAST * scale),
        ground,
        rise: riseOf(tilt),
        width,
        height,
    };
}

/**
 * How far right, up and ahead of the eye a place is.
 * @type {(eye: Eye, x: number, y: number, z: number) => Vector}
 */
export function seenFrom({ position, right, up, forward, ground, rise }, x, y, z) {
    /** @type {Vector} */
    const offset = [x - position[0], y - position[1], ground + (z - ground) * rise - position[2]];
    return [dot(offset, right), dot(offset, up), dot(offset, forward)];
}

/** @type {(eye: Eye, seen: Vector) => Point} For what lies ahead of the eye. */
export const onScreen = ({ width, height, focal }, [right, up, ahead]) => ({
    x: width / 2 + (focal * right) / ahead,
    y: height / 2 - (focal * up) / ahead,
});

/**
 * What a point of the screen looks along. One step of its direction goes one unit ahead.
 * @type {(eye: Eye, point: Point) => Ray}
 */
export function rayThrough(eye, { x, y }) {
    const { position, ground, rise, focal } = eye;
    const level = along(eye.forward, eye.right, (x - eye.width / 2) / focal);
    const [east, north, up] = along(level, eye.up, (eye.height / 2 - y) / focal);
    return {
        origin: [position[0], position[1], ground + (position[2] - ground) / rise],
        direction: [east, north, up / rise],
    };
}

/**
 * Where a point of the screen meets a level plane. One in the sky gives the place `most` ahead.
 * @type {(eye: Eye, point: Point, height: number, most: number) => Point}
 */
export function onPlane(eye, point, height, most) {
    const { origin, direction } = rayThrough(eye, point);
    const steps = (height - origin[2]) / direction[2];
    const [x, y] = along(origin, direction, steps > 0 ? Math.min(steps, most) : most);
    return { x, y };
}

/**
 * Around the eye and all of the ground that it sees.
 * @type {(eye: Eye) => Area}
 */
export function areaSeen(eye) {
    const [x, y] = eye.position;
    /** @type {Area} */
    let area = [x, y, x, y];
    for (const corner of [0, 1, 2, 3]) {
        const point = { x: (corner & 1) * eye.width, y: (corner >> 1) * eye.height };
        // Valleys lie farther than the centre's height tells.
        const { x, y } = onPlane(eye, point, eye.ground - eye.distance / 4, eye.far);
        area = uniteAreas(area, [x, y, x, y]) ?? area;
    }
    return area;
}

/**
 * Whether any of a box may be on the screen.
 * @type {(eye: Eye, area: Area, range: Range) => boolean}
 */
export function sees(eye, area, range) {
    const [across, down] = [eye.width / 2 / eye.focal, eye.height / 2 / eye.focal];
    let beyondAll = 0b11111;
    for (let corner = 0; corner < 8 && beyondAll; corner++) {
        const [x, y] = [area[corner & 1 ? 2 : 0], area[corner & 2 ? 3 : 1]];
        const [right, up, ahead] = seenFrom(eye, x, y, range[corner >> 2]);
        beyondAll &=
            Number(right > across * ahead) |
            (Number(-right > across * ahead) << 1) |
            (Number(up > down * ahead) << 2) |
            (Number(-up > down * ahead) << 3) |
            (Number(ahead > eye.far) << 4);
    }
    return !beyondAll;
}

/**
 * The matrix from places, counted from the eye's x and y, to clip space; column by column.
 * @type {(eye: Eye) => number[]}
 */
export function matrixOf({ position, right, up, forward, focal, near, far, ...eye }) {
    const lift = eye.ground * (1 - eye.rise) - position[2];
    /** @type {(axis: Vector, gain: number, offset?: number) => number[]} */
    const row = ([x, y, z], gain, offset = 0) => [
        gain * x,
        gain * y,
        gain * z * eye.rise,
        gain * z * lift + offset,
    ];
    const rows = [
        row(right, (2 * focal) / eye.width),
        row(up, (2 * focal) / eye.height),
        row(forward, (far + near) / (far - near), (-2 * far * near) / (far - near)),
        row(forward, 1),
    ];
    return [0, 1, 2, 3].flatMap((column) => rows.map((each) => each[column]));
}

/**
 * The part of a line or ring, as `seenFrom` gives it, that lies ahead of the eye.
 * @type {(eye: Eye, points: Vector[], isRing: boolean) => Vector[][]}
 */
export function partsAhead({ near }, points, isRing) {
    /** @type {Vector[][]} */
    const parts = [[]];
    points.forEach((point, i) => {
        const before = points.at(isRing || i ? i - 1 : 0) ?? point;
        if (before[2] >= near !== point[2] >= near) {
            if (!isRing && point[2] >= near) parts.push([]);
            const way = along(point, before, -1);
            parts.at(-1)?.push(along(before, way, (near - before[2]) / way[2]));
        }
        if (point[2] >= near) parts.at(-1)?.push(point);
    });
    return parts.filter(({ length }) => length);
}
