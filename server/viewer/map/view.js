// The view rules, as pure functions. tests/view-vectors.json holds their right answers.
// In the world x grows east and y north; on a screen or picture x grows right and y down.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {height?: number, block?: number}} Spot `block` is the height of a block there. */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {[west: number, south: number, east: number, north: number]} Area Half open. */
/** @typedef {[level: number, x: number, y: number]} Tile */
/** @typedef {{nearest: number, farthest: number}} ZoomLimits Spans. Farthest 0 is the whole map. */
/**
 * @typedef {object} View
 * @property {number} x The centre, in world units.
 * @property {number} y
 * @property {number} span World units across the shorter side.
 * @property {number} rotation The compass heading that points up, in degrees.
 * @property {number} width In screen pixels.
 * @property {number} height
 * @property {number} [tilt] Degrees from straight down.
 * @property {number} [ground] The height of a tilted view's centre.
 * @property {import("../scene/lens.js").Lens} [lens] Has the rules for a tilted view.
 */
/**
 * @typedef {object} CoverRules
 * @property {number} scale World units per level-0 pixel.
 * @property {number} maxTiles Of the wanted level; the coarser ones come on top.
 * @property {boolean} turning Whether the view may rotate. Otherwise it is north up.
 */

export const TILE_SIDE = 256;
export const TILE_BORDER = 1;
export const LEVEL_MAX = 17;
const STAND_IN_LEVELS = 2;
const SPAN_WITHOUT_BOUNDS = 100_000;

/** @type {(value: number, least: number, most: number) => number} The least wins a conflict. */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @type {(degrees: number) => number} */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** @type {(from: Point, to: Point) => number} */
export const distanceBetween = (from, to) => Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);

/** @type {(from: Point, to: Point) => number} Degrees clockwise from north. */
export const bearingOf = (from, to) => (Math.atan2(to.x - from.x, to.y - from.y) * 180) / Math.PI;

/** @type {(from: number, to: number) => number} The shorter way round, in [-180, 180). */
export const turnBetween = (from, to) => ((((to - from) % 360) + 540) % 360) - 180;

/** @type {(view: View) => number} */
export const unitsPerPixel = (view) => view.span / Math.min(view.width, view.height);

/** @type {(view: View, point: Spot) => Point} */
export function worldToScreen(view, point) {
    if (view.lens) return view.lens.worldToScreen(view, point);
    const sin = Math.sin(radians(view.rotation));
    const cos = Math.cos(radians(view.rotation));
    const east = (point.x - view.x) / unitsPerPixel(view);
    const north = (point.y - view.y) / unitsPerPixel(view);
    return {
        x: view.width / 2 + (east * cos - north * sin),
        y: view.height / 2 - (east * sin + north * cos),
    };
}

/** @type {(view: View, point: Point) => Spot} */
export function screenToWorld(view, point) {
    if (view.lens) return view.lens.screenToWorld(view, point);
    const sin = Math.sin(radians(view.rotation));
    const cos = Math.cos(radians(view.rotation));
    const right = (point.x - view.width / 2) * unitsPerPixel(view);
    const up = (view.height / 2 - point.y) * unitsPerPixel(view);
    return { x: view.x + right * cos + up * sin, y: view.y - right * sin + up * cos };
}

/**
 * Where a point of the world lies in a tile's picture, border included.
 * @type {(tile: Tile, scale: number, point: Point) => Point}
 */
export function worldToPicture([level, x, y], scale, point) {
    const pixel = scale * 2 ** level;
    return {
        x: TILE_BORDER + point.x / pixel - TILE_SIDE * x,
        y: TILE_BORDER + TILE_SIDE * (y + 1) - point.y / pixel,
    };
}

/**
 * Degrees clockwise from the top of the screen, in [0, 360).
 * @type {(view: View, heading: number) => number}
 */
export const iconAngle = (view, heading) => (((heading - view.rotation) % 360) + 360) % 360;

/**
 * The smallest area around all that the view shows.
 * @type {(view: View) => Area}
 */
export function visibleArea(view) {
    if (view.lens) return view.lens.visibleArea(view);
    const sin = Math.abs(Math.sin(radians(view.rotation)));
    const cos = Math.abs(Math.cos(radians(view.rotation)));
    const across = ((view.width * cos + view.height * sin) * unitsPerPixel(view)) / 2;
    const up = ((view.width * sin + view.height * cos) * unitsPerPixel(view)) / 2;
    return [view.x - across, view.y - up, view.x + across, view.y + up];
}

/**
 * The span at which all of the bounds just fit, north up.
 * @type {(size: Size, bounds: Area | null) => number}
 */
export function wholeSpan({ width, height }, bounds) {
    if (!bounds) return SPAN_WITHOUT_BOUNDS;
    const [west, south, east, north] = bounds;
    return Math.max((east - west) / width, (north - south) / height) * Math.min(width, height);
}

/** @type {(view: View, limits: ZoomLimits, bounds: Area | null) => number} */
export const clampSpan = (view, limits, bounds) =>
    clamp(view.span, limits.nearest, limits.farthest || wholeSpan(view, bounds));

/** @type {(centre: Point, bounds: Area | null) => Point} */
export const clampCentre = ({ x, y }, bounds) =>
    bounds ? { x: clamp(x, bounds[0], bounds[2]), y: clamp(y, bounds[1], bounds[3]) } : { x, y };

