// Opens and closes the world map, and does what an embedding page needs.

import { closeDrawer } from "./drawers.js";
import { element, isMapOpen, isOverlay, restFocus } from "./page.js";

// A frame is opaque unless it has its host's colour scheme. The page accepts either, and newer
// browsers hand it the host's. A host of the same origin can be asked in any browser.
if (frameElement) {
    const styled = getComputedStyle(frameElement).colorScheme;
    const named = parent.document.querySelector("meta[name=color-scheme]")?.getAttribute("content");
    document.documentElement.style.colorScheme = styled === "normal" ? (named ?? "light") : styled;
}

/** Sends "change". */
export const openingEvents = new EventTarget();

/** @param {boolean} open */
export function setMapOpen(open) {
    if (open === isMapOpen()) return;
    closeDrawer();
    document.documentElement.classList.toggle("closed", !open);
    openingEvents.dispatchEvent(new Event("change"));
    restFocus();
    // It holds nothing private, so any embedding page may hear it.
    parent.postMessage({ source: "chunkmap", type: open ? "opened" : "closed" }, "*");
}

/** Before another page loads, the host must hear of the state in which that one starts. */
export function prepareToLeave() {
    closeDrawer();
    setMapOpen(!isOverlay);
}

/** The full page has nothing to show in a notice's place, so it stays open under one. */
export const mayClose = () => isOverlay || element("notice").hidden;
