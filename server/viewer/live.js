// Keeps a World equal to the daemon's. The event stream opens first and everything is read after
// it, so no change falls between the two. The same steps recover from any break.

import { startAfresh } from "./address.js";
import { fetchInfo, fetchMarkers, isDeadLink, urlOf } from "./api.js";
import { World } from "./world.js";

/** @typedef {(world: World, data: any) => void} Handler */

const RETRY_FIRST_MS = 500;
const RETRY_LONGEST_MS = 5000;
// Behind a proxy that holds streams back, the map still shows.
const OPENING_PATIENCE_MS = 3000;
const INFO_PAUSE_MS = 2000;

export class LiveFeed {
    /** @type {World | null} */
    #world = null;
    /** @type {EventSource | null} */
    #stream = null;
    /** @type {((world: World) => void)[] | null} Events that wait for a reading to end. */
    #backlog = null;
    #timer = 0;
    #failures = 0;
    #info = { isOld: false, isResting: false };
    #start;
    #report;

    /**
     * @param {(world: World) => void} start Called once, after the first reading.
     * @param {(trouble: unknown) => void} report Called after each reading; null is success.
     */
    constructor(start, report) {
        this.#start = start;
        this.#report = report;
        // A stream takes one of the six connections that all tabs share.
        document.addEventListener("visibilitychange", () => this.#open());
        this.#open();
    }

    #close() {
        clearTimeout(this.#timer);
        this.#stream?.close();
    }

    #open() {
        this.#close();
        if (document.hidden) return;
        this.#stream = new EventSource(urlOf("events"));
        this.#timer = setTimeout(() => this.#read(), OPENING_PATIENCE_MS);
        this.#stream.addEventListener("open", () => {
            clearTimeout(this.#timer);
            this.#failures = 0;
            this.#read();
        });
        this.#stream.addEventListener("error", () => {
            this.#openLater();
            this.#read(); // A stream does not tell why it failed.
        });
        this.#stream.addEventListener("reset", () => this.#read());
        this.#on("marker", (world, marker) => world.markers.put(marker));
        this.#on("marker-removed", (world, marker) => world.markers.remove(marker));
        this.#on("tiles", (world, { layer, area }) => {
            world.layers.invalidate(layer, area);
            this.#refreshInfo(world);
        });
    }

    #openLater() {
        this.#close();
        const rest = Math.min(RETRY_FIRST_MS * 2 ** this.#failures++, RETRY_LONGEST_MS);
        this.#timer = setTimeout(() => this.#open(), rest);
    }

    /**
     * @param {string} name
     * @param {Handler} handle
     */
    #on(name, handle) {
        this.#stream?.addEventListener(name, (event) => {
            const data = JSON.parse(event.data);
            if (this.#backlog) this.#backlog.push((world) => handle(world, data));
            else if (this.#world) handle(this.#world, data);
        });
    }

    /** A later reading takes the place of one that is under way. */
    async #read() {
        /** @type {((world: World) => void)[]} */
        const backlog = (this.#backlog = []);
        const [info, markers] = await Promise.allSettled([fetchInfo(), fetchMarkers()]);
        if (backlog !== this.#backlog) return;
        this.#backlog = null;
        if (info.status === "rejected") return this.#fail(info.reason);
        // The default map is now another, with its own places, layers, icons and settings.
        if (this.#world && this.#world.info.id !== info.value.id) return startAfresh();
        if (markers.status === "rejected") return this.#fail(markers.reason);

        const isFirst = !this.#world;
        const world = (this.#world ??= new World(info.value));
        world.replace(info.value, markers.value);
        for (const apply of backlog) apply(world);
        if (isFirst) this.#start(world);
        this.#report(null);
    }

    /** @param {unknown} error */
    #fail(error) {
        // Any other denial may end with a new config.
        if (isDeadLink(error)) this.#close();
        else this.#openLater();
        this.#report(error);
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
        if (info && world.isDescribedBy(info)) world.describe(info);
        this.#info.isOld ||= !info;
        setTimeout(() => {
            this.#info.isResting = false;
            if (this.#info.isOld && this.#stream?.readyState === EventSource.OPEN) {
                this.#refreshInfo(world);
            }
        }, INFO_PAUSE_MS);
    }
}
