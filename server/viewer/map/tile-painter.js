// Paints a view's tiles on one canvas. Each piece is clipped to whole device pixels and the
// tile's border feeds the filter, so pieces neither overlap nor show seams. Land whose picture is
// still to come is hatched, so that it does not pass for fog.

import { clearTo, contextOf, inDevicePixels } from "./canvas.js";
import { boundsOf } from "./layers.js";
import * as rules from "./view.js";

/** @import { Area, Tile, View } from "./view.js" */
/** @import { TileCache } from "../data/tile-cache.js" */
/** @import { Sheet } from "./layers.js" */
/** @typedef {{maxTiles: number, turning: boolean}} Options */
/** @typedef {{place: Tile, source: Tile | null}} Piece */

// From this many device pixels to a block, blocks have hard edges.
const CRISP_FROM = 3;
// After zooming out, finer tiles that are still held look better than a coarser stand-in.
const FINER_LEVELS = 2;
const HATCH_SIDE = 16;
const LOADING = hatching("#8793a83d");
const FAILING = hatching("#ff6b6b66");

/** @param {string} color */
function hatching(color) {
    const context = contextOf();
    clearTo(context, { width: HATCH_SIDE, height: HATCH_SIDE });
    context.scale(HATCH_SIDE / 4, HATCH_SIDE / 4);
    context.fillStyle = color;
    context.fill(new Path2D("M0 0h2L0 2zM4 0v2L2 4H0z"));
    return context.createPattern(context.canvas, "repeat") ?? color;
}

/** @type {(tile: Tile) => Tile[]} */
const childrenOf = ([level, x, y]) =>
    [0, 1, 2, 3].map((i) => [level - 1, 2 * x + (i & 1), 2 * y + (i >> 1)]);

/** @type {(place: Tile, isHeld: (tile: Tile) => boolean, depth?: number) => Piece[]} */
function piecesFor(place, isHeld, depth = FINER_LEVELS) {
    if (!isHeld(place) && depth > 0 && place[0] > 0) {
        const finer = childrenOf(place).flatMap((child) => piecesFor(child, isHeld, depth - 1));
        if (finer.some(({ source }) => source && source[0] < place[0])) return finer;
    }
    return [{ place, source: rules.standIn(place, isHeld) }];
}

/** @type {(view: View, area: Area) => [left: number, top: number, right: number, bottom: number]} */
function screenBox(view, [west, south, east, north]) {
    const first = rules.worldToScreen(view, { x: west, y: north });
    const last = rules.worldToScreen(view, { x: east, y: south });
    return [first.x, first.y, last.x, last.y];
}

export class TilePainter {
    #context;
    /** A turning view is put together north up, and then turned as one picture. */
    #upright = contextOf();
    /** @type {Sheet[]} As last painted. */
    #sheets = [];

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#context = contextOf(canvas);
    }

    /** Stops loading. */
    rest() {
        for (const { cache } of this.#sheets) cache.want(this, []);
    }

    /**
     * Paints what the caches hold, and asks them for the rest.
     * @param {View} cssView
     * @param {Sheet[]} sheets Lowest first.
     * @param {Options} options
     */
    paint(cssView, sheets, options) {
        for (const { cache } of this.#sheets.filter((old) => !sheets.includes(old))) {
            cache.want(this, []);
        }
        this.#sheets = sheets;
        const view = { ...cssView, ...inDevicePixels(cssView) };
        const side = 2 * Math.ceil(Math.hypot(view.width, view.height) / 2);
        const span = side * rules.unitsPerPixel(view);
        const [context, northUp] = options.turning
            ? [this.#upright, { ...view, span, rotation: 0, width: side, height: side }]
            : [this.#context, view];

        clearTo(context, northUp);
        for (const { cache, opacity, layers } of sheets) {
            const { level, tiles } = rules.cover(view, { ...options, scale: cache.scale });
            /** @type {(tile: Tile) => boolean} */
            const isHeld = (tile) => cache.image(tile) !== null;
            const places = tiles.filter((tile) => tile[0] === level);
            // Stand-ins that nobody sees are not worth keeping current.
            cache.want(this, cache.isNew || places.every(isHeld) ? places : tiles);
            const pieces = places.flatMap((tile) => piecesFor(tile, isHeld));
            context.globalAlpha = opacity;
            this.#paintPieces(context, northUp, cache, pieces);
            const bounds = boundsOf(layers, cache.scale);
            if (bounds) this.#hatchGaps(context, northUp, { cache, bounds, level }, pieces);
        }
        context.globalAlpha = 1;
        if (!options.turning) return;

        clearTo(this.#context, view);
        this.#context.translate(view.width / 2, view.height / 2);
        this.#context.rotate(-rules.radians(view.rotation));
        this.#context.drawImage(context.canvas, -side / 2, -side / 2);
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {View} view North up.
     * @param {TileCache} cache
     * @param {Piece[]} pieces
     */
    #paintPieces(context, view, cache, pieces) {
        const { scale } = cache;
        const crisp = scale / rules.unitsPerPixel(view) >= CRISP_FROM;
        for (const { place, source } of pieces) {
            const image = source && cache.image(source);
            if (!image) continue;
            const area = rules.tileArea(place, scale);
            const [left, top, right, bottom] = screenBox(view, area).map(Math.round);

            // The source pixels over the place, and one more on every side for the filter.
            const pixel = scale * 2 ** source[0];
            const across = rules.TILE_SIDE / 2 ** (source[0] - place[0]);
            const corner = {
                x: (Math.floor(place[1] * across) - rules.TILE_BORDER) * pixel,
                y: (Math.ceil((place[2] + 1) * across) + rules.TILE_BORDER) * pixel,
            };
            const count = Math.ceil(across) + 2 * rules.TILE_BORDER;
            const from = rules.worldToPicture(source, scale, corner);
            const to = rules.worldToScreen(view, corner);
            const side = (count * pixel) / rules.unitsPerPixel(view);

            context.save();
            context.beginPath();
            context.rect(left, top, right - left, bottom - top);
            context.clip();
            context.imageSmoothingEnabled = !(crisp && source[0] === 0);
            context.drawImage(image, from.x, from.y, count, count, to.x, to.y, side, side);
            context.restore();
        }
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {View} view North up.
     * @param {{cache: TileCache, bounds: Area, level: number}} sheet Beyond its bounds is only fog.
     * @param {Piece[]} pieces
     */
    #hatchGaps(context, view, { cache, bounds, level }, pieces) {
        for (const { place, source } of pieces) {
            const area = rules.tileArea(place, cache.scale);
            if (source || !rules.areasOverlap(area, bounds)) continue;
            const gap = /** @type {Area} */ (
                area.map((edge, i) => rules.clamp(edge, bounds[i % 2], bounds[2 + (i % 2)]))
            );
            const [left, top, right, bottom] = screenBox(view, gap).map(Math.round);
            const steps = level - place[0];
            const hasFailed = cache.failureOf([level, place[1] >> steps, place[2] >> steps]);
            context.fillStyle = hasFailed ? FAILING : LOADING;
            context.fillRect(left, top, right - left, bottom - top);
        }
    }
}
