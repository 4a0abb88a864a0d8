// Takes a World to the time that the address or the user asks for, and plays through the moments.
// The map shows one time until all of the next has loaded. Of many requests only the latest counts.

import { addressEvents, changeAddress, query } from "../data/address.js";
import { Refusal, fetchMoments, reasonOf } from "../data/api.js";
import { announce, say } from "../panels/messages.js";
import { prepareStep, readPast } from "./past.js";
import { forgetRecent } from "../data/recent.js";

/** @import { Moments, When } from "../data/api.js" */
/** @import { World } from "../data/world.js" */

// A long history plays faster, so that it ends within about this time.
const PLAY_MS = 20_000;
const FRAME_MS = { least: 120, most: 600 };
const CLOSED =
    "The past of this map is closed to visitors. It needs a share link or a sign-in, " +
    "unless whoever runs the map turns on “public_history”.";

/** @type {(error: unknown) => string} */
const explain = (error) =>
    error instanceof Refusal && error.isDenial
        ? CLOSED
        : `The past cannot be read. ${reasonOf(error)}`;

/** @type {(a: When | null, b: When | null) => boolean} */
const isSameTime = (a, b) => a?.season === b?.season && a?.at === b?.at;

/** Sends "change". */
export class Timeline extends EventTarget {
    /** @type {When | null} The time on show or on its way; null is the present. */
    goal = null;
    /** @type {Moments | null} */
    #list = null;
    /** @type {string | null} Why the moments cannot be listed. */
    problem = null;
    /** @type {object | null} This stands for the run that is playing. */
    #run = null;
    /** @type {Promise<void> | null} */
    #journey = null;
    #isReadingDue = false;
    #world;

    /** @param {World} world */
    constructor(world) {
        super();
        this.#world = world;
        addressEvents.addEventListener("change", () => this.followAddress());
        // What the page may read, or which season is the current one, may have changed.
        for (const type of ["reading", "history"]) {
            world.addEventListener(type, () => this.#readAgain());
        }
    }

    #readAgain() {
        forgetRecent();
        this.#isReadingDue = true;
        if (this.goal) this.#head(this.goal);
        if (this.#list || this.problem) this.readMoments();
    }

    get season() {
        return this.goal?.season ?? this.#world.present.content_key;
    }

    /** The season's moments and all seasons, or null until they are known. */
    get list() {
        return this.#list?.content_key === this.season ? this.#list : null;
    }

    get moments() {
        return this.list?.moments ?? [];
    }

    get isPlaying() {
        return this.#run !== null;
    }

    get isTravelling() {
        return this.#journey !== null;
    }

    /** The goal's place among the moments. The season's present or end comes after the last. */
    get position() {
        const index = this.moments.findIndex(({ id }) => `${id}` === this.goal?.at);
        return index < 0 ? this.moments.length : index;
    }

    async readMoments() {
        const { season } = this;
        const list = await fetchMoments(season).catch(explain);
        if (season !== this.season) return;
        this.problem = typeof list === "string" ? list : null;
        if (typeof list !== "string") this.#list = list;
        this.#notify();
    }

    followAddress() {
        const [season, at] = [query().get("season"), query().get("at")];
        return this.go({ season: season || this.#world.present.content_key, ...(at && { at }) });
    }

    /** @param {When | null} when */
    go(when) {
        this.#run = null;
        return this.#head(when);
    }

    /** @param {number} position */
    goTo(position) {
        return this.go(this.#timeAt(position));
    }

    pause() {
        this.#run = null;
        this.#notify();
    }

    /** From the end it starts over. Each moment loads while the one before it is on show. */
    async play() {
        const run = (this.#run = {});
        /** @type {() => number} */
        const next = () => (this.position + 1) % (this.moments.length + 1);
        do {
            const goal = this.#timeAt(next());
            await this.#head(goal);
            if (this.#run !== run || this.position === this.moments.length) break;
            const following = this.#timeAt(next());
            if (following.at) prepareStep(this.#world, following).catch(() => {});
            const pace = PLAY_MS / this.moments.length;
            const pause = Math.max(FRAME_MS.least, Math.min(pace, FRAME_MS.most));
            await new Promise((resolve) => setTimeout(resolve, pause));
        } while (this.#run === run);
        if (this.#run === run) this.pause();
    }

    /**
     * @param {number} position
     * @returns {When}
     */
    #timeAt(position) {
        const moment = this.moments[Math.max(position, 0)];
        return { season: this.season, ...(moment && { at: `${moment.id}` }) };
    }

    /** @param {When | null} when */
    #head(when) {
        const before = this.season;
        const isPresent = when?.season === this.#world.present.content_key && !when.at;
        this.goal = isPresent ? null : when;
        if (this.season !== before) this.problem = null;
        this.#journey ??= this.#travel().then(() => {
            this.#journey = null;
            this.#notify();
        });
        this.#notify();
        return this.#journey;
    }

    async #travel() {
        const world = this.#world;
        while (!isSameTime(this.goal, world.when) || (this.#isReadingDue && this.goal)) {
            const { goal } = this;
            this.#isReadingDue = false;
            try {
                const reached = await this.#step(goal);
                if (goal === this.goal) this.goal = reached;
                if (reached) say("past", null);
            } catch (error) {
                if (goal === this.goal) this.#giveUp(error);
            }
        }
        changeAddress({ season: this.goal?.season ?? null, at: this.goal?.at ?? null });
    }

    /** @param {When | null} goal */
    async #step(goal) {
        const world = this.#world;
        if (!goal) {
            forgetRecent();
            world.showPresent();
            return null;
        }
        const isNewSeason = goal.season !== world.info.content_key;
        const [{ past, likeness }, end] = await Promise.all([
            prepareStep(world, goal),
            goal.season === world.present.content_key ? null : readPast({ season: goal.season }),
        ]);
        // A drag shows the moments on its way, but nobody wants a season that they have left.
        if (this.goal && (goal.season === this.season || !isNewSeason)) {
            world.showPast(past, (end?.info ?? world.present).layers, likeness);
        }
        return past.when;
    }

    /** @param {unknown} error */
    #giveUp(error) {
        const isDenied = error instanceof Refusal && error.isDenial;
        const isOnShow = isSameTime(this.goal, this.#world.when);
        const isGone = isOnShow && error instanceof Refusal && error.status === 404;
        this.#run = null;
        this.goal = isDenied || isGone ? null : this.#world.when;
        const instead = this.goal ? "The map stays at the time on show." : "This is the present.";
        announce("past", `${isGone ? "That time has been deleted." : explain(error)} ${instead}`);
        // The moment may have been thinned out since the list was read.
        if (this.#list) this.readMoments();
    }

    #notify() {
        this.dispatchEvent(new Event("change"));
    }
}
