// The small map around the followed marker, with its coordinates and the compass strip.

import { Repaint } from "./canvas.js";
import { paintCompass } from "./compass.js";
import { MarkerPainter } from "../markers/marker-painter.js";
import { isShownOn, nameOf, passesGates } from "../markers/marker-set.js";
import { STYLE } from "../markers/marker-style.js";
import { canvasElement, element, isMapOpen, isOverlay, setText } from "../page.js";
import { coordinatesOf } from "./places.js";
import { colorOf, iconEvents } from "../markers/sprites.js";
import { zoomByPinch, zoomByWheel } from "./steering.js";
import { TilePainter } from "./tile-painter.js";
import { clamp, clampToEdge, iconAngle, middleOf } from "./view.js";

/** @import { Point, View } from "./view.js" */
/** @import { Pin } from "../markers/marker-set.js" */
/** @import { World } from "../data/world.js" */

const MAX_TILES = 32;
const CARDINALS = { north: [0, 1], east: [1, 0], south: [0, -1], west: [-1, 0] };

export class Minimap {
    repaint = new Repaint(() => this.#paint());
    #tiles = new TilePainter(canvasElement("minimap-tiles"));
    #markers = new MarkerPainter(canvasElement("minimap-markers"));
    #world;

    /** @param {World} world */
    constructor(world) {
        this.#world = world;
        element("arrow").querySelector("path")?.setAttribute("d", STYLE.arrow);
        world.layers.addEventListener("tiles", this.repaint.soon);
        world.markers.addEventListener("move", this.repaint.soon);
        world.preferences.addEventListener("change", this.repaint.soon);
        iconEvents.addEventListener("load", this.repaint.soon);
        addEventListener("resize", this.repaint.soon);
        zoomByWheel(element("minimap"), (factor) => this.zoomBy(factor));
        zoomByPinch(element("minimap"), (factor) => this.zoomBy(factor));
    }

    /** The farthest span shows the whole world from wherever the centre is. */
    get limits() {
        const { info, bounds } = this.#world;
        const { x, y } = this.#centre();
        const [west, south, east, north] = bounds ?? [x, y, x, y];
        const whole = 2 * Math.hypot(Math.max(x - west, east - x), Math.max(y - south, north - y));
        const farthest = info.zoom.farthest || Math.max(whole, info.minimap_span);
        return { nearest: info.zoom.nearest, farthest };
    }

    get span() {
        const { nearest, farthest } = this.limits;
        const { preferences, info } = this.#world;
        return clamp(preferences.values.span || info.minimap_span, nearest, farthest);
    }

    /** @param {number} factor Above 1 goes nearer. */
    zoomBy(factor) {
        this.#world.preferences.set("span", this.span / factor);
    }

    /** @returns {Point} */
    #centre() {
        return this.#world.followed ?? middleOf(this.#world.home ?? [0, 0, 0, 0]);
    }

    #paint() {
        const { followed, following, preferences, markers, layers, info } = this.#world;
        const { compass, size, opacity } = preferences.values;
        // The full page has nothing else to show while its world map is closed.
        const minimap = preferences.values.minimap || (!isMapOpen() && !isOverlay);
        const hud = element("hud");
        element("recall").hidden = !followed;
        hud.hidden = !followed && isMapOpen();
        hud.style.setProperty("--size", `${size}px`);
        hud.style.opacity = String(opacity);
        element("minimap").hidden = element("position").hidden = !minimap;
        element("compass").hidden = !compass || !followed;

        const centre = this.#centre();
        const floor = (followed && layers.floorOf(followed)) ?? layers.floor;
        const around = hud.hidden
            ? []
            : markers.shown.filter((pin) => layers.isOnFloor(pin, floor));
        const pins = around.filter((pin) => pin !== followed && passesGates(pin, centre));
        if (minimap && !hud.hidden) this.#paintMap(centre, pins, floor);
        else this.#tiles.rest();
        if (compass && followed) paintCompass(canvasElement("compass"), followed, pins);
        hud.classList.toggle("lost", following.isLost);
        const name = followed && `${nameOf(followed)}${following.isLost ? ", last seen at" : ""}`;
        setText("position-name", name ?? "Nobody to follow");
        setText("position-place", followed ? coordinatesOf(info, followed) : "");
    }

    /**
     * @param {Point} centre
     * @param {Pin[]} pins
     * @param {string | null} floor
     */
    #paintMap({ x, y }, pins, floor) {
        const { followed, preferences, layers } = this.#world;
        const turning = preferences.values.rotate;
        const rim = preferences.values.shape === "square" ? "square" : "round";
        element("minimap").dataset.shape = rim;
        const side = Math.max(element("minimap").clientWidth, 1);
        const rotation = turning ? (followed?.heading ?? 0) : 0;
        const view = { x, y, span: this.span, rotation, width: side, height: side };

        this.#tiles.paint(view, layers.sheetsOn(floor), { maxTiles: MAX_TILES, turning });
        const shown = pins.filter((pin) => isShownOn(pin, "minimap"));
        this.#markers.paint(view, shown, { radius: STYLE.minimapRadius, rim });
        placeCardinals(view, rim);
        pointArrow(view, followed);
    }
}

/** @type {(view: View, rim: "round" | "square") => void} */
function placeCardinals(view, rim) {
    for (const [id, [east, north]] of Object.entries(CARDINALS)) {
        const beyond = { x: view.x + east * view.span, y: view.y + north * view.span };
        const { x, y } = clampToEdge(view, beyond, rim, 0);
        element(id).style.translate = `${x.toFixed(1)}px ${y.toFixed(1)}px`;
    }
}

/**
 * A marker without a heading is a disc instead.
 * @type {(view: View, followed: Pin | null) => void}
 */
function pointArrow(view, followed) {
    const arrow = element("arrow");
    arrow.hidden = !followed;
    if (!followed) return;
    arrow.classList.toggle("aimless", followed.heading === undefined);
    arrow.style.color = colorOf(followed);
    arrow.style.rotate = `${iconAngle(view, followed.heading ?? 0)}deg`;
}