/**
 * The screen position of a point, pulled towards the middle until it is `inset` pixels inside.
 * @type {(view: View, point: Point, shape: "round" | "square", inset: number)
 *     => Point & {clamped: boolean}}
 */
export function clampToEdge(view, point, shape, inset) {
    const screen = worldToScreen(view, point);
    const right = screen.x - view.width / 2;
    const down = screen.y - view.height / 2;
    const roomAcross = view.width / 2 - inset;
    const roomDown = view.height / 2 - inset;
    const excess =
        shape === "round"
            ? Math.hypot(right, down) / Math.min(roomAcross, roomDown)
            : Math.max(Math.abs(right) / roomAcross, Math.abs(down) / roomDown);
    if (excess <= 1) return { ...screen, clamped: false };
    return {
        x: view.width / 2 + right / excess,
        y: view.height / 2 + down / excess,
        clamped: true,
    };
}

/** @type {(level: number, scale: number) => number} */
const tileSide = (level, scale) => TILE_SIDE * 2 ** level * scale;

/** @type {(tile: Tile, scale: number) => Area} */
export function tileArea([level, x, y], scale) {
    const side = tileSide(level, scale);
    return [x * side, y * side, (x + 1) * side, (y + 1) * side];
}

/** @type {(a: Area, b: Area) => boolean} */
export const areasOverlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** @type {(area: Area, margin: number) => Area} */
export const growArea = (a, margin) => [a[0] - margin, a[1] - margin, a[2] + margin, a[3] + margin];

/** @type {(area: Area) => number} */
export const longerSide = (area) => Math.max(area[2] - area[0], area[3] - area[1]);

/** @type {(area: Area) => Point} */
export const middleOf = (area) => ({ x: (area[0] + area[2]) / 2, y: (area[1] + area[3]) / 2 });

/** @type {(a: Area | null, b: Area | null) => Area | null} */
export function uniteAreas(a, b) {
    if (!a || !b) return a ?? b;
    return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

/**
 * The world units that tiles must cover. A turning view needs the circle through its corners.
 * @type {(view: View, turning: boolean) => Size}
 */
function reach(view, turning) {
    const width = view.width * unitsPerPixel(view);
    const height = view.height * unitsPerPixel(view);
    const diagonal = Math.hypot(width, height);
    return turning ? { width: diagonal, height: diagonal } : { width, height };
}

/**
 * The finest level whose pixels are no smaller than the screen's and whose tiles are few enough
 * wherever the view lies. The centre plays no part, so a drag never changes the level.
 * @type {(view: View, rules: CoverRules) => number}
 */
export function chooseLevel(view, { scale, maxTiles, turning }) {
    const { width, height } = reach(view, turning);
    for (let level = 0; level < LEVEL_MAX; level++) {
        const side = tileSide(level, scale);
        const most = (Math.ceil(width / side) + 1) * (Math.ceil(height / side) + 1);
        if (side / TILE_SIDE >= unitsPerPixel(view) && most <= maxTiles) return level;
    }
    return LEVEL_MAX;
}

/**
 * The tiles of a level under the view, nearest middle first; ties go north, then west.
 * @type {(view: View, rules: CoverRules, level: number) => Tile[]}
 */
function tilesUnder(view, { scale, turning }, level) {
    const { width, height } = reach(view, turning);
    const side = tileSide(level, scale);
    const limit = 2 ** (LEVEL_MAX - level);
    const west = Math.max(Math.floor((view.x - width / 2) / side), -limit);
    const east = Math.min(Math.ceil((view.x + width / 2) / side), limit);
    const south = Math.max(Math.floor((view.y - height / 2) / side), -limit);
    const north = Math.min(Math.ceil((view.y + height / 2) / side), limit);

    /** @type {Tile[]} */
    const tiles = [];
    for (let y = north - 1; y >= south; y--) {
        for (let x = west; x < east; x++) {
            const nearest = clampCentre(view, tileArea([level, x, y], scale));
            const gap = Math.hypot(nearest.x - view.x, nearest.y - view.y);
            if (!turning || gap < width / 2) tiles.push([level, x, y]);
        }
    }
    /** @type {(tile: Tile) => number} */
    const remoteness = ([, x, y]) =>
        ((x + 0.5) * side - view.x) ** 2 + ((y + 0.5) * side - view.y) ** 2;
    return tiles.sort((a, b) => remoteness(a) - remoteness(b));
}

/**
 * The level to show, and the tiles to fetch in order: coarser stand-ins, then that level's.
 * @type {(view: View, rules: CoverRules) => {level: number, tiles: Tile[]}}
 */
export function cover(view, rules) {
    const level = chooseLevel(view, rules);
    const levels = new Set([Math.min(level + STAND_IN_LEVELS, LEVEL_MAX), level]);
    return { level, tiles: [...levels].flatMap((each) => tilesUnder(view, rules, each)) };
}

/**
 * The tile itself if it is held, or else the nearest coarser one over it that is.
 * @type {(tile: Tile, isHeld: (tile: Tile) => boolean) => Tile | null}
 */
export function standIn([level, x, y], isHeld) {
    for (let steps = 0; level + steps <= LEVEL_MAX; steps++) {
        /** @type {Tile} */
        const candidate = [level + steps, x >> steps, y >> steps];
        if (isHeld(candidate)) return candidate;
    }
    return null;
}
