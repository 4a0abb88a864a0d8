// Keeps a World equal to the daemon's. The event stream opens first and everything is read after
// it, so no change falls between the two. The same steps recover from any break. Only a page that
// has just opened reads first, for a quicker picture, and has the stream go on from that reading.

import { NO_VIEW, reloadWith } from "./address.js";
import {
    Refusal,
    fetchFirstReading,
    fetchInfo,
    fetchMarkers,
    isDeadLink,
    openEvents,
} from "./api.js";
import { prepareToLeave } from "../map/opening.js";
import { dropFirstView } from "./tile-batch.js";
import { World } from "./world.js";

/** @typedef {(world: World, data: any) => void} Handler */
/**
 * @typedef {object} Connection
 * @property {"live" | "broken" | "buffered"} state "buffered": readings work, but no event comes.
 * @property {unknown} error Why the latest reading failed, or null.
 */

const RETRY_FIRST_MS = 500;
const RETRY_LONGEST_MS = 5000;
// Behind a proxy that holds streams back, the map still shows.
const OPENING_PATIENCE_MS = 3000;
// The daemon sends a heartbeat at once, and then every 10 seconds.
const SILENCE_MS = 15_000;
const TILES_FIRST_MS = 1500;
const INFO_PAUSE_MS = 2000;
/** @type {import("../map/view.js").Area} */
const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
// Taking in more markers than this in one go would keep the page from answering.
const CROWD = 2000;

