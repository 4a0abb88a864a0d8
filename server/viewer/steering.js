// The wheel, double clicks and the keyboard, as moves of the camera.

/** @import { Camera } from "./camera.js" */

const WHEEL_PIXELS_PER_DOUBLING = 240;
const WHEEL_PIXELS_PER_LINE = 40;
// A touchpad's pinch arrives as small wheel steps with the Control key.
const PINCH_GAIN = 4;
const PAN_STEP = 96;
const PAN_STEP_MS = 130;

/** @type {Record<string, [right: number, down: number]>} By position, whatever the layout. */
const PAN_KEYS = {
    KeyW: [0, -1],
    KeyA: [-1, 0],
    KeyS: [0, 1],
    KeyD: [1, 0],
    ArrowUp: [0, -1],
    ArrowLeft: [-1, 0],
    ArrowDown: [0, 1],
    ArrowRight: [1, 0],
};

/** @type {Record<string, number>} Doublings, by position or by character. */
const ZOOM_KEYS = { KeyE: 1, KeyQ: -1, PageUp: 1, PageDown: -1, "+": 1, "=": 1, "-": -1 };

/** @type {(event: KeyboardEvent) => boolean} */
const isForTheMap = ({ ctrlKey, metaKey, altKey, target }) =>
    !(ctrlKey || metaKey || altKey) &&
    !(target instanceof Element && target.matches("input, select, textarea"));

/** @param {Camera} camera */
export function steerByPointer(camera) {
    const container = camera.map.getContainer();
    container.addEventListener("dblclick", (event) => {
        camera.zoomBy(event.shiftKey ? 1 / 2 : 2, camera.map.mouseEventToContainerPoint(event));
    });
    /** @param {WheelEvent} event */
    const turn = (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? WHEEL_PIXELS_PER_LINE : 1);
        const doublings = (-pixels * (event.ctrlKey ? PINCH_GAIN : 1)) / WHEEL_PIXELS_PER_DOUBLING;
        camera.zoomBy(2 ** doublings, camera.map.mouseEventToContainerPoint(event));
    };
    container.addEventListener("wheel", turn, { passive: false });
}

/**
 * A tap pans one step. Held keys pan on evenly, and two of them pan diagonally.
 * @param {Camera} camera
 */
export function steerByKeys(camera) {
    /** @type {Set<string>} */
    const held = new Set();

    /** @type {(code: string, steps: number) => void} */
    function pan(code, steps) {
        const [right, down] = PAN_KEYS[code];
        camera.panBy({ x: right * steps * PAN_STEP, y: down * steps * PAN_STEP });
    }

    /** @type {(code: string, since: number) => void} */
    function panWhileHeld(code, since) {
        requestAnimationFrame(() => {
            if (!held.has(code)) return;
            const now = performance.now();
            if (now > since) pan(code, (now - since) / PAN_STEP_MS);
            panWhileHeld(code, Math.max(now, since));
        });
    }

    addEventListener("keydown", (event) => {
        if (!isForTheMap(event)) return;
        const doublings = ZOOM_KEYS[event.code] ?? ZOOM_KEYS[event.key];
        if (!doublings && !(event.code in PAN_KEYS)) return;
        event.preventDefault();
        if (doublings) {
            camera.zoomBy(2 ** (event.repeat ? doublings / 8 : doublings));
        } else if (!held.has(event.code)) {
            held.add(event.code);
            pan(event.code, 1);
            panWhileHeld(event.code, performance.now() + PAN_STEP_MS);
        }
    });
    addEventListener("keyup", (event) => held.delete(event.code));
    addEventListener("blur", () => held.clear());
}
