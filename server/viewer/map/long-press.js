// A right click, or a finger that rests. Browsers on some phones send no menu event for the latter.

const HOLD_MS = 500;
const SLACK = 10;

/**
 * `act` tells whether it has taken the press, which then opens no menu and ends in no click.
 * @type {(target: HTMLElement, act: (event: MouseEvent) => boolean) => void}
 */
export function onLongPress(target, act) {
    let timer = 0;
    /** @type {PointerEvent | null} */
    let touch = null;
    let isTaken = false;

    target.addEventListener("pointerdown", (event) => {
        clearTimeout(timer);
        isTaken = false;
        touch = event.pointerType !== "mouse" && event.isPrimary ? event : null;
        if (touch) timer = setTimeout(() => (isTaken = act(event)), HOLD_MS);
    });
    target.addEventListener("pointermove", ({ clientX, clientY }) => {
        if (!touch || Math.hypot(clientX - touch.clientX, clientY - touch.clientY) <= SLACK) return;
        clearTimeout(timer);
    });
    for (const type of ["pointerup", "pointercancel"]) {
        addEventListener(type, () => clearTimeout(timer));
    }
    target.addEventListener("contextmenu", (event) => {
        clearTimeout(timer);
        if (!touch || !isTaken) isTaken = act(event);
        if (isTaken) event.preventDefault();
    });
    target.addEventListener("touchend", (event) => {
        if (isTaken && event.cancelable) event.preventDefault();
    });
}
