// The token of a share link. It moves from the address into the tab's storage, so that a copied
// address gives nothing away and a reload still works.

import { changeAddress, isFramed, query } from "./address.js";
import { recall, remember } from "./storage.js";

// Each folder has its own token, as one host may serve several daemons.
const KEY = `token.${new URL(".", location.href).pathname}`;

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
if (!isFramed) token ??= recall("localStorage", KEY);

/** A remembered link waits while somebody is signed in. */
export const setTokenAside = () => (token = null);

export const isTokenKept = () => token !== null && recall("localStorage", KEY) === token;

/** @param {boolean} wanted Whether new tabs and bookmarks get the token too. */
export const keepToken = (wanted) => remember("localStorage", KEY, wanted ? token : null);

export function forgetToken() {
    if (isTokenKept()) keepToken(false);
    if (!isFramed) remember("sessionStorage", KEY, null);
    token = null;
}
