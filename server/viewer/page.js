// The text on the page. All of it goes through textContent, so none is ever markup.

/** @import { Point } from "./view.js" */
/** @import { Info, Layer } from "./api.js" */

/** @type {(id: string) => HTMLElement} */
export function element(id) {
    const found = document.getElementById(id);
    if (!found) throw new Error(`the page lacks #${id}`);
    return found;
}

/** @type {(id: string) => HTMLCanvasElement} */
export const canvasElement = (id) => /** @type {HTMLCanvasElement} */ (element(id));

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(info: Info, layers: Layer[], markerCount: number) => void} */
export function showHeading(info, layers, markerCount) {
    const name = info.name || info.id;
    const facts = layers.length === 1 ? [counted(layers[0].chunks, "chunk")] : [];
    const titles = layers
        .filter((layer) => layer.name !== "world")
        .map((layer) => layer.title ?? layer.name);
    if (titles.length) facts.unshift(titles.join(", "));
    if (markerCount) facts.push(counted(markerCount, "marker"));

    document.title = `${name} · chunkmap`;
    document.body.style.setProperty("--background", info.background);
    element("map-name").textContent = name;
    element("map-facts").textContent = facts.join(" · ");
}

/** @type {(notice: {title: string, detail: string} | null) => void} */
export function showNotice(notice) {
    element("notice").hidden = !notice;
    element("notice-title").textContent = notice?.title ?? "";
    element("notice-detail").textContent = notice?.detail ?? "";
}

/**
 * The block under a point, in the game's own axes.
 * @type {(info: Info, point: Point) => string}
 */
export function coordinatesOf({ axes, scale }, point) {
    const decimals = Math.max(0, Math.ceil(-Math.log10(scale)));
    /** @type {(axis: "x" | "y") => string} */
    const along = (axis) => {
        const value = Math.floor(axes[axis].sign * point[axis] * 10 ** decimals) / 10 ** decimals;
        return `${axes[axis].name} ${value.toFixed(decimals)}`;
    };
    return `${along("x")}  ${along("y")}`;
}
