// A map on which an area is drawn, and four fields that hold it in the game's own coordinates.
// Leaflet counts blocks, with the latitude to the north.

import { request } from "./api.js";
import { box, button, field, make, note, select, toast, reasonOf } from "./controls.js";
import { aligned, areaOf, cornersOf, describePoint } from "./coordinates.js";
import { landLayersOf } from "./land.js";

/** @import { Area } from "../map/view.js" */
/** @import { Corners } from "./coordinates.js" */
/** @import { Context } from "./main.js" */

const TILE_SIDE = 256;
const LEVEL_MOST = 17;
const ZOOM_MOST = 4;
const BLOCK_LIMIT = 2 ** 25;
/** @type {Area} */
const AROUND_ORIGIN = [-256, -256, 256, 256];

/** @type {{bounds?: L.LatLngBounds, area: Area | null}} A panel that is built anew carries on here. */
const kept = { area: null };

class LandTiles extends L.GridLayer {
    layerName = "world";

    /** @type {(place: L.Coords, done: L.DoneCallback) => HTMLElement} */
    createTile({ x, y, z }, done) {
        const canvas = make("canvas", { width: TILE_SIDE, height: TILE_SIDE });
        const query = { layers: this.layerName, border: 0 };
        request("GET", `tiles/${-z}/${x}/${-1 - y}`, { query })
            .then(async (response) => createImageBitmap(await response.blob()))
            .then((image) => canvas.getContext("2d")?.drawImage(image, 0, 0))
            .catch((error) => toast(`A part of the map is missing. ${reasonOf(error)}`, "problem"))
            .then(() => done(undefined, canvas));
        return canvas;
    }
}

