// Links: making, copying and revoking tokens. Players' own sign-ins belong to the players' panel.

import { isPlayersLayer } from "../data/player-keys.js";
import { addressOf, get, pathOf, send } from "./api.js";
import { badge, box, button, card, choice, confirmed, field, form, make } from "./controls.js";
import { note, row, select, showDialog, text, trouble } from "./controls.js";
import { dateOf, listed } from "./words.js";

/** @import { Context } from "./main.js" */
/**
 * @typedef {object} Token
 * @property {string} id
 * @property {string} role
 * @property {string | null} name
 * @property {string} map
 * @property {string[]} layers
 * @property {string} created
 * @property {string | null} expires
 */

const DAY = 86400;

/** @param {Token} token */
function powersOf({ role, layers }) {
    const named = layers.includes("*") ? "every layer" : listed(layers);
    if (role === "game") return `report players and sign them in${named && `, and write ${named}`}`;
    return `${role === "write" ? "see and change" : "see"} ${named}, the past too`;
}

/** @param {{token: string, link?: string, warning?: string}} made */
function showSecret({ token, link, warning }) {
    const kind = link ? "link" : "token";
    const secret = make("input", { readOnly: true, value: link ? addressOf(link) : token });
    const dialog = make("dialog", { ariaLabel: `Your new ${kind}` });
    const copy = button(
        "Copy",
        async () => {
            secret.select();
            // A page that came over plain HTTP has only the older way.
            const isCopied = document.execCommand("copy");
            if (!isCopied) await navigator.clipboard.writeText(secret.value);
            copy.textContent = "Copied";
        },
        "",
    );
    const content = box(
        "stack",
        make("h2", {}, `Your new ${kind}`),
        field(
            link ? "Link" : "Token",
            secret,
            "Copy it now. It is not kept, so it is shown only this once.",
        ),
        // The rest of the warning is advice for scripts.
        warning && trouble(warning.split("; ")[0]),
        box(
            "actions",
            button("Done", () => dialog.close()),
            copy,
        ),
    );
    dialog.append(content);
    return showDialog(dialog);
}

/** @param {Context} context */
function newTokenForm({ info, act }) {
    const name = make("input", { required: true, maxLength: 80, placeholder: "Moderators" });
    const role = select([
        ["read", "A link to look at the map"],
        ["write", "A token that writes land and markers"],
        ["game", "A token for a game or its mod"],
    ]);
    const lifetime = select([
        [String(7 * DAY), "A week"],
        [String(DAY), "A day"],
        [String(30 * DAY), "30 days"],
        ["", "Until it is revoked"],
    ]);
    const ticks = info.layers
        .filter((layer) => !isPlayersLayer(layer.name))
        .map((layer) => [layer.name, layer.title ?? layer.name])
        .concat([
            ["shared.*", "Every player's position"],
            ["player.*", "Every player's own map"],
        ])
        .map(([value, label]) => ({
            label,
            input: make("input", { value, checked: value === "world" }),
        }));
    const others = make("input", { placeholder: "player.7, team.red.*" });
    const layerChoice = box(
        "stack",
        box("columns", ...ticks.map(({ label, input }) => choice(label, input))),
        field("Other layers", others),
    );
    role.onchange = () => (layerChoice.hidden = role.value === "game");

    const create = act(async () => {
        const ticked = ticks.filter(({ input }) => input.checked).map(({ input }) => input.value);
        const layers = [...ticked, ...others.value.split(/[\s,]+/).filter(Boolean)];
        if (!layerChoice.hidden && !layers.length) throw new Error("tick at least one layer");
        const body = {
            name: name.value.trim(),
            role: role.value,
            layers: layerChoice.hidden ? undefined : layers,
            expires_in: Number(lifetime.value) || undefined,
        };
        await showSecret(await send("POST", "tokens", { body }));
        return `Made "${body.name}".`;
    });
    const basics = [field("Who it is for", name), field("Kind", role), field("Lasts", lifetime)];
    return form("Make it", create, box("columns", ...basics), layerChoice);
}

/** @type {(token: Token, context: Context) => HTMLElement} */
function tokenRow(token, { act, maps }) {
    const title = token.name || `Token ${token.id}`;
    const map = maps.find(({ id }) => id === token.map)?.name ?? token.map;
    const revoke = act(async () => {
        const effect = text(
            `Whoever has it can at once no longer ${powersOf(token)}. This cannot be undone.`,
        );
        if (!(await confirmed({ title: `Revoke "${title}"?`, verb: "Revoke" }, effect)))
            return null;
        await send("DELETE", pathOf("/tokens", token.id));
        return `Revoked "${title}".`;
    });
    const end = token.expires ? `ends ${dateOf(token.expires)}` : "does not end";
    return row({
        title,
        badges: [badge(token.role, token.role === "read" ? "" : "warning")],
        details: [
            `May ${powersOf(token)}${maps.length > 1 ? `, on ${map}` : ""}`,
            `Made ${dateOf(token.created)}, ${end}`,
        ],
        actions: [button("Revoke", revoke, "danger")],
    });
}

/** @type {import("./main.js").Panel} */
export async function linksPanel(context) {
    /** @type {{tokens: Token[]}} */
    const { tokens } = await get("/tokens");
    const given = tokens.filter(({ role }) => role !== "player");
    return [
        card(
            "New link or token",
            context.maps.length > 1 &&
                note(
                    `A link opens ${context.info.name} only. Choose another map at the top for a link to that.`,
                ),
            newTokenForm(context),
        ),
        card(
            "Given out",
            ...given.map((token) => tokenRow(token, context)),
            !given.length && note("There are none. Players need none: they sign in from the game."),
        ),
    ];
}
