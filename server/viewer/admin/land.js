// Which layers are a map's land, and a still picture of an area of it.

import { isPlayersLayer } from "../data/player-keys.js";
import { request } from "./api.js";
import { box, make } from "./controls.js";

/** @import { Info, Layer } from "../data/api.js" */
/** @import { Area } from "../map/view.js" */

const PICTURE_SIDE_MOST = 1024;
const PICTURE_HEIGHT_MOST = "45vh";

/** @type {(info: Info) => Layer[]} Those that have land and are nobody's own, `world` first. */
export const landLayersOf = ({ layers }) =>
    layers
        .filter(({ name, chunks, generated }) => (chunks || generated) && !isPlayersLayer(name))
        .sort((a, b) => Number(b.name === "world") - Number(a.name === "world"));

/**
 * Shows exactly the area, with outlines around the `marked` ones.
 * @type {(area: Area, options: {label: string, query: import("./api.js").Query, marked?: Area[]})
 *     => Promise<HTMLElement>}
 */
export async function landPicture(area, { label, query, marked = [] }) {
    const response = await request("GET", "overview", {
        query: { ...query, area: area.join(), max: PICTURE_SIDE_MOST },
    });
    const [width, height] = [area[2] - area[0], area[3] - area[1]];
    /** @type {(target: HTMLElement, sides: number[]) => HTMLElement} */
    function placed(target, [west, south, east, north]) {
        target.style.left = `${(100 * (west - area[0])) / width}%`;
        target.style.top = `${(100 * (area[3] - north)) / height}%`;
        target.style.width = `${(100 * (east - west)) / width}%`;
        target.style.height = `${(100 * (north - south)) / height}%`;
        return target;
    }
    const image = make("img", { src: URL.createObjectURL(await response.blob()), alt: label });
    image.onload = () => URL.revokeObjectURL(image.src);
    const bounds = (response.headers.get("X-Map-Bounds") ?? "").split(",").map(Number);
    const outlines = marked.map((mark) => placed(make("span", {}), mark));
    const frame = box("land", placed(image, bounds), ...outlines);
    frame.style.aspectRatio = `${width} / ${height}`;
    frame.style.maxWidth = `calc(${PICTURE_HEIGHT_MOST} * ${width / height})`;
    return frame;
}