const nextTask = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export class LiveFeed {
    /** @type {World | null} */
    #world = null;
    /** @type {ReturnType<typeof openEvents> | null} */
    #stream = null;
    /** Whether anything has come through this stream. */
    #isFlowing = false;
    /** Whether this stream goes on from a reading, and so needs no other. */
    #isResumed = false;
    /** Whether the latest stream has neither failed nor brought anything, in good time. */
    #isHeldBack = false;
    /** @type {((world: World) => void)[] | null} Events that wait for a reading to end. */
    #backlog = null;
    #timer = 0;
    #failures = 0;
    #isOver = false;
    #info = { isOld: false, isResting: false };
    #start;
    #report;

    /**
     * @param {(world: World) => Promise<void>} start Called once, after the first reading.
     * @param {(connection: Connection) => void} report
     */
    constructor(start, report) {
        this.#start = start;
        this.#report = report;
        // A stream takes one of the six connections that all tabs share.
        document.addEventListener("visibilitychange", () => this.#open());
        addEventListener("online", () => this.#open());
        if (!document.hidden) this.#begin();
    }

    /** If it fails, the usual steps try again and say why. */
    async #begin() {
        const reading = await fetchFirstReading().catch(() => null);
        if (this.#stream) return;
        if (!reading) return this.#open();
        const world = (this.#world = new World(reading.info));
        const isCrowded = reading.markers.length > CROWD;
        if (isCrowded) await nextTask();
        world.replace(reading.info, reading.markers);
        if (isCrowded) await nextTask();
        await this.#start(world);
        // The parts that have just started missed the first news of the markers.
        if (isCrowded) world.markers.review();
        if (this.#stream) return;
        this.#report({ state: "live", error: null });
        // The stream keeps its connection for good, so the first tiles use that before it.
        const listen = () => this.#stream || this.#open(reading.eventId);
        const listenOnceFree = () =>
            world.layers.everySheet.some(({ cache }) => cache.hasQueue) || listen();
        this.#after(TILES_FIRST_MS, listen);
        world.layers.addEventListener("tiles", listenOnceFree);
        listenOnceFree();
    }

    /**
     * One thing is awaited at a time.
     * @param {number} delay
     * @param {() => void} act
     */
    #after(delay, act) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(act, delay);
    }

    #close() {
        clearTimeout(this.#timer);
        this.#stream?.close();
        this.#isFlowing = false;
    }

    /** @param {number | null} [lastEventId] */
    #open(lastEventId) {
        this.#close();
        dropFirstView();
        if (document.hidden || this.#isOver) return;
        this.#isResumed = Boolean(lastEventId);
        this.#stream = openEvents({
            heartbeat: "1",
            history: "1",
            last_event_id: `${lastEventId ?? ""}`,
        });
        this.#after(OPENING_PATIENCE_MS, () => {
            this.#after(SILENCE_MS - OPENING_PATIENCE_MS, () => this.#open());
            [this.#isHeldBack, this.#isResumed] = [true, false];
            this.#read();
        });
        this.#stream.addEventListener("error", () => {
            this.#isHeldBack = false;
            this.#openLater();
            this.#read(); // A stream does not tell why it failed.
        });
        this.#stream.addEventListener("heartbeat", () => this.#hear());
        this.#stream.addEventListener("reset", () => this.#read());
        this.#on("marker", (world, marker) => world.markers.put(marker));
        this.#on("marker-removed", (world, marker) => world.markers.remove(marker));
        this.#on("history", (world) => world.reviewHistory());
        this.#on("layer", (world, { layer }) => {
            // A new rule for its coarse levels changes its pictures.
            world.layers.invalidate(layer, EVERYWHERE);
            this.#refreshInfo(world);
        });
        this.#on("tiles", (world, { layer, area }) => {
            world.layers.invalidate(layer, area);
            this.#refreshInfo(world);
        });
    }

    #openLater() {
        this.#close();
        const rest = Math.min(RETRY_FIRST_MS * 2 ** this.#failures++, RETRY_LONGEST_MS);
        this.#after(rest, () => this.#open());
    }

    /** A stream that falls silent was cut somewhere without being closed. */
    #hear() {
        this.#after(SILENCE_MS, () => {
            this.#report({ state: "broken", error: null });
            this.#open();
        });
        if (this.#isFlowing) return;
        [this.#isFlowing, this.#isHeldBack] = [true, false];
        if (!this.#isResumed) this.#read();
    }

    /**
     * @param {string} name
     * @param {Handler} handle
     */
    #on(name, handle) {
        this.#stream?.addEventListener(name, (event) => {
            this.#hear();
            const data = JSON.parse(/** @type {MessageEvent} */ (event).data);
            if (this.#backlog) this.#backlog.push((world) => handle(world, data));
            else if (this.#world) handle(this.#world, data);
        });
    }

    async #read() {
        // Without a stream, a reading that is under way is as good, and may have more to tell.
        if (this.#backlog && !this.#isFlowing) return;
        /** @type {((world: World) => void)[]} */
        const backlog = (this.#backlog = []);
        const [info, markers] = await Promise.allSettled([fetchInfo(), fetchMarkers()]);
        // A later reading has taken this one's place.
        if (backlog !== this.#backlog) return;
        this.#backlog = null;
        if (info.status === "rejected") return this.#fail(info.reason);
        // The default map is now another, with its own places, layers, icons and settings.
        if (this.#world && this.#world.info.id !== info.value.id) {
            prepareToLeave();
            return reloadWith(NO_VIEW);
        }
        if (markers.status === "rejected") return this.#fail(markers.reason);

        if (this.#isFlowing) this.#failures = 0;
        const isFirst = !this.#world;
        const world = (this.#world ??= new World(info.value));
        world.replace(info.value, markers.value);
        for (const apply of backlog) apply(world);
        if (isFirst) this.#start(world);
        const otherwise = this.#isHeldBack ? "buffered" : "broken";
        this.#report({ state: this.#isFlowing ? "live" : otherwise, error: null });
    }

    /** @param {unknown} error */
    #fail(error) {
        // Any other denial may end with a new config.
        this.#isOver ||= isDeadLink(error);
        this.#openLater();
        const isWithheld = error instanceof Refusal && (error.isDenial || error.status === 404);
        if (isWithheld) this.#world?.withhold();
        this.#report({ state: "broken", error });
    }

    /**
     * New chunks may bring a new layer or wider bounds.
     * @param {World} world
     */
    async #refreshInfo(world) {
        this.#info.isOld = true;
        if (this.#info.isResting) return;
        this.#info = { isOld: false, isResting: true };
        const info = await fetchInfo().catch(() => null);
        // Another world is for the "reset" event to bring.
        if (info && this.#isFlowing && world.isDescribedBy(info)) world.describe(info);
        this.#info.isOld ||= !info;
        setTimeout(() => {
            this.#info.isResting = false;
            if (this.#info.isOld && this.#isFlowing) this.#refreshInfo(world);
        }, INFO_PAUSE_MS);
    }
}
