// Seasons and history: starting, undoing, renaming and deleting seasons. Moments follow below them.

import { get, pathOf, send } from "./api.js";
import { badge, box, bullets, button, card, confirmed, field, make, note } from "./controls.js";
import { row, text, trouble } from "./controls.js";
import { momentsCard, retentionCard } from "./moments.js";
import { fetchSettings } from "./settings.js";
import { counted, dateOf } from "./words.js";

/** @import { Context } from "./main.js" */
/**
 * @typedef {object} Season
 * @property {string} key
 * @property {boolean} current
 * @property {string} created
 * @property {number} chunks
 * @property {string | null} previous The season that undoing this one returns to.
 */

/** @type {(value: string) => HTMLInputElement} */
const keyInput = (value) => make("input", { value, required: true, maxLength: 128 });

/** @type {(seasons: Season[]) => Promise<string | null>} */
async function start(seasons) {
    let number = seasons.length + 1;
    while (seasons.some(({ key }) => key === `season-${number}`)) number++;
    const name = keyInput(`season-${number}`);
    // The same request with a name that exists would switch to that season.
    name.oninput = () => {
        const isTaken = seasons.some(({ key }) => key === name.value.trim());
        name.setCustomValidity(isTaken ? "There is a season of this name already." : "");
    };
    const isSure = await confirmed(
        { title: "Start a new season?", verb: "Start", isSafe: true },
        bullets([
            "Every map of this game starts empty, and fills from the game's files as they are now.",
            "Players start with fog, and masks other than the crop are not carried over.",
            "This season is kept as it is, and you can undo the change.",
        ]),
        note("For a wipe you need not do this: a new world in the game starts a season by itself."),
        field("Name", name),
    );
    if (!isSure) return null;
    const body = { key: name.value.trim(), whole_game: true };
    await send("PUT", "content-key", { body });
    return `Started ${body.key}.`;
}

/** @type {(season: Season) => Promise<string | null>} */
async function undo({ key, previous }) {
    const effect = text(
        `Every map of this game returns to ${previous}, which then follows the game's files again. ` +
            `${key} is kept, and can be deleted afterwards.`,
    );
    if (!(await confirmed({ title: `Undo ${key}?`, verb: "Undo", isSafe: true }, effect)))
        return null;
    const { content_key: shown } = await send("POST", "content-keys/undo");
    return `The map shows ${shown} again.`;
}

/** @type {(season: Season) => Promise<string | null>} */
async function rename({ key }) {
    const name = keyInput(key);
    const hint = "Links to this season's past carry its name, and stop working.";
    const question = { title: `Rename ${key}`, verb: "Rename", isSafe: true };
    if (!(await confirmed(question, field("Name", name, hint)))) return null;
    const body = { key: name.value.trim(), whole_game: true };
    await send("PATCH", pathOf("content-keys", key), { body });
    return `Renamed to ${body.key}.`;
}

/** @type {(season: Season, context: Context) => Promise<string | null>} */
async function remove({ key, chunks }, { info, maps }) {
    const { moments } = await get("moments", { season: key });
    const isSure = await confirmed(
        { title: `Delete ${key}?`, verb: "Delete" },
        text(`This deletes for good, from ${info.name}:`),
        bullets([
            `its ${counted(chunks, "chunk")} of land, with its markers and masks`,
            "every player's map and waypoints of that season",
            `its ${counted(moments.length, "moment")}`,
        ]),
        maps.length > 1 && note("Other maps keep their season of this name."),
    );
    if (!isSure) return null;
    await send("DELETE", pathOf("content-keys", key));
    return `Deleted ${key}.`;
}

/** @type {(key: string) => Promise<string | null>} */
async function carryOn(key) {
    const effect = text(
        `${key} takes the game's files as they are now, so land that they lack may go from the map. ` +
            "Moments keep it. If the game has a new world, start a new season instead.",
    );
    if (!(await confirmed({ title: "Carry on with this season?", verb: "Carry on" }, effect)))
        return null;
    await send("PUT", "content-key", { body: { key } });
    return "Following the game's files again.";
}

/** @type {import("./main.js").Panel} */
export async function seasonsPanel(context) {
    const [listing, moments, settings] = await Promise.all([
        get("content-keys"),
        get("moments"),
        fetchSettings(),
    ]);
    /** @type {Season[]} */
    const seasons = listing.content_keys;
    /** @type {import("./status.js").Source | undefined} */
    const paused = context.info.sources.find((/** @type {any} */ { state }) => state === "paused");
    const { act } = context;

    /** @param {Season} season */
    const seasonRow = (season) =>
        row({
            title: season.key,
            badges: [season.current && badge("shown", "good")],
            details: [`Since ${dateOf(season.created)} · ${counted(season.chunks, "chunk")}`],
            actions: [
                season.current &&
                    season.previous &&
                    button(
                        "Undo",
                        act(() => undo(season)),
                    ),
                button(
                    "Rename",
                    act(() => rename(season)),
                ),
                !season.current &&
                    button(
                        "Delete",
                        act(() => remove(season, context)),
                        "danger",
                    ),
            ],
        });
    return [
        card(
            "Seasons",
            paused && trouble(paused.trouble ?? paused.error ?? ""),
            box(
                "actions",
                button(
                    "Start a new season",
                    act(() => start(seasons)),
                    "",
                ),
                paused &&
                    button(
                        "Carry on with this one",
                        act(() => carryOn(listing.current)),
                    ),
            ),
            ...seasons.map(seasonRow).reverse(),
        ),
        momentsCard(moments.moments, context),
        retentionCard(settings, context),
    ];
}
