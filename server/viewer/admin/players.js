// Players: finding one, and hiding, signing out, resetting or forgetting them.

import { get, pathOf, send } from "./api.js";
import { badge, box, bullets, button, card, confirmed, make, note, row } from "./controls.js";
import { text } from "./controls.js";
import { describePoint } from "./coordinates.js";
import { viewAsPlayer } from "./view-as.js";
import { counted, folded } from "./words.js";

/** @import { Context } from "./main.js" */
/** @typedef {import("../data/api.js").Player & {hidden?: boolean, allies?: string[]}} Player */

const LISTED_MOST = 10_000;
const SHOWN_MOST = 30;

/** A panel that is built anew keeps its search. */
let wanted = "";

/** @type {() => Promise<{players: Player[], more?: number}>} */
export const fetchPlayers = () => get("players", { limit: LISTED_MOST });

/** @type {(player: {id: string, name?: string}) => string} */
export const nameOf = ({ id, name }) => name || id;

/** @type {(player: Player) => Promise<string>} */
async function toggleHidden(player) {
    await send("PATCH", pathOf("players", player.id), { body: { hidden: !player.hidden } });
    return player.hidden
        ? `${nameOf(player)} shows again.`
        : `Nobody else sees where ${nameOf(player)} is now.`;
}

/** @type {(player: Player) => Promise<string | null>} */
async function signOut(player) {
    const question = { title: `Sign ${nameOf(player)} out?`, verb: "Sign out" };
    const effect = text(
        "Every browser that is signed in as them loses their map at once. " +
            "They can sign in again from the game.",
    );
    if (!(await confirmed(question, effect))) return null;
    await send("DELETE", `${pathOf("players", player.id)}/tokens`);
    return `${nameOf(player)} is signed out everywhere.`;
}

/** @type {(player: Player, context: Context) => Promise<string | null>} */
async function resetFog(player, { info }) {
    const query = { layers: `player.${player.id}`, area: "all", history: 1 };
    const chunks = info.layers
        .filter(({ name }) => name.replace(/^player-[^.]+/, "player") === query.layers)
        .reduce((sum, layer) => sum + layer.chunks, 0);
    const question = { title: `Reset the fog of ${nameOf(player)}?`, verb: "Reset fog" };
    const effect = text(
        `The ${counted(chunks, "chunk")} that they have uncovered on ${info.name} turn to fog again, ` +
            "in the past too. Their waypoints and everyone else's maps stay. This cannot be undone.",
    );
    const caveat = note(
        "A game that keeps each player's map, as 7 Days to Die does, brings it back when they play again.",
    );
    if (!(await confirmed(question, effect, caveat))) return null;
    await send("DELETE", "chunks", { query });
    return `The fog of ${nameOf(player)} is reset.`;
}

/** @type {(player: Player) => Promise<string | null>} */
async function forget(player) {
    const path = pathOf("players", player.id);
    const lost = await send("DELETE", path, { query: { forget: 1, dry_run: 1 } });
    const isSure = await confirmed(
        { title: `Forget ${nameOf(player)}?`, verb: "Forget" },
        text("This deletes for good, on every map of this game and from the past too:"),
        bullets([
            "their name and their position",
            `their own map of ${counted(lost.chunks, "chunk")}, and ${counted(lost.markers, "marker")}`,
            `${counted(lost.tokens, "sign-in")}, and their alliances`,
        ]),
        note("What they built stays on the map. If they play again, they start afresh."),
    );
    if (!isSure) return null;
    await send("DELETE", path, { query: { forget: 1 } });
    return `${nameOf(player)} is forgotten.`;
}

/** @type {(player: Player, context: Context) => HTMLElement} */
function playerRow(player, context) {
    /** @type {(action: typeof resetFog) => () => Promise<void>} */
    const told = (action) => context.act(() => action(player, context));
    const { x, y } = player;
    const map = context.maps.length > 1 && context.maps.find(({ id }) => id === player.map);
    const place = x !== null && y !== null && describePoint(context.info, { x, y });
    return row({
        title: nameOf(player),
        badges: [
            player.online && badge("online", "good"),
            player.hidden && badge("hidden", "warning"),
        ],
        details: [
            place &&
                `${player.online ? "At" : "Last seen at"} ${place}${map ? ` on ${map.name}` : ""}`,
            player.id !== nameOf(player) && player.id,
        ],
        actions: [
            button("View as", () => viewAsPlayer(player)),
            button(player.hidden ? "Show" : "Hide", told(toggleHidden)),
            button("Sign out", told(signOut)),
            button("Reset fog", told(resetFog), "danger"),
            button("Forget", told(forget), "danger"),
        ],
    });
}

/** @type {import("./main.js").Panel} */
export async function playersPanel(context) {
    const { players, more = 0 } = await fetchPlayers();
    if (!players.length) {
        const how =
            "Players appear once the game's files name them, or the running game reports them.";
        return [card("No players yet", note(how))];
    }
    const search = make("input", { type: "search", value: wanted, ariaLabel: "Search players" });
    search.placeholder = "Search by name or id";
    const [list, rest] = [box("stack"), note()];
    function showMatches() {
        wanted = search.value;
        const part = folded(wanted.trim());
        const found = players.filter(({ id, name }) => folded(`${name}\n${id}`).includes(part));
        list.replaceChildren(...found.slice(0, SHOWN_MOST).map((each) => playerRow(each, context)));
        rest.textContent = [
            !found.length && "Nobody has such a name or id.",
            found.length > SHOWN_MOST && `Search to find the other ${found.length - SHOWN_MOST}.`,
            more && `The search leaves out the last ${counted(more, "player")} by name.`,
        ]
            .filter(Boolean)
            .join(" ");
    }
    search.oninput = showMatches;
    showMatches();
    const online = players.filter((player) => player.online).length;
    return [
        card(`${counted(players.length + more, "player")}, ${online} online`, search, list, rest),
    ];
}
