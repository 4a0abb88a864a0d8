// The wheel, double clicks, the keyboard and gamepads, as commands to the maps.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./view.js" */
/**
 * @typedef {object} Commands
 * @property {(offset: Point) => void} pan In screen pixels.
 * @property {(factor: number) => void} zoom Above 1 goes nearer.
 * @property {() => void} recall Returns to the followed marker.
 * @property {() => void} add Adds a waypoint in the middle.
 * @property {() => void} toggle Opens or closes the world map.
 * @property {() => void} back Closes whatever is on top.
 */
/** @typedef {"recall" | "add" | "toggle" | "back"} Press */

const WHEEL_PIXELS_PER_DOUBLING = 240;
const WHEEL_PIXELS_PER_LINE = 40;
// A touchpad's pinch arrives as small wheel steps with the Control key.
const PINCH_GAIN = 4;
const PAN_STEP = 96;
const PAN_STEP_MS = 130;
const STICK_DEAD_ZONE = 0.2;
const PAD_DOUBLING_MS = 450;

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

/** @type {Record<string, Press>} By character. */
const PRESS_KEYS = { " ": "recall", c: "recall", n: "add", m: "toggle", escape: "back" };

/** @type {Record<number, Press>} A, B, Y and Back, in the standard gamepad's numbering. */
const PAD_PRESSES = { 0: "recall", 1: "back", 3: "toggle", 8: "toggle" };
const PAD = { out: [4, 6], in: [5, 7], up: [12], down: [13], left: [14], right: [15] };

/** @param {KeyboardEvent} event */
export function isForTheMap({ ctrlKey, metaKey, altKey, key, target }) {
    if (ctrlKey || metaKey || altKey) return false;
    if (key === "Escape" || !(target instanceof Element)) return true;
    if (target.matches("select, [type=text], [type=password], #search-drawer *, #editor *"))
        return false;
    // Other controls keep the keys that work them.
    if (key === " ") return !target.matches("input, button, summary");
    return !(/^(Arrow|Page)/.test(key) && target.closest(".drawer, #timeline"));
}

/** @type {(target: HTMLElement, zoom: (factor: number, event: WheelEvent) => void) => void} */
export function zoomByWheel(target, zoom) {
    /** @param {WheelEvent} event */
    const turn = (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? WHEEL_PIXELS_PER_LINE : 1);
        const doublings = (-pixels * (event.ctrlKey ? PINCH_GAIN : 1)) / WHEEL_PIXELS_PER_DOUBLING;
        zoom(2 ** doublings, event);
    };
    target.addEventListener("wheel", turn, { passive: false });
}

/** @type {(target: HTMLElement, zoom: (factor: number) => void) => void} */
export function zoomByPinch(target, zoom) {
    let gap = 0;
    /** @param {TouchEvent} event */
    const pinch = ({ touches: [a, b] }) => {
        const before = gap;
        gap = b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
        if (before && gap) zoom(gap / before);
    };
    for (const type of /** @type {const} */ (["touchstart", "touchmove"])) {
        target.addEventListener(type, pinch, { passive: true });
    }
}

/** @param {Camera} camera */
export function steerByPointer(camera) {
    const container = camera.map.getContainer();
    /** @type {(factor: number, event: MouseEvent) => void} */
    const zoom = (factor, event) =>
        camera.zoomBy(factor, camera.map.mouseEventToContainerPoint(event));
    container.addEventListener("dblclick", (event) => zoom(event.shiftKey ? 1 / 2 : 2, event));
    zoomByWheel(container, zoom);
}

/**
 * A tap pans one step. Held keys pan on evenly, and two of them pan diagonally.
 * @param {Commands} commands
 */
export function steerByKeys(commands) {
    /** @type {Set<string>} */
    const held = new Set();

    /** @type {(code: string, steps: number) => void} */
    function pan(code, steps) {
        const [right, down] = PAN_KEYS[code];
        commands.pan({ x: right * steps * PAN_STEP, y: down * steps * PAN_STEP });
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
        const press = PRESS_KEYS[event.key.toLowerCase()];
        if (!press && !doublings && !(event.code in PAN_KEYS)) return;
        event.preventDefault();
        if (press) {
            if (!event.repeat) commands[press]();
        } else if (doublings) {
            commands.zoom(2 ** (event.repeat ? doublings / 8 : doublings));
        } else if (!held.has(event.code)) {
            held.add(event.code);
            pan(event.code, 1);
            panWhileHeld(event.code, performance.now() + PAN_STEP_MS);
        }
    });
    addEventListener("keyup", (event) => held.delete(event.code));
    addEventListener("blur", () => held.clear());
}

/**
 * Gamepads send no events, so they are read on every frame while one is connected.
 * @param {Commands} commands
 */
export function steerByGamepad(commands) {
    /** @type {Set<Press>} */
    let held = new Set();
    let frame = 0;

    /** @type {(pad: Gamepad, elapsed: number) => void} */
    function move({ axes, buttons }, elapsed) {
        /** @type {(numbers: number[]) => number} */
        const push = (numbers) => Math.max(...numbers.map((each) => buttons[each]?.value ?? 0));
        const tilt = (axis = 0) => (Math.abs(axis) > STICK_DEAD_ZONE ? axis : 0);
        const right = tilt(axes[0]) + push(PAD.right) - push(PAD.left);
        const down = tilt(axes[1]) + push(PAD.down) - push(PAD.up);
        const nearer = push(PAD.in) - push(PAD.out) - tilt(axes[3]);
        const pixels = (PAN_STEP * elapsed) / PAN_STEP_MS;
        if (right || down) commands.pan({ x: right * pixels, y: down * pixels });
        if (nearer) commands.zoom(2 ** ((nearer * elapsed) / PAD_DOUBLING_MS));
    }

    /** @param {number} since */
    function poll(since) {
        const pads = navigator.getGamepads().filter((pad) => pad !== null);
        const now = performance.now();
        // Frames stop while the page is hidden, and that time must not count.
        for (const pad of pads) move(pad, Math.min(now - since, PAN_STEP_MS));
        const pressed = Object.entries(PAD_PRESSES)
            .filter(([number]) => pads.some((pad) => pad.buttons[Number(number)]?.pressed))
            .map(([, press]) => press);
        for (const press of pressed) if (!held.has(press)) commands[press]();
        held = new Set(pressed);
        frame = pads.length ? requestAnimationFrame(() => poll(now)) : 0;
    }

    addEventListener("gamepadconnected", () => frame || poll(performance.now()));
}
