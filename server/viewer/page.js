// The page's elements and text. All text goes in as text nodes, so none is ever markup.

import { WORLD, isGround, titleOf } from "./layers.js";
import { badgeSprite } from "./sprites.js";

/** @import { Point } from "./view.js" */
/** @import { Info, Marker } from "./api.js" */
/** @import { World } from "./world.js" */

const LIST_BADGE_RADIUS = 10;
const SCALE_WIDTH_MOST = 140;
// In floating point, 0.29 * 100 is just below 29.
const ROUNDING_SLACK = 1e-6;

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

/**
 * Builds a list again only when its content differs, so that focus and open menus survive.
 * @type {(id: string, content: unknown, build: () => Node[]) => void}
 */
export function fill(id, content, build) {
    const signature = JSON.stringify(content);
    if (signatures.get(id) !== signature) element(id).replaceChildren(...build());
    signatures.set(id, signature);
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

export const isMapOpen = () => !document.documentElement.classList.contains("closed");

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {World} world */
export function showHeading({ info, layers, markers }) {
    const name = info.name || info.id;
    const ground = layers.shown.filter((layer) => isGround(layer.name));
    const main = ground.length ? ground : layers.shown;
    const facts = main.length === 1 ? [counted(main[0].chunks, "chunk")] : [];
    const titles = main.filter((layer) => layer.name !== WORLD).map(titleOf);
    if (titles.length) facts.unshift(titles.join(", "));
    if (markers.listed.length) facts.push(counted(markers.listed.length, "marker"));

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
    document.body.classList.toggle("blank", notice !== null);
    element("notice").hidden = !notice;
    setText("notice-title", notice?.title ?? "");
    setText("notice-detail", notice?.detail ?? "");
}

/**
 * The block under a point, in the game's own axes.
 * @type {(info: Info, point: Point) => string}
 */
export function coordinatesOf({ axes, scale }, point) {
    const decimals = Math.max(0, Math.ceil(-Math.log10(scale)));
    /** @type {(axis: "x" | "y") => string} */
    const along = (axis) => {
        const steps = Math.floor(axes[axis].sign * point[axis] * 10 ** decimals + ROUNDING_SLACK);
        return `${axes[axis].name} ${(steps / 10 ** decimals).toFixed(decimals)}`;
    };
    return `${along("x")}  ${along("y")}`;
}

/**
 * Leaflet's own bar has no length below one metre, which a small picture needs.
 * @param {number} unitsPerPixel
 */
export function showScale(unitsPerPixel) {
    const most = SCALE_WIDTH_MOST * unitsPerPixel;
    const power = 10 ** Math.floor(Math.log10(most));
    const length = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
    const [amount, unit] = length < 1000 ? [length, "m"] : [length / 1000, "km"];
    setText("scale", `${Number(amount.toPrecision(1))} ${unit}`);
    element("scale").style.width = `${Math.round(length / unitsPerPixel)}px`;
}
