// The drawers under the heading. Each has a button, and one is open at a time.

import { element, make } from "../page.js";

const buttons = [...element("heading").querySelectorAll("button")];

/** @type {(button: HTMLButtonElement) => HTMLElement} */
const drawerOf = (button) => element(button.getAttribute("aria-controls") ?? "");

/** @param {HTMLButtonElement | null} chosen */
function openOnly(chosen) {
    for (const button of buttons) {
        button.setAttribute("aria-expanded", String(button === chosen));
        drawerOf(button).hidden = button !== chosen;
    }
}

/** Tells whether one was open. The focus returns to its button. */
export function closeDrawer() {
    const open = buttons.find((button) => !drawerOf(button).hidden);
    openOnly(null);
    open?.focus();
    return open !== undefined;
}

export function wireDrawers() {
    for (const button of buttons) {
        const drawer = drawerOf(button);
        const ariaLabel = "Close the drawer";
        const close = make("button", { className: "dismiss", ariaLabel, onclick: closeDrawer });
        drawer.prepend(make("header", {}, make("h2", {}, button.title), close));
        button.addEventListener("click", () => {
            openOnly(drawer.hidden ? button : null);
            if (drawer.hidden) return;
            drawer.focus();
            drawer.dispatchEvent(new Event("open"));
        });
    }
    // On a phone a drawer hides most of the map, so a touch beside it closes it.
    element("map").addEventListener("touchstart", () => openOnly(null), { passive: true });
}
