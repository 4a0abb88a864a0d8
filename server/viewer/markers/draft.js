// A marker that is being edited, on the world map: its picture, and handles that move it or its
// corners by pointer or arrow keys.

import { Repaint } from "../map/canvas.js";
import { MarkerPainter } from "./marker-painter.js";
import { pinOf } from "./marker-set.js";
import { canvasElement, element, fill, keepingFocus, make } from "../page.js";
import { decimalsFor, rounded } from "../map/places.js";
import { distanceToEdge } from "./shapes.js";
import { iconEvents } from "./sprites.js";
import { distanceBetween, screenToWorld, unitsPerPixel, worldToScreen } from "../map/view.js";

/** @import { Marker } from "../data/api.js" */
/** @import { Camera } from "../map/camera.js" */
/** @import { Point } from "../map/view.js" */
/** @import { World } from "../data/world.js" */
/** @typedef {"point" | "circle" | "line" | "polygon" | "polygons"} Kind */

export const HANDLES_MOST = 200;
const RADIUS = 13;
// These are in CSS pixels.
const KEY_STEP = 8;
const EDGE_SLACK = 8;
const SPLITTABLE_LEAST = 96;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** Sends "move" when the user has changed its place or corners on the map. */
export class Draft extends EventTarget {
    /** @type {Kind} */
    kind = "point";
    /** @type {Point} Of its badge. */
    place = { x: 0, y: 0 };
    /** @type {Point[]} */
    corners = [];
    radius = 0;
    /** @type {Marker["shape"]} Polygons with holes are kept as they are. */
    #loadedShape;
    /** @type {Partial<Marker> | null} Its icon and colour, or null while nothing is edited. */
    look = null;
    repaint = new Repaint(() => this.#paint());
    #painter = new MarkerPainter(canvasElement("draft"));
    #world;
    #camera;

    /**
     * @param {World} world
     * @param {Camera} camera
     */
    constructor(world, camera) {
        super();
        this.#world = world;
        this.#camera = camera;
        camera.addEventListener("move", () => this.look && this.repaint.now());
        iconEvents.addEventListener("load", () => this.look && this.repaint.soon());
    }

    get hasCorners() {
        return this.kind === "line" || this.kind === "polygon";
    }

    /** @returns {Pick<Marker, "x" | "y" | "shape">} */
    get geometry() {
        if (this.kind === "polygons") return { ...this.place, shape: this.#loadedShape };
        const outline = this.hasCorners ? this.corners.map(({ x, y }) => [x, y]) : this.radius;
        return {
            ...this.place,
            shape: this.kind === "point" ? undefined : { [this.kind]: outline },
        };
    }

    /** @param {Marker} marker */
    load({ x, y, shape }) {
        this.kind = /** @type {Kind} */ (Object.keys(shape ?? {})[0] ?? "point");
        this.place = { x, y };
        this.#loadedShape = shape;
        this.corners = (shape?.line ?? shape?.polygon ?? []).map(([x, y]) => ({ x, y }));
        this.radius = shape?.circle ?? Math.ceil(this.#camera.view.span / 10);
    }

    /** @param {Kind} kind */
    setKind(kind) {
        this.kind = kind;
        if (this.hasCorners && this.corners.length < 2) this.corners = [this.place];
    }

    /**
     * The place under a point of the screen, no more exact than it can be pointed at.
     * @param {Point} point
     */
    placeAt(point) {
        return this.#rounded(screenToWorld(this.#camera.view, point));
    }

    /**
     * Moves the marker there, or adds a corner: within an edge that it lies on, or else at the end.
     * @param {Point} place
     */
    pointAt(place) {
        const slack = EDGE_SLACK * unitsPerPixel(this.#camera.view);
        const edge = this.#edges.findIndex(
            ([from, to]) => distanceToEdge(place, [from.x, from.y], [to.x, to.y]) <= slack,
        );
        this.#insert(edge < 0 ? this.corners.length : edge + 1, place);
    }

    /**
     * @param {number} index
     * @param {Point} place
     */
    #insert(index, place) {
        if (this.hasCorners) this.corners.splice(index, 0, place);
        this.#set(index, place);
    }

    /** @returns {Point[][]} Each has the index of its first corner. */
    get #edges() {
        const corners = this.hasCorners ? this.corners : [];
        const edges = corners.map((from, i) => [from, corners[(i + 1) % corners.length]]);
        return this.kind === "polygon" && corners.length > 2 ? edges : edges.slice(0, -1);
    }

    /** @param {number} edge */
    #middleOf(edge) {
        const [from, to] = this.#edges[edge];
        return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    }

