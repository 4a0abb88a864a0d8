// Reads coordinates as players type or paste them, and writes them, in the game's own axes.
// Text that could mean two places is refused.

/** @import { Point } from "./view.js" */
/** @import { Info } from "../data/api.js" */
/** @typedef {Pick<Info, "axes" | "scale">} Grid */
/** @typedef {{place?: Point, dimension?: string, refusal?: string}} Reading It is empty for a name. */

export const PIXELS_TO_THE_EDGE = 2 ** 25;
// In floating point, 0.29 * 100 is just below 29.
const ROUNDING_SLACK = 1e-6;

const COMMAND = /^(\/?execute .*run |\/)?(tp|teleport|tele) +(@\S+ +|[a-z_]\w+ +)?/;
const DIMENSION = /^\/?execute (?:.* )?in +([\w.:/-]+) /;
const CAPTION = /^(xyz|xz|xy|(targeted )?(block|fluid)|pos|position|coords|coordinates)\b/;
// Minecraft's debug screen follows a block with its place in the chunk.
const PLACE_IN_CHUNK = /(?<=\d) +\[\d+ \d+ \d+\]$/;
// Of a command's three numbers, only the height may be relative to the player.
const RELATIVE_HEIGHT = /(?<=\d +)~(-?[\d.]+)?(?= +[-+.\d])/;
const RELATIVE_VIEW = /(?<=^(\S+ +){2}\S+)( +~-?[\d.]*){2}$/;
// A run of digits with whatever binds them, a word, or any one sign that is not mere decoration.
const TOKEN = /[-+]?\.?\d+(?:\.\d+|,[-+]?\.?\d+)*|\p{L}+|[^\s:=()[\]{}°]/gu;
const NUMBER = /^[-+]?(\d+|\d*\.\d+)$/;
const WITH_THOUSANDS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const WITH_DECIMAL_COMMA = /^[-+]?\d+,\d+$/;
const SEPARATORS = [",", ";", "/", "|"];
/** @type {Record<string, ["x" | "y", number]>} */
const COMPASS = { n: ["y", 1], e: ["x", 1], s: ["y", -1], w: ["x", -1] };
const DIRECTION = /^([nesw]|north|east|south|west)$/;

/** @type {(text: string) => string} Without case or accents. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @type {(step: number) => number} How many decimals tell steps of this size apart. */
export const decimalsFor = (step) => Math.max(0, Math.ceil(-Math.log10(step)));

/** @type {(grid: Grid, point: Point) => boolean} */
export const isInWorld = ({ scale }, { x, y }) =>
    Math.max(Math.abs(x), Math.abs(y)) <= PIXELS_TO_THE_EDGE * scale;

/**
 * Rounds down along the game's axes, so the point stays in its block.
 * @type {(grid: Grid, point: Point, decimals?: number) => Point}
 */
export function rounded({ axes, scale }, point, decimals = 0) {
    const steps = 10 ** Math.max(decimals, decimalsFor(scale));
    /** @type {(axis: "x" | "y") => number} */
    const along = (axis) =>
        (axes[axis].sign * Math.floor(axes[axis].sign * point[axis] * steps + ROUNDING_SLACK)) /
        steps;
    return { x: along("x"), y: along("y") };
}

/**
 * The block under a point.
 * @type {(grid: Grid, point: Point) => string}
 */
export function coordinatesOf(grid, point) {
    const block = rounded(grid, point);
    /** @type {(axis: "x" | "y") => string} */
    const along = (axis) => {
        const { name, sign } = grid.axes[axis];
        return `${name} ${(sign * block[axis]).toFixed(decimalsFor(grid.scale))}`;
    };
    return `${along("x")}  ${along("y")}`;
}

