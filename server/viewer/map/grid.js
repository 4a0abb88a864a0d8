// Draws the game's chunks and regions over the world map, and names each region as its file does.

import { addressEvents, beginStep, changeAddress, query } from "../data/address.js";
import { FONT, clearTo, contextOf, inDevicePixels } from "./canvas.js";
import { canvasElement, element, inputElement } from "../page.js";
import { unitsPerPixel, visibleArea, worldToScreen } from "./view.js";

/** @import { Info } from "../data/api.js" */
/** @import { Camera } from "./camera.js" */
/** @import { View } from "./view.js" */
/** @import { World } from "../data/world.js" */

// These are in CSS pixels. Lines that lie closer together would hide the land.
const CELL_LEAST = 10;
const NAMED_CELL_LEAST = 96;
const NAME_INSET = 6;
const NAME_HEIGHT = 14;

/** @type {(from: number, to: number, side: number) => number[]} The cells' lower edges. */
function edges(from, to, side) {
    const first = Math.floor(from / side);
    return Array.from({ length: Math.floor(to / side) - first + 1 }, (_, i) => (first + i) * side);
}

/**
 * @type {(context: CanvasRenderingContext2D, view: View, side: number,
 *     pen: {color: string, width: number}) => void}
 */
function drawLines(context, view, side, pen) {
    const [west, south, east, north] = visibleArea(view);
    const width = Math.round(pen.width * devicePixelRatio);
    const overhang = Math.floor(width / 2);
    context.fillStyle = pen.color;
    for (const x of edges(west, east, side)) {
        const left = Math.round(worldToScreen(view, { x, y: south }).x) - overhang;
        context.fillRect(left, 0, width, view.height);
    }
    for (const y of edges(south, north, side)) {
        const top = Math.round(worldToScreen(view, { x: west, y }).y) - overhang;
        context.fillRect(0, top, view.width, width);
    }
}

/**
 * A name stands in the corner of what shows of its region, clear of the panels at the top.
 * @type {(context: CanvasRenderingContext2D, view: View, side: number, info: Info) => void}
 */
function drawNames(context, view, side, { axes }) {
    const [west, south, east, north] = visibleArea(view);
    const inset = NAME_INSET * devicePixelRatio;
    context.font = `600 ${12 * devicePixelRatio}px ${FONT}`;
    context.lineWidth = 3 * devicePixelRatio;
    Object.assign(context, { fillStyle: "#fff", strokeStyle: "#10141c", lineJoin: "round" });
    context.textBaseline = "top";
    /** @type {(edge: number, sign: number) => number} */
    const numberOf = (edge, sign) => Math.floor(sign * (edge / side + 0.5));
    const panels = ["heading", "floors"].map((id) => element(id).getBoundingClientRect());
    const top = Math.max(...panels.map(({ bottom }) => bottom)) * devicePixelRatio;
    for (const x of edges(west, east, side)) {
        for (const y of edges(south, north, side)) {
            const first = worldToScreen(view, { x, y: y + side });
            const last = worldToScreen(view, { x: x + side, y });
            const name = `r.${numberOf(x, axes.x.sign)}.${numberOf(y, axes.y.sign)}`;
            const farthest = last.x - context.measureText(name).width - inset;
            const lowest = last.y - NAME_HEIGHT * devicePixelRatio - inset;
            const left = Math.min(Math.max(first.x, 0) + inset, farthest);
            const line = Math.min(Math.max(first.y, top) + inset, lowest);
            context.strokeText(name, left, line);
            context.fillText(name, left, line);
        }
    }
}

/** @type {(context: CanvasRenderingContext2D, cssView: View, info: Info) => void} */
function paint(context, cssView, info) {
    const view = { ...cssView, ...inDevicePixels(cssView) };
    const { chunk = 0, region = 0 } = info.grid ?? {};
    const unit = unitsPerPixel(cssView);
    clearTo(context, view);
    // A tilted view draws the lines on its land itself.
    if (view.lens) return;
    if (chunk >= CELL_LEAST * unit) drawLines(context, view, chunk, { color: "#0005", width: 1 });
    if (region < CELL_LEAST * unit) return;
    drawLines(context, view, region, { color: "#10141c80", width: 3 });
    drawLines(context, view, region, { color: "#fff", width: 1 });
    if (region >= NAMED_CELL_LEAST * unit) drawNames(context, view, region, info);
}

/** @type {(world: World, camera: Camera) => void} */
export function wireGrid(world, camera) {
    const context = contextOf(canvasElement("grid"));
    const box = inputElement("shows-grid");
    function show() {
        box.checked = query().get("grid") === "1";
        element("grid-choice").hidden = !world.info.grid;
        context.canvas.hidden = !box.checked || !world.info.grid;
        if (!context.canvas.hidden) paint(context, camera.view, world.info);
    }
    box.addEventListener("change", () => {
        beginStep();
        changeAddress({ grid: box.checked ? "1" : null });
        show();
    });
    camera.addEventListener("move", () => context.canvas.hidden || show());
    for (const source of [world, addressEvents]) source.addEventListener("change", show);
    show();
}
