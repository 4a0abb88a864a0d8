// What the page knows of its map. The maps and the panels all look at one World.

import { addressEvents, beginStep } from "./address.js";
import { Following } from "../map/following.js";
import { Layers } from "../map/layers.js";
import { MarkerSet } from "../markers/marker-set.js";
import { withRoomFor } from "../time/past.js";
import { Preferences } from "./preferences.js";
import { areasOverlap, growArea, uniteAreas } from "../map/view.js";

/** @import { Info, Layer, Marker } from "./api.js" */
/** @import { Likeness, Past } from "../time/past.js" */

// An endless world opens on this many pixels each way.
const ENDLESS_HOME_REACH = 1024;

/**
 * Sends "change" when its facts, its layers or its list of markers have changed, and "switch" when
 * the map has gone over to another content key. "reading" follows a whole new reading of the
 * present, "describe" any news of its layers, and "travel" a step to another time. "history" tells
 * that the past has changed, and "withheld" that the map may not be read any more.
 */
export class World extends EventTarget {
    layers = new Layers();
    markers = new MarkerSet(
        (layer) => this.layers.showsMarkersOf(layer),
        (group) => !this.preferences.hiddenGroups.has(group),
    );
    following = new Following(this);

    /** @param {Info} info */
    constructor(info) {
        super();
        /** Of the time on show. */
        this.info = info;
        this.present = info;
        this.preferences = new Preferences(info.id);
        this.layers.followAddress();
        this.layers.addEventListener("change", () => this.markers.review());
        this.markers.addEventListener("change", () => {
            for (const [group, [{ data }]] of this.markers.groups) {
                if (data?.off_at_first && this.preferences.startHidden(group))
                    this.markers.review();
            }
            this.dispatchEvent(new Event("change"));
        });
        addressEvents.addEventListener("change", () => {
            this.preferences.followAddress();
            this.layers.followAddress();
        });
    }

    /** @param {Info} info */
    isDescribedBy({ id, content_key, scale }) {
        const known = this.present;
        return id === known.id && content_key === known.content_key && scale === known.scale;
    }

    /** @param {Info} info */
    describe(info) {
        this.present = info;
        if (!this.when) this.#show(info);
        this.dispatchEvent(new Event("describe"));
    }

    /** @param {Info} info */
    #show(info) {
        this.info = info;
        this.layers.describe(info);
    }

    /** The time on show; null is the present. */
    get when() {
        return this.layers.when;
    }

    /**
     * The present goes on unseen, so nothing that happens in it touches what is on show.
     * @param {Past} past
     * @param {Layer[]} latest The layers of its season, as they last were.
     * @param {Likeness} likeness
     */
    showPast({ when, info, markers }, latest, likeness) {
        this.#travel(when, withRoomFor(info, latest), markers, likeness);
    }

    showPresent() {
        this.#travel(null, this.present, null);
    }

    /**
     * @param {Past["when"] | null} when
     * @param {Info} info
     * @param {Marker[] | null} markers
     * @param {Likeness} [likeness]
     */
    #travel(when, info, markers, likeness) {
        const isNewSeason = info.content_key !== this.info.content_key;
        if (isNewSeason || info.scale !== this.info.scale) this.layers.forget();
        this.layers.travel(when, likeness);
        this.markers.showPast(markers);
        this.following.forget();
        this.#show(info);
        this.dispatchEvent(new CustomEvent("travel", { detail: { isNewSeason } }));
    }

    /**
     * Takes a fresh reading. Pictures of the same world stay on screen until they are replaced.
     * @param {Info} info
     * @param {Marker[]} markers
     */
    replace(info, markers) {
        const isSwitch = !this.when && info.content_key !== this.info.content_key;
        if (this.when || this.isDescribedBy(info)) this.layers.renew();
        else this.layers.forget();
        this.describe(info);
        this.markers.replace(markers);
        this.dispatchEvent(new Event("reading"));
        if (!isSwitch) return;
        this.following.forget();
        this.dispatchEvent(new Event("switch"));
    }

    withhold() {
        this.layers.forget();
        this.dispatchEvent(new Event("withheld"));
    }

    /** A moment or a season has come or gone, or land has been erased from them. */
    reviewHistory() {
        this.dispatchEvent(new Event("history"));
        if (this.when) this.layers.renew();
    }

    /**
     * @param {string} group
     * @param {boolean} wanted
     */
    showGroup(group, wanted) {
        beginStep();
        this.preferences.showGroup(group, wanted);
        this.markers.review();
    }

    /** Around all the chunks, markers and shapes on show. */
    get bounds() {
        return uniteAreas(this.layers.bounds, this.markers.bounds);
    }

    /** What the map opens on. */
    get home() {
        const marked = this.markers.bounds;
        if (!this.layers.isEndless) return this.layers.mainArea ?? marked;
        const reach = ENDLESS_HOME_REACH * this.info.scale;
        const origin = growArea([0, 0, 0, 0], reach);
        const known = this.layers.mainArea ?? marked;
        return known && !areasOverlap(known, origin) ? growArea(known, reach) : origin;
    }

    /** What "Show all" shows, which of an endless world is only the part with something on it. */
    get whole() {
        if (!this.layers.isEndless) return this.bounds;
        return this.layers.lands.reduce(uniteAreas, uniteAreas(this.home, this.markers.bounds));
    }

    get followed() {
        return this.following.pin;
    }
}
