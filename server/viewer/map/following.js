// Which marker the minimap follows. One that has gone is waited for where it was last seen.

import { liveKeyOf } from "../data/player-keys.js";

/** @import { Pin } from "../markers/marker-set.js" */
/** @import { World } from "../data/world.js" */

export class Following {
    /** @type {Pin | null} */
    #last = null;
    #world;

    /** @param {World} world */
    constructor(world) {
        this.#world = world;
    }

    /** A player follows themselves until they choose another. */
    get wantedKey() {
        const { preferences, info } = this.#world;
        return preferences.values.follow || (info.you?.player ? liveKeyOf(info.you.player) : "");
    }

    /** @returns {Pin | null} */
    get pin() {
        return (this.#last = this.#world.markers.find(this.wantedKey) ?? this.#substitute());
    }

    get isLost() {
        const { pin } = this;
        return pin !== null && !this.#world.markers.find(pin.key);
    }

    /** For another world. */
    forget() {
        this.#last = null;
    }

    /** The marker to follow while the user has chosen none that is on the map. */
    #substitute() {
        const { markers, layers, preferences } = this.#world;
        const last = this.#last && layers.showsMarkersOf(this.#last.layer) ? this.#last : null;
        // An overlay that names its marker in the address never shows somebody else.
        if (preferences.isInAddress("follow")) return last;
        const first = markers.movers[0] ?? null;
        if (!last) return first;
        // A vehicle that was only the first to appear gives way to a player.
        const isChosen = last.key === this.wantedKey;
        if (!isChosen && last.icon !== "player" && first?.icon === "player") return first;
        return markers.find(last.key) ?? last;
    }
}
