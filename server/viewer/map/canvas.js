// Canvas plumbing that the painters share.

/** @import { Size } from "./view.js" */

export const FONT = 'system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';

/** @type {(canvas?: HTMLCanvasElement) => CanvasRenderingContext2D} */
export function contextOf(canvas = document.createElement("canvas")) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    return context;
}

/**
 * Empties the canvas and gives it a size, keeping its memory when that is the size it has.
 * @type {(context: CanvasRenderingContext2D, size: Size) => void}
 */
export function clearTo(context, { width, height }) {
    if (context.canvas.width !== width) context.canvas.width = width;
    if (context.canvas.height !== height) context.canvas.height = height;
    context.resetTransform();
    context.clearRect(0, 0, width, height);
}

/** @type {(size: Size) => Size} */
export const inDevicePixels = ({ width, height }) => ({
    width: Math.round(width * devicePixelRatio),
    height: Math.round(height * devicePixelRatio),
});

const GLANCE = { width: 32, height: 32 };

/**
 * A glance at a small copy nearly always finds something, and spares reading every pixel.
 * @type {(canvas: HTMLCanvasElement) => boolean}
 */
export const isBlank = (canvas) =>
    [GLANCE, canvas].every(({ width, height }) => {
        const copy = contextOf();
        clearTo(copy, { width, height });
        copy.drawImage(canvas, 0, 0, width, height);
        return !new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer).some(Boolean);
    });

/** Painting that is done once a frame, however often it is asked for. */
export class Repaint {
    #paint;
    #frame = 0;

    /** @param {() => void} paint */
    constructor(paint) {
        this.#paint = paint;
    }

    soon = () => {
        this.#frame ||= requestAnimationFrame(this.now);
    };

    now = () => {
        cancelAnimationFrame(this.#frame);
        this.#frame = 0;
        this.#paint();
    };
}
