// Tilts and turns the world map. This much is in the page's own bundle: the angles, their place in
// the address, the buttons and keys, and loading the scene when it is first needed.

import { addressEvents, beginStep, changeAddress, query } from "../data/address.js";
import { fetchShape } from "../data/api.js";
import { Repaint } from "../map/canvas.js";
import { isForTheMap } from "../map/steering.js";
import { clamp, turnBetween, unitsPerPixel } from "../map/view.js";
import { element, isMapOpen, keepingFocus, make } from "../page.js";
import { say } from "../panels/messages.js";
import { steerTilt } from "./tilt-gestures.js";

/** @import { World } from "../data/world.js" */
/** @import { Camera } from "../map/camera.js" */
/** @import { Comparison } from "./land.js" */
/** @import { Scene } from "./scene.js" */

const TILT = { usual: 55, most: 85 };
const EASE_MS = { hand: 40, button: 130, ground: 260 };
const SETTLED_DEGREES = 0.1;
// A short visit to the flat map keeps what has loaded.
const KEEP_MS = 60_000;
/** @type {Record<string, [tilt: number, heading: number]>} With Shift. */
const TURN_KEYS = { ArrowUp: [5, 0], ArrowDown: [-5, 0], ArrowLeft: [0, -15], ArrowRight: [0, 15] };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const scripts = /** @type {Record<string, string>} */ (element("tilt").dataset);
let failures = 0;

/** @returns {Promise<typeof import("./scene.js") | null>} */
function loadScene() {
    // A browser remembers that an import has failed, so the next needs another address.
    const url = new URL(scripts.script + (failures ? `?attempt=${failures}` : ""), location.href);
    return import(url.href).catch(() => (failures++, null));
}

// A tilted link need not wait for the first reading.
if (query().has("#tilt")) loadScene();

/** Sends "frame" whenever the scene has been drawn. */
export class Tilt extends EventTarget {
    /** @type {Comparison | null} */
    #comparison = null;
    #world;
    #camera;
    #heightToKeep;
    #goal = { tilt: 0, heading: 0 };
    #now = { tilt: 0, heading: 0, ground: 0 };
    #easeMs = EASE_MS.button;
    /** When the last step was taken, while there is further to go. */
    #stepped = 0;
    #step = new Repaint(() => this.#ease());
    /** @type {Scene | null} */
    #scene = null;
    /** @type {HTMLCanvasElement | null} It is there from when the scene is asked for. */
    #canvas = null;
    #hasGrid = false;
    #closingTimer = 0;

