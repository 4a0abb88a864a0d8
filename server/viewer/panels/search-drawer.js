// One box that finds markers by name, id or group, and goes to coordinates.

import { fetchMaps } from "../data/api.js";
import { closeDrawer } from "./drawers.js";
import { goToMap } from "./map-choice.js";
import { nameOf, placePin } from "../markers/marker-set.js";
import {
    badgeElement,
    element,
    fill,
    inputElement,
    make,
    restFocus,
    setText,
    whereIs,
} from "../page.js";
import { peopleOf } from "../markers/claims.js";
import { folded, readPlace } from "../map/places.js";
import { distanceBetween } from "../map/view.js";

/** @import { Point } from "../map/view.js" */
/** @import { Reading } from "../map/places.js" */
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
        .map((pin) => ({
            pin,
            about: folded([nameOf(pin), pin.id, pin.group, ...peopleOf(pin)].join(" ")),
        }))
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

    /** @type {Pin[]} */
    let results = [];
    /** @type {Awaited<ReturnType<typeof fetchMaps>> | null} Read once a dimension is named. */
    let maps = null;

    /** @type {(pin: Pin, map?: {id: string, name: string}) => HTMLElement} */
    function resultOf(pin, map) {
        const onclick = () => {
            const place = { "#x": null, "#y": null, "#marker": null, "#pin": `${pin.x},${pin.y}` };
            if (map) return goToMap(map.id, world.info.id, { ...place, season: null, at: null });
            closeDrawer();
            restFocus();
            worldMap.visit(world.markers.find(pin.key) ?? pin);
        };
        const goTo = map ? `Go to ${map.name || map.id}` : "Go to";
        const name = make("span", { dir: "auto" }, pin.id ? nameOf(pin) : goTo);
        const properties = { className: "row", name: pin.key, onclick };
        return make("button", properties, badgeElement(pin), name, make("small", {}));
    }

    /** The rows stay while their markers move, so that a click on one is never lost. */
    function showPlaces() {
        if (drawer.hidden) return;
        for (const [i, small] of element("results").querySelectorAll("small").entries()) {
            const place = whereIs(world, world.markers.find(results[i].key) ?? results[i]);
            if (small.textContent !== place) small.textContent = place;
        }
    }

    /**
     * A pasted command may name another dimension than this map's.
     * @type {(text: string) => Reading & {map?: {id: string, name: string}}}
     */
    function readDestination(text) {
        const reading = readPlace(world.info, text);
        const [{ dimension }, own] = [reading, world.info.dimension];
        if (!dimension || dimension === (own ?? "minecraft:overworld")) return reading;
        if (!maps) {
            fetchMaps().then(
                (read) => ((maps = read), show()),
                () => {},
            );
            return { refusal: `Looking for the map of ${dimension}…` };
        }
        const map = maps.find((each) => each.dimension === dimension);
        return map ? { ...reading, map } : { refusal: `There is no map of ${dimension}.` };
    }

    function show() {
        if (drawer.hidden) return;
        const text = box.value.trim();
        const { place, map, refusal } = readDestination(text);
        const markers = markersMatching(world.markers.listed, text, worldMap.camera.view);
        const found = place ? [placePin(place), ...markers] : markers;
        results = found.slice(0, RESULTS_MOST);
        const content = [
            place,
            map,
            results.map((pin) => [pin.key, pin.name, pin.icon, pin.color]),
        ];
        fill("results", content, () =>
            results.map((pin) => resultOf(pin, pin.id ? undefined : map)),
        );
        showPlaces();
        const more = found.length - RESULTS_MOST;
        const rest = more > 0 ? `${more.toLocaleString("en")} more` : "";
        setText("results-note", found.length || !text ? rest : (refusal ?? "Nothing found"));
    }

    box.addEventListener("input", show);
    world.addEventListener("change", show);
    world.markers.addEventListener("move", showPlaces);
    drawer.addEventListener("open", () => {
        maps = null;
        box.focus();
        box.select();
        show();
    });
    drawer.addEventListener("keydown", (event) => {
        const stops = [box, ...element("results").querySelectorAll("button")];
        const at = stops.findIndex((stop) => stop === event.target);
        // Typing goes on in the box, wherever in the list the focus is.
        if (at > 0 && /^(\S|Backspace|Dead|Process)$/u.test(event.key)) return box.focus();
        if (event.key === "ArrowDown") stops[at + 1]?.focus();
        else if (event.key === "ArrowUp") stops[at - 1]?.focus();
        else if (event.key === "Enter" && at === 0) stops[1]?.click();
        else return;
        event.preventDefault();
    });
}
