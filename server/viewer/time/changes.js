// Highlights the land that differs between a moment and the time on show, and leads from place to
// place. The address's `since` names the moment, or says "previous" for the one before.

import { addressEvents, changeAddress, query } from "../data/address.js";
import { fetchChanges, inParts, reasonOf } from "../data/api.js";
import { clearTo, contextOf, inDevicePixels } from "../map/canvas.js";
import { titleOfMoment } from "./dates.js";
import { canvasElement, counted, element, fill, inputElement, setText } from "../page.js";
import { placesOf } from "./places-of-change.js";
import { isForTheMap } from "../map/steering.js";
import { areasOverlap, growArea, visibleArea, worldToScreen } from "../map/view.js";

/** @import { Area, View } from "../map/view.js" */
/** @import { Layer, When } from "../data/api.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */
/** @typedef {{areas: Area[], places: Area[], summary: string}} Comparison */
/** @typedef {{choice: string | null, since: string | null, season: string, when: When | null}} Span */

const PREVIOUS = "previous";
/** @type {Record<string, 1 | -1>} */
const PLACE_KEYS = { j: 1, k: -1 };
const PAGES_MOST = 16;
const AREAS_MOST = 20_000;
const PLACE_CELL_PIXELS = 32;
const OUTLINE_WIDTH = 2;
// Seen from afar, a single chunk still gets a mark of this many CSS pixels.
const MARK_LEAST = 4;

/** @type {(summary: string) => Comparison} */
const nothing = (summary) => ({ areas: [], places: [], summary });

/** @type {(layers: Layer[], times: Record<string, string>, scale: number) => Promise<Comparison>} */
async function compare(layers, times, scale) {
    /** @type {Area[]} */
    let areas = [];
    let isCut = false;
    for (const part of inParts(layers)) {
        let [cursor, pages] = [/** @type {string | null} */ (""), 0];
        while (cursor !== null && pages++ < PAGES_MOST && areas.length < AREAS_MOST) {
            const page = await fetchChanges(part, { ...times, cursor });
            [areas, cursor] = [areas.concat(page.areas), page.next];
        }
        isCut ||= cursor !== null;
    }
    const places = placesOf(areas, PLACE_CELL_PIXELS * scale);
    const found = places.length ? counted(places.length, "place") : "No land changed";
    const summary = isCut ? `${found}, and more than fit. Compare nearer moments` : found;
    return { areas, places, summary };
}

/**
 * The rest of the map is dimmed, which leaves the changes in their true colours. Clearing the areas
 * after filling their surroundings draws one outline around all that touch.
 * @type {(context: CanvasRenderingContext2D, cssView: View, areas: Area[]) => void}
 */
function paint(context, cssView, areas) {
    const view = { ...cssView, ...inDevicePixels(cssView) };
    const visible = visibleArea(view);
    const boxes = areas
        .filter((area) => areasOverlap(area, visible))
        .map(([west, south, east, north]) => {
            const first = worldToScreen(view, { x: west, y: north });
            const last = worldToScreen(view, { x: east, y: south });
            const lack =
                MARK_LEAST * devicePixelRatio - Math.min(last.x - first.x, last.y - first.y);
            return growArea([first.x, first.y, last.x, last.y], Math.max(lack, 0) / 2);
        });
    /** @type {(box: Area) => [x: number, y: number, width: number, height: number]} */
    const rectangleOf = (box) => {
        const [left, top, right, bottom] = box.map(Math.round);
        return [left, top, right - left, bottom - top];
    };
    clearTo(context, view);
    context.fillStyle = "#10141c8c";
    context.fillRect(0, 0, view.width, view.height);
    context.fillStyle = "#ff4fd8";
    const outline = OUTLINE_WIDTH * devicePixelRatio;
    for (const box of boxes) context.fillRect(...rectangleOf(growArea(box, outline)));
    for (const box of boxes) context.clearRect(...rectangleOf(box));
}

/**
 * Gives a function that ends the comparison.
 * @type {(world: World, worldMap: WorldMap, timeline: Timeline) => () => void}
 */
