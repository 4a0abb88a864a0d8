// Paints the shapes of markers and the names of claims, and finds the shape under a point.
// The larger lie below the smaller. However many there are, the work depends on the screen alone.

import { isClaim } from "./claims.js";
import { STYLE } from "./marker-style.js";
import { pointListsOf, shapeEdgeIsNear, shapeHolds } from "./shapes.js";
import { colorOf, stamp, textSprite, textWidth } from "./sprites.js";
import * as rules from "../map/view.js";

/** @import { Area, Point, View } from "../map/view.js" */
/** @import { Pin } from "./marker-set.js" */

// Lengths are CSS pixels.
const STROKED_CORNERS_MOST = 6000;
const STROKED_REACH_LEAST = 5;
const UNSTROKED_OPACITY = 0.6;
const SELECTED_OPACITY = 0.34;
const SPECK_SIDE = 3;
const NAME_SIZES = [24, 19, 15, 12];
const NAMES_TRIED_MOST = 150;
const NAME_OVERHANG = 1.25;
const EDGE_SLACK = 5;

/** @type {(pin: Pin) => boolean} */
const isFilled = ({ shape, data }) => !shape?.line && !data?.unfilled;

/** @type {(pin: Pin) => boolean} */
const isLand = (pin) => isClaim(pin) && isFilled(pin);

/** @type {(view: View, pin: Pin) => number} The world units to a pixel, which a tilt makes vary. */
const pixelAt = (view, pin) => view.lens?.unitsPerPixel(view, pin) ?? rules.unitsPerPixel(view);

export class ShapePainter {
    #context;
    /** @type {View | null} As last painted. */
    #view = null;
    /** @type {Pin[]} The largest first. */
    #shapes = [];

    /** @param {CanvasRenderingContext2D} context */
    constructor(context) {
        this.#context = context;
    }

    /**
     * @param {View} view
     * @param {Pin[]} shapes
     * @param {Pin | null} [selected]
     */
    paint(view, shapes, selected) {
        const context = this.#context;
        this.#view = view;
        this.#shapes = shapes.sort((a, b) => b.reach - a.reach);
        context.save();
        context.scale(devicePixelRatio, devicePixelRatio);
        context.lineJoin = context.lineCap = "round";
        const place = placerFor(view);
        /** @type {Map<number, {color: string, at: Point}>} One for each cell of a grid. */
        const specks = new Map();
        let [corners, color] = [0, ""];
        for (const pin of this.#shapes) {
            const pixel = pixelAt(view, pin);
            if (pin.reach <= STYLE.shapeLeast * pixel) {
                const at = view.lens?.worldToScreen(view, pin) ?? place(pin.x, pin.y);
                const cell = Math.floor(at.x / SPECK_SIDE) * 4096 + Math.floor(at.y / SPECK_SIDE);
                if (!specks.has(cell)) specks.set(cell, { color: colorOf(pin), at });
                continue;
            }
            if (color !== colorOf(pin))
                context.strokeStyle = context.fillStyle = color = colorOf(pin);
            context.globalAlpha = 1;
            corners += this.#trace(pin, place, pixel);
            const isSmall =
                pin.reach < STROKED_REACH_LEAST * pixel || corners > STROKED_CORNERS_MOST;
            const isStroked = !isSmall || !isLand(pin);
            context.lineWidth = pin.shape?.line ? STYLE.lineWidth : STYLE.outlineWidth;
            if (isStroked) context.stroke();
            context.globalAlpha = isStroked ? STYLE.shapeOpacity : UNSTROKED_OPACITY;
            if (isFilled(pin)) context.fill("evenodd");
        }
        this.#drawSpecks([...specks.values()]);
        if (selected && isClaim(selected))
            this.#highlight(selected, place, pixelAt(view, selected));
        context.restore();
    }