/** @type {(grid: Grid, text: string) => Reading} */
export function readPlace(grid, text) {
    const plain = folded(text)
        .trim()
        .replace(/[\p{Pd}−]/gu, "-");
    const bare = [COMMAND, CAPTION, PLACE_IN_CHUNK, RELATIVE_VIEW]
        .reduce((rest, decoration) => rest.replace(decoration, ""), plain)
        .replace(RELATIVE_HEIGHT, "0");
    // A minus may stand apart from its number, but not between two, where it could be a dash.
    /** @type {string[]} */
    const tokens = bare.replace(/(?<!\d\s*)-\s+/g, "-").match(TOKEN) ?? [];
    const names = ["x", "y", "z", folded(grid.axes.x.name), folded(grid.axes.y.name)];
    const labels = tokens.filter((token) => /\p{L}/u.test(token));
    const isName = labels.some((label) => !names.includes(label) && !DIRECTION.test(label));
    if (isName || !/\d\D+\d/.test(bare)) return {};

    const numbers = /\d-|[~^]/.test(bare)
        ? []
        : numbersIn(tokens.filter((t) => !labels.includes(t)));
    // The command that Minecraft copies ends with the direction of view.
    if (COMMAND.test(plain) && numbers.length === 5) numbers.length = 3;
    const place = labels.length ? byLabels(grid, labels, numbers) : byOrder(grid, numbers);
    const named = plain.match(DIMENSION)?.[1];
    const dimension = named && (named.includes(":") ? named : `minecraft:${named}`);
    if (place && isInWorld(grid, place)) return dimension ? { place, dimension } : { place };
    if (place) return { refusal: "That place lies beyond the edge of the world." };
    const { x, y } = grid.axes;
    return { refusal: `That is not clearly one place. Write it as ${x.name} 1200 ${y.name} -700.` };
}

/**
 * A comma may part numbers, group thousands or begin decimals. Gives none if that is unclear.
 * @type {(tokens: string[]) => number[]}
 */
function numbersIn(tokens) {
    let fields = tokens.filter((token) => !SEPARATORS.includes(token));
    const commas = tokens.filter((token) => token === ",").length;
    const withComma = fields.filter((field) => field.includes(","));
    if (fields.length === 1) {
        // With nothing else between them, 1,200,700 may be three numbers or two.
        fields = fields[0].split(",");
        const mayBeGrouped = /^[-+]?\d\d?,\d{3},|,\d,\d{3}$/.test(withComma[0] ?? "");
        if (fields.length > 2 && mayBeGrouped) return [];
    } else if (commas && commas !== fields.length - 1) {
        return []; // As in 1 200, 700.
    } else if (withComma.every((field) => WITH_THOUSANDS.test(field))) {
        fields = fields.map((field) => field.replaceAll(",", ""));
    } else if (!commas && withComma.every((field) => WITH_DECIMAL_COMMA.test(field))) {
        fields = fields.map((field) => field.replace(",", "."));
    }
    return fields.every((field) => NUMBER.test(field)) ? fields.map(Number) : [];
}

/**
 * Of three numbers the middle is a height.
 * @type {(grid: Grid, numbers: number[]) => Point | null}
 */
function byOrder({ axes }, numbers) {
    if (numbers.length < 2 || numbers.length > 3) return null;
    return { x: numbers[0] * axes.x.sign, y: numbers[numbers.length - 1] * axes.y.sign };
}

/** @type {(grid: Grid, labels: string[], numbers: number[]) => Point | null} */
function byLabels(grid, labels, numbers) {
    if (labels.length !== numbers.length || new Set(labels).size < labels.length) return null;
    let names = [grid.axes.x, grid.axes.y].map(({ name }) => folded(name));
    // Where the map has no axes of its own, a z makes y the height, as in most games.
    if (names.join() === "x,y" && labels.includes("z")) names = ["x", "z"];
    if (names.every((name) => labels.includes(name))) {
        return byOrder(
            grid,
            names.map((name) => numbers[labels.indexOf(name)]),
        );
    }
    if (labels.length !== 2 || !labels.every((label) => DIRECTION.test(label))) return null;
    const [a, b] = labels.map((label) => COMPASS[label[0]]);
    const place = { x: 0, y: 0, [a[0]]: a[1] * numbers[0], [b[0]]: b[1] * numbers[1] };
    return a[0] === b[0] ? null : place;
}
