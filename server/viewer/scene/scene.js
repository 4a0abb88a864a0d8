// The tilted view, which is a bundle of its own. It draws only when something has changed. All that
// has a state comes from the page through `Host`, since a module imported here would be a copy.

import { Repaint, clearTo, contextOf, isBlank } from "../map/canvas.js";
import { longerSide, worldToPicture } from "../map/view.js";
import { skyOf } from "./daylight.js";
import { Land } from "./land.js";
import { Lens } from "./lens.js";
import { MesherLink } from "./mesher-link.js";
import { eyeOf } from "./perspective.js";
import { Relief } from "./relief.js";
import { Renderer } from "./renderer.js";
import { Staging } from "./staging.js";

/** @import { fetchShape } from "../data/api.js" */
/** @import { World } from "../data/world.js" */
/** @import { View } from "../map/view.js" */
/** @import { Comparison } from "./land.js" */
/** @import { PatchDraw } from "./renderer.js" */
/**
 * @typedef {object} Host
 * @property {World} world
 * @property {HTMLCanvasElement} canvas
 * @property {string} mesherScript
 * @property {typeof fetchShape} fetchShape
 * @property {() => {view: View, comparison: Comparison | null, hasGrid: boolean} | null} subject
 *     What to draw; null while the map is out of sight.
 * @property {() => void} onFrame
 * @property {(reason: string) => void} onFailure
 */

// While only data arrives, fewer frames leave a phone time to take it in.
const ARRIVALS_MS = 120;
const EYE_CLEARANCE_PIXELS = 3;

/** @type {(patch: PatchDraw, scale: number) => boolean} */
function hasColor({ area, colors }, scale) {
    const [{ tile, data }] = colors.sources;
    const { x, y } = worldToPicture(tile, scale, { x: area[0], y: area[3] });
    const side = Math.ceil(longerSide(area) / scale / 2 ** tile[0]);
    const context = contextOf();
    clearTo(context, { width: side, height: side });
    // A picture that has been replaced since is closed, and has no width.
    for (const { image } of data) if (image.width) context.drawImage(image, -x, -y);
    return !isBlank(context.canvas);
}

export class Scene {
    repaint = new Repaint(() => this.#paint());
    /** Whether it has had something to show everywhere. Until then the flat map stays. */
    isReady = false;
    lens;
    #host;
    #renderer;
    #mesher;
    #staging = new Staging();
    /** @type {Land | null} */
    #land = null;
    /** @type {number | null} The height of land that has none. */
    #level = null;
    /** @type {PatchDraw[] | null} The last frame's, if it had no heights and no blocks. */
    #shapeless = null;
    #timer = 0;
    #closing = new AbortController();

    /**
     * Throws without WebGL 2.
     * @param {Host} host
     */
    constructor(host) {
        const { signal } = this.#closing;
        this.#host = host;
        this.#renderer = new Renderer(host.canvas);
        this.#mesher = new MesherLink(host.mesherScript, () =>
            host.onFailure("its worker could not be started"),
        );
        this.lens = new Lens(new Relief(host.world.info.scale));
        host.world.layers.addEventListener("tiles", this.#notice, { signal });
        const onLoss = () => host.onFailure("the browser took its graphics memory away");
        host.canvas.addEventListener("webglcontextlost", onLoss, { signal });
    }

    /** Why some heights or blocks are missing or old. */
    get failure() {
        return this.#land?.failure;
    }

    /** Whether anything that the view needs has yet to come on show. */
    get isBusy() {
        const isLoading = this.#host.world.layers.sheets.some(({ cache }) => cache.isLoading);
        return isLoading || !!this.#land?.isLoading || this.#staging.isMoving || this.#timer !== 0;
    }

    /** Whether the last frame had no land, though all that it needs has loaded. */
    get isBlank() {
        if (this.isBusy || !this.#shapeless) return false;
        return !this.#shapeless.some((patch) => hasColor(patch, this.lens.relief.scale));
    }

    /**
     * The height for the camera to circle at: the one given or else the land's, and so high that
     * the eye is not buried.
     * @param {View} view
     * @param {number} [height]
     */
    groundFor(view, height) {
        const { relief } = this.lens;
        const ground = height ?? relief.heightAround(view.x, view.y, view.span / 6) ?? this.#level;
        if (ground === null) return view.ground ?? 0;
        const [x, y, z] = eyeOf({ ...view, ground }, relief.scale).position;
        const least = (relief.heightAt(x, y) ?? -Infinity) + EYE_CLEARANCE_PIXELS * relief.scale;
        return ground + Math.max(least - z, 0);
    }

    close() {
        this.#closing.abort();
        clearTimeout(this.#timer);
        this.#staging.rest();
        this.#land?.close();
        this.#mesher.close();
        this.#renderer.close();
    }

    #notice = () => {
        this.#timer ||= setTimeout(() => {
            this.#timer = 0;
            this.repaint.now();
        }, ARRIVALS_MS);
    };

    /** The sheets that have heights give the shape to all. */
    #followSheets() {
        const { world, fetchShape } = this.#host;
        const shaped = world.layers.sheets.filter(({ layers }) =>
            layers.some((each) => each.heights),
        );
        const before = this.#land?.sheets ?? [];
        shaped.reverse();
        if (shaped.length === before.length && shaped.every((each, i) => each === before[i]))
            return;
        this.#land?.close();
        this.#level = null;
        this.#land = shaped.length
            ? new Land(shaped, {
                  fetchShape,
                  when: () => world.when,
                  mesher: this.#mesher,
                  resources: this.#renderer.resources,
                  onChange: this.#notice,
              })
            : null;
    }

    #paint() {
        if (this.#closing.signal.aborted) return;
        const subject = this.#host.subject();
        if (!subject) return this.#staging.rest();
        const { layers, info } = this.#host.world;
        const { scale } = info;
        this.#followSheets();
        this.#land?.compare(subject.comparison);
        const eye = eyeOf(subject.view, scale);
        const { patches, pages, relief, isWhole, hasShape } = this.#staging.stage(eye, {
            sheets: layers.sheets,
            land: this.#land,
            bounds: layers.bounds ?? [0, 0, 0, 0],
            scale,
            level: this.#level ?? eye.ground,
        });
        this.lens.relief = relief;
        this.#level ??= relief.heightAround(subject.view.x, subject.view.y, eye.far);
        this.isReady ||= isWhole || Boolean(this.failure);
        this.#shapeless = hasShape ? null : patches;
        if (this.isReady) {
            this.#renderer.draw({
                eye,
                scale,
                patches,
                pages,
                level: this.#level ?? eye.ground,
                sky: skyOf(info.dimension),
                backdrop: info.background,
                changes: subject.comparison?.areas ?? null,
                grid: subject.hasGrid ? info.grid : undefined,
            });
        }
        if (this.#staging.isMoving) this.repaint.soon();
        this.#host.onFrame();
    }
}