export class AreaPicker {
    #info;
    #frame = box("area-map");
    #map = L.map(this.#frame, {
        crs: L.CRS.Simple,
        minZoom: -LEVEL_MOST,
        maxZoom: ZOOM_MOST,
        attributionControl: false,
    });
    #tiles = new LandTiles({
        minZoom: -LEVEL_MOST,
        maxNativeZoom: 0,
        bounds: L.latLngBounds([-BLOCK_LIMIT, -BLOCK_LIMIT], [BLOCK_LIMIT, BLOCK_LIMIT]),
    });
    #outline = L.rectangle(L.latLngBounds([0, 0], [0, 0]), { color: "#fff", interactive: false });
    #inputs = Array.from({ length: 4 }, () => make("input", { type: "number", step: "any" }));
    #drawButton = button("Draw an area", () => this.#setDrawing(!this.#isDrawing), "");
    #isDrawing = false;

    /** @param {Context} context */
    constructor({ info, signal }) {
        this.#info = info;
        const layers = landLayersOf(info);
        const layerChoice = select(layers.map(({ name, title }) => [name, title ?? name]));
        layerChoice.onchange = () => {
            this.#tiles.layerName = layerChoice.value;
            this.#tiles.redraw();
        };
        this.#tiles.layerName = layerChoice.value || "world";
        const fields = this.#inputs.map((input, i) => {
            input.oninput = () => this.#showOutline();
            input.onchange = () => this.#bringIntoView();
            return field(`${i < 2 ? "From" : "To"} ${info.axes[i % 2 ? "y" : "x"].name}`, input);
        });
        const pointer = box("pointer");
        this.#frame.append(pointer);
        this.#map.on("mousemove", ({ latlng: { lng, lat } }) => {
            pointer.textContent = describePoint(info, { x: lng * info.scale, y: lat * info.scale });
        });
        this.element = box(
            "stack",
            box("actions", this.#drawButton, note("or type two corners, as the game shows them.")),
            this.#frame,
            box("columns narrow", ...fields),
            layers.length > 1 && field("Layer", layerChoice),
        );
        this.#wireDrawing();
        this.#openOnceShown(layers[0]?.clusters?.[0] ?? layers[0]?.bounds ?? AROUND_ORIGIN, signal);
        if (kept.area) this.#fill(kept.area);
    }

    get layer() {
        return this.#tiles.layerName;
    }

    /** Null until all four fields are filled. */
    get area() {
        const corners = /** @type {Corners} */ (this.#inputs.map((input) => input.valueAsNumber));
        return corners.every(Number.isFinite) ? areaOf(this.#info, corners) : null;
    }

    get areaInView() {
        return this.#areaOf(this.#map.getBounds());
    }

    requireArea() {
        if (!this.area) throw new Error("first draw an area, or fill in both of its corners");
        return this.area;
    }

    /** @param {Area} area */
    choose(area) {
        this.#fill(area);
        this.#bringIntoView();
        this.#frame.scrollIntoView({ block: "center" });
    }

    clear() {
        for (const input of this.#inputs) input.value = "";
        this.#showOutline();
    }

    /** @type {(area: Area, style: L.PathOptions) => void} */
    mark(area, style) {
        L.rectangle(this.#boundsOf(area), { weight: 2, interactive: false, ...style }).addTo(
            this.#map,
        );
    }

    /** @param {L.LatLngBounds} bounds */
    #areaOf(bounds) {
        const { scale } = this.#info;
        const sides = [bounds.getWest(), bounds.getSouth(), bounds.getEast(), bounds.getNorth()];
        return aligned(/** @type {Area} */ (sides.map((edge) => edge * scale)), scale);
    }

    /** @param {Area} area */
    #boundsOf(area) {
        const [west, south, east, north] = area.map((edge) => edge / this.#info.scale);
        return L.latLngBounds([south, west], [north, east]);
    }

    /** @type {(whole: Area, signal: AbortSignal) => void} Leaflet needs the frame's size. */
    #openOnceShown(whole, signal) {
        const observer = new ResizeObserver(() => {
            if (!this.#frame.clientWidth) return;
            this.#map.invalidateSize();
            if (this.#map.hasLayer(this.#tiles)) return;
            this.#map.fitBounds(kept.bounds ?? this.#boundsOf(whole)).addLayer(this.#tiles);
            this.#map.on("moveend", () => (kept.bounds = this.#map.getBounds().pad(-0.01)));
        });
        observer.observe(this.#frame);
        signal.addEventListener("abort", () => {
            observer.disconnect();
            this.#map.off("moveend").remove();
        });
    }

    /** @param {Area} area */
    #fill(area) {
        cornersOf(this.#info, area).forEach((value, i) => (this.#inputs[i].value = String(value)));
        this.#showOutline();
    }

    #showOutline() {
        kept.area = this.area;
        if (kept.area) this.#outline.setBounds(this.#boundsOf(kept.area)).addTo(this.#map);
        else this.#outline.remove();
    }

    #bringIntoView() {
        if (this.area) this.#map.fitBounds(this.#boundsOf(this.area).pad(0.5), { animate: false });
    }

    /** @param {boolean} isDrawing */
    #setDrawing(isDrawing) {
        this.#isDrawing = isDrawing;
        this.#drawButton.textContent = isDrawing ? "Now drag over the map" : "Draw an area";
        this.#frame.classList.toggle("drawing", isDrawing);
        this.#map.dragging[isDrawing ? "disable" : "enable"]();
    }

    #wireDrawing() {
        /** @type {L.LatLng | null} */
        let start = null;
        this.#frame.onpointerdown = (event) => {
            const isOnControl = /** @type {Element} */ (event.target).closest(".leaflet-control");
            if (!this.#isDrawing || isOnControl) return;
            start = this.#map.mouseEventToLatLng(event);
            this.#frame.setPointerCapture(event.pointerId);
        };
        this.#frame.onpointermove = (event) => {
            if (!start) return;
            this.#fill(this.#areaOf(L.latLngBounds(start, this.#map.mouseEventToLatLng(event))));
        };
        this.#frame.onpointerup = this.#frame.onpointercancel = () => {
            if (start) this.#setDrawing(false);
            start = null;
        };
    }
}
