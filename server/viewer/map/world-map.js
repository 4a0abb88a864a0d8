// The full-page map, north up: tiles, markers, buttons and readouts around one camera.

import { addressEvents, beginStep } from "../data/address.js";
import { Camera } from "./camera.js";
import { Repaint, isBlank } from "./canvas.js";
import { ColumnReadout } from "./column-readout.js";
import { announce, say } from "../panels/messages.js";
import { canvasElement, element, isMapOpen, setText, showScale } from "../page.js";
import { coordinatesOf } from "./places.js";
import { Tilt } from "../scene/tilt.js";
import { steerByPointer } from "./steering.js";
import { TilePainter } from "./tile-painter.js";
import { keepViewInAddress, viewInAddress } from "./view-address.js";
import * as rules from "./view.js";
import { WorldMarkers } from "../markers/world-markers.js";

/** @import { Area, Point } from "./view.js" */
/** @import { Pin } from "../markers/marker-set.js" */
/** @import { World } from "../data/world.js" */

// Enough for a large, dense screen, and leaves room in the cache for stand-ins and a minimap.
const COVER = { maxTiles: 128, turning: false };
// While a tilted link loads, a coarse flat map stands in for it.
const BRIDGE_COVER = { maxTiles: 4, turning: false };
const MARGIN_SHARE = 0.04;
// Remote lands are mere badges at the very edge of the bounds, which the panels must not cover.
const REMOTE_MARGIN_SHARE = 0.25;
// Going to a marker or a place zooms in at least this far.
const VISIT_MINIMAP_SPANS = 2;
// Reading a canvas back is too slow for every frame.
const BLANK_CHECK_MS = 500;

/** @type {(area: Area | null, share?: number) => Area | null} */
const withMargin = (area, share = MARGIN_SHARE) =>
    area && rules.growArea(area, share * rules.longerSide(area));

export class WorldMap {
    camera = new Camera(element("map"));
    #painter = new TilePainter(canvasElement("tiles"));
    #repaint = new Repaint(() => this.#paintTiles());
    #world;
    #column;
    /** @type {Point | null} */
    #cursor = null;
    /** @type {"home" | "whole" | "followed" | null} What the view keeps to, until it is moved. */
    #anchor = null;
    /** @type {string | undefined} The view stays with this marker, and never leaps to another. */
    #anchorKey;
    /** @type {Area | null} Around the place last asked for, which may lie outside the bounds. */
    #visited = null;
    /** @type {string | null} */
    #followedFloor = null;
    #isBlankCheckDue = false;

