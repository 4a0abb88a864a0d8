// The full-page map, north up: tiles, markers, buttons and readouts around one camera.

import { keepInAddress, placeInAddress } from "./address.js";
import { Camera } from "./camera.js";
import { canvasElement, coordinatesOf, element } from "./page.js";
import { steerByKeys, steerByPointer } from "./steering.js";
import { TilePainter } from "./tile-painter.js";
import { growArea, screenToWorld, uniteAreas, wholeSpan } from "./view.js";
import { WorldMarkers } from "./world-markers.js";

/** @import { Area, Point } from "./view.js" */
/** @import { World } from "./world.js" */

// Enough for a large, dense screen, and leaves room in the cache for stand-ins and a minimap.
const COVER = { maxTiles: 128, turning: false };
const MARGIN_SHARE = 0.04;

/** @type {(area: Area | null) => Area | null} */
const withMargin = (area) =>
    area && growArea(area, MARGIN_SHARE * Math.max(area[2] - area[0], area[3] - area[1]));

export class WorldMap {
    #camera = new Camera(element("map"));
    #markers = new WorldMarkers(this.#camera);
    /** @type {World | null} */
    #world = null;
    /** @type {TilePainter | null} */
    #painter = null;
    /** @type {Point | null} */
    #cursor = null;
    /** Until the user moves it, the view follows the size of the map and of the window. */
    #showsWhole = true;

    constructor() {
        const camera = this.#camera;
        steerByPointer(camera);
        steerByKeys(camera);
        L.control.scale({ imperial: false, maxWidth: 120 }).addTo(camera.map);

        camera.addEventListener("steer", () => (this.#showsWhole = false));
        camera.addEventListener("move", () => this.#moved());
        camera.map.on("resize", () => this.#keepWhole());
        camera.map.on("mousemove", (event) => this.#pointAt(event.containerPoint));
        camera.map.on("mouseout", () => this.#pointAt(null));
        addEventListener("hashchange", () => this.#followAddress());

        element("zoom-in").addEventListener("click", () => camera.zoomBy(2));
        element("zoom-out").addEventListener("click", () => camera.zoomBy(1 / 2));
        element("zoom-whole").addEventListener("click", () => {
            this.#showsWhole = true;
            camera.glideTo(this.#whole());
        });
    }

    /** @param {World} world */
    show(world) {
        const isFirst = !this.#world;
        const { info, tiles, bounds, markerBounds } = world;
        this.#world = world;
        // No painter while the camera settles: the places on its way are not worth their tiles.
        this.#painter?.release();
        this.#painter = null;
        this.#camera.limit(info.zoom, withMargin(uniteAreas(bounds, markerBounds)));
        if (isFirst) this.#followAddress();
        else this.#keepWhole();

        document.body.classList.toggle("blank", !bounds && !markerBounds);
        element("tiles").hidden = !tiles;
        this.#painter = tiles && new TilePainter(canvasElement("tiles"), tiles, COVER);
        this.#markers.show(info, world.markers);
        this.#moved();
    }

    #whole() {
        const area = withMargin(this.#world?.bounds ?? this.#world?.markerBounds ?? null);
        const [west, south, east, north] = area ?? [0, 0, 0, 0];
        const span = wholeSpan(this.#camera.view, area);
        return { x: (west + east) / 2, y: (south + north) / 2, span };
    }

    #keepWhole() {
        if (this.#showsWhole) this.#camera.jumpTo(this.#whole());
    }

    #followAddress() {
        const place = placeInAddress();
        this.#showsWhole = !place;
        this.#camera.jumpTo(place ?? this.#whole());
    }

    #moved() {
        if (!this.#world) return;
        const { view } = this.#camera;
        this.#painter?.paint(view);
        this.#pointAt(this.#cursor);
        keepInAddress(this.#showsWhole ? null : view);
    }

    /** @param {Point | null} cursor Without one, as on a phone, the middle counts. */
    #pointAt(cursor) {
        this.#cursor = cursor;
        if (!this.#world) return;
        const { view } = this.#camera;
        const point = cursor ? screenToWorld(view, cursor) : view;
        element("coordinates").textContent = coordinatesOf(this.#world.info, point);
    }
}
