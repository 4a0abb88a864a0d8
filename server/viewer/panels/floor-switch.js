// The switch between floors. The place and the zoom stay as they are.

import { beginStep } from "../data/address.js";
import { titleOf } from "../map/layers.js";
import { element, fill, inputElement, isMapOpen } from "../page.js";
import { isForTheMap } from "../map/steering.js";

/** @import { World } from "../data/world.js" */

/** @type {Record<string, number>} By position, beside the keys that pan and zoom. */
const FLOOR_KEYS = { KeyR: 1, KeyF: -1 };

/** @param {World} world */
export function wireFloorSwitch({ layers }) {
    const position = () => layers.floors.findIndex(({ name }) => name === layers.floor);

    function show() {
        const content = layers.floors.map((floor) => [titleOf(floor), floor.name]).reverse();
        element("floors").hidden = content.length < 2;
        fill("floor", content, () => content.map(([title, name]) => new Option(title, name)));
        inputElement("floor").value = layers.floor ?? "";
        element("floor-down").ariaDisabled = String(position() === 0);
        element("floor-up").ariaDisabled = String(position() === content.length - 1);
    }

    /** @param {string | undefined} name */
    function choose(name) {
        if (!name) return;
        beginStep();
        layers.chooseFloor(name);
    }

    /** @param {number} steps */
    const climb = (steps) => choose(layers.floors[position() + steps]?.name);

    element("floor").addEventListener("change", () => choose(inputElement("floor").value));
    element("floor-up").addEventListener("click", () => climb(1));
    element("floor-down").addEventListener("click", () => climb(-1));
    addEventListener("keydown", (event) => {
        if (event.code in FLOOR_KEYS && isMapOpen() && isForTheMap(event)) {
            climb(FLOOR_KEYS[event.code]);
        }
    });
    layers.addEventListener("change", show);
    show();
}
