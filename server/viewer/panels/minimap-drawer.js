// The minimap's settings. Each control is named after the preference that it sets.

import { nameOf } from "../markers/marker-set.js";
import { element, fill, inputElement } from "../page.js";

/** @import { Minimap } from "../map/minimap.js" */
/** @import { Values } from "../data/preferences.js" */
/** @import { World } from "../data/world.js" */

const CHOICES_MOST = 200;

/** @param {World} world */
function showFollowed({ markers, followed }) {
    const movers = markers.movers.slice(0, CHOICES_MOST);
    const choices = followed && !movers.includes(followed) ? [followed, ...movers] : movers;
    const content = choices.map((pin) => [nameOf(pin), pin.key]);
    fill("followed", content, () => content.map(([name, key]) => new Option(name, key)));
    inputElement("followed").value = followed?.key ?? "";
    inputElement("followed").disabled = !choices.length;
    element("nobody").hidden = followed !== null;
}

/** @type {(world: World, minimap: Minimap) => void} */
export function wireMinimapDrawer(world, minimap) {
    const drawer = element("minimap-drawer");
    const { preferences } = world;
    /** @type {(input: HTMLInputElement) => keyof Values} */
    const preferenceOf = (input) => /** @type {keyof Values} */ (input.name);

    // The zoom slider runs over doublings, from far to near.
    const show = () => {
        if (drawer.hidden) return;
        showFollowed(world);
        const { nearest, farthest } = minimap.limits;
        const range = {
            min: -Math.ceil(Math.log2(farthest)),
            max: -Math.floor(Math.log2(nearest)),
        };
        Object.assign(inputElement("minimap-zoom"), range);
        const values = { ...preferences.values, span: -Math.log2(minimap.span) };
        for (const input of drawer.querySelectorAll("input")) {
            const value = values[preferenceOf(input)];
            if (input.type === "checkbox") input.checked = Boolean(value);
            else if (input.type === "radio") input.checked = input.value === value;
            else if (input !== document.activeElement) input.value = String(value);
        }
    };
    drawer.addEventListener("input", (event) => {
        const input = /** @type {HTMLInputElement} */ (event.target);
        const name = preferenceOf(input);
        if (name === "span") preferences.set(name, 2 ** -input.valueAsNumber);
        else preferences.set(name, input.type === "checkbox" ? input.checked : input.value);
    });
    drawer.addEventListener("open", show);
    world.addEventListener("change", show);
    preferences.addEventListener("change", show);
}
