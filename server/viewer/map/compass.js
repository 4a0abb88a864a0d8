// The compass strip, with the followed marker's heading in the middle. `edge` markers that lie
// behind are held at its ends.

import { FONT, clearTo, contextOf, inDevicePixels } from "./canvas.js";
import { isMover, isShownOn } from "../markers/marker-set.js";
import { badgeSprite, stamp } from "../markers/sprites.js";
import { bearingOf, clamp, distanceBetween, turnBetween } from "./view.js";

/** @import { Pin } from "../markers/marker-set.js" */

const FIELD_DEGREES = 200;
const TICK_DEGREES = 15;
const MARKER_RADIUS = 8;
const PIXELS_PER_MARKER = 36;
const INSET = MARKER_RADIUS + 4;
const EDGE_SPACING = 2 * MARKER_RADIUS;
/** @type {Record<number, string>} */
const LETTERS = { 0: "N", 90: "E", 180: "S", 270: "W" };

/**
 * Moving markers, then the nearest, as many as there is room for.
 * @type {(from: Pin, pins: Pin[], count: number) => Pin[]}
 */
function mostNotable(from, pins, count) {
    /** @type {(pin: Pin) => number} */
    const rank = (pin) =>
        isMover(pin) ? -1 / distanceBetween(from, pin) : distanceBetween(from, pin);
    /** @type {Pin[]} */
    const best = [];
    for (const pin of count > 0 ? pins : []) {
        if (best.length === count && rank(pin) >= rank(best[count - 1])) continue;
        best.push(pin);
        best.sort((a, b) => rank(a) - rank(b)).splice(count);
    }
    return best;
}

/**
 * Moves rising positions apart until none hides another. Pushing them all one way and all the
 * other, and taking the mean, keeps a bunch centred on its bearing.
 * @type {(positions: number[], width: number) => number[]}
 */
function spread(positions, width) {
    const [up, down] = [[...positions], [...positions]];
    const last = positions.length - 1;
    for (let i = 1; i <= last; i++) {
        up[i] = Math.max(up[i], up[i - 1] + EDGE_SPACING);
        down[last - i] = Math.min(down[last - i], down[last - i + 1] - EDGE_SPACING);
    }
    return positions.map((_, i) =>
        clamp(
            (up[i] + down[i]) / 2,
            INSET + i * EDGE_SPACING,
            width - INSET - (last - i) * EDGE_SPACING,
        ),
    );
}

/** @type {(canvas: HTMLCanvasElement, from: Pin, pins: Pin[]) => void} */
export function paintCompass(canvas, from, pins) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const context = contextOf(canvas);
    /** @type {(bearing: number) => number} */
    const across = (bearing) =>
        width * (0.5 + turnBetween(from.heading ?? 0, bearing) / FIELD_DEGREES);

    clearTo(context, inDevicePixels({ width, height }));
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { font: `700 11px ${FONT}`, textAlign: "center" });
    for (let bearing = 0; bearing < 360; bearing += TICK_DEGREES) {
        const letter = LETTERS[bearing];
        context.fillStyle = letter ? (bearing ? "#fff" : "#ff8a80") : "#fff7";
        if (letter) context.fillText(letter, across(bearing), 13);
        else context.fillRect(across(bearing) - 0.5, 6, 1, bearing % 45 ? 4 : 7);
    }
    context.fillStyle = "#7cc0ff";
    context.fill(new Path2D(`M${width / 2 - 4} 0h8l-4 4z`));
    context.resetTransform();

    /** @type {(pin: Pin) => number} */
    const positionOf = (pin) => clamp(across(bearingOf(from, pin)), INSET, width - INSET);
    /** @type {(pin: Pin, x: number) => void} */
    const draw = (pin, x) =>
        stamp(context, badgeSprite(pin, MARKER_RADIUS), { x, y: height - INSET });

    const shown = pins.filter((pin) => isShownOn(pin, "compass"));
    const ahead = shown.filter(
        (pin) => !pin.edge && Math.abs(across(bearingOf(from, pin)) - width / 2) <= width / 2,
    );
    const heldMost = Math.floor((width - 2 * INSET) / EDGE_SPACING) + 1;
    const held = mostNotable(
        from,
        shown.filter((pin) => pin.edge),
        heldMost,
    );
    const room = Math.floor(width / PIXELS_PER_MARKER) - held.length;
    for (const pin of mostNotable(from, ahead, room).reverse()) draw(pin, positionOf(pin));
    held.sort((a, b) => across(bearingOf(from, a)) - across(bearingOf(from, b)));
    spread(held.map(positionOf), width).forEach((x, i) => draw(held[i], x));
}
