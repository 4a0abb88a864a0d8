// Taking, naming and deleting moments, and the rules by which they thin out.

import { pathOf, send } from "./api.js";
import { badge, box, button, card, choice, confirmed, field, form, make } from "./controls.js";
import { note, row, text } from "./controls.js";
import { saveSettings, whyFixed } from "./settings.js";
import { counted, dateOf, titleOfMoment } from "./words.js";

/** @import { Context } from "./main.js" */
/** @typedef {import("../data/api.js").Moment & {permanent: boolean}} Moment */

const SHOWN_AT_FIRST = 8;
const RULES = [
    { key: "every_minutes", label: "Minutes between moments", usual: 60 },
    { key: "keep_all_days", label: "Days to keep them all", usual: 2 },
    { key: "keep_daily_days", label: "Days to keep one a day", usual: 90 },
    { key: "max_mb", label: "Size limit in MiB, if any", usual: null },
];

/** @type {(value: string) => HTMLInputElement} */
const nameInput = (value) => make("input", { value, maxLength: 80 });

/** @type {(moment: Moment) => Promise<string | null>} */
async function rename(moment) {
    const name = nameInput(moment.name ?? "");
    const question = {
        title: `Name the moment of ${dateOf(moment.time)}`,
        verb: "Save",
        isSafe: true,
    };
    const hint = "A named moment is kept for good.";
    if (!(await confirmed(question, field("Name", name, hint)))) return null;
    await send("PATCH", pathOf("moments", moment.id), {
        body: { name: name.value.trim() || null },
    });
    return "Saved.";
}

/** @type {(moment: Moment) => Promise<string | null>} */
async function remove(moment) {
    const effect = text(
        `The map can never again be seen as it was at ${titleOfMoment(moment)}. ` +
            "The present and the other moments stay.",
    );
    if (!(await confirmed({ title: "Delete this moment?", verb: "Delete" }, effect))) return null;
    await send("DELETE", pathOf("moments", moment.id));
    return "Deleted the moment.";
}

/** @type {(moments: Moment[], context: Context) => HTMLElement} */
export function momentsCard(moments, { act }) {
    const name = nameInput("");
    const take = act(async () => {
        await send("POST", "moments", { body: { name: name.value.trim() || null } });
        return "Took a moment.";
    });
    /** @param {Moment} moment */
    const momentRow = (moment) =>
        row({
            title: moment.name ?? dateOf(moment.time),
            badges: [moment.permanent && badge("kept for good")],
            details: [moment.name && dateOf(moment.time)],
            actions: [
                button(
                    "Name",
                    act(() => rename(moment)),
                ),
                button(
                    "Delete",
                    act(() => remove(moment)),
                    "danger",
                ),
            ],
        });
    const newestFirst = [...moments].reverse();
    const older = newestFirst.slice(SHOWN_AT_FIRST);
    const more = box(
        "actions",
        button(`Show ${counted(older.length, "older moment")}`, () =>
            more.replaceWith(...older.map(momentRow)),
        ),
    );
    const hint = "A moment is the map as it stood. One with a name is kept for good.";
    return card(
        "Moments",
        form("Take a moment", take, field("Name of the new moment", name, hint)),
        ...newestFirst.slice(0, SHOWN_AT_FIRST).map(momentRow),
        older.length > 0 && more,
    );
}

/** @type {(settings: import("./settings.js").Settings, context: Context) => HTMLElement} */
export function retentionCard(settings, { act }) {
    const { history } = settings;
    const fixed = whyFixed(settings, "history");
    const disabled = Boolean(fixed);
    const isOn = make("input", { checked: Boolean(history), disabled });
    const inputs = RULES.map(({ key, usual }) => {
        const value = String((history ? history[key] : usual) ?? "");
        return make("input", {
            type: "number",
            min: "0",
            step: "any",
            value,
            disabled,
            required: !!usual,
        });
    });
    const save = act(async () => {
        const given = RULES.map(({ key }, i) => [
            key,
            inputs[i].value ? inputs[i].valueAsNumber : null,
        ]);
        const rules = Object.fromEntries(given);
        const effect = text(
            `On every map, unnamed moments older than ${counted(rules.keep_all_days, "day")} are deleted ` +
                `but for one a day, and those older than ${counted(rules.keep_daily_days, "day")} but for ` +
                "one a week. " +
                (rules.max_mb ? `Beyond ${rules.max_mb} MiB the oldest go too. ` : "") +
                "They cannot be brought back.",
        );
        const question = { title: "Thin out history by these rules?", verb: "Save" };
        if (isOn.checked && !(await confirmed(question, effect))) return null;
        await saveSettings({ history: isOn.checked && rules });
        return "Saved.";
    });
    const fields = [
        choice("Take moments by themselves", isOn, "Only when something has changed."),
        box("columns narrow", ...RULES.map(({ label }, i) => field(label, inputs[i]))),
        note(fixed ?? "After that, one a week stays. This holds for all maps."),
    ];
    return card("What is kept", ...(fixed ? fields : [form("Save", save, ...fields)]));
}
