// A player's team: whom they name as allies, what they share, and their allies' pings.

import { writePathOf } from "../data/address.js";
import { reasonOf, send } from "../data/api.js";
import { announce, say } from "./messages.js";
import { PING_GROUP } from "../markers/editing-rights.js";
import { nameOf } from "../markers/marker-set.js";
import { element, fill, inputElement, make, setText } from "../page.js";
import { sharedLayerOf } from "../data/player-keys.js";

/** @import { Team } from "../data/api.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */
/** @typedef {{id: string, name: string, state: string, action?: "Accept" | "Remove"}} Row */

/** @type {(team: Team) => Row[]} */
function rowsOf({ allies, named, named_by }) {
    /** @type {(list: {id: string}[], id: string) => boolean} */
    const has = (list, id) => list.some((each) => each.id === id);
    /** @type {Row[]} */
    const rows = named_by.map((each) => ({ ...each, state: "has named you", action: "Accept" }));
    for (const { id, name, shares_land } of allies) {
        const kind = has(named, id) ? "ally" : "ally in the game";
        const state = shares_land ? `${kind} · shares land` : kind;
        rows.push({ id, name, state, action: has(named, id) ? "Remove" : undefined });
    }
    for (const { id, name } of named.filter((each) => !has(allies, each.id))) {
        rows.push({ id, name, state: "has yet to name you", action: "Remove" });
    }
    return rows;
}

/** @param {World} world */
function wireChoices(world) {
    const namedIds = () => world.present.you?.team?.named.map(({ id }) => id) ?? [];

    /** @param {object} choices Tells whether the daemon has taken them. */
    async function choose(choices) {
        const { id, you } = world.present;
        const path = writePathOf(id, `players/${you?.player}`);
        setText("team-problem", "");
        const now = await send("PATCH", path, { body: choices }).catch((error) =>
            setText("team-problem", reasonOf(error)),
        );
        world.describe({ ...world.present, you: now ?? world.present.you });
        return !!now;
    }

    /** @param {Row} row */
    function rowOf({ id, name, state, action }) {
        const others = () => namedIds().filter((each) => each !== id);
        const onclick = () =>
            choose({ allies: action === "Accept" ? [...others(), id] : others() });
        const className = action === "Accept" ? "action" : "action quiet";
        const button = { className, name: id, ariaLabel: `${action} ${name}`, onclick };
        return make(
            "div",
            { className: "row" },
            make("span", { dir: "auto" }, name),
            make("small", {}, state),
            ...(action ? [make("button", button, action)] : []),
        );
    }

    function show() {
        const { you } = world.present;
        element("team").hidden = !you?.team;
        if (!you?.team) return;
        const rows = rowsOf(you.team);
        fill("allies", rows, () => rows.map(rowOf));
        inputElement("share-land").checked = !!you.share_land;
        inputElement("hide-me").checked = !!you.hidden;
    }

    element("new-ally").addEventListener("submit", async (event) => {
        event.preventDefault();
        const box = inputElement("ally-name");
        if (await choose({ allies: [...namedIds(), box.value.trim()] })) box.value = "";
    });
    for (const box of [inputElement("share-land"), inputElement("hide-me")]) {
        box.addEventListener("change", () => choose({ [box.name]: box.checked }));
    }
    world.addEventListener("describe", show);
    show();
}

/** @type {(world: World, worldMap: WorldMap) => void} */
function announceNews(world, worldMap) {
    /** @type {Set<string>} */
    const told = new Set();
    /** @type {(key: string) => boolean} */
    const isNews = (key) => !told.has(key) && !!told.add(key);
    world.addEventListener("change", () => {
        const team = world.present.you?.team;
        for (const { id, name } of team?.named_by ?? []) {
            const action = { label: "Players", run: () => element("people").click() };
            if (isNews(id)) announce("team", `${name} has named you as an ally.`, action);
        }
        if (!team?.named_by.length) say("team", null);
        for (const ping of world.markers.groups.get(PING_GROUP) ?? []) {
            const ally = team?.allies.find(({ id }) => sharedLayerOf(id) === ping.layer);
            const action = { label: "Show", run: () => worldMap.visit(ping) };
            if (ally && isNews(ping.key)) announce("ping", `${ally.name}: ${nameOf(ping)}`, action);
        }
    });
}

/** @type {(world: World, worldMap: WorldMap) => void} */
export function wireTeam(world, worldMap) {
    wireChoices(world);
    announceNews(world, worldMap);
}
