// Status: sources, the game's link and the store. It keeps itself up to date.

import { addressOf, get, request, send } from "./api.js";
import { badge, box, bullets, button, card, make, note, reasonOf, row } from "./controls.js";
import { toast, trouble } from "./controls.js";
import { fetchSettings } from "./settings.js";
import { agoOf, counted, durationOf, sentence, sizeOf } from "./words.js";

/**
 * @typedef {object} Source
 * @property {string} path
 * @property {string} layer
 * @property {string | null} kind
 * @property {string} state
 * @property {string | null} error
 * @property {string | null} [trouble]
 * @property {string | null} [remedy]
 * @property {string | null} [last_change]
 * @property {{done: number, chunks: number, seconds_left: number | null} | null} [progress]
 */

const POLL_MS = 3000;

/** @param {Source["progress"]} progress */
function progressOf(progress) {
    if (!progress) return [];
    const { done, chunks, seconds_left: left } = progress;
    const rest = left === null ? "" : `, about ${durationOf(left)} left`;
    return [
        make("progress", { value: done, ariaLabel: "Import" }),
        `${Math.floor(100 * done)}% read, ${counted(chunks, "chunk")}${rest}`,
    ];
}

/** @type {(source: Source, map: {id: string, name: string}) => HTMLElement} */
function sourceRow(source, { id, name: mapName }) {
    const problem = source.trouble ?? source.error;
    const isPaused = source.state === "paused";
    return row({
        title: source.layer === "world" ? mapName : `${mapName}, layer ${source.layer}`,
        badges: [badge(source.state, problem ? "warning" : source.progress ? "" : "good")],
        details: [
            [source.kind, source.path].filter(Boolean).join(" · "),
            source.last_change && `Last change ${agoOf(source.last_change)}`,
            ...progressOf(source.progress),
            problem && trouble([problem, source.remedy ?? ""].map(sentence).join(" ").trim()),
        ],
        actions: [isPaused && make("a", { href: `?map=${id}#seasons` }, "Go to seasons")],
    });
}

/** @param {{link: string, state: string, players: number, error: string | null} | undefined} game */
function linkRow(game) {
    if (!game) {
        return note(
            "No running game is linked, so players do not move on the map and cannot sign in. Enable " +
                "RCON in server.properties or telnet in serverconfig.xml, and serve the server's folder.",
        );
    }
    return row({
        title: game.link,
        badges: [badge(game.state, game.error ? "warning" : "good")],
        details: [game.error ? trouble(game.error) : `${counted(game.players, "player")} online`],
    });
}

/** @param {string} metrics */
function storeFigures(metrics) {
    /** @type {(name: string) => number} */
    const gauge = (name) => Number(metrics.match(new RegExp(`^chunkmap_${name} (.+)`, "m"))?.[1]);
    return [
        ["on disk", gauge("store_bytes") + gauge("store_log_bytes")],
        ["of it history", gauge("history_bytes")],
    ].map(([label, bytes]) =>
        box("figure", make("strong", {}, sizeOf(Number(bytes))), note(String(label))),
    );
}

/** The browser fetches it, so that it goes straight to disk. A refusal shows as a page. */
async function downloadBackup() {
    const { ticket } = await send("POST", "/backup");
    toast("Copying the store. The download starts once the copy is made.");
    location.assign(addressOf(`/backup/${ticket}`));
}

/** @type {(target: HTMLElement, children: HTMLElement[]) => void} Equal text keeps a selection. */
function update(target, children) {
    if (children.map((child) => child.textContent).join("") === target.textContent) return;
    target.replaceChildren(...children);
}

/** @type {import("./main.js").Panel} */
export async function statusPanel({ info, maps, signal }) {
    const [sources, link, store] = [box("stack"), box("stack"), box("columns narrow")];
    const outage = make("p", { className: "problem" });
    /** @type {string[]} */
    let followedMaps = [];
    const rescanButton = button("Rescan", rescan);

    async function read() {
        const [metrics, ...infos] = await Promise.all([
            request("GET", "/metrics").then((response) => response.text()),
            ...maps.map(({ id }) => get(`/maps/${id}/info`)),
        ]);
        const rows = infos.flatMap((map) =>
            map.sources.map((/** @type {Source} */ source) => sourceRow(source, map)),
        );
        followedMaps = infos.filter((map) => map.sources.length).map(({ id }) => id);
        rescanButton.hidden = !followedMaps.length;
        update(
            sources,
            rows.length ? rows : [note("No files are followed. Land comes over HTTP.")],
        );
        update(link, [linkRow(infos.find(({ id }) => id === info.id).game)]);
        update(store, storeFigures(metrics));
        outage.textContent = "";
    }
    async function poll() {
        if (signal.aborted) return;
        if (!document.hidden) await read().catch((error) => (outage.textContent = reasonOf(error)));
        setTimeout(poll, POLL_MS);
    }
    async function rescan() {
        await Promise.all(followedMaps.map((id) => request("POST", `/maps/${id}/rescan`)));
        toast("Looking at the game's files again.");
    }

    const [{ found }] = await Promise.all([fetchSettings(), read()]);
    setTimeout(poll, POLL_MS);
    return [
        outage,
        card("Sources", sources, box("actions", rescanButton)),
        card("Link to the game", link),
        found.length > 0 && card("In the server's folder", bullets(found.map(sentence))),
        card(
            "Store",
            store,
            note("A backup holds every map with its history, private and masked land included."),
            box("actions", button("Download a backup", downloadBackup)),
        ),
    ];
}
