// The real viewer, with exactly another caller's access. A player is a token that lasts only while
// the view is open.

import { addressOf, pathOf, send } from "./api.js";
import { button, make, showDialog } from "./controls.js";

const TOKEN_SECONDS = 3600;

/** @type {(who: string, secret?: string) => Promise<unknown>} Without a secret it is a stranger. */
function showViewer(who, secret = "") {
    const title = `The map as ${who} sees it`;
    // A framed viewer keeps to its own link, even an empty one, whoever is signed in beside it.
    const frame = make("iframe", { src: addressOf(`?token=${secret}`), title });
    const dialog = make("dialog", { className: "view-as", ariaLabel: title });
    const close = button("Close", () => dialog.close(), "");
    dialog.append(make("header", {}, make("strong", {}, title), close), frame);
    return showDialog(dialog);
}

export const viewAsStranger = () => showViewer("a stranger");

/** @param {import("./players.js").Player} player */
export async function viewAsPlayer({ id, name }) {
    const body = {
        role: "player",
        player: id,
        name: "Viewed by the admin",
        expires_in: TOKEN_SECONDS,
    };
    const made = await send("POST", "tokens", { body });
    await showViewer(name || id, made.token);
    await send("DELETE", pathOf("tokens", made.id));
}
