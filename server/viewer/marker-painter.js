// Paints markers as round badges on one canvas, and finds the one under a point.

import { clearTo, contextOf, inDevicePixels } from "./canvas.js";
import { ICON_BOX, iconNamed } from "./icons.js";
import { iconAngle, radians, worldToScreen } from "./view.js";

/** @import { Point, View } from "./view.js" */
/** @import { Marker } from "./api.js" */
/** @typedef {{marker: Marker, at: Point}} Placed */

// Lengths are CSS pixels.
const RADIUS = 13;
const RADIUS_GROWN = 17;
const RADIUS_CROWDED = 6;
const CROWD = 400;
const TOUCH_SLACK = 5;
const SHADOW = 5;
const SPRITES_KEPT = 512;
const INK = "#171b24";

/** @type {(marker: Marker) => string} */
export const colorOf = (marker) => marker.color ?? iconNamed(marker.icon).color;

/**
 * @param {string} color As #rrggbb, which is how a canvas reads back any opaque colour.
 */
function isLight(color) {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    return 0.299 * red + 0.587 * green + 0.114 * blue > 170;
}

/** @type {(marker: Marker, radius: number) => HTMLCanvasElement} */
function drawBadge(marker, radius) {
    const context = contextOf();
    const side = 2 * Math.ceil((radius + SHADOW) * devicePixelRatio);
    clearTo(context, { width: side, height: side });
    context.translate(side / 2, side / 2);
    context.scale((devicePixelRatio * radius) / RADIUS, (devicePixelRatio * radius) / RADIUS);

    context.arc(0, 0, RADIUS, 0, 2 * Math.PI);
    context.shadowColor = "#000a";
    context.shadowBlur = 4 * devicePixelRatio;
    context.shadowOffsetY = devicePixelRatio;
    context.fillStyle = "#fff";
    context.fill();
    context.shadowColor = "transparent";

    context.beginPath();
    context.arc(0, 0, RADIUS - 1.75, 0, 2 * Math.PI);
    context.fillStyle = colorOf(marker);
    context.fill();

    context.fillStyle = isLight(context.fillStyle) ? INK : "#fff";
    context.scale(15 / ICON_BOX, 15 / ICON_BOX);
    context.translate(-ICON_BOX / 2, -ICON_BOX / 2);
    context.fill(new Path2D(iconNamed(marker.icon).path), "evenodd");
    return context.canvas;
}

export class MarkerPainter {
    #context;
    /** @type {Map<string, HTMLCanvasElement>} */
    #sprites = new Map();
    /** @type {Placed[]} As last painted. */
    #placed = [];
    #radius = RADIUS;

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#context = contextOf(canvas);
    }

    /**
     * @param {View} view
     * @param {Marker[]} markers Later ones lie on top.
     * @param {Marker | null} grown The one to show larger, above all others.
     */
    paint(view, markers, grown) {
        this.#placed = markers
            .map((marker) => ({ marker, at: worldToScreen(view, marker) }))
            .filter(({ at }) => Math.abs(at.x - view.width / 2) < view.width / 2 + RADIUS_GROWN)
            .filter(({ at }) => Math.abs(at.y - view.height / 2) < view.height / 2 + RADIUS_GROWN);
        this.#radius = this.#placed.length > CROWD ? RADIUS_CROWDED : RADIUS;
        if (this.#sprites.size > SPRITES_KEPT + this.#placed.length) this.#sprites.clear();

        clearTo(this.#context, inDevicePixels(view));
        for (const placed of this.#placed) this.#draw(view, placed, this.#radius);
        if (grown)
            this.#draw(view, { marker: grown, at: worldToScreen(view, grown) }, RADIUS_GROWN);
    }

    /** @param {Point} point On the screen. */
    markerAt(point) {
        let found = null;
        let least = this.#radius + TOUCH_SLACK;
        for (const { marker, at } of this.#placed) {
            const distance = Math.hypot(at.x - point.x, at.y - point.y);
            if (distance <= least) [found, least] = [marker, distance];
        }
        return found;
    }

    /**
     * @param {View} view
     * @param {Placed} placed
     * @param {number} radius
     */
    #draw(view, { marker, at }, radius) {
        const key = `${radius} ${devicePixelRatio} ${marker.color} ${marker.icon}`;
        const sprite = this.#sprites.get(key) ?? drawBadge(marker, radius);
        this.#sprites.set(key, sprite);

        const x = Math.round(at.x * devicePixelRatio);
        const y = Math.round(at.y * devicePixelRatio);
        if (marker.heading !== undefined) {
            this.#drawPointer({ x, y }, radius, iconAngle(view, marker.heading));
        }
        this.#context.drawImage(sprite, x - sprite.width / 2, y - sprite.height / 2);
    }

    /**
     * @param {Point} at In device pixels.
     * @param {number} radius
     * @param {number} angle
     */
    #drawPointer(at, radius, angle) {
        const context = this.#context;
        context.translate(at.x, at.y);
        context.rotate(radians(angle));
        context.scale(radius * devicePixelRatio, radius * devicePixelRatio);
        context.beginPath();
        context.moveTo(-0.6, -0.8);
        context.lineTo(0, -1.65);
        context.lineTo(0.6, -0.8);
        context.fillStyle = "#fff";
        context.strokeStyle = "#0006";
        context.lineWidth = 0.12;
        context.stroke();
        context.fill();
        context.resetTransform();
    }
}
