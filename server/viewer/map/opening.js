// Opens and closes the world map, and does what an embedding page needs.

import { query } from "../data/address.js";
import { closeDrawer } from "../panels/drawers.js";
import { element, isMapOpen, isOverlay, restFocus } from "../page.js";

/**
 * A frame is opaque unless it has its host's colour scheme. A host of another origin must name it:
 * `prefers-color-scheme` is dark in a dark host, but also in a plain one for a user who likes dark.
 */
export function matchHostScheme() {
    const styled = frameElement && getComputedStyle(frameElement).colorScheme;
    const meta = frameElement && parent.document.querySelector("meta[name=color-scheme]");
    const hosts = styled === "normal" ? meta?.getAttribute("content") : styled;
    document.documentElement.style.colorScheme = query().get("scheme") ?? hosts ?? "";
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
