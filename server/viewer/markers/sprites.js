// Small pictures of markers and their names, drawn once and stamped many times.
// Lengths are CSS pixels; sprites are in device pixels.

import { Refusal, fetchIcon } from "../data/api.js";
import { FONT, clearTo, contextOf } from "../map/canvas.js";
import { iconNamed, isBuiltIn } from "./icons.js";
import { STYLE } from "./marker-style.js";

/** @import { Point } from "../map/view.js" */
/** @import { Marker } from "../data/api.js" */

const SHADOW = 5;
const SPRITES_KEPT = 1024;
const NAME_LONGEST = 28;
const NAME_SIZE = 12;
const ICON_RETRY_MS = 30_000;

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
/** @type {Map<string, ImageBitmap | null>} Null while it loads, or when the map lacks it. */
const customIcons = new Map();

/** Sends "load" when one of the map's own icons has arrived. */
export const iconEvents = new EventTarget();

/** @type {(marker: Marker) => string} */
export const colorOf = (marker) => marker.color ?? iconNamed(marker.icon).color;

/** @param {string} [name] */
function customIcon(name) {
    if (!name || isBuiltIn(name)) return null;
    if (!customIcons.has(name)) {
        customIcons.set(name, null);
        fetchIcon(name).then(
            (image) => {
                customIcons.set(name, image);
                iconEvents.dispatchEvent(new Event("load"));
            },
            // The pin stands in: for good if the file is missing, else until the next try.
            (error) => {
                if (error instanceof Refusal && error.status === 404) return;
                setTimeout(() => customIcons.delete(name), ICON_RETRY_MS);
            },
        );
    }
    return customIcons.get(name) ?? null;
}

/**
 * `draw` is called at most once for a key.
 * @type {(key: string, draw: () => CanvasRenderingContext2D) => HTMLCanvasElement}
 */
function remembered(key, draw) {
    const fullKey = `${devicePixelRatio} ${key}`;
    if (sprites.size > SPRITES_KEPT) sprites.clear();
    const sprite = sprites.get(fullKey) ?? draw().canvas;
    sprites.set(fullKey, sprite);
    return sprite;
}

/**
 * An empty sprite with its origin in the middle.
 * @type {(across: number, down: number) => CanvasRenderingContext2D}
 */
function blank(across, down) {
    const context = contextOf();
    const [x, y] = [across, down].map((reach) => Math.ceil(reach * devicePixelRatio));
    clearTo(context, { width: 2 * x, height: 2 * y });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, x, y);
    return context;
}

/** @type {(context: CanvasRenderingContext2D, radius: number, color: string) => void} */
function fillDisc(context, radius, color) {
    context.beginPath();
    context.arc(0, 0, radius, 0, 2 * Math.PI);
    context.fillStyle = color;
    context.fill();
}

/** @param {string} color As #rrggbb, which is how a canvas reads back any opaque colour. */
function isLight(color) {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    return 0.299 * red + 0.587 * green + 0.114 * blue > 170;
}

/**
 * @param {Marker} marker
 * @param {number} radius
 * @param {ImageBitmap | null} image
 */
function drawBadge(marker, radius, image) {
    const context = blank(radius + SHADOW, radius + SHADOW);
    context.scale(radius / STYLE.badgeBox, radius / STYLE.badgeBox);
    context.shadowColor = "#000a";
    context.shadowBlur = 4 * devicePixelRatio;
    context.shadowOffsetY = devicePixelRatio;
    if (image) {
        const fit = STYLE.badgeBox / Math.max(image.width, image.height);
        const [across, down] = [image.width * fit, image.height * fit];
        context.imageSmoothingQuality = "high";
        context.drawImage(image, -across, -down, 2 * across, 2 * down);
        return context;
    }
    fillDisc(context, STYLE.badgeBox, "#fff");
    context.shadowColor = "transparent";
    fillDisc(context, STYLE.badgeBox - STYLE.badgeRing, colorOf(marker));

    context.fillStyle = isLight(String(context.fillStyle)) ? STYLE.ink : "#fff";
    context.scale(STYLE.iconSide / STYLE.iconBox, STYLE.iconSide / STYLE.iconBox);
    context.translate(-STYLE.iconBox / 2, -STYLE.iconBox / 2);
    context.fill(new Path2D(iconNamed(marker.icon).path.join("")), "evenodd");
    return context;
}

/** @type {(marker: Marker, radius: number) => HTMLCanvasElement} */
export function badgeSprite(marker, radius) {
    const image = customIcon(marker.icon);
    const key = `${image ? "image" : "badge"} ${radius} ${marker.color} ${marker.icon}`;
    return remembered(key, () => drawBadge(marker, radius, image));
}

/** @type {(color: string) => HTMLCanvasElement} */
export const dotSprite = (color) =>
    remembered(`dot ${color}`, () => {
        const context = blank(STYLE.dotRadius + 0.75, STYLE.dotRadius + 0.75);
        fillDisc(context, STYLE.dotRadius + 0.75, "#0008");
        fillDisc(context, STYLE.dotRadius, color);
        return context;
    });

/** @type {(text: string) => string} */
function shortened(text) {
    const letters = [...text];
    return letters.length > NAME_LONGEST ? `${letters.slice(0, NAME_LONGEST - 1).join("")}…` : text;
}

/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** @type {(text: string) => number} Of its sprite's letters, for each pixel of their size. */
export function textWidth(text) {
    ruler ??= Object.assign(contextOf(), { font: `600 ${NAME_SIZE}px ${FONT}` });
    return ruler.measureText(shortened(text)).width / NAME_SIZE;
}

/** @type {(text: string, size?: number) => HTMLCanvasElement} */
export const textSprite = (text, size = NAME_SIZE) =>
    remembered(`text ${size} ${text}`, () => {
        const [line, font] = [shortened(text), `600 ${size}px ${FONT}`];
        const context = blank((size * textWidth(text)) / 2 + 3, 0.75 * size);
        Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
        Object.assign(context, { lineWidth: 3.5, lineJoin: "round", strokeStyle: "#10141cd0" });
        context.strokeText(line, 0, 0);
        context.fillStyle = "#fff";
        context.fillText(line, 0, 0);
        return context;
    });

/**
 * Centred on whole device pixels, which keeps it sharp and is the fastest way to draw.
 * @type {(context: CanvasRenderingContext2D, sprite: HTMLCanvasElement, at: Point) => void}
 */
export function stamp(context, sprite, at) {
    const ratio = devicePixelRatio;
    const [x, y] = [Math.round(at.x * ratio), Math.round(at.y * ratio)];
    context.drawImage(sprite, x - sprite.width / 2, y - sprite.height / 2);
}
