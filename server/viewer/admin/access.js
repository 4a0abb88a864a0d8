// Who sees what: the settings in plain words, the switches for them, and viewing the map as others.

import { isPlayersLayer } from "../data/player-keys.js";
import { addressOf, get } from "./api.js";
import { box, bullets, button, card, choice, confirmed, field, form } from "./controls.js";
import { make, note, perform, select, text, toast } from "./controls.js";
import { landLayersOf } from "./land.js";
import { fetchPlayers, nameOf } from "./players.js";
import { fetchSettings, saveSettings, whyFixed } from "./settings.js";
import { viewAsPlayer, viewAsStranger } from "./view-as.js";
import { listed, sentence } from "./words.js";

/** @import { Context } from "./main.js" */
/** @import { Player } from "./players.js" */
/** @import { Settings } from "./settings.js" */
/**
 * @typedef {object} Subject Something that is open to everyone, or not.
 * @property {{id: string, name: string}} map
 * @property {string} label
 * @property {string} shows What everyone sees while it is open.
 * @property {string} setting
 * @property {boolean} isOpen
 * @property {string} [fixed] Why it cannot be changed here.
 * @property {(opens: boolean) => unknown} valueWhen
 */

/** What the layers hold that chunkmap itself names. */
const CONTENTS = new Map([
    ["preview", "the whole world, explored or not"],
    ["biomes", "the biomes of the whole world, explored or not"],
    ["radiation", "the radiation of the whole world, explored or not"],
    ["all-players", "the markers that are meant for players who have signed in"],
]);

/** @type {(name: string, pattern: string) => boolean} */
const matches = (name, pattern) =>
    new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(name);

/** @type {(subjects: Subject[]) => string} */
const mapsOf = (subjects) => listed(subjects.map(({ map }) => map.name));

/** @type {(info: Context["info"], settings: Settings) => Subject[]} */
function subjectsOf(info, settings) {
    const patterns = settings.public_layers;
    const names = info.layers.map(({ name }) => name).filter((name) => !isPlayersLayer(name));
    /** @type {(name: string) => boolean} */
    const isPublic = (name) => patterns.some((pattern) => matches(name, pattern));

    /** @type {(closed: string[]) => string[]} A pattern gives way to the rest of its layers. */
    const patternsWithout = (closed) =>
        patterns.flatMap((pattern) =>
            closed.some((name) => matches(name, pattern))
                ? names.filter((name) => matches(name, pattern) && !closed.includes(name))
                : [pattern],
        );
    /** @type {(label: string, shows: string, layers: string[]) => Subject} */
    const ofLayers = (label, shows, layers) => ({
        map: info,
        label,
        shows,
        setting: "public_layers",
        fixed:
            whyFixed(settings, "public_layers") ??
            (layers.includes("world") ? whyFixed(settings, "world") : undefined),
        isOpen: layers.some(isPublic),
        valueWhen: (opens) => [
            ...new Set(opens ? [...patterns, ...layers] : patternsWithout(layers)),
        ],
    });
    /** @type {(label: string, shows: string, setting: "show_players" | "public_history") => Subject} */
    const ofSetting = (label, shows, setting) => ({
        map: info,
        label,
        shows,
        setting,
        fixed: whyFixed(settings, setting),
        isOpen: settings[setting],
        valueWhen: (opens) => opens,
    });

    const floors = landLayersOf(info).filter(({ floor }) => floor);
    const land = [...new Set(["world", ...floors.map(({ name }) => name)])];
    const others = info.layers.filter(
        ({ name }) => names.includes(name) && ![...land, "claims", "places"].includes(name),
    );
    // A pattern such as "*" opens players' own layers too, which no other switch would tell.
    const own = info.layers.map(({ name }) => name).filter(isPlayersLayer);
    const exposed = ofLayers("Players' own layers", "what is in the players' own layers", own);
    return [
        ofLayers("Land", "all explored land, with everyone's bases", land),
        ofSetting("Players", "where the players who are online are", "show_players"),
        ofLayers("Claims", "every claim of a plugin or mod, and its owner", ["claims"]),
        ofLayers("Places", "every named place, found yet or not", ["places"]),
        ...others.map(({ name, title }) =>
            ofLayers(title ?? name, CONTENTS.get(name) ?? `the layer "${name}"`, [name]),
        ),
        ...(exposed.isOpen ? [exposed] : []),
        ofSetting("The past", "the past of all that is open", "public_history"),
    ];
}

/** @type {(context: Context) => Promise<Subject[]>} Those of the game's other maps. */
async function fetchOtherSubjects({ info, maps }) {
    const game = maps.find(({ id }) => id === info.id)?.game_map;
    const others = maps.filter(({ id, game_map }) => id !== info.id && game_map === game);
    const lists = others.map(async ({ id }) =>
        subjectsOf(...(await Promise.all([get(`/maps/${id}/info`), fetchSettings(id)]))),
    );
    return (await Promise.all(lists)).flat();
}

/**
 * Turns a subject over, and those of `alike` that the operator leaves ticked.
 * @type {(subject: Subject, alike: Subject[]) => Promise<string | null>}
 */
