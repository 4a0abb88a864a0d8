// The world map's view and its open marker or pin, as fields of the address.

import { changeAddress, query, setDestination } from "../data/address.js";
import { placePin } from "../markers/marker-set.js";
import { decimalsFor, isInWorld, rounded } from "./places.js";
import { unitsPerPixel } from "./view.js";

/** @import { Point, View } from "./view.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Pin } from "../markers/marker-set.js" */
/** @import { World } from "../data/world.js" */
/**
 * @typedef {object} AddressedView
 * @property {Point | null} centre Null for the first view.
 * @property {number | null} span
 * @property {Pin | null} selected
 * @property {string | null} problem Why some of it cannot be had.
 */

/** @type {(world: World) => AddressedView} */
export function viewInAddress({ info, markers }) {
    const fields = query();
    /** @type {(texts: (string | null)[]) => Point | null} */
    const pointOf = (texts) => {
        const [x, y] = texts.map((text) => Number(text || NaN));
        return isInWorld(info, { x, y }) ? { x, y } : null;
    };
    const [key, span] = [fields.get("#marker"), Number(fields.get("#span"))];
    const centre = pointOf([fields.get("#x"), fields.get("#y")]);
    const pin = pointOf(fields.get("#pin")?.split(",") ?? []);
    const selected = key ? markers.find(key) : pin && placePin(pin);

    let problem = null;
    if (key && !selected) problem = "The marker that this link names is gone, or private.";
    if ((!centre && (fields.has("#x") || fields.has("#y"))) || (!pin && fields.has("#pin"))) {
        problem = "The place in this address cannot be read, or lies beyond the edge of the world.";
    }
    const isSpan = span > 0 && span < Infinity;
    return { centre: centre ?? selected, span: isSpan ? span : null, selected, problem };
}

/** @type {(world: World, view: View | null) => Record<string, string | null>} */
function fieldsOf({ info }, view) {
    const decimals = view ? decimalsFor(unitsPerPixel(view)) : 0;
    const centre = view && rounded(info, view, decimals);
    return {
        "#x": centre && String(centre.x),
        "#y": centre && String(centre.y),
        "#span": view && String(Number(view.span.toFixed(decimals))),
    };
}

/**
 * Without a camera the view is the first one, which needs no numbers.
 * @type {(world: World, camera: Camera | null, selected: Pin | null) => void}
 */
export function keepViewInAddress(world, camera, selected) {
    const selection = {
        "#marker": selected?.id ? selected.key : null,
        "#pin": selected && !selected.id ? `${selected.x},${selected.y}` : null,
    };
    setDestination(
        camera?.isGliding ? { ...fieldsOf(world, camera.destination), ...selection } : null,
    );
    changeAddress({
        ...fieldsOf(world, camera && { ...camera.view, ...camera.centre }),
        ...selection,
    });
}
