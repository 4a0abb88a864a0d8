// Paints markers and their shapes on one canvas, and finds the one under a point.

import { clearTo, contextOf, inDevicePixels } from "../map/canvas.js";
import { isClaim } from "./claims.js";
import { arrange } from "./marker-layout.js";
import { STYLE } from "./marker-style.js";
import { ShapePainter } from "./shape-painter.js";
import { badgeSprite, colorOf, dotSprite, stamp, textSprite } from "./sprites.js";
import * as rules from "../map/view.js";

/** @import { Area, Point, View } from "../map/view.js" */
/** @import { Pin } from "./marker-set.js" */
/** @import { Placed } from "./marker-layout.js" */
/**
 * @typedef {object} Style
 * @property {number} radius Of a badge.
 * @property {boolean} [names] Whether badges are named, while they are few.
 * @property {"round" | "square"} [rim] Holds `edge` markers in view.
 * @property {Pin | null} [followed]
 * @property {Pin | null} [grown] Shown larger, above all others.
 */

// Lengths are CSS pixels.
const GROWTH = 4;
const TOUCH_SLACK = 5;
const NAMES_MOST = 40;

export class MarkerPainter {
    #context;
    /** @type {Placed[]} As last painted. */
    #badges = [];
    /** @type {Placed[]} */
    #dots = [];
    #radius = 0;
    #shapes;

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#context = contextOf(canvas);
        this.#shapes = new ShapePainter(this.#context);
    }

    /**
     * @param {View} view
     * @param {Pin[]} pins
     * @param {Style} style
     */
    paint(view, pins, { radius, names, rim, followed, grown }) {
        const { shapes, dots, badges, leaders } = arrange(view, pins, { radius, rim, followed });
        [this.#badges, this.#dots, this.#radius] = [[...badges, ...leaders], dots, radius];

        clearTo(this.#context, inDevicePixels(view));
        this.#shapes.paint(view, shapes, grown);
        this.#drawDots();
        for (const placed of this.#badges) this.#drawBadge(view, placed, radius);
        if (names) this.#shapes.paintNames(this.#drawNames(leaders, followed, grown));
        if (grown && !isClaim(grown))
            this.#drawBadge(
                view,
                { pin: grown, at: rules.worldToScreen(view, grown) },
                radius + GROWTH,
            );
    }

    /** @param {Point} point On the screen. */
    markerAt(point) {
        /** @type {(candidates: Placed[], reach: number) => Pin | null} */
        const nearest = (candidates, reach) => {
            let found = null;
            for (const { pin, at } of candidates) {
                const distance = rules.distanceBetween(at, point);
                if (distance <= reach) [found, reach] = [pin, distance];
            }
            return found;
        };
        return (
            nearest(this.#badges, this.#radius + TOUCH_SLACK) ??
            nearest(this.#dots, 2 * TOUCH_SLACK)
        );
    }

    /** @param {Point} point On the screen. */
    shapeAt(point) {
        return this.#shapes.shapeAt(point);
    }

    #drawDots() {
        let [color, sprite] = ["", /** @type {HTMLCanvasElement | null} */ (null)];
        for (const { pin, at } of this.#dots) {
            if (!sprite || color !== colorOf(pin)) sprite = dotSprite((color = colorOf(pin)));
            stamp(this.#context, sprite, at);
        }
    }

    /**
     * Each goes under its badge, unless it would touch another name or badge. The leaders' names
     * give way only to other leaders, and the followed marker's to nothing. A pile of badges has the
     * name of the one on top.
     * @param {Placed[]} leaders
     * @param {Pin | null} [followed]
     * @param {Pin | null} [except]
     * @returns {Area[]} What the names and their badges cover.
     */
    #drawNames(leaders, followed, except) {
        const others = this.#badges.slice(0, this.#badges.length - leaders.length);
        /** @type {Area[]} */
        const taken = [];
        for (const tier of this.#badges.length <= NAMES_MOST ? [leaders, others] : [leaders]) {
            taken.push(
                ...tier.map(({ at: { x, y } }) => rules.growArea([x, y, x, y], this.#radius - 1)),
            );
            for (const { pin, at } of [...tier].reverse()) {
                if (!pin.name || pin === except) continue;
                const sprite = textSprite(pin.name);
                const box = this.#boxUnder(at, sprite);
                const isBlocked = taken.some((other) => rules.areasOverlap(box, other));
                if (isBlocked && pin !== followed) continue;
                taken.push(box);
                stamp(this.#context, sprite, rules.middleOf(box));
            }
        }
        return taken;
    }

    /**
     * Where a name goes: under the pile of badges at a point.
     * @param {Point} at
     * @param {HTMLCanvasElement} sprite
     * @returns {Area}
     */
    #boxUnder(at, sprite) {
        const [width, height] = [sprite.width, sprite.height].map(
            (side) => side / devicePixelRatio,
        );
        const pile = this.#badges.filter(
            (other) => rules.distanceBetween(other.at, at) < this.#radius,
        );
        const top = Math.max(...pile.map((each) => each.at.y)) + this.#radius + 1;
        return [at.x - width / 2, top, at.x + width / 2, top + height];
    }

    /**
     * @param {View} view
     * @param {Placed} placed
     * @param {number} radius
     */
    #drawBadge(view, { pin, at }, radius) {
        const context = this.#context;
        if (pin.heading !== undefined) {
            const ratio = devicePixelRatio;
            context.save();
            context.translate(Math.round(at.x * ratio), Math.round(at.y * ratio));
            context.rotate(rules.radians(rules.iconAngle(view, pin.heading)));
            context.scale(radius * ratio, radius * ratio);
            const pointer = new Path2D(STYLE.pointer);
            Object.assign(context, { fillStyle: "#fff", strokeStyle: "#0006", lineWidth: 0.12 });
            context.stroke(pointer);
            context.fill(pointer);
            context.restore();
        }
        stamp(context, badgeSprite(pin, radius), at);
    }
}
