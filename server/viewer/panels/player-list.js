// The list of players, and following one from map to map.

import { fetchMaps, reasonOf } from "../data/api.js";
import { closeDrawer } from "./drawers.js";
import { goToMap } from "./map-choice.js";
import { placePin } from "../markers/marker-set.js";
import { say } from "./messages.js";
import { element, fill, isMapOpen, make, restFocus, setText } from "../page.js";
import { liveKeyOf, playerAt } from "../data/player-keys.js";
import { Roster } from "../data/roster.js";
import { recall, remember } from "../data/storage.js";

/** @import { Player } from "../data/api.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */

export class PlayerList {
    #drawer = element("players-drawer");
    #world;
    #worldMap;
    /** @type {Roster} */
    #roster;
    /** @type {Map<string | null, string>} */
    #mapNames = new Map();
    /** The player for whose sake this page was opened. */
    #awaited = recall("sessionStorage", "arriving");
    #isLeaving = false;

    /**
     * @param {World} world
     * @param {WorldMap} worldMap
     */
    constructor(world, worldMap) {
        this.#world = world;
        this.#worldMap = worldMap;
        const isMissed = () =>
            !!this.#tracked && !world.markers.find(liveKeyOf(this.#tracked))?.ttl;
        const roster = (this.#roster = new Roster(
            world,
            () =>
                !this.#drawer.hidden ||
                (!!world.info.sign_in && isMissed()) ||
                this.#isLostOn(world),
        ));
        roster.addEventListener("change", async () => {
            await this.#learnMapNames();
            this.#show();
            this.#keepUp();
        });
        this.#drawer.addEventListener("open", () => {
            this.#show();
            roster.read();
        });
        remember("sessionStorage", "arriving", null);
        // A player who is on another map has no marker here that would tell of them.
        if (this.#awaited || world.info.you?.player) roster.read();
    }

    /** @param {World} world A player waits on a map that they have not walked. */
    #isLostOn({ info, bounds }) {
        return !!info.you?.player && !bounds;
    }

    /** The player whom the minimap has been told to follow, by a key or by their id. */
    get #wanted() {
        const { wantedKey } = this.#world.following;
        return playerAt(wantedKey) ?? this.#roster.find(wantedKey)?.id;
    }

    /** The player whom the view stays with, if any. */
    get #tracked() {
        const { followed } = this.#world;
        if (!isMapOpen()) return this.#wanted ?? playerAt(followed?.key);
        return this.#worldMap.isFollowing ? playerAt(followed?.key) : undefined;
    }

    async #learnMapNames() {
        const isKnown = (this.#roster.players ?? []).every(
            (player) => !this.#isElsewhere(player) || this.#mapNames.has(player.map),
        );
        if (isKnown) return;
        for (const { id, name } of await fetchMaps().catch(() => [])) this.#mapNames.set(id, name);
    }

    /** @param {Player} player */
    #isElsewhere({ map }) {
        return map !== null && map !== this.#world.info.id;
    }

    /** @param {Player} player */
    #mapNameOf({ map }) {
        return this.#mapNames.get(map) || map;
    }

    /** While the user looks elsewhere or edits a marker, the player's new map is only offered. */
    #keepUp() {
        const awaited = this.#roster.find(this.#awaited ?? undefined);
        if (this.#roster.players) this.#awaited = null;
        if (awaited) return this.#follow(awaited);

        const id = this.#tracked ?? this.#wanted;
        const player = this.#roster.find(id);
        if (player?.online && player.map === null) {
            return say("elsewhere", `${player.name} is in a dimension that has no map.`);
        }
        const isOfUse = player?.online || !this.#world.bounds;
        if (!player || !isOfUse || !this.#isElsewhere(player)) return say("elsewhere", null);
        if (player.online && this.#tracked && element("editor").hidden) return this.#follow(player);
        const action = { label: "Go there", run: () => this.#follow(player) };
        const state = player.online ? "is" : "was last seen";
        say("elsewhere", `${player.name} ${state} in ${this.#mapNameOf(player)}.`, action);
    }

    /** @param {Player} player */
    #follow(player) {
        const { id, name, map, x, y } = player;
        const { markers, preferences, info } = this.#world;
        if (map === null || this.#isLeaving) return;
        if (this.#isElsewhere(player)) {
            this.#isLeaving = true;
            remember("sessionStorage", "arriving", id);
            // Back may restore this page as it is.
            addEventListener("pageshow", () => location.reload(), { once: true });
            return goToMap(map, info.id);
        }
        preferences.set("follow", liveKeyOf(id));
        if (markers.find(liveKeyOf(id))) this.#worldMap.recall();
        else if (x !== null && y !== null) {
            const pin = placePin({ x, y });
            this.#worldMap.visit({ ...pin, name: `${name} was last seen here`, icon: "player" });
        }
    }

    /** @param {Player} player */
    #describe(player) {
        const nowhere = player.online && player.map === null ? ", where there is no map" : "";
        const where = this.#isElsewhere(player) ? ` in ${this.#mapNameOf(player)}` : nowhere;
        const state = player.online ? "online" : where ? "last seen" : "offline";
        const relation = player.id === this.#world.info.you?.player ? "you" : player.ally && "ally";
        return [relation, state + where, player.floor].filter(Boolean).join(" · ");
    }

    /** @param {Player} player */
    #rowOf(player) {
        const { id, name, online, map } = player;
        const onclick = () => {
            closeDrawer();
            restFocus();
            this.#follow(this.#roster.find(id) ?? player);
        };
        return make(
            "button",
            { className: "row", name: id, disabled: map === null, onclick },
            make("i", { className: online ? "presence online" : "presence" }),
            make("span", { dir: "auto" }, name),
            make("small", {}, this.#describe(player)),
            make("b", {}, map === null ? "" : online ? "Follow" : "Show"),
        );
    }

    #show() {
        if (this.#drawer.hidden) return;
        const players = this.#roster.players ?? [];
        const content = players.map((each) => [each.id, each.name, each.map, this.#describe(each)]);
        fill("players", content, () => players.map((player) => this.#rowOf(player)));
        const online = players.filter((player) => player.online).length;
        setText("players-count", `${online} of ${players.length + this.#roster.more} online`);
        setText("players-note", this.#note());
    }

    #note() {
        const { players, more, error } = this.#roster;
        const { sign_in, you } = this.#world.info;
        if (error) return `The list of players cannot be read. ${reasonOf(error)}`;
        if (!players) return "";
        if (more) return `${more} more are offline, and not listed.`;
        if (you?.role === "player" && players.length < 2) return "Your allies will show here.";
        if (players.length) return "";
        return sign_in
            ? "Players show here to themselves and their allies."
            : "No players to show.";
    }
}
