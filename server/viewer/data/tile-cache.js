// Loads and keeps the tiles of one stack of layers, for any number of views.
// A picture stays until its replacement has arrived, or until it is the least recently used.

import { BATCH_MOST, CONNECTIONS, IS_MULTIPLEXED } from "./tile-batch.js";
import { TILE_BORDER, areasOverlap, growArea, tileArea } from "../map/view.js";

/** @import { Area, Tile } from "../map/view.js" */
/** @typedef {Pick<TileCache, "invalidate" | "renew" | "travel">} Follower */
/**
 * @template Image
 * @typedef {object} Entry
 * @property {Tile} tile
 * @property {Image | null} image
 * @property {boolean} due Its picture is missing or old, and no load has begun since.
 * @property {boolean} busy It is loading, or resting after a failure.
 * @property {number} failures In a row.
 * @property {string} [failure] Why the last load failed.
 * @property {number} turn The number of its last load, among all loads.
 * @property {boolean} [changed] It is due because of a change.
 * @property {boolean} [isOfOtherTime] Its picture only bridges the wait for the right one.
 * @property {number} [recheck] The timer of a second load after that change.
 */

const CAPACITY = 192;
// A first view loads whole. Later, loads that wait would hold up those of a view that has moved on.
const LOADS_AT_ONCE = { first: BATCH_MOST, later: IS_MULTIPLEXED ? 24 : CONNECTIONS };
const NEW_MS = 1500;
const RETRY_FIRST_MS = 500;
const RETRY_LONGEST_MS = 10_000;
const TIMER_LONGEST_MS = 2 ** 31 - 1;

/** @type {(tile: Tile) => string} */
const keyOf = (tile) => tile.join("/");

/** @type {(tile: Tile) => Entry<never>} */
const newEntry = (tile) => ({ tile, image: null, due: true, busy: false, failures: 0, turn: 0 });

/**
 * Sends a "change" event whenever a picture, `failure` or `isLoading` may have changed.
 * @template {{close(): void}} [Image=ImageBitmap]
 */
export class TileCache extends EventTarget {
    /** @type {Set<Follower>} They keep more of the same land, which grows old with its tiles. */
    followers = new Set();
    /** @type {Map<string, Entry<Image>>} Least recently used first. */
    #entries = new Map();
    /** @type {Map<object, Tile[]>} */
    #wanted = new Map();
    /** Stand-ins would only delay a first view, unless that is slow to come. */
    isNew = true;
    #newTimer = 0;
    #loads = 0;
    #turns = 0;
    #state = "";
    #fetchTile;

    /**
     * @param {number} scale World units per level-0 pixel.
     * @param {(tile: Tile) => Promise<{image: Image, stale: boolean, maxAge: number}>} fetchTile
     */
    constructor(scale, fetchTile, spare = CAPACITY) {
        super();
        this.scale = scale;
        this.#fetchTile = fetchTile;
        /** How many it keeps beside those that are wanted, as far as there is room. */
        this.spare = spare;
    }

    /** Why a wanted tile is missing or old, if a load of one has failed. */
    get failure() {
        return this.wanted.map((tile) => this.failureOf(tile)).find(Boolean);
    }

