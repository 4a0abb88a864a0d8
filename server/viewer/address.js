// What the page's address holds: the view, as #x=120&y=-40&span=512, and ?layers=a,b.

import { unitsPerPixel } from "./view.js";

/** @import { View } from "./view.js" */
/** @import { Place } from "./camera.js" */

// Browsers refuse an address that changes on every frame.
const PAUSE_MS = 300;
let timer = 0;
let fragment = "";

/** @type {() => Place | null} */
export function placeInAddress() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [x, y, span] = ["x", "y", "span"].map((name) => Number(fields.get(name) || NaN));
    return [x, y, span].every(Number.isFinite) && span > 0 ? { x, y, span } : null;
}

/**
 * Null stands for the whole map, which needs no numbers.
 * @type {(view: View | null) => void}
 */
export function keepInAddress(view) {
    fragment = view ? fragmentOf(view) : "";
    if (timer) return;
    timer = setTimeout(() => {
        timer = 0;
        const url = new URL(location.href);
        url.hash = fragment;
        if (url.href !== location.href) history.replaceState(null, "", url);
    }, PAUSE_MS);
}

/** @type {() => string[] | null} */
export const layersInAddress = () =>
    new URLSearchParams(location.search).get("layers")?.match(/[^,\s]+/g) ?? null;

/** @param {string[]} names */
export function keepLayersInAddress(names) {
    const url = new URL(location.href);
    url.searchParams.set("layers", names.join());
    url.search = url.search.replaceAll("%2C", ",");
    history.replaceState(null, "", url);
}

/** Loads the page anew, without the view and the layers. */
export function startAfresh() {
    const url = new URL(location.href);
    url.hash = fragment = "";
    url.searchParams.delete("layers");
    history.replaceState(null, "", url);
    location.reload();
}

/** @type {(view: View) => string} */
function fragmentOf(view) {
    const decimals = Math.max(0, Math.ceil(-Math.log10(unitsPerPixel(view))));
    const [x, y, span] = [view.x, view.y, view.span].map((value) =>
        Number(value.toFixed(decimals)),
    );
    return `x=${x}&y=${y}&span=${span}`;
}
