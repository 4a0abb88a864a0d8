// The legend of a group of claims: the largest of them, each in its colour.

import { areaOfClaim, isClaim } from "../markers/claims.js";
import { nameOf } from "../markers/marker-set.js";
import { colorOf } from "../markers/sprites.js";
import { make } from "../page.js";

/** @import { Pin } from "../markers/marker-set.js" */

const LISTED_MOST = 12;

/** @type {(group: Pin[]) => Pin[]} None for a group of other markers. */
export const largestClaims = (group) =>
    group
        .filter(isClaim)
        .sort((a, b) => areaOfClaim(b) - areaOfClaim(a))
        .slice(0, LISTED_MOST);

/** @type {(claim: Pin, visit: (claim: Pin) => void) => HTMLElement} */
export function legendRow(claim, visit) {
    const swatch = make("i", { className: "swatch" });
    swatch.style.color = colorOf(claim);
    return make(
        "button",
        { className: "row legend", name: claim.key, onclick: () => visit(claim) },
        swatch,
        make("span", { dir: "auto" }, nameOf(claim)),
    );
}
