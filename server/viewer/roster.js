// The players whom the page may see, on every map of the game. The event stream tells only of this
// map, so the list is read when somebody comes or goes here, and in between while it is wanted.

import { fetchMarker, fetchPlayers } from "./api.js";
import { lastSeenKeyOf, playerAt, privateLayerOf } from "./player-keys.js";

/** @import { Player } from "./api.js" */
/** @import { World } from "./world.js" */

const PAUSE_MS = 500;
const POLL_MS = 3000;

/** Sends "change" after each reading. */
export class Roster extends EventTarget {
    /** @type {Player[] | null} Online first. Null until they have been read. */
    players = null;
    /** @type {unknown} Why the latest reading failed, or null. */
    error = null;
    #world;
    #presence = "[]";
    #isReading = false;
    #isOld = false;

    /**
     * @param {World} world
     * @param {() => boolean} isWanted
     */
    constructor(world, isWanted) {
        super();
        this.#world = world;
        world.addEventListener("change", () => this.#noticePresence());
        setInterval(() => {
            const isHidden = this.#elsewhere.some(({ id }) => world.markers.has(lastSeenKeyOf(id)));
            const isDue = isWanted() || this.error || isHidden;
            if (isDue && !document.hidden) this.read();
        }, POLL_MS);
    }

    /** @param {string} [id] */
    find(id) {
        return this.players?.find((player) => player.id === id);
    }

    async read() {
        this.#isOld = true;
        if (this.#isReading) return;
        [this.#isOld, this.#isReading] = [false, true];
        try {
            this.players = await fetchPlayers();
            this.#world.markers.setAbsent(this.#elsewhere.map(({ id }) => id));
            await Promise.all(this.players.map((player) => this.#restoreLastSeen(player)));
            this.error = null;
        } catch (error) {
            this.error = error;
        }
        this.dispatchEvent(new Event("change"));
        setTimeout(() => {
            this.#isReading = false;
            if (this.#isOld) this.read();
        }, PAUSE_MS);
    }

    get #elsewhere() {
        return (this.players ?? []).filter(
            ({ online, map }) => online && map !== this.#world.info.id,
        );
    }

    /** A new ally shows as a layer that has become readable, even if they are offline. */
    #noticePresence() {
        const { markers, info } = this.#world;
        const layers = info.layers.map(({ name }) => name).filter((name) => /^shared\./.test(name));
        const live = markers.movers.filter(({ id, key }) => id === "live" && playerAt(key));
        const presence = JSON.stringify([...layers, ...live.map(({ key }) => key)]);
        if (presence !== this.#presence) this.read();
        this.#presence = presence;
    }

    /**
     * A listing leaves out the saved position of a player who is online.
     * @param {Player} player
     */
    async #restoreLastSeen({ id, online, map }) {
        const { markers, info } = this.#world;
        const isReadable = info.layers.some(({ name }) => name === privateLayerOf(id));
        if (online || map !== info.id || !isReadable || markers.has(lastSeenKeyOf(id))) return;
        const marker = await fetchMarker({ layer: privateLayerOf(id), id: "position" });
        if (!markers.has(lastSeenKeyOf(id))) markers.put(marker);
    }
}
