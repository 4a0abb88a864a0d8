// Moves a Leaflet map in terms of views. Leaflet handles dragging and pinching; every other move
// glides frame by frame, because its own zoom animation cannot redraw a canvas on the way.

import { clampCentre, clampSpan, screenToWorld, unitsPerPixel } from "./view.js";

/** @import { Area, Point, Size, View, ZoomLimits } from "./view.js" */
/** @typedef {Point & {span: number}} Place */
/** @typedef {Required<Pick<View, "tilt" | "rotation" | "ground" | "lens">>} Incline */

const GLIDE_MS = 70;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(size: Size, span: number) => number} */
const zoomOf = (size, span) => Math.log2(Math.min(size.width, size.height) / span);

/** @type {(a: Place, b: Place) => number} */
const gapBetween = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.span - b.span);

/**
 * Sends "move" whenever the view has changed. When the user is the cause it first sends "zoom",
 * if the centre stays put, or else "steer".
 */
export class Camera extends EventTarget {
    /** @type {ZoomLimits} */
    #limits = { nearest: 1, farthest: 0 };
    /** @type {Area | null} */
    #bounds = null;
    /** @type {Place | null} Where a glide will end. */
    #goal = null;
    /** @type {Point | null} Where it was last sent, unless it has been dragged since. */
    #sent = null;
    #frame = 0;
    /** Setting the view under a drag would make the map leap. */
    #dragged = false;
    /** @type {Incline | null} */
    #incline = null;

    /** @param {HTMLElement} container */
    constructor(container) {
        super();
        this.map = L.map(container, {
            crs: L.CRS.Simple,
            center: [0, 0],
            zoom: 0,
            zoomSnap: 0,
            zoomAnimation: false,
            bounceAtZoomLimits: false,
            scrollWheelZoom: false,
            doubleClickZoom: false,
            boxZoom: false,
            keyboard: false,
            tap: false,
            zoomControl: false,
            attributionControl: false,
        });
        this.map.on("move", () => this.dispatchEvent(new Event("move")));
        this.map.on("resize", () => this.limit(this.#limits, this.#bounds));
        this.map.on("moveend", () => this.#returnToLimits());
        this.map.on("dragstart", () => this.#letGo());
        this.map.on("dragstart dragend", ({ type }) => (this.#dragged = type === "dragstart"));
        container.addEventListener("touchmove", () => this.#incline || this.#letGo(), {
            passive: true,
        });
    }

    /** @returns {View} */
    get view() {
        const size = this.map.getSize();
        const centre = this.map.containerPointToLatLng(size.divideBy(2));
        // A hidden frame has no size.
        const [width, height] = [Math.max(size.x, 1), Math.max(size.y, 1)];
        const span = Math.min(width, height) / 2 ** this.map.getZoom();
        const flat = { x: centre.lng, y: centre.lat, span, rotation: 0, width, height };
        return this.#incline ? { ...flat, ...this.#sent, ...this.#incline } : flat;
    }

    /** @param {Incline | null} incline Leaflet can drag and pinch only a flat map. */
    incline(incline) {
        this.#incline = incline;
        for (const handler of [this.map.dragging, this.map.touchZoom]) {
            handler[incline ? "disable" : "enable"]();
        }
        this.dispatchEvent(new Event("move"));
    }

    /** @returns {Point} Exactly where it was sent; the view's is rounded to a screen pixel. */
    get centre() {
        const { x, y } = this.#sent ?? this.view;
        return { x, y };
    }

    get isGliding() {
        return this.#goal !== null;
    }

    /** @returns {View} Where it will come to rest. */
    get destination() {
        return { ...this.view, ...this.centre, ...this.#goal };
    }

    /**
     * @param {ZoomLimits} limits
     * @param {Area | null} bounds
     */
    limit(limits, bounds) {
        this.#limits = limits;
        this.#bounds = bounds;
        const { view } = this;
        // The setters of these options would start a zoom of their own.
        this.map.options.minZoom = zoomOf(view, this.#allowed({ ...view, span: Infinity }).span);
        this.map.options.maxZoom = zoomOf(view, limits.nearest);
        this.#returnToLimits();
    }

    /** @param {Place} place */
    jumpTo(place) {
        this.#stop();
        this.#show(this.#allowed(place));
    }

    /** @param {Place} place */
    glideTo(place) {
        if (this.#dragged) return;
        const gliding = this.#goal !== null;
        this.#goal = this.#allowed(place);
        if (!gliding) this.#glide(this.view, performance.now());
    }

    /** @param {Point} point */
    centreOn({ x, y }) {
        this.glideTo({ x, y, span: (this.#goal ?? this.view).span });
    }

    /** @param {Point} offset In screen pixels. */
    panBy(offset) {
        const view = this.destination;
        const middle = { x: view.width / 2 + offset.x, y: view.height / 2 + offset.y };
        this.dispatchEvent(new Event("steer"));
        this.glideTo({ ...screenToWorld({ ...view, lens: undefined }, middle), span: view.span });
    }

    /**
     * @param {number} factor Above 1 goes nearer.
     * @param {Point} [pivot] The screen point that stays put; by default the middle.
     */
    zoomBy(factor, pivot) {
        const view = this.destination;
        const { span } = this.#allowed({ ...view, span: view.span / factor });
        const fixed = pivot ? (view.lens?.grip(view, pivot) ?? screenToWorld(view, pivot)) : view;
        this.dispatchEvent(new Event(pivot ? "steer" : "zoom"));
        this.glideTo({
            x: fixed.x + ((view.x - fixed.x) * span) / view.span,
            y: fixed.y + ((view.y - fixed.y) * span) / view.span,
            span,
        });
    }

    /** @param {Place} place */
    #allowed(place) {
        const span = clampSpan({ ...this.view, span: place.span }, this.#limits, this.#bounds);
        return { ...clampCentre(place, this.#bounds), span };
    }

    /** @param {Place} place */
    #show({ x, y, span }) {
        // Without `reset` Leaflet would pan by whole pixels, cut short towards zero.
        const options = { animate: false, reset: true };
        this.#sent = { x, y };
        this.map.setView([y, x], zoomOf(this.view, span), options);
    }

    /**
     * Centre and span close the same share of their gaps, which holds a zoom's pivot still.
     * @param {View} from
     * @param {number} since
     */
    #glide(from, since) {
        this.#frame = requestAnimationFrame(() => {
            const goal = this.#goal ?? from;
            const now = performance.now();
            const left = calm.matches ? 0 : Math.exp((since - now) / GLIDE_MS);
            const next = {
                ...from,
                x: goal.x + (from.x - goal.x) * left,
                y: goal.y + (from.y - goal.y) * left,
                span: goal.span + (from.span - goal.span) * left,
            };
            if (gapBetween(next, goal) < unitsPerPixel(next) / 2) {
                this.jumpTo(goal);
            } else {
                this.#show(next);
                this.#glide(next, now);
            }
        });
    }

    #stop() {
        cancelAnimationFrame(this.#frame);
        this.#goal = null;
    }

    #letGo() {
        this.#sent = null;
        this.#stop();
        this.dispatchEvent(new Event("steer"));
    }

    #returnToLimits() {
        const { view } = this;
        const strayed = gapBetween(view, this.#allowed(view)) > unitsPerPixel(view);
        if (strayed && !this.#goal) this.glideTo({ ...view, ...this.centre });
    }
}
