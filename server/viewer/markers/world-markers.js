// The world map's markers. Hovering names one; a click keeps its card open, with a Follow button.
// Land that is too small to see gets a badge too, and a click on that goes there.

import { Repaint } from "../map/canvas.js";
import { factsOf, isClaim } from "./claims.js";
import { MarkerPainter } from "./marker-painter.js";
import { isShownOn, nameOf, pinOf } from "./marker-set.js";
import { canvasElement, element, isMapOpen, keepingFocus, setText, whereIs } from "../page.js";
import { iconEvents } from "./sprites.js";
import {
    areasOverlap,
    clamp,
    longerSide,
    middleOf,
    screenToWorld,
    unitsPerPixel,
    visibleArea,
    worldToScreen,
} from "../map/view.js";

/** @import { Area, Point, Size, View } from "../map/view.js" */
/** @import { Info } from "../data/api.js" */
/** @import { Camera } from "../map/camera.js" */
/** @import { Pin } from "./marker-set.js" */
/** @import { World } from "../data/world.js" */

const RADIUS = 13;
const RADIUS_ON_PHONES = 11;
const PHONE_WIDTH = 600;
const LABEL_GAP = 24;
const LABEL_MARGIN = 8;
const LAND_PIXELS_LEAST = 8;
const LAND = { id: "", layer: "", name: "Explored land", icon: "mountain", edge: true };

/** Sends "select" when the selection has changed, and "land" with the area of a clicked land. */
export class WorldMarkers extends EventTarget {
    repaint = new Repaint(() => this.#paint());
    #painter = new MarkerPainter(canvasElement("markers"));
    #world;
    #camera;
    /** @type {Pin | null} */
    #hovered = null;
    /** @type {Pin | null} One without an id is a bare place. */
    selected = null;
    /** @type {Point | null} Where the selected shape was clicked, which is where its card goes. */
    #clicked = null;
    /** @type {Map<Pin | null, Area>} The badges of small lands, as last painted. */
    #lands = new Map();

    /**
     * @param {World} world
     * @param {Camera} camera
     */
    constructor(world, camera) {
        super();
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
            const pin = this.#painter.markerAt(containerPoint);
            const land = this.#lands.get(pin);
            if (pin) this.select(land ? null : pin);
            else this.#selectShapeAt(containerPoint);
            if (land) this.dispatchEvent(new CustomEvent("land", { detail: land }));
        });
    }

    /** Whether the badge of a small land is in view. */
    get showsLand() {
        const area = visibleArea(this.#camera.view);
        return [...this.#lands.values()].some((land) => areasOverlap(land, area));
    }

    /** @param {Point} point On the screen. */
    markerAt(point) {
        return this.#painter.markerAt(point);
    }

    /** @param {Pin | null} pin */
    select(pin) {
        if (pin?.key !== this.selected?.key) this.#clicked = null;
        this.selected = pin;
        this.#hovered = null;
        this.repaint.soon();
        this.dispatchEvent(new Event("select"));
    }

    /**
     * A second click on a shape closes its card, since a claim may fill the screen.
     * @param {Point} point On the screen.
     */
    #selectShapeAt(point) {
        const shape = this.#painter.shapeAt(point);
        this.select(shape === this.selected ? null : shape);
        this.#clicked = this.selected && screenToWorld(this.#camera.view, point);
    }

    /** @param {Pin | null} pin */
    #hover(pin) {
        if (pin === this.#hovered) return;
        this.#hovered = pin;
        element("map").classList.toggle("over-marker", pin !== null);
        this.repaint.soon();
    }

    /**
     * Lands within the main area count as one.
     * @param {View} view
     */
    #smallLands(view) {
        const { lands, mainArea } = this.#world.layers;
        /** @type {(area: Area) => boolean} */
        const isSmall = (area) => longerSide(area) < LAND_PIXELS_LEAST * unitsPerPixel(view);
        const remote = lands.filter((land) => mainArea && !areasOverlap(land, mainArea));
        const small = [...(mainArea ? [mainArea] : []), ...remote].filter(isSmall);
        return new Map(small.map((land) => [pinOf({ ...LAND, ...middleOf(land) }), land]));
    }

    #paint() {
        if (!isMapOpen()) return;
        const { markers, info, followed, layers } = this.#world;
        const { view } = this.#camera;
        /** @type {(pin: Pin) => boolean} */
        const isOnFloor = (pin) => layers.isOnFloor(pin, layers.floor);
        /** @type {(pin: Pin | null) => Pin | null} It may have been replaced or removed. */
        const current = (pin) => {
            const found = pin?.id ? markers.find(pin.key) : pin;
            return found && isOnFloor(found) ? found : null;
        };
        if (current(this.selected) !== this.selected) this.select(current(this.selected));
        const grown = current(this.#hovered) ?? this.selected;

        const lands = (this.#lands = this.#smallLands(view));
        const shown = markers.shown.filter((pin) => isShownOn(pin, "map") && isOnFloor(pin));
        const pins = [...shown, ...lands.keys()];
        const radius = view.width > PHONE_WIDTH ? RADIUS : RADIUS_ON_PHONES;
        this.#painter.paint(view, pins, { radius, names: true, followed, grown });

        const place = (grown === this.selected && this.#clicked) || grown;
        const at = place && worldToScreen(view, place);
        const isInView = at && at.x > 0 && at.y > 0 && at.x < view.width && at.y < view.height;
        if (element("label").hidden !== !isInView) {
            keepingFocus(() => (element("label").hidden = !isInView));
        }
        if (!grown || !isInView) return;
        setText("label-name", nameOf(grown));
        setText("label-place", whereIs(this.#world, grown));
        setText("label-description", grown.description ?? "");
        setText("label-owner", [ownerOf(info, grown), ...factsOf(grown)].join("\n").trim());
        element("follow").hidden = grown !== this.selected || !grown.id || isClaim(grown);
        placeLabel(at, view);
    }
}

/** @type {(info: Info, pin: Pin) => string} Whose shared waypoint it is, if it is one. */
function ownerOf({ layers, you }, { id, layer }) {
    const player = id !== "live" && layer.match(/^shared\.(.+)/)?.[1];
    if (!player) return "";
    if (player === you?.player) return "Shared by you";
    return `Shared by ${layers.find(({ name }) => name === layer)?.title ?? player}`;
}

/**
 * Above the point, or else below it, or else beside it; never over the heading or past an edge.
 * @type {(point: Point, screen: Size) => void}
 */
function placeLabel(point, screen) {
    const label = element("label");
    const farthest = screen.width - label.offsetWidth - LABEL_MARGIN;
    const highest = element("heading").getBoundingClientRect().bottom + LABEL_MARGIN;
    const lowest = screen.height - label.offsetHeight - LABEL_MARGIN;
    const fitting = [point.y - LABEL_GAP - label.offsetHeight, point.y + LABEL_GAP].find(
        (top) => top >= highest && top <= lowest,
    );
    const beside =
        point.x > screen.width / 2 ? point.x - LABEL_GAP - label.offsetWidth : point.x + LABEL_GAP;
    const left = clamp(fitting ? point.x - label.offsetWidth / 2 : beside, LABEL_MARGIN, farthest);
    const top = fitting ?? clamp(point.y - label.offsetHeight / 2, highest, lowest);
    label.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}
