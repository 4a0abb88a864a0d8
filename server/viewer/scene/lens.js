// Takes the place of the flat rules of map/view.js in a tilted view, so that markers, shapes, the
// editor and the cursor work in both.

import { clamp } from "../map/view.js";
import { pointListsOf } from "../markers/shapes.js";
import * as perspective from "./perspective.js";

/** @import { Marker } from "../data/api.js" */
/** @import { Point, Spot, View } from "../map/view.js" */
/** @import { Eye } from "./perspective.js" */
/** @import { Relief } from "./relief.js" */

const OFF_SCREEN = { x: -1e5, y: -1e5 };
// A side of a shape follows the land in steps of about this many screen pixels.
const DRAPE_STEP = 14;
const DRAPE_STEPS_MOST = 64;
// A drag or a zoom that begins near the horizon must not leap there.
const GRIP_DISTANCES = 3;
const CIRCLE_CORNERS = 48;

/** @type {(x: number, y: number, radius: number) => number[][]} */
const circleAround = (x, y, radius) =>
    Array.from({ length: CIRCLE_CORNERS }, (_, i) => (2 * Math.PI * i) / CIRCLE_CORNERS).map(
        (angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)],
    );

export class Lens {
    /** @type {WeakMap<View, Eye>} */
    #eyes = new WeakMap();

    /** @param {Relief} relief The scene replaces it with each frame. */
    constructor(relief) {
        this.relief = relief;
    }

    /** @param {View} view */
    #eyeOf(view) {
        const eye = this.#eyes.get(view) ?? perspective.eyeOf(view, this.relief.scale);
        this.#eyes.set(view, eye);
        return eye;
    }

    /**
     * @param {Eye} eye
     * @param {Spot} spot Without a height it lies on the land.
     */
    #seen(eye, { x, y, height }) {
        return perspective.seenFrom(
            eye,
            x,
            y,
            height ?? this.relief.heightAt(x, y, true) ?? eye.ground,
        );
    }

    /**
     * @param {View} view
     * @param {Spot} spot
     */
    worldToScreen(view, spot) {
        const eye = this.#eyeOf(view);
        const seen = this.#seen(eye, spot);
        const isInSight = seen[2] > eye.near && Math.hypot(...seen) < eye.far;
        return isInSight ? perspective.onScreen(eye, seen) : OFF_SCREEN;
    }

    /**
     * What the point shows, or else where it would meet the centre's height.
     * @param {View} view
     * @param {Point} point
     * @returns {Spot}
     */
    screenToWorld(view, point) {
        const eye = this.#eyeOf(view);
        const hit = this.relief.hit(perspective.rayThrough(eye, point), [eye.near, eye.far]);
        return hit ?? perspective.onPlane(eye, point, eye.ground, eye.far);
    }

    /**
     * The place that a hand at this point holds.
     * @param {View} view
     * @param {Point} point
     */
    grip(view, point) {
        const eye = this.#eyeOf(view);
        return perspective.onPlane(eye, point, eye.ground, GRIP_DISTANCES * eye.distance);
    }

    /**
     * At the nearest that anything within a marker's reach can be.
     * @param {View} view
     * @param {Spot & {reach: number}} marker
     */
    unitsPerPixel(view, marker) {
        const eye = this.#eyeOf(view);
        return Math.max(this.#seen(eye, marker)[2] - marker.reach, eye.near) / eye.focal;
    }

    /** @param {View} view */
    visibleArea(view) {
        return perspective.areaSeen(this.#eyeOf(view));
    }

    /**
     * Adds a marker's shape to a path, level at the marker's height or else lying on the land.
     * Gives the number of its corners.
     * @param {CanvasPath} path
     * @param {View} view
     * @param {Spot & Pick<Marker, "shape">} marker
     */
    outline(path, view, { x, y, height, shape }) {
        const { circle, line } = shape ?? {};
        const lists = circle ? [circleAround(x, y, circle)] : pointListsOf(shape);
        let count = 0;
        for (const corners of lists) {
            for (const part of this.#trace(view, corners, { isRing: !line, height })) {
                part.forEach((point, i) => path[i ? "lineTo" : "moveTo"](point.x, point.y));
                if (!line) path.closePath();
                count += part.length;
            }
        }
        return count;
    }

    /**
     * A line or ring on the screen. A line that passes behind the eye comes in several parts.
     * @param {View} view
     * @param {number[][]} corners
     * @param {{isRing: boolean, height?: number}} options Without a height it lies on the land.
     * @returns {Point[][]}
     */
    #trace(view, corners, { isRing, height }) {
        const eye = this.#eyeOf(view);
        const places = height === undefined ? this.#drape(eye, corners, isRing) : corners;
        const points = places.map(([x, y, z]) => perspective.seenFrom(eye, x, y, height ?? z));
        return perspective
            .partsAhead(eye, points, isRing)
            .map((part) => part.map((seen) => perspective.onScreen(eye, seen)));
    }

    /**
     * Puts a line on the land, with more corners to follow it by. It passes under a lone trunk or beam.
     * @type {(eye: Eye, corners: number[][], isRing: boolean) => number[][]}
     */
    #drape(eye, corners, isRing) {
        const depths = corners.map(([x, y]) => perspective.seenFrom(eye, x, y, eye.ground)[2]);
        const places = corners.flatMap(([x, y], i) => {
            const next = isRing || i + 1 < corners.length ? (i + 1) % corners.length : i;
            const [east, north] = [corners[next][0] - x, corners[next][1] - y];
            const nearest = Math.max(Math.min(depths[i], depths[next]), eye.near);
            const pixels = (Math.hypot(east, north) * eye.focal) / nearest;
            const length = clamp(Math.round(pixels / DRAPE_STEP), 1, DRAPE_STEPS_MOST);
            return Array.from({ length }, (_, step) => [
                x + (east * step) / length,
                y + (north * step) / length,
            ]);
        });
        const heights = places.map(([x, y]) => this.relief.heightAt(x, y, true) ?? eye.ground);
        return places.map(([x, y], i) => {
            const around = Math.max(heights[i - 1] ?? heights[i], heights[i + 1] ?? heights[i]);
            return [x, y, Math.min(heights[i], around)];
        });
    }
}
