// The compass strip, with the followed marker's heading in the middle. `edge` markers that lie
// behind are held at its ends.

import { FONT, clearTo, contextOf, inDevicePixels } from "./canvas.js";
import { isShownOn } from "./marker-set.js";
import { badgeSprite, stamp } from "./sprites.js";
import { bearingOf, clamp, distanceBetween, turnBetween } from "./view.js";

/** @import { Pin } from "./marker-set.js" */

const FIELD_DEGREES = 200;
const TICK_DEGREES = 15;
const MARKER_RADIUS = 8;
const PIXELS_PER_MARKER = 36;
/** @type {Record<number, string>} */
const LETTERS = { 0: "N", 90: "E", 180: "S", 270: "W" };

/**
 * `edge` markers, then the nearest, as many as there is room for.
 * @type {(from: Pin, pins: Pin[], count: number) => Pin[]}
 */
function mostNotable(from, pins, count) {
    /** @type {(pin: Pin) => number} */
    const rank = (pin) => (pin.edge ? -1 / distanceBetween(from, pin) : distanceBetween(from, pin));
    /** @type {Pin[]} */
    const best = [];
    for (const pin of pins) {
        if (best.length === count && rank(pin) >= rank(best[count - 1])) continue;
        best.push(pin);
        best.sort((a, b) => rank(a) - rank(b)).splice(count);
    }
    return best;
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

    const ahead = pins.filter((pin) => {
        if (!isShownOn(pin, "compass")) return false;
        return pin.edge || Math.abs(across(bearingOf(from, pin)) - width / 2) <= width / 2;
    });
    const room = Math.max(1, Math.floor(width / PIXELS_PER_MARKER));
    for (const pin of mostNotable(from, ahead, room).reverse()) {
        const inset = MARKER_RADIUS + 4;
        const x = clamp(across(bearingOf(from, pin)), inset, width - inset);
        stamp(context, badgeSprite(pin, MARKER_RADIUS), { x, y: height - inset });
    }
}
