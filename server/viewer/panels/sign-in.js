// Signing in and out: a player types a line in the game, and an operator pastes a token.
// It needs no World, since a private map shows nothing before.

import { Refusal, fetchInfo, reasonOf, send } from "../data/api.js";
import { announce } from "./messages.js";
import { element, fill, inputElement, keepingFocus, make, setText } from "../page.js";
import { beginSession, endSession, isSignedIn, takeSessionNews } from "../data/session.js";
import { recall, remember } from "../data/storage.js";

/** @import { Info } from "../data/api.js" */
/** @import { Store } from "../data/storage.js" */
/**
 * @typedef {object} Code
 * @property {string} code
 * @property {string} secret
 * @property {string} say
 * @property {keyof typeof PROBLEMS | null} [problem] Why it may be waiting in vain.
 * @property {number} until When it expires, by this device's clock.
 * @property {{id: string, name: string}[]} [explorers] Whom a visitor of the demo may be.
 */

const POLL_MS = 1000;
const EXPIRED = "That code has expired. Sign in again for a new one.";
const NOT_KEPT = "This browser does not let the page store anything, so it cannot sign you in.";
const UNKNOWN_TOKEN = "That token is unknown, expired or revoked.";
const WAITING = "Waiting for the game.";
const PROBLEMS = {
    link_down:
        "The map has lost its link to the game, so it cannot hear you. Tell whoever runs it.",
    wrong_code: "A wrong code was typed in the game. If it was you, type the whole line again.",
    locked_out:
        "That was the right code, but after too many wrong ones. Wait five minutes, and sign in again.",
};
const NEWS = {
    "signed-out": "You are signed out.",
    revoked: "You have been signed out: the sign-in has expired, or was ended elsewhere.",
};

export const openSignIn = () => element("players-drawer").hidden && element("people").click();

/** @type {(you: NonNullable<Info["you"]>) => string} */
const titleOf = ({ role, name }) => (role === "player" && name ? name : "an operator");

export class SignIn {
    /** @type {Info | null} */
    #info = null;
    /** @type {Code | null} */
    #code = null;
    #timer = 0;
    #news = takeSessionNews();
    /** Whether the page has just been loaded by signing in. */
    isFresh = this.#news === "signed-in";

