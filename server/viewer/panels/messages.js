// Lines at the foot of the page that say what is wrong, or what has happened. Each topic has one.

import { element, keepingFocus, make } from "../page.js";

/** @typedef {{label: string, run: () => void}} Action */

const NEWS_MS = 15_000;

/** @type {Map<string, {text: string, line: HTMLElement}>} A dismissed line stays, off the page. */
const lines = new Map();

/**
 * The line stays until it is dismissed, or its topic gets another text or null.
 * @type {(topic: string, text: string | null, action?: Action) => void}
 */
export function say(topic, text, action) {
    const old = lines.get(topic);
    if ((old?.text ?? null) === text) return;
    keepingFocus(() => old?.line.remove());
    lines.delete(topic);
    if (text === null) return;

    const line = make("p", { className: "panel" }, make("span", {}, text));
    line.dataset.topic = topic;
    if (action)
        line.append(make("button", { className: "action", onclick: action.run }, action.label));
    const onclick = () => keepingFocus(() => line.remove());
    line.append(make("button", { className: "dismiss", ariaLabel: "Dismiss", onclick }));
    lines.set(topic, { text, line });
    // On top, so that the lines being read stay where they are.
    element("messages").prepend(line);
}

/**
 * The line goes by itself, as nobody can dismiss one on a stream overlay.
 * @type {typeof say}
 */
export function announce(topic, text, action) {
    say(topic, null);
    say(topic, text, action);
    const said = lines.get(topic);
    setTimeout(() => lines.get(topic) === said && say(topic, null), NEWS_MS);
}
