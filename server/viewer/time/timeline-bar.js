// The timeline's controls, and all that makes it plain that the map shows the past.

import { addressEvents, beginStep, query } from "../data/address.js";
import { wireChanges } from "./changes.js";
import { dateOf, titleOfMoment } from "./dates.js";
import { element, fill, inputElement, isMapOpen, keepingFocus, setText } from "../page.js";
import { isSite } from "../data/site.js";
import { isForTheMap } from "../map/steering.js";

/** @import { Timeline } from "./timeline.js" */
/** @import { World } from "../data/world.js" */
/** @import { WorldMap } from "../map/world-map.js" */

const NONE_YET = "There are no moments yet. The server takes them by itself as the map changes.";
const NONE_KEPT = "No moments of this season were kept.";
const GENERATED = "Generated land has no past, so it shows as it is now.";
const TURNED_OFF = "There are no moments, and this server takes none by itself.";

/** @type {(timeline: Timeline, world: World) => string} */
function titleOf({ goal, moments, position }, { present }) {
    if (!goal) return "Now";
    if (!goal.at) return `The end of “${goal.season}”`;
    const season = goal.season === present.content_key ? "" : `${goal.season}: `;
    return season + (moments[position] ? titleOfMoment(moments[position]) : "The past");
}

/** @type {(timeline: Timeline, world: World) => string} What there is not to drag through. */
function noteOf({ problem, list, season }, { present, when, layers }) {
    if (problem || !list) return problem ?? "Loading the moments…";
    if (when && layers.visible.some(({ generated }) => generated)) return GENERATED;
    if (list.moments.length) return "";
    if (season !== present.content_key) return NONE_KEPT;
    const others = list.seasons.length > 1 ? " The list above has the other seasons." : "";
    return (list.automatic ? NONE_YET : TURNED_OFF) + others;
}

/** @param {Timeline} timeline */
function showSeasons({ list, season }) {
    if (list) {
        const seasons = [...list.seasons].sort((a, b) => b.created.localeCompare(a.created));
        element("seasons").hidden = seasons.length < 2;
        fill("seasons", seasons, () =>
            seasons.map(({ key, current, created }) => {
                return new Option(`${key} (${current ? "current" : dateOf(created)})`, key);
            }),
        );
    }
    inputElement("seasons").value = season;
}

/** @type {(timeline: Timeline, title: string) => void} */
function showSlider({ moments, position, isPlaying }, title) {
    const slider = inputElement("moment");
    Object.assign(slider, { max: moments.length, value: position, ariaValueText: title });
    const named = moments.flatMap(({ name }, index) => (name ? [`${index}`] : []));
    fill("named-moments", named, () => named.map((index) => new Option("", index)));
    element("play").classList.toggle("playing", isPlaying);
    element("play").ariaLabel = isPlaying ? "Pause" : "Play";
    element("earlier").ariaDisabled = String(position === 0);
    element("later").ariaDisabled = String(position === moments.length);
}

/** @type {(world: World, worldMap: WorldMap, timeline: Timeline) => void} */
export function wireTimelineBar(world, worldMap, timeline) {
    const [bar, button, root] = [element("timeline"), element("history"), document.documentElement];
    /** @type {string | null} Whose moments were last asked for. */
    let listedSeason = null;

    function show() {
        bar.hidden &&= !timeline.goal && !query().has("since");
        button.ariaExpanded = String(!bar.hidden);
        root.classList.toggle("past", world.when !== null);
        if (bar.hidden) return;
        if (listedSeason !== timeline.season) timeline.readMoments();
        listedSeason = timeline.season;
        const title = titleOf(timeline, world);
        keepingFocus(
            () => {
                bar.classList.toggle("empty", !timeline.moments.length);
                element("now").hidden = !timeline.goal;
            },
            () => element("close-timeline"),
        );
        bar.ariaBusy = String(timeline.isTravelling);
        setText("time", title);
        setText("timeline-note", noteOf(timeline, world));
        showSeasons(timeline);
        showSlider(timeline, title);
    }

    /** A whole visit to the past is one step for Back. */
    const leavePresent = () => timeline.goal || beginStep();
    /** @param {number} position */
    const goTo = (position) => (leavePresent(), timeline.goTo(position));
    const playOrPause = () =>
        timeline.isPlaying ? timeline.pause() : (leavePresent(), timeline.play());
    const returnToNow = () => (beginStep(), timeline.go(null));
    const stopComparing = wireChanges(world, worldMap, timeline);

    function toggle() {
        const opens = bar.hidden;
        listedSeason = null;
        if (!opens) {
            returnToNow();
            stopComparing();
        }
        bar.hidden = !opens;
        show();
        (opens ? bar : button).focus();
    }

    /** @type {Record<string, () => unknown>} */
    const keys = {
        h: toggle,
        ",": () => bar.hidden || goTo(timeline.position - 1),
        ".": () => bar.hidden || goTo(timeline.position + 1),
        p: () => bar.hidden || playOrPause(),
    };
    addEventListener("keydown", (event) => {
        const isSteering = isMapOpen() && !button.hidden && isForTheMap(event);
        if (isSteering) keys[event.key.toLowerCase()]?.();
    });
    bar.addEventListener("keydown", (event) => {
        const isOnBar = event.target === bar || event.target === element("moment");
        if (event.key === "Escape") toggle();
        else if (event.key === " " && isOnBar) playOrPause();
        else if (event.key === "ArrowLeft" && event.target === bar) keys[","]();
        else if (event.key === "ArrowRight" && event.target === bar) keys["."]();
        else return;
        event.stopPropagation();
    });
    button.addEventListener("click", toggle);
    element("close-timeline").addEventListener("click", toggle);
    element("now").addEventListener("click", returnToNow);
    element("play").addEventListener("click", playOrPause);
    element("earlier").addEventListener("click", keys[","]);
    element("later").addEventListener("click", keys["."]);
    element("moment").addEventListener("input", () => goTo(inputElement("moment").valueAsNumber));
    element("seasons").addEventListener("change", () => {
        beginStep();
        timeline.go({ season: inputElement("seasons").value });
    });

    button.hidden = isSite;
    timeline.addEventListener("change", show);
    world.addEventListener("travel", show);
    addressEvents.addEventListener("change", show);
    // The panels at the foot of the page stand on the bar.
    new ResizeObserver(() => {
        const height = bar.offsetHeight;
        root.style.setProperty("--timeline-room", height ? `calc(${height}px + 8px)` : "0px");
    }).observe(bar);
    show();
}
