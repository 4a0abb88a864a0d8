// The page's elements and text. All text goes in as text nodes, so none is ever markup.

import { WORLD, isEndless, isGround, titleOf } from "./map/layers.js";
import { coordinatesOf } from "./map/places.js";
import { badgeSprite } from "./markers/sprites.js";

/** @import { Marker } from "./data/api.js" */
/** @import { World } from "./data/world.js" */

const LIST_BADGE_RADIUS = 10;
const SCALE_WIDTH_MOST = 140;
const LISTED_MOST = 4;

export const isOverlay = document.documentElement.classList.contains("overlay");

/** @type {(id: string) => HTMLElement} */
export function element(id) {
    const found = document.getElementById(id);
    if (!found) throw new Error(`the page lacks #${id}`);
    return found;
}

/** @type {(id: string) => HTMLCanvasElement} */
export const canvasElement = (id) => /** @type {HTMLCanvasElement} */ (element(id));

/** @type {(id: string) => HTMLInputElement} Also for a select, which is used alike. */
export const inputElement = (id) => /** @type {HTMLInputElement} */ (element(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
    const made = document.createElement(tag);
    Object.assign(made, properties);
    made.append(...children);
    return made;
}

/**
 * Equal text is left alone, which spares a layout on every frame.
 * @type {(id: string, text: string) => void}
 */
export function setText(id, text) {
    if (element(id).textContent !== text) element(id).textContent = text;
}

/** Gives the focus to what the keys steer: the world map, or else whatever opens it. */
export function restFocus() {
    for (const id of ["map", "close", isOverlay ? "minimap" : "open", "open"]) {
        element(id).focus();
        if (document.activeElement === element(id) && isVisible(element(id))) return;
    }
}

/** @type {(target: Element) => boolean} */
const isVisible = (target) =>
    target.getClientRects().length > 0 && getComputedStyle(target).visibility === "visible";

/**
 * If the change removes or hides what has the focus, that goes to its successor or comes to rest.
 * @type {(change: () => void, successor?: () => Element | null | undefined) => void}
 */
export function keepingFocus(change, successor) {
    const focused = document.activeElement;
    change();
    if (!focused || focused === document.body || isVisible(focused)) return;
    const next = successor?.();
    if (next instanceof HTMLElement) next.focus();
    else restFocus();
}

/**
 * Builds a list again only when its content differs, so that open menus survive.
 * The focus goes to the new control of the same name, or else to the drawer's first input.
 * @type {(id: string, content: unknown, build: () => Node[]) => void}
 */
export function fill(id, content, build) {
    const signature = JSON.stringify(content);
    if (signatures.get(id) === signature) return;
    signatures.set(id, signature);
    const list = element(id);
    const name = CSS.escape(document.activeElement?.getAttribute("name") ?? "");
    keepingFocus(
        () => list.replaceChildren(...build()),
        () =>
            list.querySelector(`[name="${name}"]`) ??
            list.closest(".drawer")?.querySelector("input"),
    );
}
/** @type {Map<string, string>} */
const signatures = new Map();

/** @type {(marker: Marker) => HTMLCanvasElement} */
export function badgeElement(marker) {
    const sprite = badgeSprite(marker, LIST_BADGE_RADIUS);
    const canvas = make("canvas", { width: sprite.width, height: sprite.height });
    canvas.getContext("2d")?.drawImage(sprite, 0, 0);
    return canvas;
}

/** @type {(world: World, marker: Marker) => string} Its coordinates, and its floor if that matters. */
export const whereIs = ({ info, layers }, marker) =>
    [coordinatesOf(info, marker), layers.floorTitleOf(marker)].filter(Boolean).join(" · ");

export const isMapOpen = () => !document.documentElement.classList.contains("closed");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(names: string[]) => string} As "a, b and c", and short however many there are. */
export function listed(names) {
    const rest = names.length - LISTED_MOST + 1;
    const short = rest > 1 ? [...names.slice(0, LISTED_MOST - 1), `${rest} more`] : names;
    return new Intl.ListFormat("en-GB").format(short);
}

/** @param {import("./data/api.js").Layer} layer */
function sizeOf(layer) {
    if (layer.generated) return isEndless(layer) ? "endless" : "generated";
    return counted(layer.chunks, "chunk");
}

/** @param {World} world */
export function showHeading({ info, layers, markers }) {
    const name = info.name || info.id;
    const { visible } = layers;
    const ground = visible.filter((layer) => isGround(layer.name));
    const main = ground.length ? ground : visible;
    const facts = main.length === 1 ? [sizeOf(main[0])] : [];
    const titles = main.filter((layer) => layer.name !== WORLD || layer.title).map(titleOf);
    if (titles.length) facts.unshift(listed(titles));
    if (markers.listed.length) facts.push(counted(markers.listed.length, "marker"));
    if (layers.when) facts.unshift("In the past");

    document.title = `${name} · chunkmap`;
    document.body.style.setProperty("--background", info.background);
    setText("map-name", name);
    setText("map-facts", facts.join(" · "));
}

/**
 * A notice takes the place of the map.
 * @type {(notice: {title: string, detail: string} | null) => void}
 */
export function showNotice(notice) {
    keepingFocus(() => document.body.classList.toggle("blank", notice !== null));
    if (notice && element("notice").hidden) element("notice").dispatchEvent(new Event("open"));
    element("notice").hidden = !notice;
    setText("notice-title", notice?.title ?? "");
    setText("notice-detail", notice?.detail ?? "");
}

/**
 * Leaflet's own bar has no length below one metre, which a small picture needs.
 * @param {number} unitsPerPixel
 * @param {string} unit
 */
export function showScale(unitsPerPixel, unit) {
    const most = SCALE_WIDTH_MOST * unitsPerPixel;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
    const [amount, name] = unit === "m" && length >= 1000 ? [length / 1000, "km"] : [length, unit];
    setText("scale", `${amount.toLocaleString("en", { maximumSignificantDigits: 1 })} ${name}`);
    element("scale").style.width = `${Math.round(length / unitsPerPixel)}px`;
}
