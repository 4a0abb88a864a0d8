// The admin page: signing in, the choice of map, and showing the panel that the address names.

import { applyBranding } from "../panels/brand-style.js";
import { accessPanel } from "./access.js";
import { Refusal, addressOf, chooseMap, get, hasToken, useToken } from "./api.js";
import { brandingPanel } from "./branding.js";
import { button, card, choice, field, form, make, note, reasonOf } from "./controls.js";
import { perform, shown, toast } from "./controls.js";
import { damagePanel } from "./damage.js";
import { linksPanel } from "./links.js";
import { masksPanel } from "./masks.js";
import { playersPanel } from "./players.js";
import { seasonsPanel } from "./seasons.js";
import { statusPanel } from "./status.js";
import { viewEverything } from "./view-as.js";

/** @import { Child } from "./controls.js" */
/**
 * @typedef {object} Context
 * @property {import("../data/api.js").Info & Record<string, any>} info As the admin reads it.
 * @property {{id: string, name: string, game_map: string}[]} maps
 * @property {typeof act} act
 * @property {AbortSignal} signal It is raised when the panel goes.
 */
/** @typedef {(context: Context) => Promise<Child[]>} Panel */

/** @type {Record<string, Panel>} */
const PANELS = {
    status: statusPanel,
    access: accessPanel,
    players: playersPanel,
    masks: masksPanel,
    seasons: seasonsPanel,
    damage: damagePanel,
    links: linksPanel,
    branding: brandingPanel,
};

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
const plainLogo = document.querySelector("link[rel=icon]")?.getAttribute("href");

/** @type {Context["maps"]} */
let maps = [];
let turn = 0;
let lifetime = new AbortController();

/** @type {(children: Child[], next?: AbortController) => void} */
function replacePanel(children, next = new AbortController()) {
    lifetime.abort();
    lifetime = next;
    element("panel").replaceChildren(...shown(children));
}

/** @type {(link: string) => string | null} */
const tokenOfLink = (link) => new URLSearchParams(link.split("#")[1]).get("token");

/** @param {boolean} wasRefused */
function showSignIn(wasRefused) {
    const secret = make("input", { type: "password", required: true });
    const lasts = make("input", {});
    const signIn = () => {
        const pasted = secret.value.trim();
        const token = tokenOfLink(pasted) ?? pasted;
        // A header cannot hold other characters, and no token has any.
        if (!/^[ -~]+$/.test(token)) return showSignIn(true);
        useToken(token, lasts.checked);
        return showPanel();
    };
    useToken(null);
    element("panels").hidden = element("open-map").hidden = true;
    replacePanel([
        card(
            "Sign in",
            note(
                "Paste the admin link that chunkmap printed when it started, or the admin token. " +
                    "That is CHUNKMAP_TOKEN, or else the line in the .token file beside the store.",
            ),
            wasRefused && make("p", { className: "problem" }, "That is not the admin token."),
            form(
                "Sign in",
                signIn,
                field("Admin token", secret),
                choice("Stay signed in on this device", lasts),
            ),
        ),
    ]);
}

/** @param {Context["info"]} info */
function showHeader({ id, name, branding }) {
    element("name").textContent = name;
    document.title = `${name} · Admin`;
    element("logo").src = branding.logo ? addressOf(branding.logo) : plainLogo;
    element("maps").replaceChildren(...maps.map((map) => new Option(map.name, map.id)));
    element("maps").value = id;
    element("maps").hidden = maps.length < 2;
    applyBranding(branding, addressOf);
}

async function findMaps() {
    const [{ id }, listing] = await Promise.all([get("info"), get("maps")]);
    const wanted = new URLSearchParams(location.search).get("map");
    maps = listing.maps;
    chooseMap(id, maps.find((map) => map.id === wanted)?.id ?? id);
}

/** The link's token moves into the tab's storage, so that a copied address gives nothing away. */
function takeLinkedToken() {
    const linked = tokenOfLink(location.hash);
    if (!linked) return;
    useToken(linked);
    history.replaceState(null, "", "#status");
}

/**
 * Makes a control's action of a change, which says what it did, or null if the user drew back.
 * The panel is then read and built anew.
 * @type {(change: () => Promise<string | null>) => () => Promise<void>}
 */
const act = (change) => async () => {
    const outcome = await change();
    if (!outcome) return;
    await showPanel();
    element("panel").focus({ preventScroll: true });
    toast(outcome);
};

async function showPanel() {
    takeLinkedToken();
    const ownTurn = ++turn;
    const asked = location.hash.slice(1);
    const name = Object.hasOwn(PANELS, asked) ? asked : "status";
    const next = new AbortController();
    try {
        if (!maps.length) await findMaps();
        const [info, listing] = await Promise.all([get("info"), get("/maps")]);
        maps = listing.maps;
        showHeader(info);
        if (info.you?.role !== "admin") return showSignIn(hasToken());
        const body = await PANELS[name]({ info, maps, act, signal: next.signal });
        if (ownTurn !== turn) return next.abort();
        let title = "";
        for (const link of element("panels").querySelectorAll("a")) {
            link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
            if (link.ariaCurrent) title = link.textContent;
        }
        element("panels").hidden = element("open-map").hidden = false;
        replacePanel([make("h1", {}, title), ...body], next);
    } catch (error) {
        next.abort();
        if (ownTurn !== turn) return;
        if (error instanceof Refusal && error.status === 401) return showSignIn(true);
        const problem = make("p", { className: "problem" }, reasonOf(error));
        replacePanel([card("This did not load", problem, button("Try again", showPanel))]);
    }
}

element("logo").src = plainLogo;
element("maps").onchange = () => (location.search = `?map=${element("maps").value}`);
element("open-map").onclick = () => perform(element("open-map"), viewEverything);
element("sign-out").onclick = () => showSignIn(false);
addEventListener("hashchange", async () => {
    await showPanel();
    element("panel").focus({ preventScroll: true });
});
showPanel();
