// Says why there is nothing to see, or why the map is old or not the one that was asked for.

import { Refusal, fetchPublicInfo, isDeadLink, mayRead } from "../data/api.js";
import { WORLD, titleOf } from "../map/layers.js";
import { nameOf } from "../markers/marker-set.js";
import { say } from "./messages.js";
import { element, listed, showHeading, showNotice } from "../page.js";
import { leaveLink } from "./share-drawer.js";
import { isFramed } from "../data/address.js";
import { forgetToken } from "../data/token.js";

/** @import { Connection } from "../data/live.js" */
/** @import { World } from "../data/world.js" */

const EMPTY = {
    title: "Nothing to show yet",
    detail:
        "The map appears here as soon as a save has been read or a game sends its first chunks. " +
        "After a wipe, the clock opens the old season.",
};
const UNWALKED = {
    title: "You have not explored this map yet",
    detail: "Your land appears here as you walk it in the game.",
};
const EMPTY_PAST = {
    title: "Nothing to show of that time",
    detail: "It had no land or markers that you can see. Choose another time below.",
};
// The flag starts a line, so that it is not broken at its dashes.
const FOR_OPERATOR = "\n--public or the admin page opens it to all.";
const PRIVATE = {
    title: "This map is private",
    detail: `Open your share link, or ask whoever runs the map for one. ${FOR_OPERATOR}`,
};
const PRIVATE_WITH_SIGN_IN = {
    title: PRIVATE.title,
    detail: `If you play here, sign in below to see the land that you have explored. ${FOR_OPERATOR}`,
};
const EXPIRED = {
    title: "This link does not work any more",
    detail: "It has expired or was revoked. Ask whoever runs the map for a new one.",
};
const GONE = {
    title: "This map is not served any more",
    detail: "It shows here again if it returns.",
};
const UNREACHABLE = {
    title: "The map server does not answer",
    detail: "This page keeps trying.",
};
const CONNECTION_LINES = {
    live: null,
    broken: "Reconnecting…",
    buffered:
        "Live updates do not get through, probably because a proxy buffers them. " +
        "The map refreshes every 15 seconds instead.",
};
// An address can name any number of layers, and each costs a request.
const LAYERS_EXPLAINED_MOST = 3;

export class Status {
    /** @type {World | null} */
    #world = null;
    /** @type {Connection} */
    #connection = { state: "live", error: null };
    #isLinkDead = false;
    /** @type {Map<string, boolean | null>} Whether each layer may be read; null while unknown. */
    #readable = new Map();

    constructor() {
        say("connection", "Loading…");
        // The offer to sign in arrives after the refusal that closes the map.
        const offer = new MutationObserver(() => this.#connection.error && this.#show());
        offer.observe(element("notice-sign-in"), { attributeFilter: ["hidden"] });
    }

    /** @param {World} world */
    watch(world) {
        this.#world = world;
        world.addEventListener("change", () => this.#show());
        world.preferences.addEventListener("change", () => this.#show());
        world.layers.addEventListener("tiles", () => explainTiles(world));
    }

    /** @param {Connection} connection */
    report(connection) {
        this.#connection = connection;
        if (isDeadLink(connection.error)) this.#giveUpLink();
        this.#show();
    }

    async #giveUpLink() {
        this.#isLinkDead = true;
        forgetToken();
        element("public-map").onclick = leaveLink;
        element("public-map").hidden = !(await fetchPublicInfo().catch(() => null));
    }

    /** A map that has been read stays on screen while the daemon is away. */
    #notice() {
        const [world, { error }] = [this.#world, this.#connection];
        if (this.#isLinkDead) return EXPIRED;
        if (error instanceof Refusal && error.isDenial)
            return element("notice-sign-in").hidden ? PRIVATE : PRIVATE_WITH_SIGN_IN;
        if (error instanceof Refusal && error.status === 404) return GONE;
        if (world?.when && !world.bounds) return EMPTY_PAST;
        if (world) return world.bounds ? null : world.info.you?.player ? UNWALKED : EMPTY;
        if (error instanceof Refusal)
            return { title: "The map cannot be read", detail: error.message };
        return UNREACHABLE;
    }

    #show() {
        const [world, notice] = [this.#world, this.#notice()];
        const isMapShown = world && !notice;
        if (world) showHeading(world);
        showNotice(notice);
        element("notice-admin").hidden = notice?.title !== PRIVATE.title || isFramed;
        const isEmpty = [EMPTY, UNWALKED, EMPTY_PAST].some((each) => each === notice);
        document.body.classList.toggle("empty-map", isEmpty);
        const line = CONNECTION_LINES[this.#connection.state];
        say("connection", isMapShown || notice === EMPTY || notice === UNWALKED ? line : null);
        say("layers", isMapShown ? this.#explainLayers(world) : null);
        if (isMapShown) explainFollowing(world);
    }

    /** @param {World} world */
    #explainLayers({ layers, markers }) {
        const missing = layers.missing.filter(
            (name) => !markers.layers.has(name) || layers.isFallback,
        );
        const reasons = missing
            .slice(0, LAYERS_EXPLAINED_MOST)
            .map((name) => this.#whyMissing(name));
        const more = missing.length - reasons.length;
        if (more) reasons.push(`${more} more cannot be shown either.`);
        const instead = layers.shown.map((layer) =>
            layer.name === WORLD && !layer.title ? "everything explored" : titleOf(layer),
        );
        if (!layers.bounds) reasons.push("There are only markers to show so far.");
        else if (layers.isFallback && instead.length)
            reasons.push(`Showing ${listed(instead)} instead.`);
        if (layers.missingFloor)
            reasons.push(`There is no floor “${layers.missingFloor}” to show.`);
        return reasons.join(" ") || null;
    }

    /** @param {string} name */
    #whyMissing(name) {
        if (!this.#readable.has(name)) {
            this.#readable.set(name, null);
            mayRead(name).then((verdict) => {
                this.#readable.set(name, verdict);
                this.#show();
            });
        }
        const isReadable = this.#readable.get(name);
        if (isReadable === null) return `The layer “${name}” cannot be shown.`;
        if (isReadable) return `Nothing has been explored in the layer “${name}” yet.`;
        return `The layer “${name}” is private, or does not exist.`;
    }
}

/** @param {World} world */
function explainTiles({ layers }) {
    const caches = layers.everySheet.map(({ cache }) => cache);
    const failure = caches.map((cache) => cache.failure).find(Boolean);
    const isLoading = !failure && caches.some((cache) => cache.isLoading);
    say("loading", isLoading ? "Loading the map…" : null);
    say("tiles", failure ? `Part of the map is missing or old (${failure}). Trying again…` : null);
}

/** @param {World} world */
function explainFollowing({ following, markers, preferences }) {
    const { pin } = following;
    if (!pin || !following.isLost) return say("following", null);
    const run = () => preferences.set("follow", (markers.movers[0] ?? pin).key);
    const text = `${nameOf(pin)} is no longer on the map. The minimap waits where it was seen.`;
    say("following", text, markers.movers.length ? { label: "Follow another", run } : undefined);
}
