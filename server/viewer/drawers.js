// The drawers under the heading. Each has a button, and one is open at a time.

import { element } from "./page.js";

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

/** Tells whether one was open. */
export function closeDrawer() {
    const open = buttons.find((button) => !drawerOf(button).hidden);
    openOnly(null);
    if (open) element("map").focus();
    return open !== undefined;
}

export function wireDrawers() {
    for (const button of buttons) {
        const drawer = drawerOf(button);
        button.addEventListener("click", () => {
            openOnly(drawer.hidden ? button : null);
            if (!drawer.hidden) drawer.dispatchEvent(new Event("open"));
        });
    }
}
