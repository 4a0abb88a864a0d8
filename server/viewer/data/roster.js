// The players whom the page may see, on every map of the game. The event stream tells only of this
// map, so the list is read when somebody comes or goes here, and in between while it is wanted.

import { Refusal, fetchPlayers } from "./api.js";
import { playerAt } from "./player-keys.js";

/** @import { Player } from "./api.js" */
/** @import { World } from "./world.js" */

const PAUSE_MS = 500;
const POLL_MS = 3000;

/** Sends "change" after each reading. */
export class Roster extends EventTarget {
    /** @type {Player[] | null} Online first. Null until they have been read. */
    players = null;
    /** How many offline players the daemon has left out. */
    more = 0;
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
        for (const type of ["reading", "withheld"]) {
            world.addEventListener(type, () => this.players && this.read());
        }
        setInterval(() => {
            if ((isWanted() || this.error) && !document.hidden) this.read();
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
            const { players, more = 0 } = await fetchPlayers();
            [this.players, this.more] = [players, more];
            this.error = null;
        } catch (error) {
            this.error = error;
            if (error instanceof Refusal && error.isDenial) [this.players, this.more] = [[], 0];
        }
        this.dispatchEvent(new Event("change"));
        setTimeout(() => {
            this.#isReading = false;
            if (this.#isOld) this.read();
        }, PAUSE_MS);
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
}
