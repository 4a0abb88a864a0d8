// The damage report: an area at two times, the places in it that changed, and who was within sight.

import { placesOf } from "../time/places-of-change.js";
import { get } from "./api.js";
import { AreaPicker } from "./area-picker.js";
import { box, bullets, button, card, field, form, make, note, row, select } from "./controls.js";
import { text } from "./controls.js";
import { describeArea } from "./coordinates.js";
import { landPicture } from "./land.js";
import { fetchPlayers, nameOf } from "./players.js";
import { counted, titleOfMoment } from "./words.js";

/** @import { Area } from "../map/view.js" */
/** @import { Context } from "./main.js" */
/**
 * @typedef {object} Inquiry
 * @property {Area} area
 * @property {string} layers
 * @property {{id: string, title: string}[]} times The earlier and the later. Now has no id.
 */

const CHUNK_SIDE = 16;
const PLACES_SHOWN = 12;
const OUTLINES_MOST = 300;

/** @param {Inquiry} inquiry */
async function fetchChanges({ area, layers, times }) {
    const query = { area: area.join(), layers, since: times[0].id, at: times[1].id || undefined };
    /** @type {{chunks: number, areas: Area[], players: Set<string>}} */
    const all = { chunks: 0, areas: [], players: new Set() };
    let cursor;
    do {
        /** @type {{chunks: number, areas: Area[], players?: string[], next: string | null}} */
        const page = await get("changes", { ...query, who: 1, cursor });
        all.chunks += page.chunks;
        all.areas = all.areas.concat(page.areas);
        for (const id of page.players ?? []) all.players.add(id);
        cursor = page.next;
    } while (cursor);
    return all;
}

/** @type {(inquiry: Inquiry, marked: Area[]) => Promise<HTMLElement[]>} */
const sideBySide = ({ area, layers, times }, marked) =>
    Promise.all(
        ["Before", "After"].map(async (label, i) => {
            const query = { layers, at: times[i].id || undefined };
            const picture = await landPicture(area, { label, query, marked: i ? marked : [] });
            return box("stack", picture, text(make("strong", {}, label), note(times[i].title)));
        }),
    );

/** @type {(inquiry: Inquiry, info: Context["info"], focus: (place: Area) => unknown) => Promise<HTMLElement[]>} */
async function report(inquiry, info, focus) {
    const [changes, { players }] = await Promise.all([fetchChanges(inquiry), fetchPlayers()]);
    const places = placesOf(changes.areas, CHUNK_SIDE * info.scale);
    const names = [...changes.players].map((id) =>
        nameOf(players.find((each) => each.id === id) ?? { id }),
    );
    const summary = changes.chunks
        ? `${counted(changes.chunks, "chunk")} changed, in ${counted(places.length, "place")}.`
        : "Nothing that shows from above has changed here.";
    const placeRows = places.slice(0, PLACES_SHOWN).map((place) =>
        row({
            title: describeArea(info, place),
            actions: [button("Look closer", () => focus(place))],
        }),
    );
    return [
        card(
            "Before and after",
            text(`${describeArea(info, inquiry.area)}. ${summary}`),
            box("columns narrow", ...(await sideBySide(inquiry, places.slice(0, OUTLINES_MOST)))),
        ),
        card(
            "Who was within sight",
            names.length ? bullets(names.sort()) : text("Nobody whom the map knows of."),
            note(
                "These players' own maps changed in this area between the two times. That shows who " +
                    "was near, not who did it, and it misses those whom the game did not report.",
            ),
        ),
        card(
            "Changed places",
            ...(places.length ? placeRows : [note("There are none.")]),
            places.length > PLACES_SHOWN &&
                note(
                    `These are the largest of ${places.length}. Choose a smaller area for the rest.`,
                ),
        ),
    ];
}

/** @type {import("./main.js").Panel} */
export async function damagePanel(context) {
    /** @type {import("../data/api.js").Moments} */
    const { moments } = await get("moments");
    if (!moments.length) {
        const link = make("a", { href: "#seasons" }, "take one now");
        const why =
            "A report compares the map with an earlier moment of it. Wait for the first, or ";
        return [card("There is no moment yet", text(why, link, "."))];
    }
    /** @type {[string, string][]} */
    const times = moments.map((moment) => [String(moment.id), titleOfMoment(moment)]);
    times.reverse();
    const [before, after] = [select(times), select([["", "Now"], ...times])];
    const picker = new AreaPicker(context);
    const result = box("stack");

    async function show() {
        if (after.value && Number(after.value) <= Number(before.value)) {
            throw new Error('"Before" must be earlier than "After"');
        }
        const chosen = [before, after].map((list) => ({
            id: list.value,
            title: list.selectedOptions[0].text,
        }));
        const inquiry = {
            area: picker.area ?? picker.areaInView,
            layers: picker.layer,
            times: chosen,
        };
        result.replaceChildren(...(await report(inquiry, context.info, focus)));
        result.scrollIntoView();
    }
    /** @param {Area} place */
    function focus(place) {
        const margin = CHUNK_SIDE * context.info.scale;
        picker.choose(
            /** @type {Area} */ (place.map((edge, i) => edge + (i < 2 ? -margin : margin))),
        );
        return show();
    }
    const timeFields = box("columns", field("Before", before), field("After", after));
    return [
        card(
            "Choose an area and two times",
            picker.element,
            note("Without an area, the report covers all that is in view."),
            form("Make the report", show, timeFields),
        ),
        result,
    ];
}