    /** @param {number} index */
    removeCorner(index = this.corners.length - 1) {
        if (this.corners.length < 2) return;
        this.corners.splice(index, 1);
        this.#settle();
    }

    /** @param {Point} place */
    #rounded(place) {
        return rounded(this.#world.info, place, decimalsFor(unitsPerPixel(this.#camera.view)));
    }

    /**
     * @param {number} index
     * @param {Point} place
     */
    #set(index, place) {
        if (this.hasCorners) this.corners[index] = place;
        else this.place = place;
        this.#settle();
    }

    /** The badge goes to the middle of an area's corners, or of a line's middle stretch. */
    #settle() {
        const { corners } = this;
        const half = (corners.length - 1) / 2;
        const around = this.kind === "line" ? corners.slice(half, Math.ceil(half) + 1) : corners;
        /** @type {(axis: "x" | "y") => number} */
        const mean = (axis) => around.reduce((sum, each) => sum + each[axis], 0) / around.length;
        if (this.hasCorners) this.place = this.#rounded({ x: mean("x"), y: mean("y") });
        this.repaint.now();
        this.dispatchEvent(new Event("move"));
    }

    get #handled() {
        if (!this.look || (this.hasCorners && this.corners.length > HANDLES_MOST)) return [];
        return this.hasCorners ? this.corners : [this.place];
    }

    /** @param {number} index */
    #makeHandle(index) {
        const handle = make("button", { type: "button" });
        /** @type {(offset: number[]) => Point} */
        const screenPoint = ([right, down]) => {
            const { x, y } = worldToScreen(this.#camera.view, this.#handled[index]);
            return { x: x + right, y: y + down };
        };
        handle.onpointerdown = (start) => {
            const grip = screenPoint([-start.clientX, -start.clientY]);
            handle.setPointerCapture(start.pointerId);
            handle.onpointermove = ({ clientX, clientY }) =>
                this.#set(index, this.placeAt({ x: grip.x + clientX, y: grip.y + clientY }));
        };
        handle.onlostpointercapture = () => (handle.onpointermove = null);
        handle.oncontextmenu = (event) => event.preventDefault();
        handle.onkeydown = (event) => {
            const offset = ARROWS[event.key]?.map((each) => each * KEY_STEP);
            if (offset) this.#set(index, this.placeAt(screenPoint(offset)));
            else if (event.key === "Delete" && this.hasCorners) this.removeCorner(index);
            else return;
            event.stopPropagation();
        };
        return handle;
    }

    /** The middle of each edge that is long enough has a button that adds a corner there. */
    #paintSplitters() {
        const { view } = this.#camera;
        const least = SPLITTABLE_LEAST * unitsPerPixel(view);
        const long = (this.#handled.length ? this.#edges : []).flatMap(([from, to], edge) =>
            distanceBetween(from, to) < least ? [] : [edge],
        );
        fill("splitters", long, () =>
            long.map((edge) =>
                make("button", {
                    type: "button",
                    name: `${edge}`,
                    ariaLabel: `Add a corner after corner ${edge + 1}`,
                    onclick: () => this.#insert(edge + 1, this.#rounded(this.#middleOf(edge))),
                }),
            ),
        );
        for (const [i, button] of element("splitters").querySelectorAll("button").entries()) {
            const { x, y } = worldToScreen(view, this.#middleOf(long[i]));
            button.style.translate = `${x}px ${y}px`;
        }
    }

    #paint() {
        const { view } = this.#camera;
        const [handles, places] = [element("handles"), this.#handled];
        handles.dataset.kind = this.hasCorners ? "corners" : "place";
        while (handles.children.length < places.length) {
            handles.append(this.#makeHandle(handles.children.length));
        }
        [...handles.querySelectorAll("button")].forEach((handle, i) => {
            if (i >= places.length) return keepingFocus(() => handle.remove());
            const { x, y } = worldToScreen(view, places[i]);
            handle.style.translate = `${x}px ${y}px`;
            handle.ariaLabel = `${this.hasCorners ? `Corner ${i + 1}` : "The place"}. Arrow keys move it.`;
        });
        this.#paintSplitters();
        element("draft").hidden = !this.look;
        const pin = pinOf({ ...this.look, ...this.geometry, id: "", layer: "" });
        if (this.look) this.#painter.paint(view, [pin], { radius: RADIUS, grown: pin });
    }
}