async function turnOver(subject, alike) {
    const { label, shows, map } = subject;
    const opens = !subject.isOpen;
    const ticks = alike.map(({ fixed }) => make("input", { checked: !fixed, disabled: !!fixed }));
    const choices = alike.map(({ map, fixed }, i) => choice(`Also ${map.name}`, ticks[i], fixed));
    const question = opens
        ? { title: `Open "${label}" to everyone?`, verb: "Open it" }
        : { title: `Close "${label}"?`, verb: "Close it", isSafe: true };
    const effect = opens
        ? `Anyone who has the address of ${map.name} will see ${shows}. ` +
          "Closing it again does not take back what they have seen."
        : `Strangers will no longer see ${shows} on ${map.name}.`;
    if ((opens || alike.length) && !(await confirmed(question, text(effect), ...choices)))
        return null;
    const chosen = [subject, ...alike.filter((_, i) => ticks[i].checked)];
    for (const each of chosen) {
        await saveSettings({ [each.setting]: each.valueWhen(opens) }, each.map.id);
    }
    return `"${label}" is ${opens ? "open to everyone" : "closed"} now on ${mapsOf(chosen)}.`;
}

/** @type {(subject: Subject, others: Subject[], context: Context) => HTMLElement} */
function switchOf(subject, others, { act }) {
    const { label, shows, isOpen, fixed } = subject;
    const namesakes = others.filter((other) => other.label === label);
    const alike = namesakes.filter((other) => other.isOpen === isOpen);
    const unlike = namesakes.filter((other) => other.isOpen !== isOpen);
    const input = make("input", { checked: isOpen, disabled: Boolean(fixed) });
    input.onchange = () => {
        input.checked = isOpen;
        perform(
            input,
            act(() => turnOver(subject, alike)),
        );
    };
    const hints = [fixed ?? sentence(`${isOpen ? "shows" : "would show"} ${shows}`)];
    if (unlike.length) hints.push(`It is ${isOpen ? "closed" : "open"} on ${mapsOf(unlike)}.`);
    return choice(label, input, hints.join(" "));
}

/** @type {(label: string, candidates: [Player, string][], none: string) => HTMLElement} */
function viewAsForm(label, candidates, none) {
    if (!candidates.length) return note(none);
    const who = select(candidates.map(([, words], i) => [String(i), words]));
    who.ariaLabel = `${label}: whom`;
    return form(label, () => viewAsPlayer(candidates[Number(who.value)][0]), who);
}

/** @type {(subjects: Subject[], players: Player[]) => HTMLElement[]} */
function audiencesOf(subjects, players) {
    const isOpen = new Set(subjects.filter((each) => each.isOpen).map(({ label }) => label));
    const open = subjects.filter((each) => each.isOpen).map(({ shows }) => shows);
    const seesNothing = [...isOpen].every((label) => label === "The past");
    const byId = new Map(players.map((player) => [player.id, player]));
    /** @type {(player: Player) => string} */
    const alliesOf = ({ allies = [] }) =>
        listed(allies.map((id) => nameOf(byId.get(id) ?? { id })));
    const cards = [
        card(
            "A stranger sees",
            bullets(seesNothing ? ["only the map's name and branding"] : open),
            note("Its address is ", make("a", { href: addressOf("") }, addressOf(""))),
            box("actions", button("View as a stranger", viewAsStranger, "")),
        ),
        card(
            "A player sees",
            bullets([
                !seesNothing && "all that a stranger sees",
                isOpen.has("Land")
                    ? "which land they have explored themselves"
                    : "only the land that they have explored, as they last saw it",
                "their own position, waypoints and claims, and the places that they have found",
                "the past of all this",
            ]),
            viewAsForm(
                "View as a player",
                players.map((player) => [player, nameOf(player)]),
                "No player is known yet.",
            ),
        ),
        card(
            "An ally sees",
            bullets([
                "all that a player sees",
                "where their allies are or logged out, unless those are hidden",
                "the waypoints and land that their allies share",
            ]),
            viewAsForm(
                "View as an ally",
                players
                    .filter(({ allies }) => allies?.length)
                    .map((player) => [player, `${nameOf(player)}, ally of ${alliesOf(player)}`]),
                "Nobody has an ally yet. Two players are allies while each names the other.",
            ),
        ),
    ];
    for (const each of cards) each.classList.add("audience");
    return cards;
}

/** @type {import("./main.js").Panel} */
export async function accessPanel(context) {
    const [settings, { players }, others] = await Promise.all([
        fetchSettings(),
        fetchPlayers(),
        fetchOtherSubjects(context),
    ]);
    const subjects = subjectsOf(context.info, settings);
    const fixed = whyFixed(settings, "explore_radius");
    const radius = make("input", {
        type: "number",
        min: "0",
        step: "any",
        placeholder: "The usual",
    });
    Object.assign(radius, { value: settings.explore_radius ?? "", disabled: Boolean(fixed) });
    async function saveRadius() {
        await saveSettings({ explore_radius: radius.value ? radius.valueAsNumber : null });
        toast("Saved.");
    }
    const hint = fixed ?? "With 0, a player's map holds only what the game's files say they saw.";
    const radiusField = field(
        `How far around a player is uncovered, in ${context.info.unit}`,
        radius,
        hint,
    );
    return [
        box("columns", ...audiencesOf(subjects, players)),
        card(
            "Open to everyone",
            context.maps.length > 1 &&
                note(`This is for ${context.info.name}. Each map has its own.`),
            box("columns", ...subjects.map((subject) => switchOf(subject, others, context))),
        ),
        card("Fog of war", fixed ? radiusField : form("Save", saveRadius, radiusField)),
    ];
}