    /**
     * Each claim in the largest size that fits it, unless it would touch what is taken.
     * @param {Area[]} taken
     */
    paintNames(taken) {
        const view = /** @type {View} */ (this.#view);
        /** @type {Area} */
        const screen = [0, 0, view.width, view.height];
        let tries = NAMES_TRIED_MOST;
        for (const pin of this.#shapes) {
            const { name, box, reach } = pin;
            const pixel = pixelAt(view, pin);
            if (!tries) return;
            if (reach < NAME_SIZES[NAME_SIZES.length - 1] * pixel) continue;
            const at = rules.worldToScreen(view, pin);
            if (!name || !isClaim(pin) || !rules.areasOverlap(screen, [at.x, at.y, at.x, at.y]))
                continue;
            tries--;
            const width = Math.min(box[2] - box[0], 2 * Math.sqrt(pin.data?.area || Infinity));
            const room = (NAME_OVERHANG * (pin.shape?.line ? reach : width)) / pixel;
            const sizes = isFilled(pin) ? NAME_SIZES : NAME_SIZES.slice(-1);
            const size = sizes.find(
                (size, i) => size * textWidth(name) * (i < sizes.length - 1 ? 2.2 : 1) <= room,
            );
            if (!size) continue;
            const [across, down] = [(size * textWidth(name)) / 2 + 3, 0.7 * size];
            /** @type {Area} */
            const needed = [at.x - across, at.y - down, at.x + across, at.y + down];
            if (taken.some((other) => rules.areasOverlap(needed, other))) continue;
            taken.push(needed);
            stamp(this.#context, textSprite(name, size), at);
        }
    }

    /**
     * The smallest claim around the point, or shape whose edge is at it.
     * @param {Point} point On the screen.
     */
    shapeAt(point) {
        if (!this.#view) return null;
        const place = rules.screenToWorld(this.#view, point);
        const slack = EDGE_SLACK * rules.unitsPerPixel(this.#view);
        const near = this.#shapes
            .filter((pin) => rules.distanceBetween(pin, place) <= pin.reach + slack)
            .reverse();
        const around = near.find((pin) => isLand(pin) && shapeHolds(pin, place, 0));
        // An edge within a claim can be clicked, but a neighbour's does not reach into it.
        /** @type {(pin: Pin) => boolean} */
        const counts = (pin) =>
            !around || !isLand(pin) || (pin.reach < around.reach && shapeHolds(around, pin, 0));
        return (
            near.find((pin) => counts(pin) && shapeEdgeIsNear(pin, place, slack)) ?? around ?? null
        );
    }

    /**
     * A change of colour costs more than a speck does.
     * @param {{color: string, at: Point}[]} specks
     */
    #drawSpecks(specks) {
        /** @type {Map<string, Point[]>} */
        const byColor = new Map(specks.map(({ color }) => [color, []]));
        for (const { color, at } of specks) byColor.get(color)?.push(at);
        for (const [fillStyle, points] of byColor) {
            Object.assign(this.#context, { fillStyle, globalAlpha: 1 });
            for (const { x, y } of points) {
                const [left, top] = [
                    Math.round(x - SPECK_SIDE / 2),
                    Math.round(y - SPECK_SIDE / 2),
                ];
                this.#context.fillRect(left, top, SPECK_SIDE, SPECK_SIDE);
            }
        }
    }

    /**
     * Makes the shape the path, without corners that lie within a pixel, and counts the others.
     * @param {Pin} pin
     * @param {(x: number, y: number) => Point} place
     * @param {number} pixel
     */
    #trace(pin, place, pixel) {
        const [context, view, { x, y, shape }] = [this.#context, this.#view, pin];
        let count = 0;
        context.beginPath();
        if (view?.lens) return view.lens.outline(context, view, pin);
        if (shape?.circle) {
            const middle = place(x, y);
            context.arc(middle.x, middle.y, shape.circle / pixel, 0, 2 * Math.PI);
        }
        for (const points of pointListsOf(shape)) {
            let last = place(points[0][0], points[0][1]);
            context.moveTo(last.x, last.y);
            for (const point of points) {
                const corner = place(point[0], point[1]);
                if (Math.abs(corner.x - last.x) + Math.abs(corner.y - last.y) < 1) continue;
                context.lineTo(corner.x, corner.y);
                last = corner;
                count++;
            }
            if (!shape?.line) context.closePath();
        }
        return count;
    }

    /**
     * @param {Pin} pin
     * @param {(x: number, y: number) => Point} place
     * @param {number} pixel
     */
    #highlight(pin, place, pixel) {
        const context = this.#context;
        this.#trace(pin, place, pixel);
        Object.assign(context, { fillStyle: colorOf(pin), globalAlpha: SELECTED_OPACITY });
        if (isFilled(pin)) context.fill("evenodd");
        Object.assign(context, { strokeStyle: "#fff", globalAlpha: 1, lineWidth: STYLE.lineWidth });
        context.stroke();
    }
}

/**
 * As worldToScreen(), with the view's sines worked out once.
 * @type {(view: View) => (x: number, y: number) => Point}
 */
function placerFor(view) {
    const sin = Math.sin(rules.radians(view.rotation)) / rules.unitsPerPixel(view);
    const cos = Math.cos(rules.radians(view.rotation)) / rules.unitsPerPixel(view);
    return (x, y) => ({
        x: view.width / 2 + (x - view.x) * cos - (y - view.y) * sin,
        y: view.height / 2 - (x - view.x) * sin - (y - view.y) * cos,
    });
}
