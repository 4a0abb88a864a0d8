// The choice of layers and marker groups.

import { WORLD, isGround, titleOf } from "../map/layers.js";
import { largestClaims, legendRow } from "./claims-legend.js";
import { closeDrawer } from "./drawers.js";
import { announce } from "./messages.js";
import { badgeElement, element, fill, make, restFocus } from "../page.js";

/** @import { Layer } from "../data/api.js" */
/** @import { Pin } from "../markers/marker-set.js" */
/** @import { WorldMap } from "../map/world-map.js" */
/** @import { World } from "../data/world.js" */

const NONE_LEFT = "The map needs at least one layer, so it shows all the land that you can see.";

/** @type {(a: string, b: string) => number} */
const alphabetical = (a, b) => a.localeCompare(b, undefined, { numeric: true });

/** @type {(a: Layer, b: Layer) => number} */
const worldFirst = (a, b) =>
    Number(b.name === WORLD) - Number(a.name === WORLD) || alphabetical(titleOf(a), titleOf(b));

/** @type {(name: string, set: (on: boolean) => void, ...label: Node[]) => HTMLElement} */
function checkRow(name, set, ...label) {
    const box = make("input", { type: "checkbox", name });
    box.addEventListener("change", () => set(box.checked));
    return make("label", { className: "row" }, box, ...label);
}

/** @type {(world: World, layer: Layer) => HTMLElement} */
function layerRow({ layers }, layer) {
    const { name } = layer;
    const title = name === WORLD && !layer.title ? "Everything explored" : titleOf(layer);
    const text = make("span", { className: isGround(name) || layer.title ? "" : "word" }, title);
    /** @param {boolean} on */
    const choose = (on) => announce("choice", layers.choose(name, on) ? null : NONE_LEFT);
    const row = checkRow(name, choose, text);
    if (isGround(name)) return row;
    const slider = make("input", { type: "range", name, min: "0", max: "1", step: "0.05" });
    slider.ariaLabel = `Opacity of ${title}`;
    slider.oninput = () => layers.setOpacity(name, slider.valueAsNumber);
    return make("div", { className: "pair" }, row, slider);
}

/** @param {World} world */
function showLayers(world) {
    const { layers } = world;
    for (const id of ["ground", "overlays"]) {
        const members = layers.all.filter(({ name }) => isGround(name) === (id === "ground"));
        members.sort(worldFirst);
        const content = members.map(({ name, title }) => [name, title]);
        fill(id, content, () => members.map((layer) => layerRow(world, layer)));
        for (const input of element(id).querySelectorAll("input")) {
            if (input.type === "checkbox") input.checked = layers.isShown(input.name);
            else {
                input.valueAsNumber = layers.opacityOf(input.name);
                input.disabled = !layers.isShown(input.name);
            }
        }
    }
}

/** @type {(world: World, visit: (claim: Pin) => void) => void} */
function showGroups(world, visit) {
    const groups = [...world.markers.groups].sort(([a], [b]) => alphabetical(a, b));
    const legends = groups.map(([name, members]) =>
        world.preferences.hiddenGroups.has(name) ? [] : largestClaims(members),
    );
    const content = groups.map(([name], i) => [
        name,
        legends[i].map((claim) => [claim.key, claim.name, claim.color]),
    ]);
    fill("groups", content, () =>
        groups.flatMap(([name, [sample]], i) => [
            checkRow(
                name,
                (on) => world.showGroup(name, on),
                badgeElement(sample),
                make("span", { className: "word" }, name || "Other markers"),
                make("small", {}),
            ),
            ...legends[i].map((claim) => legendRow(claim, visit)),
        ]),
    );
    element("groups")
        .querySelectorAll("label")
        .forEach((row, i) => {
            const [name, members] = groups[i];
            const box = /** @type {HTMLInputElement} */ (row.control);
            box.checked = !world.preferences.hiddenGroups.has(name);
            row.lastElementChild?.replaceChildren(members.length.toLocaleString("en"));
        });
}

/** @type {(world: World, worldMap: WorldMap) => void} */
export function wireLayersDrawer(world, worldMap) {
    /** @param {Pin} claim */
    const visit = (claim) => {
        closeDrawer();
        restFocus();
        worldMap.visit(world.markers.find(claim.key) ?? claim);
    };
    const drawer = element("layers-drawer");
    const show = () => {
        if (drawer.hidden) return;
        showLayers(world);
        showGroups(world, visit);
    };
    world.addEventListener("change", show);
    drawer.addEventListener("open", show);
}
