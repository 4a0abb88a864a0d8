// One box that finds markers by name, id or group, and goes to coordinates.

import { closeDrawer } from "./drawers.js";
import { nameOf, pinOf } from "./marker-set.js";
import { badgeElement, coordinatesOf, element, inputElement, make, setText } from "./page.js";
import { distanceBetween } from "./view.js";

/** @import { Point } from "./view.js" */
/** @import { Info } from "./api.js" */
/** @import { Pin } from "./marker-set.js" */
/** @import { World } from "./world.js" */
/** @import { WorldMap } from "./world-map.js" */

const RESULTS_MOST = 30;

/** @type {(text: string) => string} Without case or accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Reads "120, -40" and "x 120 z -40" in the game's axes. Of three numbers the middle is a height.
 * @type {(info: Info, text: string) => Pin[]}
 */
function placeIn({ axes }, text) {
    const words =
        folded(text)
            .replaceAll("−", "-")
            .match(/[-+]?\d+(\.\d+)?|\p{L}+/gu) ?? [];
    const axisNames = ["x", "y", "z", folded(axes.x.name), folded(axes.y.name)];
    const numbers = words.filter((word) => !axisNames.includes(word)).map(Number);
    if (numbers.length < 2 || numbers.length > 3 || !numbers.every(Number.isFinite)) return [];
    const [x, y] = [numbers[0] * axes.x.sign, numbers[numbers.length - 1] * axes.y.sign];
    return [pinOf({ id: "", layer: "", name: "This place", x, y })];
}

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
            worldMap.visit(pin);
        };
        const name = make("span", { dir: "auto" }, pin.id ? nameOf(pin) : "Go to");
        const place = make("small", {}, coordinatesOf(world.info, pin));
        return make("button", { className: "row", onclick }, badgeElement(pin), name, place);
    }

    function show() {
        const text = box.value.trim();
        const markers = markersMatching(world.markers.listed, text, worldMap.camera.view);
        const found = [...placeIn(world.info, text), ...markers];
        element("results").replaceChildren(...found.slice(0, RESULTS_MOST).map(resultOf));
        const more = found.length - RESULTS_MOST;
        const rest = more > 0 ? `${more.toLocaleString("en")} more` : "";
        setText("results-note", found.length || !text ? rest : "Nothing found");
    }

    box.addEventListener("input", show);
    drawer.addEventListener("open", () => {
        box.focus();
        box.select();
        show();
    });
    drawer.addEventListener("keydown", (event) => {
        const stops = [box, ...element("results").querySelectorAll("button")];
        const at = stops.findIndex((stop) => stop === event.target);
        if (event.key === "ArrowDown") stops[at + 1]?.focus();
        else if (event.key === "ArrowUp") stops[at - 1]?.focus();
        else if (event.key === "Enter" && at === 0) stops[1]?.click();
        else return;
        event.preventDefault();
    });
}
