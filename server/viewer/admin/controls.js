// The parts that panels are built from. All text goes in as text nodes, so none is ever markup.

import { sentence } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child Only nodes and text are shown. */
/** @typedef {() => unknown} Action */

const TOAST_MS = 6000;

/** @type {(children: Child[]) => (Node | string)[]} */
export const shown = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...shown(children));
    return made;
}

/** @type {(className: string, ...children: Child[]) => HTMLElement} */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) =>
    make("section", { className: "card", ariaLabel: title }, make("h2", {}, title), ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const text = (...children) => make("p", {}, ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const note = (...children) => make("p", { className: "note" }, ...children);

/** @type {(message: string) => HTMLElement} */
export const trouble = (message) => make("p", { className: "trouble" }, sentence(message));

/** @type {(items: Child[]) => HTMLElement} */
export const bullets = (items) =>
    make("ul", {}, ...shown(items).map((item) => make("li", {}, item)));

/** @type {(label: string, tone?: "good" | "warning" | "") => HTMLElement} */
export const badge = (label, tone = "") => make("span", { className: `badge ${tone}` }, label);

/** @type {(parts: {title: string, badges?: Child[], details?: Child[], actions?: Child[]}) => HTMLElement} */
export function row({ title, badges = [], details = [], actions = [] }) {
    const heading = text(make("strong", {}, make("bdi", {}, title)), ...badges);
    const lines = shown(details).map((line) => (typeof line === "string" ? note(line) : line));
    const parts = [box("stack", heading, ...lines), box("actions", ...actions)];
    return make("div", { className: "row", role: "group", ariaLabel: title }, ...parts);
}

/** @type {(label: string, control: HTMLElement, hint?: string) => HTMLElement} */
export function field(label, control, hint) {
    control.ariaLabel = label;
    return make("label", { className: "field" }, label, control, hint && make("small", {}, hint));
}

/** @type {(label: string, input: HTMLInputElement, hint?: string) => HTMLElement} A tick box. */
export function choice(label, input, hint) {
    Object.assign(input, { type: "checkbox", ariaLabel: label });
    const words = make("span", {}, label, hint && make("small", {}, hint));
    return make("label", { className: "choice" }, input, words);
}

/** @type {(options: [value: string, label: string][]) => HTMLSelectElement} */
export const select = (options) =>
    make("select", {}, ...options.map(([value, label]) => new Option(label, value)));

/** @type {(error: unknown) => string} */
export const reasonOf = (error) => sentence(error instanceof Error ? error.message : String(error));

/** @type {(message: string, tone?: "good" | "problem") => void} A problem stays until it is clicked. */
export function toast(message, tone = "good") {
    const line = make("p", { className: tone, onclick: () => line.remove() }, message);
    document.getElementById("toasts")?.replaceChildren(line);
    if (tone === "good") setTimeout(() => line.remove(), TOAST_MS);
}

/** @type {(control: {disabled: boolean}, action: Action) => Promise<void>} Tells of a failure. */
export async function perform(control, action) {
    control.disabled = true;
    try {
        await action();
    } catch (error) {
        toast(reasonOf(error), "problem");
    }
    control.disabled = false;
}

/** @type {(label: string, action: Action, className?: "quiet" | "danger" | "") => HTMLButtonElement} */
export function button(label, action, className = "quiet") {
    const made = make("button", { type: "button", className }, label);
    made.onclick = () => perform(made, action);
    return made;
}

/** @type {(label: string, action: Action, ...fields: Child[]) => HTMLFormElement} */
export function form(label, action, ...fields) {
    const submit = make("button", {}, label);
    const made = make("form", { autocomplete: "off" }, ...fields, box("actions", submit));
    made.onsubmit = (event) => {
        event.preventDefault();
        perform(submit, action);
    };
    return made;
}

/** @type {(dialog: HTMLDialogElement) => Promise<string>} Gives its value once it is closed. */
export function showDialog(dialog) {
    document.body.append(dialog);
    dialog.showModal();
    return new Promise((resolve) => {
        dialog.onclose = () => {
            dialog.remove();
            resolve(dialog.returnValue);
        };
    });
}

/**
 * Asks before something is done. `verb` labels the button that does it.
 * @type {(question: {title: string, verb: string, isSafe?: boolean}, ...body: Child[]) => Promise<boolean>}
 */
export async function confirmed({ title, verb, isSafe }, ...body) {
    const dialog = make("dialog", { ariaLabel: title });
    const cancel = button("Cancel", () => dialog.close());
    const accept = make("button", { className: isSafe ? "" : "danger" }, verb);
    cancel.autofocus = !isSafe;
    const content = make(
        "form",
        {},
        make("h2", {}, title),
        ...body,
        box("actions", cancel, accept),
    );
    content.onsubmit = (event) => {
        event.preventDefault();
        dialog.close(verb);
    };
    dialog.append(content);
    return (await showDialog(dialog)) === verb;
}