export function wireChanges(world, worldMap, timeline) {
    const context = contextOf(canvasElement("changed"));
    let comparison = nothing("");
    let place = -1;
    /** What the comparison is of, or is to be. */
    let subject = "";
    let [isDue, isBusy] = [false, false];
    /** @type {Span} The two times that are compared. */
    let span = { choice: null, since: null, season: "", when: null };
    let wantsBefore = false;

    const chosen = () => query().get("since");

    /** The id of the moment to compare with, if there is one. */
    function since() {
        const { moments } = timeline;
        const index = moments.findIndex(({ id }) => `${id}` === world.when?.at);
        const before = moments[(index < 0 ? moments.length : index) - 1];
        if (chosen() === PREVIOUS) return before ? `${before.id}` : null;
        const isTime = /\D/.test(chosen() ?? "");
        return isTime || moments.some(({ id }) => `${id}` === chosen()) ? chosen() : null;
    }

    /** A look at the earlier time keeps the comparison, unless one is stepping through them all. */
    const isLookingBefore = () =>
        chosen() === span.choice &&
        world.when?.season === span.season &&
        world.when.at === span.since &&
        !timeline.isPlaying &&
        (wantsBefore || place >= 0 || chosen() !== PREVIOUS);

    function toggleBefore() {
        if (!span.since) return;
        wantsBefore = !isLookingBefore();
        timeline.go(wantsBefore ? { season: span.season, at: span.since } : span.when);
    }

    function repaint() {
        const { view } = worldMap.camera;
        // A tilted view paints them on its land.
        context.canvas.hidden = !comparison.areas.length || Boolean(view.lens);
        if (!context.canvas.hidden) paint(context, view, comparison.areas);
    }

    /** @param {Comparison} fresh */
    function take(fresh) {
        const { areas } = (comparison = fresh);
        const since = { season: span.season, at: span.since ?? "" };
        worldMap.tilt.compare(areas.length ? { since, areas } : null);
    }

    function show() {
        const { places, summary } = comparison;
        element("compare").ariaPressed = String(chosen() !== null);
        element("changes").hidden = chosen() === null;
        element("before").ariaPressed = String(isLookingBefore());
        element("before").ariaDisabled = String(!span.since);
        for (const id of ["previous-place", "next-place"]) {
            element(id).ariaDisabled = String(!places.length);
        }
        setText("places", place < 0 ? summary : `Place ${place + 1} of ${places.length}`);
        if (chosen() === null) return;
        const { moments } = timeline;
        fill("since", moments, () => [
            new Option("previous moment", PREVIOUS),
            ...moments.map((moment) => new Option(titleOfMoment(moment), `${moment.id}`)).reverse(),
        ]);
        inputElement("since").value = chosen() ?? "";
    }

    /** @returns {Promise<Comparison>} */
    async function read() {
        if (!span.since) return nothing(timeline.list ? "No moment is earlier" : "");
        const times = { ...span.when, since: span.since };
        return compare(world.layers.visible, times, world.info.scale).catch((error) =>
            nothing(reasonOf(error)),
        );
    }

    /** One comparison is read at a time, and only that of the latest subject is shown. */
    async function refresh() {
        isDue = true;
        if (isBusy) return;
        for (isBusy = true; isDue;) {
            const asked = subject;
            isDue = false;
            const fresh = await read();
            if (asked !== subject) continue;
            take(fresh);
            if (place >= fresh.places.length) place = -1;
            show();
            repaint();
        }
        isBusy = false;
    }

    function review() {
        const names = world.layers.visible.map(({ name }) => name);
        // A moment belongs to one season, and may be deleted.
        if (timeline.list && chosen() && chosen() !== PREVIOUS && !since()) return choose(PREVIOUS);
        if (!isLookingBefore()) {
            const { when, info } = world;
            span = { choice: chosen(), since: since(), season: info.content_key, when };
            wantsBefore &&= timeline.isTravelling;
        }
        const wanted = chosen() && JSON.stringify([span, names, !timeline.list]);
        if ((wanted ?? "") !== subject) {
            [subject, place] = [wanted ?? "", -1];
            // While it plays, the old highlight stays until the next is in, or the map would flicker.
            if (!wanted || !timeline.isPlaying) take(nothing("Comparing…"));
            repaint();
            if (wanted) refresh();
        }
        show();
    }

    /** @param {string | null} since */
    function choose(since) {
        changeAddress({ since });
        review();
    }

    /** @param {1 | -1} direction */
    function visit(direction) {
        const { length } = comparison.places;
        if (!length) return;
        place = (Math.max(place, direction < 0 ? 0 : -1) + direction + length) % length;
        worldMap.showArea(comparison.places[place], world.info.minimap_span);
        show();
    }

    element("compare").addEventListener("click", () => choose(chosen() ? null : PREVIOUS));
    element("since").addEventListener("change", () => choose(inputElement("since").value));
    element("before").addEventListener("click", toggleBefore);
    element("previous-place").addEventListener("click", () => visit(-1));
    element("next-place").addEventListener("click", () => visit(1));
    addEventListener("keydown", (event) => {
        const direction = PLACE_KEYS[event.key.toLowerCase()];
        if (direction && isForTheMap(event)) visit(direction);
        if (event.key.toLowerCase() === "b" && isForTheMap(event)) toggleBefore();
    });
    for (const source of [timeline, world.layers, addressEvents]) {
        source.addEventListener("change", review);
    }
    world.addEventListener("describe", () => subject && !span.when && refresh());
    world.addEventListener("history", () => subject && refresh());
    worldMap.camera.addEventListener("move", repaint);
    review();
    return () => choose(null);
}
