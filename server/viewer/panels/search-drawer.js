// One box that finds markers by name, id or group, and goes to coordinates.

import { closeDrawer } from "./drawers.js";
import { nameOf, placePin } from "../markers/marker-set.js";
import { badgeElement, element, fill, inputElement, make, restFocus, setText } from "../page.js";
import { coordinatesOf, folded, readPlace } from "../map/places.js";
import { distanceBetween } from "../map/view.js";

/** @import { Point } from "../map/view.js" */
/** @import { Pin } from "../markers/marker-set.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */

const RESULTS_MOST = 30;

/**
 * Names that begin with the text come first, then the nearest.
 * @type {(pins: Pin[], text: string, from: Point) => Pin[]}
 */
function markersMatching(pins, text, from) {
    const words = folded(text).split(/\s+/);
    return pins
        .map((pin) => ({ pin, about: folded(`${nameOf(pin)} ${pin.id} ${pin.group}`) }))
        .filter(({ about }) => words.every((word) => about.includes(word)))
        .map(({ pin, about }) => ({ pin, lag: about.startsWith(words[0]) ? 0 : 1 }))
        .sort(
            (a, b) => a.lag - b.lag || distanceBetween(from, a.pin) - distanceBetween(from, b.pin),
        )
        .map(({ pin }) => pin);
}

/** @type {(world: World, worldMap: WorldMap) => void} */
export function wireSearchDrawer(world, worldMap) {
    const [drawer, box] = [element("search-drawer"), inputElement("search")];

    /** @type {(pin: Pin) => HTMLElement} */
    function resultOf(pin) {
        const onclick = () => {
            closeDrawer();
            restFocus();
            worldMap.visit(world.markers.find(pin.key) ?? pin);
        };
        const name = make("span", { dir: "auto" }, pin.id ? nameOf(pin) : "Go to");
        const place = make("small", {}, coordinatesOf(world.info, pin));
        const properties = { className: "row", name: pin.key, onclick };
        return make("button", properties, badgeElement(pin), name, place);
    }

    function show() {
        if (drawer.hidden) return;
        const text = box.value.trim();
        const { place, refusal } = readPlace(world.info, text);
        const markers = markersMatching(world.markers.listed, text, worldMap.camera.view);
        const found = place ? [placePin(place), ...markers] : markers;
        const results = found.slice(0, RESULTS_MOST);
        const content = results.map((pin) => [pin.key, pin.name, pin.x, pin.y]);
        fill("results", content, () => results.map(resultOf));
        const more = found.length - RESULTS_MOST;
        const rest = more > 0 ? `${more.toLocaleString("en")} more` : "";
        setText("results-note", found.length || !text ? rest : (refusal ?? "Nothing found"));
    }

    box.addEventListener("input", show);
    world.addEventListener("change", show);
    drawer.addEventListener("open", () => {
        box.focus();
        box.select();
        show();
    });
    drawer.addEventListener("keydown", (event) => {
        const stops = [box, ...element("results").querySelectorAll("button")];
        const at = stops.findIndex((stop) => stop === event.target);
        // Typing goes on in the box, wherever in the list the focus is.
        if (at > 0 && /^(.|Backspace|Dead|Process)$/u.test(event.key)) return box.focus();
        if (event.key === "ArrowDown") stops[at + 1]?.focus();
        else if (event.key === "ArrowUp") stops[at - 1]?.focus();
        else if (event.key === "Enter" && at === 0) stops[1]?.click();
        else return;
        event.preventDefault();
    });
}
