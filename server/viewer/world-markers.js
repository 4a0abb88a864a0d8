// The world map's markers. Hovering names one; a click keeps its card open, with a Follow button.

import { Repaint } from "./canvas.js";
import { MarkerPainter } from "./marker-painter.js";
import { isShownOn, nameOf } from "./marker-set.js";
import { canvasElement, coordinatesOf, element, isMapOpen, setText } from "./page.js";
import { iconEvents } from "./sprites.js";
import { clamp, worldToScreen } from "./view.js";

/** @import { Point, Size } from "./view.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pin } from "./marker-set.js" */
/** @import { World } from "./world.js" */

const RADIUS = 13;
const RADIUS_ON_PHONES = 11;
const PHONE_WIDTH = 600;
const LABEL_GAP = 24;
const LABEL_MARGIN = 8;

export class WorldMarkers {
    repaint = new Repaint(() => this.#paint());
    #painter = new MarkerPainter(canvasElement("markers"));
    #world;
    #camera;
    /** @type {Pin | null} */
    #hovered = null;
    /** @type {Pin | null} One without an id is a bare place. */
    selected = null;

    /**
     * @param {World} world
     * @param {Camera} camera
     */
    constructor(world, camera) {
        this.#world = world;
        this.#camera = camera;
        world.markers.addEventListener("move", this.repaint.soon);
        iconEvents.addEventListener("load", this.repaint.soon);
        camera.addEventListener("steer", () => this.#hover(null));
        camera.map.on("mousemove", ({ containerPoint, originalEvent }) => {
            this.#hover(originalEvent.buttons ? null : this.#painter.markerAt(containerPoint));
        });
        camera.map.on("mouseout", () => this.#hover(null));
        camera.map.on("click", (event) => {
            const { containerPoint } = /** @type {L.LeafletMouseEvent} */ (event);
            this.select(this.#painter.markerAt(containerPoint));
        });
    }

    /** @param {Pin | null} pin */
    select(pin) {
        this.selected = pin;
        this.#hovered = null;
        this.repaint.soon();
    }

    /** @param {Pin | null} pin */
    #hover(pin) {
        if (pin === this.#hovered) return;
        this.#hovered = pin;
        element("map").classList.toggle("over-marker", pin !== null);
        this.repaint.soon();
    }

    #paint() {
        if (!isMapOpen()) return;
        const { markers, info } = this.#world;
        const { view } = this.#camera;
        /** @type {(pin: Pin | null) => Pin | null} It may have been replaced or removed. */
        const current = (pin) => (pin?.id ? markers.find(pin.key) : pin);
        this.selected = current(this.selected);
        const grown = current(this.#hovered) ?? this.selected;

        const pins = markers.shown.filter((pin) => isShownOn(pin, "map"));
        const radius = view.width > PHONE_WIDTH ? RADIUS : RADIUS_ON_PHONES;
        this.#painter.paint(view, pins, { radius, names: true, grown });

        const at = grown && worldToScreen(view, grown);
        const isInView = at && at.x > 0 && at.y > 0 && at.x < view.width && at.y < view.height;
        element("label").hidden = !isInView;
        if (!grown || !isInView) return;
        setText("label-name", nameOf(grown));
        setText("label-place", coordinatesOf(info, grown));
        element("follow").hidden = grown !== this.selected || !grown.id;
        placeLabel(at, view);
    }
}

/**
 * Above the point, or below it where there is no room, and never past the sides.
 * @type {(point: Point, screen: Size) => void}
 */
function placeLabel(point, screen) {
    const label = element("label");
    const farthest = screen.width - label.offsetWidth - LABEL_MARGIN;
    const left = clamp(point.x - label.offsetWidth / 2, LABEL_MARGIN, farthest);
    const above = point.y - LABEL_GAP - label.offsetHeight;
    const top = above >= LABEL_MARGIN ? above : point.y + LABEL_GAP;
    label.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}
