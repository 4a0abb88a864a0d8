// Tells the operator when the map has stopped following its game, and visitors what they should know
// of the game's maps.

import { fetchInfo } from "../data/api.js";
import { recall, remember } from "../data/storage.js";
import { announce, say } from "./messages.js";

/** @typedef {{state: "paused" | "waiting", trouble: string, remedy: string}} Stall */
/** @typedef {import("../data/api.js").Info & {stalled?: Stall | null}} Info */

// No event announces it, since nothing in the map changes.
const POLL_MS = 10_000;

/** @param {Info} info */
function show({ stalled }) {
    if (!stalled) return say("source", null);
    const state = stalled.state === "paused" ? "is paused" : "cannot be followed";
    const action = { label: "Admin page", run: () => location.assign("admin") };
    say("source", `This map's source ${state}. ${stalled.trouble} ${stalled.remedy}`, action);
}

/** @param {Info} info Only the operator's has `stalled`, and only on a map with sources. */
export function watchSources(info) {
    if (info.stalled === undefined) return;
    show(info);
    setInterval(() => document.hidden || fetchInfo().then(show, () => {}), POLL_MS);
}

/** @param {Info} info Its notice shows on each visit, until the visitor has taken it in. */
export function showGameNotice({ notice }) {
    if (!notice || recall("localStorage", "notice") === notice) return;
    const run = () => {
        remember("localStorage", "notice", notice);
        say("game", null);
    };
    announce("game", notice, { label: "Got it", run });
}