    constructor() {
        element("sign-in").addEventListener("click", () => this.#attempt(() => this.#begin()));
        element("notice-sign-in").addEventListener("click", () => {
            openSignIn();
            if (!this.#code) element("sign-in").click();
        });
        element("cancel-code").addEventListener("click", () => this.#await(null));
        element("copy-code").addEventListener("click", () => {
            inputElement("say").select();
            if (document.execCommand("copy")) setText("copy-code", "Copied");
        });
        element("operator").addEventListener("submit", (event) => {
            event.preventDefault();
            this.#attempt(() => this.#useToken(inputElement("write-token").value.trim()));
        });
        element("sign-out").addEventListener("click", () => this.#signOut());
        element("sign-out-everywhere").addEventListener("click", () => {
            this.#attempt(async () => {
                await send("DELETE", "sign-in", { query: { everywhere: "1" } });
                endSession("signed-out");
            });
        });
        element("players-drawer").addEventListener("open", () => this.#ask());
        if (this.#news && this.#news !== "signed-in") announce("session", NEWS[this.#news]);
    }

    /** For a private map, where no World tells whether one can sign in. */
    offer() {
        if (!this.#info) this.#ask();
    }

    async #ask() {
        const info = await fetchInfo().catch(() => null);
        if (info) this.describe(info);
    }

    /** @param {Info} info */
    describe(info) {
        const isFirst = !this.#info;
        this.#info = info;
        this.#show();
        if (!isFirst) return;
        if (this.isFresh && info.you) announce("session", `Signed in as ${titleOf(info.you)}.`);
        // A phone may unload the page while its owner is in the game.
        const waiting = recall("sessionStorage", this.#codeKey);
        if (!waiting || isSignedIn()) return;
        this.#await(JSON.parse(waiting));
        openSignIn();
    }

    get #codeKey() {
        return `code.${location.pathname}`;
    }

    /** @param {() => Promise<unknown>} act */
    async #attempt(act) {
        setText("account-problem", "");
        await act().catch((error) => setText("account-problem", reasonOf(error)));
    }

    async #begin() {
        const given = await send("POST", "sign-in", { secret: null });
        this.#await({ ...given, until: Date.now() + given.expires_in * 1000 });
        (element("explorers").querySelector("button") ?? element("copy-code")).focus();
    }

    /** @param {Code | null} code */
    #await(code) {
        this.#code = code;
        remember("sessionStorage", this.#codeKey, code && JSON.stringify(code));
        inputElement("say").value = code?.say ?? "";
        setText("copy-code", "Copy");
        keepingFocus(
            () => this.#show(),
            () => element("players-drawer"),
        );
        clearTimeout(this.#timer);
        if (code) this.#timer = setTimeout(() => this.#poll(code), POLL_MS);
    }

    /** @param {Code} code */
    async #poll(code) {
        const answer = await send("GET", "sign-in", { secret: code.secret }).catch(
            (error) => error,
        );
        if (code !== this.#code) return;
        const isUnknown = answer instanceof Refusal && answer.status === 404;
        if (answer.token) {
            this.#await(null);
            this.#keep(answer.token, "localStorage");
        } else if (isUnknown || Date.now() > code.until) {
            this.#await(null);
            setText("account-problem", EXPIRED);
        } else {
            code.problem = answer.problem;
            this.#show();
            this.#timer = setTimeout(() => this.#poll(code), POLL_MS);
        }
    }

    /**
     * @param {string} token
     * @param {Store} store
     */
    #keep(token, store) {
        if (!beginSession(token, this.#info?.id ?? "", store)) setText("account-problem", NOT_KEPT);
    }

    /** @param {string} secret */
    async #useToken(secret) {
        // A header cannot hold other characters, and no token has any.
        if (!/^[ -~]+$/.test(secret)) return setText("account-problem", UNKNOWN_TOKEN);
        /** @type {Info} */
        const info = await send("GET", "info", { secret });
        this.#info ??= info;
        if (!info.you) return setText("account-problem", "That token is for another map.");
        if (!["write", "admin", "player"].includes(info.you.role)) {
            const problem = `That is a ${info.you.role} token. Editing needs a write token.`;
            return setText("account-problem", problem);
        }
        this.#keep(secret, inputElement("keep-token").checked ? "localStorage" : "sessionStorage");
    }

    /** The device forgets the token even if the daemon cannot be told. */
    async #signOut() {
        if (this.#info?.you?.role === "player") await send("DELETE", "sign-in").catch(() => null);
        endSession("signed-out");
    }

    #show() {
        const [info, code] = [this.#info, this.#code];
        const you = isSignedIn() ? (info?.you ?? null) : null;
        const isOffered = !you && !!info?.sign_in;
        element("signed-in").hidden = !you;
        element("sign-out-everywhere").hidden = you?.role !== "player";
        element("signed-out").hidden = !isOffered || !!code;
        element("notice-sign-in").hidden = !isOffered;
        element("operator-choice").hidden = !!you || !!code;
        element("code").hidden = !code;
        setText("you", you ? titleOf(you) : "");
        setText("initial", you ? [...(you.role === "player" ? titleOf(you) : "✎")][0] : "");
        element("people").title = you ? `Signed in as ${titleOf(you)}` : "Players and sign-in";
        if (code) this.#showCode(code);
    }

    /** @param {Code} code */
    #showCode({ code, until, problem, explorers = [] }) {
        const isNew = problem && element("code-problem").textContent !== PROBLEMS[problem];
        setText("code-state", problem ? "" : WAITING);
        setText("code-problem", problem ? PROBLEMS[problem] : "");
        if (isNew) element("code-problem").scrollIntoView({ block: "nearest" });
        const left = Math.max(0, Math.round((until - Date.now()) / 1000));
        setText("code-time", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
        element("demo-choice").hidden = !explorers.length;
        fill("explorers", [code, explorers], () =>
            explorers.map(({ id, name }) => {
                const vouch = () => send("POST", `sign-in/${code}`, { body: { player: id } });
                const onclick = () => this.#attempt(vouch);
                return make("button", { className: "action", onclick }, name);
            }),
        );
    }
}