    /**
     * @param {World} world
     * @param {Camera} camera
     * @param {() => number | undefined} heightToKeep That of a marker that the view stays with.
     */
    constructor(world, camera, heightToKeep) {
        super();
        this.#world = world;
        this.#camera = camera;
        this.#heightToKeep = heightToKeep;
        steerTilt(camera, this);
        element("tilt").addEventListener("click", () => this.#toggle());
        element("face-north").addEventListener("click", () => this.#aim(this.#goal.tilt, 0));
        addEventListener("keydown", (event) => this.#press(event), true);
        world.addEventListener("change", () => this.#showButtons());
        world.markers.addEventListener("move", this.#step.soon);
        addressEvents.addEventListener("edit", () => {
            if ((query().get("grid") === "1") !== this.#hasGrid) this.paint();
        });
        addressEvents.addEventListener("change", () => this.#followAddress());
        this.#followAddress();
        Object.assign(this.#now, this.#goal);
    }

    /** A map without heights can be tilted only by its address. */
    get isOffered() {
        return this.#goal.tilt > 0 || this.#world.layers.visible.some(({ heights }) => heights);
    }

    /** Whether the flat map only bridges the wait for a tilted link. */
    get isAwaited() {
        return this.#now.tilt > 0 && !this.#camera.view.lens;
    }

    /** Whether the tilted view shows no land; undefined while the map is flat. */
    get isBlank() {
        return this.#camera.view.lens && this.#scene?.isBlank;
    }

    /** @type {(tilt: number, heading: number) => void} In degrees, as a hand does. */
    turnBy(tilt, heading) {
        if (!this.#goal.tilt && tilt <= 0) return;
        this.#aim(this.#goal.tilt + tilt, this.#goal.heading + heading, EASE_MS.hand);
    }

    /** @param {Comparison | null} comparison Its broken blocks show red, and placed ones green. */
    compare(comparison) {
        if (JSON.stringify(comparison) === JSON.stringify(this.#comparison)) return;
        this.#comparison = comparison;
        this.#scene?.repaint.soon();
    }

    paint() {
        this.#scene?.repaint.soon();
    }

    #toggle() {
        beginStep();
        this.#aim(this.#goal.tilt ? 0 : TILT.usual, 0);
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (!isMapOpen() || !this.isOffered || !isForTheMap(event)) return;
        const turn = event.shiftKey && TURN_KEYS[event.key];
        if (!turn && (event.key.toLowerCase() !== "t" || event.repeat)) return;
        event.preventDefault();
        event.stopPropagation();
        if (turn) this.#aim(this.#goal.tilt + turn[0], this.#goal.heading + turn[1]);
        else this.#toggle();
    }

    #followAddress() {
        const [tilt, heading] = ["#tilt", "#heading"].map((name) => Number(query().get(name)));
        this.#aim(Number.isFinite(tilt) ? tilt : 0, Number.isFinite(heading) ? heading : 0);
    }

    /** @type {(tilt: number, heading: number, easeMs?: number) => void} */
    #aim(tilt, heading, easeMs = EASE_MS.button) {
        tilt = clamp(tilt, 0, TILT.most);
        heading = tilt ? ((heading % 360) + 360) % 360 : 0;
        this.#goal = { tilt, heading };
        this.#easeMs = tilt ? easeMs : EASE_MS.button;
        changeAddress({
            "#tilt": tilt ? `${Math.max(Math.round(tilt), 1)}` : null,
            "#heading": Math.round(heading) % 360 ? `${Math.round(heading)}` : null,
        });
        this.#showButtons();
        clearTimeout(this.#closingTimer);
        if (!tilt && this.#canvas) this.#closingTimer = setTimeout(() => this.#close(), KEEP_MS);
        if (tilt && !this.#canvas) this.#open();
        if (!tilt && !this.#camera.view.lens) this.#now.tilt = 0;
        this.#step.soon();
        this.paint();
    }

    #showButtons() {
        keepingFocus(() => {
            element("tilt").hidden = !this.isOffered;
            element("face-north").hidden = !this.#goal.tilt;
        });
        element("tilt").ariaPressed = String(this.#goal.tilt > 0);
    }

    async #open() {
        const canvas = (this.#canvas = make("canvas", { id: "scene", hidden: true }));
        say("tilt", null);
        element("tiles").after(canvas);
        element("tilt").ariaBusy = "true";
        const loaded = await loadScene();
        if (canvas !== this.#canvas) return;
        try {
            if (!loaded) throw new Error("its script could not be loaded");
            this.#scene = new loaded.Scene({
                world: this.#world,
                canvas,
                mesherScript: scripts.worker,
                fetchShape,
                subject: () => this.#subject(),
                onFrame: () => this.#noteFrame(),
                onFailure: (reason) => this.#fail(reason),
            });
            this.paint();
        } catch (error) {
            this.#fail(/** @type {Error} */ (error).message);
        }
    }

    #close() {
        this.#scene?.close();
        this.#canvas?.remove();
        this.#scene = this.#canvas = null;
        this.#now = { ...this.#now, tilt: 0, heading: 0 };
        element("tilt").ariaBusy = null;
        say("relief", null);
        this.#pose();
    }

    /** @param {string} reason */
    #fail(reason) {
        const { tilt, heading } = this.#goal;
        this.#aim(0, 0);
        this.#close();
        const action = { label: "Try again", run: () => this.#aim(tilt, heading) };
        if (tilt) say("tilt", `The map cannot be shown in 3D, since ${reason}.`, action);
    }

    #subject() {
        const { tilt, heading, ground } = this.#now;
        if (!isMapOpen() || !(tilt || this.#goal.tilt)) return null;
        const view = { ...this.#camera.view, tilt, rotation: heading, ground };
        this.#hasGrid = query().get("grid") === "1";
        return { view, comparison: this.#comparison, hasGrid: this.#hasGrid };
    }

    #noteFrame() {
        const failure = this.#scene?.failure;
        say("relief", failure ? `Some of the land's shape is missing or old: ${failure}.` : null);
        this.dispatchEvent(new Event("frame"));
        this.#step.now();
    }

    /** Takes the angles and the height one frame closer to their goals. */
    #ease() {
        const [scene, now, goal] = [this.#scene, this.#now, this.#goal];
        const view = this.#subject()?.view;
        if (!scene?.isReady || !view) return;
        const time = performance.now();
        const elapsed = this.#stepped ? time - this.#stepped : 16;
        /** @type {(gap: number, ms: number, least: number) => number} What is left of a gap. */
        const left = (gap, ms, least) =>
            calm.matches || Math.abs(gap) < least ? 0 : gap * Math.exp(-elapsed / ms);
        const isFirst = !this.#camera.view.lens;
        const ground = scene.groundFor(view, this.#heightToKeep());
        // A height that is out by less than a pixel or two is not worth a frame.
        const holds = Math.abs(ground - now.ground) < 2 * unitsPerPixel(view);
        const next = {
            tilt: goal.tilt + left(now.tilt - goal.tilt, this.#easeMs, SETTLED_DEGREES),
            heading:
                goal.heading +
                left(turnBetween(goal.heading, now.heading), this.#easeMs, SETTLED_DEGREES),
            ground: holds
                ? now.ground
                : ground + (isFirst ? 0 : left(now.ground - ground, EASE_MS.ground, 0)),
        };
        const moves = isFirst || JSON.stringify(next) !== JSON.stringify(now);
        this.#stepped = moves ? time : 0;
        element("tilt").ariaBusy = String(moves || scene.isBusy);
        if (!moves) return;
        this.#now = next;
        this.#pose();
    }

    #pose() {
        const { tilt, heading, ground } = this.#now;
        const lens = tilt && this.#scene?.lens;
        if (this.#canvas) this.#canvas.hidden = !lens;
        if (!lens) element("tilt").ariaBusy = null;
        element("map").classList.toggle("tilted", Boolean(lens));
        element("face-north").style.setProperty("--turn", `${-heading}deg`);
        this.#camera.incline(lens ? { tilt, rotation: heading, ground, lens } : null);
    }
}