    /** @param {World} world */
    constructor(world) {
        const { camera } = this;
        this.#world = world;
        this.#column = new ColumnReadout(world);
        this.markers = new WorldMarkers(world, camera);
        this.tilt = new Tilt(world, camera, () =>
            this.isFollowing ? world.followed?.height : undefined,
        );
        steerByPointer(camera);
        this.#followAddress();

        world.addEventListener("change", () => this.#keepAnchor());
        world.addEventListener("change", () => this.#pointAt(this.#cursor));
        world.addEventListener("switch", () => {
            this.#startOver();
            announce(
                "world",
                `The map has switched to another world, “${world.info.content_key}”.`,
            );
        });
        world.addEventListener("travel", (event) =>
            this.#arrive(/** @type {CustomEvent} */ (event)),
        );
        world.layers.addEventListener("tiles", this.#repaint.soon);
        world.markers.addEventListener("move", () => {
            if (this.#anchor === "followed" && isMapOpen()) this.#keepAnchor();
        });
        this.markers.addEventListener("select", () => this.#keepInAddress());
        this.markers.addEventListener("land", (event) => {
            this.showArea(/** @type {CustomEvent<Area>} */ (event).detail);
        });
        camera.addEventListener("steer", () => (this.#anchor = null));
        camera.addEventListener("zoom", () => this.#anchor !== "followed" && (this.#anchor = null));
        camera.addEventListener("move", () => this.paint());
        this.tilt.addEventListener("frame", () => this.#paintOverLand());
        camera.map.on("resize", () => this.#keepAnchor());
        addressEvents.addEventListener("change", () => this.#followAddress());
        this.#wireCursor();
        this.#wireButtons();
        // The markers wait for the first frame, since thousands of them take a task of their own.
        this.#paintLand();
        this.#pointAt(null);
    }

    paint() {
        this.#paintLand();
        if (!this.camera.view.lens) this.#paintOverLand();
    }

    #paintLand() {
        this.#repaint.now();
        this.tilt.paint();
        showScale(rules.unitsPerPixel(this.camera.view), this.#world.info.unit);
        this.#keepInAddress();
    }

    /** A tilted view does this with each of its frames, so that markers keep to the land. */
    #paintOverLand() {
        this.markers.repaint.now();
        this.#pointAt(this.#cursor);
    }

    /** @param {Pin} pin */
    visit(pin) {
        beginStep();
        this.#anchor = null;
        this.#approach(pin);
        this.#select(pin);
    }

    get isFollowing() {
        return this.#anchor === "followed";
    }

    /** Returns to the followed marker, and stays with it. */
    recall() {
        const { followed } = this.#world;
        if (!followed) return;
        if (this.#anchor !== "followed") beginStep();
        [this.#anchor, this.#anchorKey] = ["followed", followed.key];
        this.#approach(followed);
        this.#world.layers.chooseFloor(this.#world.layers.floorOf(followed));
    }

    /**
     * @param {Area} area
     * @param {number} [leastSpan] Shows a small area with its surroundings.
     */
    showArea(area, leastSpan = 0) {
        const place = this.#placeAround(area);
        beginStep();
        this.#anchor = null;
        this.#limit(area);
        this.camera.glideTo({ ...place, span: Math.max(place.span, leastSpan) });
        this.#keepInAddress();
    }

    /** @param {Pin | null} pin Its floor comes on show. */
    #select(pin) {
        const { layers } = this.#world;
        if (pin) layers.chooseFloor(layers.floorOf(pin));
        this.markers.select(pin);
    }

    /** A finger leaves no cursor behind, though the browser sends mouse events for its tap. */
    #wireCursor() {
        /** @param {PointerEvent} event */
        const point = (event) => {
            const isCursor = event.pointerType !== "touch" && event.type !== "pointerleave";
            this.#pointAt(isCursor ? this.camera.map.mouseEventToContainerPoint(event) : null);
        };
        for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerleave"])) {
            element("map").addEventListener(type, point);
        }
    }

    #wireButtons() {
        element("zoom-in").addEventListener("click", () => this.camera.zoomBy(2));
        element("zoom-out").addEventListener("click", () => this.camera.zoomBy(1 / 2));
        element("recall").addEventListener("click", () => this.recall());
        element("zoom-whole").addEventListener("click", () => this.#keepTo("whole"));
        element("follow").addEventListener("click", () => {
            this.#world.preferences.set("follow", this.markers.selected?.key ?? "");
            this.recall();
            this.markers.select(null);
        });
    }

    get #nearSpan() {
        return VISIT_MINIMAP_SPANS * this.#world.info.minimap_span;
    }

    get #wholeMarginShare() {
        return this.#world.layers.hasRemoteLand ? REMOTE_MARGIN_SHARE : MARGIN_SHARE;
    }

    /** @param {Point} point */
    #approach({ x, y }) {
        this.#limit([x, y, x, y]);
        this.camera.glideTo({ x, y, span: Math.min(this.camera.view.span, this.#nearSpan) });
    }

    /**
     * @param {Area | null} bounds
     * @param {number} [marginShare]
     */
    #placeAround(bounds, marginShare) {
        const area = withMargin(bounds, marginShare);
        const middle = rules.middleOf(area ?? [0, 0, 0, 0]);
        return { ...middle, span: rules.wholeSpan(this.camera.view, area) };
    }

    /** @param {"home" | "whole"} anchor */
    #keepTo(anchor) {
        beginStep();
        this.#anchor = anchor;
        this.#keepAnchor();
        this.#keepInAddress();
    }

    #limit(visited = this.#visited) {
        const { info, bounds } = this.#world;
        this.#visited = visited;
        const reach = bounds && rules.uniteAreas(bounds, visited);
        this.camera.limit(info.zoom, withMargin(reach, this.#wholeMarginShare));
    }

    #keepAnchor() {
        const { followed, home, whole, layers } = this.#world;
        this.#limit();
        if (this.#anchor === "home") this.camera.glideTo(this.#placeAround(home));
        if (this.#anchor === "whole") {
            this.camera.glideTo(this.#placeAround(whole, this.#wholeMarginShare));
        }
        if (this.#anchor === "followed") {
            // A player's marker has another key once they have left or come back.
            const key = this.#world.markers.find(this.#anchorKey ?? "")?.key;
            this.#anchorKey = key ?? this.#anchorKey;
            if (followed && followed.key === this.#anchorKey) this.#keepUpWith(followed);
            else this.#anchor = null;
        }
        const leavesLandOut = this.#anchor === "home" && layers.hasRemoteLand;
        const action = { label: "Show all", run: () => this.#keepTo("whole") };
        say("far-land", leavesLandOut ? "There is more land far from here." : null, action);
    }

    /**
     * The floor changes when the marker's does, so the user may still look at another meanwhile.
     * @param {Pin} followed
     */
    #keepUpWith(followed) {
        const floor = this.#world.layers.floorOf(followed);
        this.camera.centreOn(followed);
        if (floor === this.#followedFloor) return;
        this.#followedFloor = floor;
        this.#world.layers.chooseFloor(floor);
    }

    /**
     * The view holds still within a season. It leaves for another's land only if it shows none.
     * @param {CustomEvent<{isNewSeason: boolean}>} event
     */
    #arrive({ detail: { isNewSeason } }) {
        const { bounds } = this.#world.layers;
        const seesLand = bounds && rules.areasOverlap(bounds, rules.visibleArea(this.camera.view));
        if (isNewSeason && !seesLand) this.#startOver();
    }

    #followAddress() {
        const { centre, span, selected, problem } = viewInAddress(this.#world);
        this.#anchor = centre ? null : "home";
        this.#limit(centre && [centre.x, centre.y, centre.x, centre.y]);
        const place = centre && { x: centre.x, y: centre.y, span: span ?? this.#nearSpan };
        this.camera.jumpTo(place ?? this.#placeAround(this.#world.home));
        this.#select(selected);
        announce("address", problem);
    }

    /** Places of the old world mean nothing in the new one. */
    #startOver() {
        this.#anchor = "home";
        this.#limit(null);
        this.camera.jumpTo(this.#placeAround(this.#world.home));
        this.markers.select(null);
    }

    #keepInAddress() {
        const { home, whole } = this.#world;
        const { selected } = this.markers;
        const isHome =
            this.#anchor === "home" || (this.#anchor === "whole" && `${home}` === `${whole}`);
        keepViewInAddress(this.#world, isHome && !selected ? null : this.camera, selected);
        if (this.#anchor !== "home") say("far-land", null);
    }

    #paintTiles() {
        const { view } = this.camera;
        const cover = this.tilt.isAwaited ? BRIDGE_COVER : COVER;
        if (isMapOpen() && !view.lens) this.#painter.paint(view, this.#world.layers.sheets, cover);
        else this.#painter.rest();
        // A tilted view has more use for the flat one's memory.
        if (view.lens) canvasElement("tiles").width = 0;
        if (!this.#isBlankCheckDue) setTimeout(() => this.#explainBlank(), BLANK_CHECK_MS);
        this.#isBlankCheckDue = true;
    }

    #explainBlank() {
        const { sheets, floors, when } = this.#world.layers;
        this.#isBlankCheckDue = false;
        const mayBeFog = (sheets.length || floors.length) && isMapOpen() && !this.markers.showsLand;
        if (sheets.length && sheets.every(({ opacity }) => !opacity)) {
            say("blank", "The opacity of every layer on show is 0. Raise it under Layers.");
        } else if (mayBeFog && (this.tilt.isBlank ?? isBlank(canvasElement("tiles")))) {
            const action = { label: "Find land", run: () => this.#keepTo("home") };
            const fog = when
                ? "Nothing had been explored here yet."
                : "Nothing has been explored here.";
            say("blank", floors.length ? "This floor has no land here." : fog, action);
        } else {
            say("blank", null);
        }
    }

    /** @param {Point | null} cursor Without one, as on a phone, the middle counts. */
    #pointAt(cursor) {
        this.#cursor = cursor;
        const { view, centre } = this.camera;
        const aim = cursor ?? (view.lens && { x: view.width / 2, y: view.height / 2 });
        const point = aim ? rules.screenToWorld(view, aim) : centre;
        setText("coordinates", coordinatesOf(this.#world.info, point));
        this.#column.pointAt(point);
    }
}