    /** Whether a wanted tile has no picture of its time yet. */
    get isLoading() {
        const entries = this.wanted.map((tile) => this.#entries.get(keyOf(tile)));
        return entries.some((entry) => !entry?.image || entry.isOfOtherTime);
    }

    /** Whether a wanted tile has never been asked for. */
    get hasQueue() {
        return this.wanted.some((tile) => !this.#entries.has(keyOf(tile)));
    }

    /** The views take turns, and together never get more than the cache can hold. */
    get wanted() {
        const ranked = [...this.#wanted.values()].flatMap((tiles) => [...tiles.entries()]);
        return ranked
            .sort(([a], [b]) => a - b)
            .slice(0, CAPACITY)
            .map(([, tile]) => tile);
    }

    /** @param {Tile} tile */
    failureOf(tile) {
        return this.#entries.get(keyOf(tile))?.failure;
    }

    /**
     * Replaces the tiles that one view wants, most urgent first.
     * @param {object} view Any object that stands for it.
     * @param {Tile[]} tiles
     */
    want(view, tiles) {
        if (tiles.length) this.#wanted.set(view, tiles);
        else this.#wanted.delete(view);
        if (!this.#newTimer) this.#ageLater();
        this.#startLoads();
    }

    #ageLater() {
        clearTimeout(this.#newTimer);
        this.#newTimer = setTimeout(() => {
            this.isNew = false;
            this.dispatchEvent(new Event("change"));
        }, NEW_MS);
    }

    /** @param {Tile} tile */
    image(tile) {
        const entry = this.#entries.get(keyOf(tile));
        if (entry) this.#keep(entry);
        return entry?.image ?? null;
    }

    /**
     * Marks as old the tiles that show any of the area, if only in their border.
     * @param {Area} area
     */
    invalidate(area) {
        for (const follower of this.followers) follower.invalidate(area);
        for (const entry of this.#entries.values()) {
            const border = TILE_BORDER * 2 ** entry.tile[0] * this.scale;
            if (areasOverlap(area, growArea(tileArea(entry.tile, this.scale), border))) {
                entry.due = entry.changed = true;
            }
        }
        this.#startLoads();
    }

    /** For when any tile may have changed: what is on screen stays until replaced, and the rest goes. */
    renew() {
        for (const follower of this.followers) follower.renew();
        const spared = new Set(this.wanted.map(keyOf));
        for (const [key, entry] of this.#entries) {
            if (spared.has(key)) entry.due = entry.changed = true;
            else this.#drop(entry);
        }
        this.#startLoads();
    }

    /**
     * For a step to another time. What is on screen stays until replaced, and what is on its way is
     * thrown away.
     * @param {(tile: Tile) => boolean} isSame Whether a tile is the same at both times.
     */
    travel(isSame) {
        for (const follower of this.followers) follower.travel(isSame);
        const spared = new Set(this.wanted.map(keyOf));
        for (const [key, { tile, image, turn }] of this.#entries) {
            if (isSame(tile)) continue;
            const bridge = { ...newEntry(tile), image, turn, isOfOtherTime: true };
            if (spared.has(key)) this.#entries.set(key, bridge);
            else this.#drop(bridge);
        }
        this.#startLoads();
    }

    /** Drops every picture, those on their way included, and loads no more. */
    close() {
        this.#wanted.clear();
        for (const entry of this.#entries.values()) this.#drop(entry);
    }

    /** @param {Entry<Image>} entry */
    #keep(entry) {
        this.#entries.delete(keyOf(entry.tile));
        this.#entries.set(keyOf(entry.tile), entry);
    }

    /** @param {Entry<Image>} entry */
    #drop(entry) {
        this.#entries.delete(keyOf(entry.tile));
        entry.image?.close();
    }

    #startLoads() {
        const { wanted } = this;
        // Missing pictures go first, then those that were loaded longest ago. So tiles that never
        // stop changing keep no other waiting.
        /** @type {(tile: Tile) => number} */
        const turnOf = (tile) => {
            const entry = this.#entries.get(keyOf(tile));
            return entry?.image || entry?.failure ? entry.turn : 0;
        };
        const most = LOADS_AT_ONCE[this.isNew ? "first" : "later"];
        for (const tile of wanted.sort((a, b) => turnOf(a) - turnOf(b))) {
            if (this.#loads >= most) break;
            const entry = this.#entries.get(keyOf(tile)) ?? newEntry(tile);
            if (entry.due && !entry.busy) this.#load(entry);
        }
        const spared = new Set(wanted.map(keyOf));
        for (const [key, entry] of this.#entries) {
            if (this.#entries.size <= Math.min(spared.size + this.spare, CAPACITY)) break;
            if (!spared.has(key)) this.#drop(entry);
        }
        const before = this.#state;
        this.#state = `${this.isLoading} ${this.failure}`;
        if (this.#state !== before) this.dispatchEvent(new Event("change"));
    }

    /** @param {Entry<Image>} entry */
    async #load(entry) {
        this.#keep(entry);
        const followsChange = entry.changed;
        entry.due = entry.changed = false;
        entry.busy = true;
        this.#loads++;
        entry.turn = ++this.#turns;
        const picture = await this.#fetchTile(entry.tile).catch((error) => {
            entry.failure = error.status ? error.message : "no answer from the server";
            return null;
        });
        this.#loads--;
        // A first view is not slow while its tiles keep coming.
        if (this.isNew && entry.turn <= BATCH_MOST) this.#ageLater();

        if (picture) {
            entry.failure = picture.stale ? "the server is busy" : undefined;
            this.#accept(entry, picture.image);
        } else if (entry.isOfOtherTime) {
            this.#accept(entry, null);
        }
        if (picture && !picture.stale) {
            entry.failures = 0;
            entry.busy = false;
            if (followsChange && picture.maxAge) this.#recheck(entry, picture.maxAge);
        } else {
            entry.changed ||= followsChange;
            this.#retryLater(entry);
        }
        this.#startLoads();
        this.dispatchEvent(new Event("change"));
    }

    /**
     * @param {Entry<Image>} entry
     * @param {Image | null} image
     */
    #accept(entry, image) {
        if (this.#entries.get(keyOf(entry.tile)) !== entry) {
            image?.close();
            return;
        }
        entry.image?.close();
        entry.image = image;
        entry.isOfOtherTime = false;
    }

    /**
     * A cache on the way may have answered with its copy from before the change.
     * @param {Entry<Image>} entry
     * @param {number} maxAge Seconds.
     */
    #recheck(entry, maxAge) {
        const again = () => {
            entry.due = true;
            this.#startLoads();
        };
        clearTimeout(entry.recheck);
        entry.recheck = setTimeout(again, Math.min((maxAge + 1) * 1000, TIMER_LONGEST_MS));
    }

    /** @param {Entry<Image>} entry */
    #retryLater(entry) {
        const rest = Math.min(RETRY_FIRST_MS * 2 ** entry.failures++, RETRY_LONGEST_MS);
        entry.due = true;
        setTimeout(() => {
            entry.busy = false;
            this.#startLoads();
        }, rest);
    }
}
