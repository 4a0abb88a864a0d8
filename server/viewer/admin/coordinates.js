// Areas in the game's own coordinates. The API has y to the north and leaves out an area's east and
// north edges, while an operator names the first and the last block, along the game's axes.

/** @import { Area } from "../map/view.js" */
/** @typedef {Pick<import("../data/api.js").Info, "axes" | "scale">} Grid */
/** @typedef {[x1: number, y1: number, x2: number, y2: number]} Corners Both blocks are included. */

const AXES = /** @type {const} */ (["x", "y"]);

/** @type {(value: number) => number} Without the noise of a scale like 0.1, and never -0. */
const tidy = (value) => Number(value.toPrecision(12)) + 0;

/** @type {(grid: Grid, corners: Corners) => Area} The corners may be any two opposite ones. */
export function areaOf({ axes, scale }, corners) {
    const [[west, east], [south, north]] = AXES.map((axis, i) => {
        const ends = [corners[i], corners[i + 2]].map((end) => Math.floor(tidy(end / scale)));
        const [low, high] = [Math.min(...ends), Math.max(...ends) + 1];
        return (axes[axis].sign > 0 ? [low, high] : [-high, -low]).map((end) => tidy(end * scale));
    });
    return [west, south, east, north];
}

/** @type {(grid: Grid, area: Area) => Corners} */
export function cornersOf({ axes, scale }, area) {
    const [[x1, x2], [y1, y2]] = AXES.map((axis, i) => {
        const [low, high] = axes[axis].sign > 0 ? [area[i], area[i + 2]] : [-area[i + 2], -area[i]];
        return [tidy(low), tidy(high - scale)];
    });
    return [x1, y1, x2, y2];
}

/** @type {(area: Area, side: number) => Area} Grows it to whole cells. */
export const aligned = ([west, south, east, north], side) =>
    /** @type {Area} */ (
        [west, south, east, north].map((edge, i) =>
            tidy((i < 2 ? Math.floor : Math.ceil)(tidy(edge / side)) * side),
        )
    );

/** @type {(grid: Grid, area: Area) => string} As "x -5 to 20, z 100 to 131". */
export function describeArea(grid, area) {
    const [x1, y1, x2, y2] = cornersOf(grid, area);
    return `${grid.axes.x.name} ${x1} to ${x2}, ${grid.axes.y.name} ${y1} to ${y2}`;
}

/** @type {(grid: Grid, point: {x: number, y: number}) => string} */
export const describePoint = ({ axes }, point) =>
    AXES.map((axis) => `${axes[axis].name} ${Math.floor(axes[axis].sign * point[axis])}`).join(
        ", ",
    );
