// The full-page map, north up: tiles, markers, buttons and readouts around one camera.

import { keepInAddress, placeInAddress } from "./address.js";
import { Camera } from "./camera.js";
import { Repaint } from "./canvas.js";
import { canvasElement, coordinatesOf, element, isMapOpen, setText, showScale } from "./page.js";
import { steerByPointer } from "./steering.js";
import { TilePainter } from "./tile-painter.js";
import { growArea, screenToWorld, uniteAreas, unitsPerPixel, wholeSpan } from "./view.js";
import { WorldMarkers } from "./world-markers.js";

/** @import { Area, Point } from "./view.js" */
/** @import { Pin } from "./marker-set.js" */
/** @import { World } from "./world.js" */

// Enough for a large, dense screen, and leaves room in the cache for stand-ins and a minimap.
const COVER = { maxTiles: 128, turning: false };
const MARGIN_SHARE = 0.04;
// Going to a marker or a place zooms in at least this far.
const VISIT_MINIMAP_SPANS = 2;

/** @type {(area: Area | null) => Area | null} */
const withMargin = (area) =>
    area && growArea(area, MARGIN_SHARE * Math.max(area[2] - area[0], area[3] - area[1]));

export class WorldMap {
    camera = new Camera(element("map"));
    #painter = new TilePainter(canvasElement("tiles"));
    #repaint = new Repaint(() => this.#paintTiles());
    #world;
    /** @type {Point | null} */
    #cursor = null;
    /** @type {"whole" | "followed" | null} What the view keeps to, until the user moves it. */
    #anchor = null;

    /** @param {World} world */
    constructor(world) {
        const { camera } = this;
        this.#world = world;
        this.markers = new WorldMarkers(world, camera);
        steerByPointer(camera);
        this.#limit();
        this.#followAddress();

        world.addEventListener("change", () => this.#keepAnchor());
        world.layers.addEventListener("tiles", this.#repaint.soon);
        world.markers.addEventListener("move", () => {
            if (this.#anchor === "followed" && isMapOpen()) this.#keepAnchor();
        });
        camera.addEventListener("steer", () => (this.#anchor = null));
        camera.addEventListener("zoom", () => this.#anchor === "whole" && (this.#anchor = null));
        camera.addEventListener("move", () => this.paint());
        camera.map.on("resize", () => this.#keepAnchor());
        camera.map.on("mousemove", (event) => this.#pointAt(event.containerPoint));
        camera.map.on("mouseout", () => this.#pointAt(null));
        addEventListener("hashchange", () => this.#followAddress());
        this.#wireButtons();
        this.paint();
    }

    paint() {
        this.#repaint.now();
        this.markers.repaint.now();
        this.#pointAt(this.#cursor);
        showScale(unitsPerPixel(this.camera.view));
        keepInAddress(this.#anchor === "whole" ? null : this.camera.view);
    }

    /** @param {Pin} pin */
    visit(pin) {
        this.#anchor = null;
        this.#approach(pin);
        this.markers.select(pin);
    }

    /** Returns to the followed marker, and stays with it. */
    recall() {
        const { followed } = this.#world;
        if (!followed) return;
        this.#anchor = "followed";
        this.#approach(followed);
    }

    #wireButtons() {
        element("zoom-in").addEventListener("click", () => this.camera.zoomBy(2));
        element("zoom-out").addEventListener("click", () => this.camera.zoomBy(1 / 2));
        element("recall").addEventListener("click", () => this.recall());
        element("zoom-whole").addEventListener("click", () => {
            this.#anchor = "whole";
            this.#keepAnchor();
        });
        element("follow").addEventListener("click", () => {
            this.#world.preferences.set("follow", this.markers.selected?.key ?? "");
            this.markers.select(null);
            this.recall();
        });
    }

    /** @param {Point} point */
    #approach({ x, y }) {
        const near = VISIT_MINIMAP_SPANS * this.#world.info.minimap_span;
        this.#limit();
        this.camera.glideTo({ x, y, span: Math.min(this.camera.view.span, near) });
    }

    #whole() {
        const area = withMargin(this.#world.bounds);
        const [west, south, east, north] = area ?? [0, 0, 0, 0];
        const span = wholeSpan(this.camera.view, area);
        return { x: (west + east) / 2, y: (south + north) / 2, span };
    }

    #limit() {
        const { info, layers, markers } = this.#world;
        this.camera.limit(info.zoom, withMargin(uniteAreas(layers.bounds, markers.bounds)));
    }

    #keepAnchor() {
        const { followed } = this.#world;
        this.#limit();
        if (this.#anchor === "whole") this.camera.glideTo(this.#whole());
        if (this.#anchor === "followed" && followed) this.camera.centreOn(followed);
    }

    #followAddress() {
        const place = placeInAddress();
        this.#anchor = place ? null : "whole";
        this.camera.jumpTo(place ?? this.#whole());
    }

    #paintTiles() {
        if (isMapOpen()) this.#painter.paint(this.camera.view, this.#world.layers.sheets, COVER);
        else this.#painter.rest();
    }

    /** @param {Point | null} cursor Without one, as on a phone, the middle counts. */
    #pointAt(cursor) {
        this.#cursor = cursor;
        const point = cursor ? screenToWorld(this.camera.view, cursor) : this.camera.centre;
        setText("coordinates", coordinatesOf(this.#world.info, point));
    }
}
