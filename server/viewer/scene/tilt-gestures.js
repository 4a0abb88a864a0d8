// The pointers that tilt and turn the map, and that drag and pinch it while it is tilted.

import { turnBetween } from "../map/view.js";

/** @import { Camera } from "../map/camera.js" */
/** @import { Point } from "../map/view.js" */
/** @typedef {{isOffered: boolean, turnBy: (tilt: number, heading: number) => void}} Tilting */

const DEGREES_PER_PIXEL = 0.3;
const SLACK = 4;
// Two fingers show what they are doing within this many pixels.
const DECIDING_PIXELS = 14;
// A fling goes on as far as it would in this time.
const FLING_MS = 140;

/** @type {(points: Point[]) => Point & {gap: number, angle: number}} */
function handOf([a, b = a]) {
    const [right, down] = [b.x - a.x, b.y - a.y];
    const angle = (Math.atan2(down, right) * 180) / Math.PI;
    return { x: a.x + right / 2, y: a.y + down / 2, gap: Math.hypot(right, down), angle };
}

/**
 * Fingers that lie side by side and slide up or down together. Null until that can be told.
 * @type {(from: Point[], to: Point[]) => boolean | null}
 */
function isShove(from, to) {
    const moves = to.map(({ x, y }, i) => ({ x: x - from[i].x, y: y - from[i].y }));
    if (moves.every(({ x, y }) => Math.hypot(x, y) < DECIDING_PIXELS)) return null;
    if (
        moves.some(({ x, y }) => !x && !y) &&
        moves.every(({ y }) => Math.abs(y) < 3 * DECIDING_PIXELS)
    ) {
        return null;
    }
    const isLevel = Math.abs(from[0].x - from[1].x) > Math.abs(from[0].y - from[1].y);
    const isUpright = moves.every(({ x, y }) => Math.abs(y) > 2 * Math.abs(x));
    return isLevel && isUpright && moves[0].y * moves[1].y > 0;
}

/** @type {(camera: Camera, tilting: Tilting) => void} */
export function steerTilt(camera, tilting) {
    const container = camera.map.getContainer();
    /** @type {Map<number, Point>} */
    const pointers = new Map();
    /** @type {Point[]} Where they were when the last came or went. */
    let starts = [];
    /** @type {"orbit" | "shove" | "drag" | null} */
    let gesture = null;
    let hasMoved = false;
    let speed = { x: 0, y: 0, time: 0 };

    /** @type {(from: Point[], to: Point[], time: number) => void} */
    function drag(from, to, time) {
        const [before, after] = [handOf(from), handOf(to)];
        const { view } = camera;
        if (!view.lens) return;
        const span = view.span * (before.gap && after.gap ? before.gap / after.gap : 1);
        const turn = turnBetween(after.angle, before.angle);
        const held = view.lens.grip(view, before);
        const under = view.lens.grip({ ...view, span, rotation: view.rotation + turn }, after);
        const [x, y] = [held.x - under.x, held.y - under.y];
        const elapsed = Math.max(time - speed.time, 16);
        speed = to.length > 1 ? { x: 0, y: 0, time } : { x: x / elapsed, y: y / elapsed, time };
        camera.dispatchEvent(new Event("steer"));
        camera.jumpTo({ x: view.x + x, y: view.y + y, span });
        if (turn) tilting.turnBy(0, turn);
    }

    /** @param {PointerEvent} event */
    function press(event) {
        if (event.isPrimary) {
            pointers.clear();
            hasMoved = false;
        }
        pointers.set(event.pointerId, camera.map.mouseEventToContainerPoint(event));
        starts = [...pointers.values()];
        const orbits = event.pointerType === "mouse" && (event.button > 0 || event.shiftKey);
        gesture = pointers.size > 1 ? null : orbits && tilting.isOffered ? "orbit" : "drag";
    }

    /** @param {PointerEvent} event */
    function move(event) {
        if (!pointers.has(event.pointerId)) return;
        const from = hasMoved ? [...pointers.values()] : starts;
        pointers.set(event.pointerId, camera.map.mouseEventToContainerPoint(event));
        const to = [...pointers.values()];
        if (!gesture) {
            const shoves = isShove(starts, to);
            if (shoves === null) return;
            gesture = shoves && tilting.isOffered ? "shove" : "drag";
        }
        const [before, after] = [handOf(from), handOf(to)];
        const [right, down] = [after.x - before.x, after.y - before.y];
        if (gesture === "drag" && !camera.view.lens) return;
        if (!hasMoved && to.length === 1 && Math.hypot(right, down) < SLACK) return;
        hasMoved = true;
        if (gesture === "drag") return drag(from, to, event.timeStamp);
        // Leaflet would pan the flat map along.
        event.stopPropagation();
        tilting.turnBy(
            -down * DEGREES_PER_PIXEL,
            gesture === "orbit" ? right * DEGREES_PER_PIXEL : 0,
        );
    }

    /** @param {PointerEvent} event */
    function release(event) {
        if (!pointers.delete(event.pointerId)) return;
        const { view } = camera;
        if (gesture === "orbit" && event.button === 2 && !hasMoved) {
            container.dispatchEvent(new MouseEvent("contextmenu", event));
        } else if (gesture === "drag" && hasMoved && event.timeStamp - speed.time < FLING_MS / 2) {
            camera.glideTo({
                ...view,
                x: view.x + speed.x * FLING_MS,
                y: view.y + speed.y * FLING_MS,
            });
        }
        starts = [...pointers.values()];
        gesture = "drag";
    }

    /** @param {Event} event */
    const swallow = (event) => {
        event.preventDefault();
        event.stopImmediatePropagation();
    };
    container.addEventListener("pointerdown", press, true);
    addEventListener("pointermove", move, true);
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
        addEventListener(type, release, true);
    }
    addEventListener("touchmove", (event) => gesture === "shove" && event.stopPropagation(), true);
    container.addEventListener("click", (event) => hasMoved && swallow(event), true);
    // Most systems ask for the menu as the button goes down, before a drag can be told from a click.
    // So `release` asks again.
    addEventListener(
        "contextmenu",
        (event) => {
            const isOurs = event.isTrusted && event.button === 2 && tilting.isOffered;
            if (isOurs && (event.target === container || gesture === "orbit")) swallow(event);
        },
        true,
    );
}
