// The operator's logo, description and links. A private map shows them too, beside its notice.

import { fetchInfo } from "../data/api.js";
import { element, fill, make, setText } from "../page.js";
import { applyBranding } from "./brand-style.js";

/** @import { Branding } from "./brand-style.js" */

let shown = "";

/** @type {(links: Branding["links"]) => Node[]} */
const anchorsOf = (links) =>
    links
        .filter(({ url }) => /^https?:\/\//i.test(url))
        .map(({ title, url }) =>
            make("a", { href: url, target: "_blank", rel: "noopener", dir: "auto" }, title),
        );

/** @param {import("../data/api.js").Info} info */
export function showBranding({ branding }) {
    if (JSON.stringify(branding) === shown) return;
    shown = JSON.stringify(branding);
    const { logo, description, links } = branding;
    applyBranding(branding);
    const [button, hasDrawer] = [element("brand"), Boolean(description || links.length)];
    const plainLogo = /** @type {Element} */ (button.nextElementSibling);
    button.replaceChildren(logo ? make("img", { src: logo, alt: "" }) : plainLogo.cloneNode(true));
    button.hidden = !logo && !hasDrawer;
    button.toggleAttribute("disabled", !hasDrawer);
    setText("brand-description", description ?? "");
    for (const id of ["brand-links", "about-links"]) fill(id, links, () => anchorsOf(links));
}

export function wireBranding() {
    element("notice").addEventListener("open", async () => {
        const info = await fetchInfo().catch(() => null);
        if (!info) return;
        showBranding(info);
        setText("map-name", info.name);
    });
}
