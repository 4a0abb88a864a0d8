// The token of a share link. It moves from the address into the tab's storage, so that a copied
// address gives nothing away and a reload still works.

import { POSSIBLE_ROOTS, changeAddress, folder, isFramed, query, rootOf } from "./address.js";
import { forgetText, recall, remember } from "./storage.js";

// Each folder has its own token, as one host may serve several daemons.
const KEY = `token.${folder}`;

const keptToken = () =>
    POSSIBLE_ROOTS.map((root) => recall("localStorage", `token.${root}`)).find(Boolean) ?? null;

function takeToken() {
    const given = query().get("token");
    // Frames show no address and share the tab's storage, so each keeps to its own link.
    if (isFramed) return given;
    if (given) remember("sessionStorage", KEY, given);
    changeAddress({ token: null });
    return given ?? recall("sessionStorage", KEY);
}

export let token = takeToken();
/** Whether this very tab was opened with a link. */
export const hasOwnLink = token !== null;
if (!isFramed) token ??= keptToken();

/** A remembered link waits while somebody is signed in. */
export const setTokenAside = () => (token = null);

export const isTokenKept = () => token !== null && keptToken() === token;

/**
 * New tabs and bookmarks get the token too: at this map's addresses, and at any other of the daemon
 * that has none of its own.
 * @param {string} mapId
 */
export function keepToken(mapId) {
    const root = rootOf(mapId);
    for (const place of [folder, `${root}maps/${mapId}/`]) {
        remember("localStorage", `token.${place}`, token);
    }
    if (!recall("localStorage", `token.${root}`)) remember("localStorage", `token.${root}`, token);
}

export const dropKeptToken = () => token && forgetText("localStorage", token);

export function forgetToken() {
    dropKeptToken();
    if (!isFramed) remember("sessionStorage", KEY, null);
    token = null;
}
