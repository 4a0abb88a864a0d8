// Masks and erasing: hiding an area, cropping the map to one, or erasing one after a preview.

import { get, pathOf, send } from "./api.js";
import { AreaPicker } from "./area-picker.js";
import { badge, box, button, card, choice, confirmed, make, note, row } from "./controls.js";
import { text, trouble } from "./controls.js";
import { aligned, describeArea } from "./coordinates.js";
import { landPicture } from "./land.js";
import { counted } from "./words.js";

/** @import { Area } from "../map/view.js" */
/** @import { Context } from "./main.js" */
/** @typedef {{id: string, area?: Area, outside?: Area}} Mask */

const CHUNK_SIDE = 16;
const CROP_ID = "crop";
const HOLE_WARNING =
    "A hole in the map can itself mark a base. Hide a much larger area with the base away from its " +
    "middle, add a few masks where there is nothing, or close the land to strangers instead.";

/** @type {(mask: Mask) => Area} */
const extentOf = ({ area, outside }) => /** @type {Area} */ (area ?? outside);

/** @param {Mask[]} masks */
function freeId(masks) {
    let number = 1;
    while (masks.some(({ id }) => id === `mask-${number}`)) number++;
    return `mask-${number}`;
}

/** @type {(drawn: Area, layer: string, context: Context) => Promise<string | null>} */
async function erase(drawn, layer, { info }) {
    const area = aligned(drawn, CHUNK_SIDE * info.scale);
    const query = { area: area.join(), content_key: info.content_key };
    // Erasing the past takes every player's copy too, unless `layers` names the world.
    const scopes = {
        present: { ...query, layers: layer },
        everywhere: { ...query, layers: layer === "world" ? undefined : layer, history: 1 },
    };
    const [picture, present, everywhere] = await Promise.all([
        landPicture(area, { label: "The land to erase", query: { layers: layer } }),
        send("DELETE", "chunks", { query: { ...scopes.present, dry_run: 1 } }),
        send("DELETE", "chunks", { query: { ...scopes.everywhere, dry_run: 1 } }),
    ]);
    const erasesPast = make("input", {});
    const isSure = await confirmed(
        { title: "Erase this land?", verb: "Erase" },
        picture,
        text(
            `This erases ${counted(present.changed, "chunk")} of ${info.name}: ` +
                `${describeArea(info, area)}. Chunks go whole, also those under a mask.`,
        ),
        choice(
            "Also from history and every player's map",
            erasesPast,
            `That is ${counted(everywhere.changed, "chunk")} in all, and cannot be undone.`,
        ),
        note(
            "Markers stay, and so does the game's world. Land comes back when the game saves it " +
                "again, so hide it with a mask if it must stay off the map.",
        ),
    );
    if (!isSure) return null;
    const scope = scopes[erasesPast.checked ? "everywhere" : "present"];
    const { changed } = await send("DELETE", "chunks", { query: scope });
    return `Erased ${counted(changed, "chunk")}.`;
}

/** @type {(mask: Mask, picker: AreaPicker, context: Context) => HTMLElement} */
function maskRow(mask, picker, { info, act }) {
    const where = describeArea(info, extentOf(mask));
    async function remove() {
        const effect = text(
            `All land and markers ${mask.area ? "within" : "outside"} ${where} show again, ` +
                "to everyone who may see their layers.",
        );
        if (!(await confirmed({ title: `Remove ${mask.id}?`, verb: "Remove" }, effect)))
            return null;
        await send("DELETE", pathOf("masks", mask.id));
        return `Removed ${mask.id}.`;
    }
    return row({
        title: mask.id,
        badges: [mask.area ? badge("hides", "warning") : badge("crops to", "good")],
        details: [where],
        actions: [
            button("Show", () => picker.choose(extentOf(mask))),
            button("Remove", act(remove), "danger"),
        ],
    });
}

/** @type {import("./main.js").Panel} */
export async function masksPanel(context) {
    const { info, act } = context;
    /** @type {{masks: Mask[]}} */
    const { masks } = await get("masks");
    const picker = new AreaPicker(context);
    for (const mask of masks) {
        const crop = { color: "#7fd68a", fill: false, dashArray: "6 6" };
        picker.mark(extentOf(mask), mask.area ? { color: "#ffc46b" } : crop);
    }

    /** @type {(action: (area: Area) => Promise<string | null>) => () => Promise<void>} */
    const onArea = (action) =>
        act(async () => {
            const outcome = await action(picker.requireArea());
            if (outcome) picker.clear();
            return outcome;
        });
    /** @type {(id: string, body: Omit<Mask, "id">) => Promise<void>} */
    const put = (id, body) =>
        send("PUT", pathOf("masks", id), { body, query: { content_key: info.content_key } });
    const hide = onArea(async (area) => {
        await put(freeId((await get("masks")).masks), { area });
        return `Hidden: ${describeArea(info, area)}.`;
    });
    const crop = onArea(async (outside) => {
        const earlier = masks.find(({ id }) => id === CROP_ID);
        const effect = text(`It replaces ${earlier && describeArea(info, extentOf(earlier))}.`);
        if (earlier && !(await confirmed({ title: "Change the crop?", verb: "Crop" }, effect))) {
            return null;
        }
        await put(CROP_ID, { outside });
        return `The map ends at ${describeArea(info, outside)}.`;
    });
    const preview = onArea((area) => erase(area, picker.layer, context));

    return [
        card(
            "Choose an area",
            picker.element,
            box(
                "actions",
                button("Hide it", hide, ""),
                button("Crop the map to it", crop),
                button("Preview erasing it", preview, "danger"),
            ),
            note(
                "Hiding and cropping delete nothing. What they cover is absent for everyone, you too, " +
                    "now and in the past, until you remove the mask. A new season keeps only the crop.",
            ),
            trouble(HOLE_WARNING),
        ),
        card(
            "Masks",
            ...masks.map((mask) => maskRow(mask, picker, context)),
            !masks.length && note("Nothing is hidden."),
        ),
    ];
}
