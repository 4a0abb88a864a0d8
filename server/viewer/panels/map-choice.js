// The choice of map. It needs no World, so it also leads away from a map that cannot be read.

import { NO_VIEW, addressWith, isPageOf, query } from "../data/address.js";
import { fetchInfo, fetchMaps } from "../data/api.js";
import { prepareToLeave } from "../map/opening.js";
import { element, fill, inputElement, isOverlay } from "../page.js";
import { isSite } from "../data/site.js";
import { recall, remember } from "../data/storage.js";
import { token } from "../data/token.js";

/**
 * Each map opens as this tab left it, so a player comes back to their own layer.
 * @type {(id: string, currentId: string, changes?: import("../data/address.js").Changes) => void}
 */
export function goToMap(id, currentId, changes) {
    const view = Object.keys(NO_VIEW).map((name) => [name, query().getAll(name)]);
    remember("sessionStorage", `${currentId}.view`, JSON.stringify(Object.fromEntries(view)));
    const earlier = JSON.parse(recall("sessionStorage", `${id}.view`) ?? "{}");

    const { search, hash } = addressWith({
        ...NO_VIEW,
        ...earlier,
        ...changes,
        token,
        map: isSite ? id : null,
    });
    prepareToLeave();
    const page = `${isPageOf(currentId) ? ".." : "maps"}/${id}/${isOverlay ? "minimap" : ""}`;
    location.assign((isSite ? "" : page) + search + hash);
}

export function wireMapChoice() {
    const [choice, button] = [inputElement("maps"), element("open-map")];
    let currentId = "";
    // A closed list changes at each arrow key, so a choice made by keys waits for Enter.
    let isByKey = false;

    async function show() {
        const maps = await fetchMaps().catch(() => []);
        if (maps.length > 1) currentId ||= (await fetchInfo().catch(() => null))?.id ?? "";
        element("map-choice").hidden = maps.length < 2;
        fill("maps", maps, () => maps.map(({ id, name }) => new Option(name || id, id)));
        if (button.hidden) choice.value = currentId;
    }
    const go = () => choice.value !== currentId && goToMap(choice.value, currentId);

    // The drawer shows beside a notice only if there is a choice.
    element("notice").addEventListener("open", show);
    element("layers-drawer").addEventListener("open", () => {
        button.hidden = true;
        choice.value = currentId;
        show();
    });
    choice.addEventListener("keydown", (event) => {
        isByKey = true;
        if (event.key !== "Enter" || button.hidden) return;
        event.preventDefault();
        go();
    });
    choice.addEventListener("pointerdown", () => (isByKey = false));
    choice.addEventListener("change", () => {
        if (isByKey) button.hidden = choice.value === currentId;
        else go();
    });
    button.addEventListener("click", go);
}
