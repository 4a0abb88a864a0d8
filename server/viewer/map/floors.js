// Layers with a floor are alternatives. These are the rules for choosing among them.

/** @import { Info, Layer } from "../data/api.js" */
/** @typedef {Layer & {floor: [low: number, high: number]}} Floor */

/** @type {(layers: Layer[]) => Floor[]} Lowest first. */
export const floorsAmong = (layers) =>
    /** @type {Floor[]} */ (layers.filter(({ floor }) => floor)).sort(
        (a, b) => a.floor[0] - b.floor[0] || b.floor[1] - a.floor[1],
    );

/** @type {(info: Info) => Floor[]} A player knows of floors whose land only their copies show. */
export function floorsOf({ layers, floors = [] }) {
    /** @type {Layer[]} */
    const closed = floors
        .filter(({ layer }) => !layers.some(({ name }) => name === layer))
        .map(({ layer: name, ...rest }) => ({
            ...rest,
            name,
            chunks: 0,
            bounds: null,
            fog: "soft",
        }));
    return floorsAmong([...layers.filter(({ player }) => !player), ...closed]);
}

/**
 * The floor that holds a height, or else the nearest. Where two meet, one stands on the upper.
 * @type {(floors: Floor[], height: number) => Floor | null}
 */
export function floorAt(floors, height) {
    /** @type {(floor: Floor) => number} */
    const gapTo = ({ floor: [low, high] }) => Math.max(low - height, height - high, 0);
    return floors.reduce(
        (best, floor) => (best && gapTo(best) < gapTo(floor) ? best : floor),
        /** @type {Floor | null} */ (null),
    );
}
