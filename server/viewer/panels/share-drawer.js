// A link to the view, and what its recipient will see. The token goes along only when asked for.

import { addressEvents, addressWith, isFramed, reloadWith } from "../data/address.js";
import { fetchPublicInfo } from "../data/api.js";
import { titleOf } from "../map/layers.js";
import { prepareToLeave } from "../map/opening.js";
import { element, inputElement, listed, setText } from "../page.js";
import { isSignedIn } from "../data/session.js";
import { dropKeptToken, forgetToken, isTokenKept, keepToken, token } from "../data/token.js";

/** @import { Changes } from "../data/address.js" */
/** @import { Info } from "../data/api.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */
/** @typedef {{changes: Changes, effect: string}} Offer */

/** Loads the page as anybody else sees it. */
export function leaveLink() {
    forgetToken();
    prepareToLeave();
    reloadWith({ token: null, layers: null });
}

/** @type {(world: World) => Offer} */
function withAccess({ info, markers }) {
    const names = new Set([...info.layers.map(({ name }) => name), ...markers.layers]);
    const titles = [...names].map((name) =>
        titleOf(info.layers.find((layer) => layer.name === name) ?? { name }),
    );
    return {
        changes: { token },
        effect:
            "Whoever has this link can see all that you can, not just this view: " +
            `the land and the markers of ${listed(titles)}.`,
    };
}

/**
 * The names of private layers stay out of the link, as they hold players' ids.
 * @type {(world: World, worldMap: WorldMap, open: Info | null) => Offer}
 */
function withoutAccess({ layers }, { markers: { selected } }, open) {
    /** @type {(name: string) => boolean} */
    const isPublic = (name) => open?.layers.some((layer) => layer.name === name) ?? false;
    const withheld = layers.shown.filter(({ name }) => !isPublic(name));
    /** @type {Changes} */
    const changes = { token: null, follow: null };
    if (withheld.length || layers.missing.length) {
        const names = layers.shown.map(({ name }) => name).filter(isPublic);
        Object.assign(changes, { layers: names.join() || null, fade: null });
    }
    if (selected?.id && !isPublic(selected.layer)) {
        Object.assign(changes, { "#marker": null, "#pin": `${selected.x},${selected.y}` });
    }
    if (layers.floor && !isPublic(layers.floor)) changes.floor = null;
    const without = withheld.length ? `${listed(withheld.map(titleOf))} or ` : "";
    const effect = open
        ? "Anyone can open this link. It shows this place on the public map, " +
          `without ${without}any private markers.`
        : "This map is private, so this link shows nothing to those who have no access of their own.";
    const past = " The past shows only to those who may see it; others get the present.";
    return { changes, effect: effect + (open && layers.when ? past : "") };
}

/** @type {(world: World, worldMap: WorldMap) => void} */
export function wireShareDrawer(world, worldMap) {
    const drawer = element("share-drawer");
    const [link, access, keep] = ["link", "with-access", "keep-link"].map(inputElement);
    /** @type {Info | null | undefined} Null if the map is private, and undefined while unknown. */
    let open;

    /** @returns {Offer} */
    function offer() {
        if (!token && !isSignedIn())
            return { changes: {}, effect: "Anyone can open this link, and sees what you see." };
        if (access.checked) return withAccess(world);
        const plain = withoutAccess(world, worldMap, open ?? null);
        return open === undefined ? { ...plain, effect: "This link gives no access." } : plain;
    }

    function show() {
        if (drawer.hidden) return;
        const { changes, effect } = offer();
        // Without this the recipient's browser would hide the groups that it remembers.
        const groups =
            world.markers.groups.size && !world.preferences.hiddenGroups.size ? "all" : null;
        const { href } = addressWith({ ...changes, groups });
        setText("link-effect", effect);
        if (link.value === href) return;
        link.value = href;
        setText("copy", "Copy");
    }

    drawer.addEventListener("open", async () => {
        element("access-choice").hidden = element("own-link").hidden = !token;
        element("keep-choice").hidden = isFramed;
        access.checked = false;
        keep.checked = isTokenKept();
        show();
        if (token || isSignedIn()) open = await fetchPublicInfo().catch(() => undefined);
        show();
    });
    access.addEventListener("change", show);
    world.addEventListener("change", show);
    for (const type of ["change", "edit"]) addressEvents.addEventListener(type, show);
    element("copy").addEventListener("click", () => {
        link.select();
        // `navigator.clipboard` is missing on plain HTTP, which is how most game servers run.
        if (document.execCommand("copy")) setText("copy", "Copied");
    });
    keep.addEventListener("change", () =>
        keep.checked ? keepToken(world.info.id) : dropKeptToken(),
    );
    element("forget-link").addEventListener("click", leaveLink);
}
