// Who is signed in. Such a token writes, so it travels in a header and never in an address.
// The browser keeps one for each game, and the daemon tells which of them counts on this map.

import { POSSIBLE_ROOTS, folder, reloadWith, rootOf } from "./address.js";
import { isSite } from "./site.js";
import { recall, remember } from "./storage.js";
import { hasOwnLink, forgetToken, setTokenAside } from "./token.js";

/** @import { Store } from "./storage.js" */
/**
 * @typedef {object} Session
 * @property {string} secret
 * @property {string} root The daemon's folder on its host.
 * @property {string} [folder] Where it began. It is known to count there, which spares a request.
 */
/** @typedef {"signed-in" | "signed-out" | "revoked"} SessionNews */

/** @type {Store[]} */
const STORES = ["sessionStorage", "localStorage"];
const PATIENCE_MS = 15_000;
// Who has signed in sees their own layers, at the place and the time of the address.
const OWN_LAYERS = { layers: null, token: null };

/** @type {string | null} */
let secret = null;

/** @type {(store: Store) => Session[]} */
const sessionsIn = (store) => JSON.parse(recall(store, "sessions") ?? "[]");

/** @type {() => Session[]} Those of this daemon, the latest first. */
const keptSessions = () =>
    STORES.flatMap(sessionsIn).filter(({ root }) => POSSIBLE_ROOTS.includes(root));

const keptSecrets = () => keptSessions().map((session) => session.secret);

/** @param {string} dead */
function drop(dead) {
    for (const store of STORES) {
        const others = sessionsIn(store).filter((session) => session.secret !== dead);
        remember(store, "sessions", others.length ? JSON.stringify(others) : null);
    }
}

export const isSignedIn = () => secret !== null;

/** @type {(shown?: string | null) => Record<string, string>} */
export const authorization = (shown = secret) =>
    shown ? { Authorization: `Bearer ${shown}` } : {};

/** @param {string} kept */
async function countsHere(kept) {
    const asked = { headers: authorization(kept), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch("info", asked).catch(() => null);
    if (response?.status !== 401) return (await response?.json().catch(() => null))?.you !== null;
    drop(kept);
    remember("sessionStorage", "session-news", "revoked");
    return false;
}

/** A share link that this tab was opened with goes before any session. */
export async function resumeSession() {
    for (const { secret: kept, folder: home } of hasOwnLink || isSite ? [] : keptSessions()) {
        if (home !== folder && !(await countsHere(kept))) continue;
        secret = kept;
        setTokenAside();
        addEventListener("storage", () => keptSecrets().includes(kept) || endSession("signed-out"));
        return;
    }
    if (hasOwnLink || isSite) return;
    const tried = keptSecrets();
    addEventListener("storage", () => {
        if (keptSecrets().some((kept) => !tried.includes(kept))) reloadWith(OWN_LAYERS);
    });
}

/**
 * Loads the page anew as the token's owner. Returns false if the browser refuses to keep it.
 * @type {(token: string, mapId: string, store: Store) => boolean}
 */
export function beginSession(token, mapId, store) {
    const root = rootOf(mapId);
    drop(token);
    remember(
        store,
        "sessions",
        JSON.stringify([{ secret: token, root, folder }, ...sessionsIn(store)]),
    );
    if (!keptSecrets().includes(token)) return false;
    forgetToken();
    remember("sessionStorage", "session-news", "signed-in");
    reloadWith(OWN_LAYERS);
    return true;
}

/**
 * Loads the page anew as anybody else sees it.
 * @param {SessionNews} news
 */
export function endSession(news) {
    if (!secret) return;
    drop(secret);
    secret = null;
    remember("sessionStorage", "session-news", news);
    reloadWith({ layers: null, "#marker": null });
}

/** Tells once what made the page load anew. */
export function takeSessionNews() {
    const news = recall("sessionStorage", "session-news");
    remember("sessionStorage", "session-news", null);
    return /** @type {SessionNews | null} */ (news);
}
