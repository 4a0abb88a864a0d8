// The real viewer, with exactly another caller's access. Its token lasts only while the view is
// open.

import { addressOf, pathOf, send } from "./api.js";
import { button, make, showDialog } from "./controls.js";

const TOKEN_SECONDS = 3600;

/** @type {(title: string, secret?: string) => Promise<unknown>} Without a secret it is a stranger. */
function showViewer(title, secret = "") {
    // A framed viewer keeps to its own link, even an empty one, whoever is signed in beside it.
    const frame = make("iframe", { src: addressOf(`?token=${secret}`), title });
    const dialog = make("dialog", { className: "view-as", ariaLabel: title });
    const close = button("Close", () => dialog.close(), "");
    dialog.append(make("header", {}, make("strong", {}, title), close), frame);
    return showDialog(dialog);
}

/** @type {(title: string, access: Record<string, unknown>) => Promise<void>} */
async function showWithToken(title, access) {
    const body = { ...access, name: "A view from the admin page", expires_in: TOKEN_SECONDS };
    const made = await send("POST", "tokens", { body });
    await showViewer(title, made.token);
    await send("DELETE", pathOf("tokens", made.id));
}

export const viewAsStranger = () => showViewer("The map as a stranger sees it");

/** @param {import("./players.js").Player} player */
export const viewAsPlayer = ({ id, name }) =>
    showWithToken(`The map as ${name || id} sees it`, { role: "player", player: id });

export const viewEverything = () =>
    showWithToken("The whole map, with every layer", { role: "read", layers: ["*"] });
