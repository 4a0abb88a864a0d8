// The world map's markers: badges on a canvas, shapes through Leaflet, a name on hover or tap.

import { isShownOn } from "./api.js";
import { MarkerPainter, colorOf } from "./marker-painter.js";
import { canvasElement, coordinatesOf, element } from "./page.js";
import { worldToScreen } from "./view.js";

/** @import { Point } from "./view.js" */
/** @import { Info, Marker } from "./api.js" */
/** @import { Camera } from "./camera.js" */

const LABEL_GAP = 24;
const LABEL_MARGIN = 8;

/** @type {(marker: Marker) => L.Path[]} */
function shapesOf(marker) {
    const { circle, line, polygon } = marker.shape ?? {};
    const style = { color: colorOf(marker), weight: 2, fillOpacity: 0.16, interactive: false };
    /** @type {(points: number[][]) => L.LatLng[]} */
    const corners = (points) => points.map(([x, y]) => L.latLng(y, x));
    if (circle) return [L.circle([marker.y, marker.x], { ...style, radius: circle })];
    if (line) return [L.polyline(corners(line), { ...style, weight: 3 })];
    if (polygon) return [L.polygon(corners(polygon), style)];
    return [];
}

export class WorldMarkers {
    #camera;
    #painter = new MarkerPainter(canvasElement("markers"));
    #shapes = L.layerGroup();
    /** @type {Marker[]} */
    #markers = [];
    /** @type {Marker | null} */
    #named = null;
    /** @type {Info | null} */
    #info = null;

    /** @param {Camera} camera */
    constructor(camera) {
        this.#camera = camera;
        this.#shapes.addTo(camera.map);
        camera.addEventListener("move", () => this.#paint());
        camera.addEventListener("steer", () => this.#name(null));
        camera.map.on("mousemove click", (event) => {
            const { containerPoint } = /** @type {L.LeafletMouseEvent} */ (event);
            this.#name(this.#painter.markerAt(containerPoint));
        });
        camera.map.on("mouseout", () => this.#name(null));
    }

    /**
     * @param {Info} info
     * @param {Marker[]} markers
     */
    show(info, markers) {
        this.#info = info;
        this.#markers = markers
            .filter((marker) => isShownOn(marker, "map"))
            .sort((a, b) => b.y - a.y);
        this.#shapes.clearLayers();
        for (const shape of this.#markers.flatMap(shapesOf)) this.#shapes.addLayer(shape);

        const named = this.#named;
        this.#named =
            this.#markers.find(({ id, layer }) => id === named?.id && layer === named.layer) ??
            null;
        this.#paint();
    }

    /** @param {Marker | null} marker */
    #name(marker) {
        if (marker === this.#named) return;
        this.#named = marker;
        this.#paint();
    }

    #paint() {
        const { view } = this.#camera;
        const marker = this.#named;
        this.#painter.paint(view, this.#markers, marker);
        element("label").hidden = !marker;
        element("map").classList.toggle("over-marker", marker !== null);
        if (!marker || !this.#info) return;
        element("label-name").textContent = marker.name || marker.id;
        element("label-place").textContent = coordinatesOf(this.#info, marker);
        placeLabel(worldToScreen(view, marker), view.width);
    }
}

/**
 * Above the point, or below it where there is no room, and never past the sides.
 * @type {(point: Point, screenWidth: number) => void}
 */
function placeLabel(point, screenWidth) {
    const label = element("label");
    const farthest = screenWidth - label.offsetWidth - LABEL_MARGIN;
    const left = Math.max(LABEL_MARGIN, Math.min(point.x - label.offsetWidth / 2, farthest));
    const above = point.y - LABEL_GAP - label.offsetHeight;
    const top = above >= LABEL_MARGIN ? above : point.y + LABEL_GAP;
    label.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}
