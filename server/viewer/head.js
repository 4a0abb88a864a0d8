// This script stands in the page itself, so it runs a round trip before the others.

import { recall } from "./data/storage.js";

const folder = new URL(".", location.href).pathname;
const { classList, dataset } = document.documentElement;

/** The page's links are relative, so a proxy's "/map" must become "/map/". */
function lacksSlash() {
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
        performance.getEntriesByType("navigation")
    );
    return !/(\/|\/minimap|\/index|\.html)$/.test(location.pathname) && !navigation?.redirectCount;
}

/** @param {URLSearchParams} query This guesses at what token.js and session.js will choose. */
function likelyToken(query) {
    /** @type {import("./data/session.js").Session[]} */
    const sessions = JSON.parse(recall("localStorage", "sessions") ?? "[]");
    return (
        query.get("token") ??
        recall("sessionStorage", `token.${folder}`) ??
        sessions.find(({ root }) => folder.startsWith(root))?.secret ??
        recall("localStorage", `token.${folder}`)
    );
}

/** tile-batch.js takes the reply from here. */
function askForFirstView() {
    const query = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
    // A tilted view needs other tiles, and before them its script.
    if (query.has("tilt")) {
        const script = { rel: "modulepreload", href: "viewer/scene.js" };
        return document.head.append(Object.assign(document.createElement("link"), script));
    }
    const isPlaced = query.has("x") && query.has("y");
    const unusual = ["layers", "floor", "season", "at", ...(isPlaced ? [] : ["pin", "marker"])];
    if (unusual.some((name) => query.has(name)) || !innerWidth || !innerHeight) return;
    const asked = new URLSearchParams({
        event_id: "1",
        width: `${Math.round(innerWidth * devicePixelRatio)}`,
        height: `${Math.round(innerHeight * devicePixelRatio)}`,
    });
    for (const name of isPlaced ? ["x", "y", "span"] : []) {
        const number = Number(query.get(name) || NaN);
        if (Math.abs(number) < 1e9 && (name !== "span" || number > 0)) asked.set(name, `${number}`);
    }
    const token = likelyToken(query);
    const headers = token ? { Authorization: `Bearer ${encodeURI(token)}` } : undefined;
    const reply = fetch(`tiles/first-view?${asked}`, { headers, cache: "no-cache" });
    Object.assign(window, { firstView: reply.catch(() => null) });
}

if (lacksSlash()) location.replace(location.href.replace(/[?#]|$/, "/$&"));
else if (dataset.site === undefined && !classList.contains("overlay")) askForFirstView();
