// What the page knows of its map. The maps and the panels all look at one World.

import { Layers } from "./layers.js";
import { MarkerSet } from "./marker-set.js";
import { Preferences } from "./preferences.js";

/** @import { Info, Marker } from "./api.js" */
/** @import { Pin } from "./marker-set.js" */

/** Sends "change" when its facts, its layers or its list of markers have changed. */
export class World extends EventTarget {
    layers = new Layers();
    markers = new MarkerSet(
        (layer) => this.layers.showsMarkersOf(layer),
        (group) => !this.preferences.hiddenGroups.has(group),
    );

    /** @param {Info} info */
    constructor(info) {
        super();
        this.info = info;
        this.preferences = new Preferences(info.id);
        this.layers.addEventListener("change", () => this.markers.review());
        this.markers.addEventListener("change", () => this.dispatchEvent(new Event("change")));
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
        if (this.isDescribedBy(info)) this.layers.renew();
        else this.layers.forget();
        this.describe(info);
        this.markers.replace(markers);
    }

    /**
     * @param {string} group
     * @param {boolean} wanted
     */
    showGroup(group, wanted) {
        this.preferences.showGroup(group, wanted);
        this.markers.review();
    }

    /** Around the chunks on show, or else around the markers. */
    get bounds() {
        return this.layers.bounds ?? this.markers.bounds;
    }

    /**
     * The marker that the user chose, or else the first that moves. An overlay that names its
     * marker in the address never shows somebody else.
     * @returns {Pin | null}
     */
    get followed() {
        const chosen = this.markers.find(this.preferences.values.follow);
        return chosen ?? (this.preferences.isInAddress("follow") ? null : this.markers.firstMover);
    }
}
