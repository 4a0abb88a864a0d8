// Paints markers and their shapes on one canvas, and finds the one under a point.
// The followed, `edge` and moving markers lead: they get badges first. Then the smallest groups in
// view do, as far as there is room. The others are dots, thinned out, until the view is near
// enough. So the work and the clutter depend on the screen alone.

import { clearTo, contextOf, inDevicePixels } from "./canvas.js";
import { byGroup, isMover } from "./marker-set.js";
import { badgeSprite, colorOf, dotSprite, stamp, textSprite } from "./sprites.js";
import * as rules from "./view.js";

/** @import { Area, Point, View } from "./view.js" */
/** @import { Pin } from "./marker-set.js" */
/** @typedef {{pin: Pin, at: Point}} Placed */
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
const RIM_GAP = 7;
const RADII_PER_BADGE = 11;
const BADGES_LEAST = 12;
// However large the screen, more of one kind are a crowd.
const GROUP_BADGES_MOST = 40;
const LEADERS_MOST = 100;
const NAMES_MOST = 40;
const DOT_SPACING = 14;
const SHAPE_LEAST = 3;

/** @type {(area: Area, point: Point, margin: number) => boolean} */
const isNear = (area, { x, y }, margin) =>
    x > area[0] - margin && x < area[2] + margin && y > area[1] - margin && y < area[3] + margin;

/**
 * One marker for each cell of a grid. The grid is fixed to the world, so a drag keeps the choice.
 * @type {(view: View, pins: Pin[]) => Pin[]}
 */
function thinned(view, pins) {
    const cell = 2 ** Math.ceil(Math.log2(DOT_SPACING * rules.unitsPerPixel(view)));
    const [west, south] = [Math.floor(view.x / cell), Math.floor(view.y / cell)];
    const taken = new Set();
    return pins.filter(({ x, y }) => {
        const key = (Math.floor(x / cell) - west) * 4096 + (Math.floor(y / cell) - south);
        return !taken.has(key) && taken.add(key);
    });
}

/**
 * The markers that lead, the foremost first, and among equals the nearest to the middle.
 * @type {(view: View, pins: Pin[], followed?: Pin | null) => Pin[]}
 */
function leadersOf(view, pins, followed) {
    /** @type {(pin: Pin) => number} */
    const rankOf = (pin) =>
        [pin === followed, pin.icon === "player", !!pin.edge, true].indexOf(true);
    return pins
        .filter((pin) => pin === followed || pin.edge || isMover(pin))
        .map((pin) => ({ pin, rank: rankOf(pin), distance: rules.distanceBetween(view, pin) }))
        .sort((a, b) => a.rank - b.rank || a.distance - b.distance)
        .slice(0, LEADERS_MOST)
        .map(({ pin }) => pin);
}

/**
 * The badges come in groups, the smallest first.
 * @type {(view: View, pins: Pin[], room: number) => {groups: Pin[][], dots: Pin[]}}
 */
function shareRoom(view, pins, room) {
    const groups = [...byGroup(pins).values()].sort((a, b) => a.length - b.length);
    const fitting = groups.filter(
        ({ length }) => length <= GROUP_BADGES_MOST && (room -= length) >= 0,
    );
    const crowded = new Set(groups.slice(fitting.length).map(([pin]) => pin.group));
    const crowd = pins.filter((pin) => crowded.has(pin.group));
    return { groups: fitting, dots: thinned(view, crowd) };
}

/**
 * Smaller groups lie on top, and within a group the southern markers.
 * @type {(groups: Placed[][]) => Placed[]}
 */
const inPaintingOrder = (groups) =>
    groups.reverse().flatMap((group) => group.sort((a, b) => a.at.y - b.at.y));

export class MarkerPainter {
    #context;
    /** @type {Placed[]} As last painted. */
    #badges = [];
    /** @type {Placed[]} */
    #dots = [];
    #radius = 0;

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#context = contextOf(canvas);
    }

    /**
     * @param {View} view
     * @param {Pin[]} pins
     * @param {Style} style
     */
    paint(view, pins, { radius, names, rim, followed, grown }) {
        const pixel = rules.unitsPerPixel(view);
        const area = rules.growArea(rules.visibleArea(view), radius * pixel);
        const inView = pins.filter((pin) => (rim && pin.edge) || isNear(area, pin, 0));
        const leading = new Set(leadersOf(view, inView, followed));
        const others = leading.size ? inView.filter((pin) => !leading.has(pin)) : inView;
        const room = (view.width * view.height) / (RADII_PER_BADGE * radius) ** 2;
        const { groups, dots } = shareRoom(
            view,
            others,
            Math.max(BADGES_LEAST, room) - leading.size,
        );
        /** @type {(pin: Pin) => Placed} */
        const place = (pin) => ({
            pin,
            at:
                rim && pin.edge
                    ? rules.clampToEdge(view, pin, rim, radius + RIM_GAP)
                    : rules.worldToScreen(view, pin),
        });
        const leaders = [...leading].map(place).reverse();
        this.#badges = [...inPaintingOrder(groups.map((group) => group.map(place))), ...leaders];
        this.#dots = dots.map(place);
        this.#radius = radius;

        clearTo(this.#context, inDevicePixels(view));
        for (const pin of pins) {
            const isVisible = pin.reach > SHAPE_LEAST * pixel && isNear(area, pin, pin.reach);
            if (isVisible) this.#drawShape(view, pin);
        }
        this.#drawDots();
        for (const placed of this.#badges) this.#drawBadge(view, placed, radius);
        if (names) this.#drawNames(leaders, followed, grown);
        if (grown) this.#drawBadge(view, place(grown), radius + GROWTH);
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
     * @param {Pin} pin
     */
    #drawShape(view, pin) {
        const { circle, line, polygon } = pin.shape ?? {};
        const context = this.#context;
        context.save();
        context.scale(devicePixelRatio, devicePixelRatio);
        context.beginPath();
        if (circle) {
            const { x, y } = rules.worldToScreen(view, pin);
            context.arc(x, y, circle / rules.unitsPerPixel(view), 0, 2 * Math.PI);
        }
        for (const [x, y] of line ?? polygon ?? []) {
            const corner = rules.worldToScreen(view, { x, y });
            context.lineTo(corner.x, corner.y);
        }
        if (!line) context.closePath();
        context.strokeStyle = context.fillStyle = colorOf(pin);
        context.lineWidth = line ? 3 : 2;
        context.lineJoin = context.lineCap = "round";
        context.stroke();
        context.globalAlpha = 0.16;
        if (!line) context.fill();
        context.restore();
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
            const pointer = new Path2D("M-.6-.8L0-1.65L.6-.8");
            Object.assign(context, { fillStyle: "#fff", strokeStyle: "#0006", lineWidth: 0.12 });
            context.stroke(pointer);
            context.fill(pointer);
            context.restore();
        }
        stamp(context, badgeSprite(pin, radius), at);
    }
}
