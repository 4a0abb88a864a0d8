// What the page knows of its map. The maps and the panels all look at one World.

import { addressEvents, beginStep } from "./address.js";
import { Following } from "./following.js";
import { Layers } from "./layers.js";
import { MarkerSet } from "./marker-set.js";
import { Preferences } from "./preferences.js";
import { uniteAreas } from "./view.js";

/** @import { Info, Marker } from "./api.js" */

/**
 * Sends "change" when its facts, its layers or its list of markers have changed, and "switch" when
 * the map has gone over to another content key.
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
        this.info = info;
        this.preferences = new Preferences(info.id);
        this.layers.followAddress();
        this.layers.addEventListener("change", () => this.markers.review());
        this.markers.addEventListener("change", () => this.dispatchEvent(new Event("change")));
        addressEvents.addEventListener("change", () => {
            this.preferences.followAddress();
            this.layers.followAddress();
        });
    }

    /** @param {Info} info */
    isDescribedBy({ id, content_key, scale }) {
        const known = this.info;
        return id === known.id && content_key === known.content_key && scale === known.scale;
    }

    /** @param {Info} info */
    describe(info) {
        this.info = info;
        this.layers.describe(info);
    }

    /**
     * Takes a fresh reading. Pictures of the same world stay on screen until they are replaced.
     * @param {Info} info
     * @param {Marker[]} markers
     */
    replace(info, markers) {
        const isSwitch = info.content_key !== this.info.content_key;
        if (this.isDescribedBy(info)) this.layers.renew();
        else this.layers.forget();
        this.describe(info);
        this.markers.replace(markers);
        if (!isSwitch) return;
        this.following.forget();
        this.dispatchEvent(new Event("switch"));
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
        return this.layers.mainArea ?? this.markers.bounds;
    }

    get followed() {
        return this.following.pin;
    }
}
