// Puts a frame together from what has loaded, and asks for the rest. Whatever is on its way has a
// coarser stand-in, and fades in over it.

import { TILE_BORDER, longerSide, standIn, worldToPicture } from "../map/view.js";
import { backdropOf, choosePages, choosePatches, shellOf, squareArea, tileOf } from "./detail.js";
import { rangeIn } from "./heights.js";
import { sees } from "./perspective.js";
import { Relief } from "./relief.js";

/** @import { Sheet } from "../map/layers.js" */
/** @import { Area, Tile } from "../map/view.js" */
/** @import { Sources, Square, Survey } from "./detail.js" */
/** @import { Heights } from "./heights.js" */
/** @import { Land } from "./land.js" */
/** @import { Eye, Range } from "./perspective.js" */
/** @import { PageDraw, Pair, PatchDraw } from "./renderer.js" */
/** @import { Coat } from "./resources.js" */
/** @typedef {{sheets: Sheet[], land: Land | null, bounds: Area, scale: number, level: number}} Subject */

const FADE_MS = 300;
// Blocks fade in over the first few degrees of a tilt.
const BLOCKS_FROM_RISE = 0.1;
// A coarse height tells only of a mean.
const RANGE_SLACK_PIXELS = 8;
// Sending more to the card at once would make a frame late.
const NEW_MOST = { quads: 60_000, tiles: 8 };
// Fewer than the flat map keeps, since a scene needs the memory.
const TILES_SPARE = 16;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(tile: Tile) => Tile} */
const parentOf = ([level, x, y]) => [level + 1, x >> 1, y >> 1];

/** @type {(tiles: Tile[]) => Tile[]} */
const distinct = (tiles) => [...new Map(tiles.map((tile) => [`${tile}`, tile])).values()];

/**
 * @template T
 * @param {(tile: Tile) => T} find
 * @returns {(tile: Tile) => T}
 */
function remembering(find) {
    const found = new Map();
    return (tile) => {
        const key = (tile[1] * 2 ** 20 + tile[2]) * 32 + tile[0];
        if (!found.has(key)) found.set(key, find(tile));
        return found.get(key);
    };
}

/** @type {(sheets: Sheet[], tile: Tile) => Coat[] | undefined} Only once every sheet has its own. */
function coatsOf(sheets, tile) {
    const coats = sheets.flatMap(({ cache, opacity }) => {
        const image = cache.image(tile);
        return image ? [{ image, opacity }] : [];
    });
    const failures = sheets.filter(({ cache }) => !cache.image(tile) && cache.failureOf(tile));
    return coats.length && coats.length + failures.length === sheets.length ? coats : undefined;
}

/** @type {(land: Land | null, page: Square) => Pick<PageDraw, "mesh"> & {shell: import("./shell.js").Shell} | null} */
function blocksOf(land, page) {
    const blocks = land?.shells.image(shellOf(page));
    const mesh = blocks?.meshes[(page[1] & 1) + 2 * (page[2] & 1)];
    return blocks && mesh ? { shell: blocks.shell, mesh } : null;
}

export class Staging {
    /** Whether another frame is due, since something fades or waits its turn. */
    isMoving = false;
    /** @type {Map<string, {page: Square, fade: number}>} */
    #fades = new Map();
    /** @type {Map<string, number>} When each picture in use first came on show. */
    #arrivals = new Map();
    /** @type {Set<string>} Those that were asked for and had not come, in the last frame. */
    #awaited = new Set();
    /** @type {string[]} The tiles whose colours the last frame had. */
    #colored = [];
    /** @type {Eye | null} */
    #lastEye = null;
    #lastTime = 0;
    /** @type {Sheet[]} */
    #sheets = [];

    /** Stops loading tiles. */
    rest() {
        for (const { cache } of this.#sheets) {
            cache.want(this, []);
            cache.spare = Infinity;
        }
    }

    /**
     * `isWhole` says that every patch has colours and heights, if only those of a stand-in.
     * @param {Eye} eye
     * @param {Subject} subject
     */
    stage(eye, { sheets, land, bounds, scale, level }) {
        const now = performance.now();
        const heightsAt = remembering((tile) => (land ? heightsIn(land, tile) : null));
        /** @type {Survey} */
        const survey = {
            scale,
            bounds,
            heightsOver: (area) => heightsOver(area, eye, scale, level, heightsAt),
        };
        const { pages: chosen, shells } = land?.hasBlocks
            ? choosePages(eye, survey, (page) => {
                  const blocks = blocksOf(land, page);
                  return blocks && 2 * blocks.mesh.quads;
              })
            : { pages: [], shells: [] };

        this.isMoving = false;
        const shown = this.#fadePages(eye, land, chosen, now);
        const patches = choosePatches(eye, survey, [...chosen, ...shown.map(({ page }) => page)]);
        const overlays = land ? sheets.slice(sheets.indexOf(land.sheets[0]) + 1) : [];
        const backdrop = backdropOf(eye, survey);
        /** @type {(page: Square | null) => number} */
        const bareIn = (page) => (page && blocksOf(land, page)?.mesh.bare) ?? 0;
        const replaced = new Set(chosen.filter((page) => !bareIn(page)).map(String));
        const needed = patches.filter(({ page }) => !replaced.has(`${page}`));
        const [tiles, heightTiles] = /** @type {const} */ (["colorTiles", "heightTiles"]).map(
            (kind) =>
                distinct([
                    ...backdrop,
                    ...needed.map((patch) => patch[kind].tile),
                    ...needed.flatMap(({ page, [kind]: { coarser } }) =>
                        coarser && !page ? [coarser] : [],
                    ),
                ]),
        );
        for (const sheet of this.#sheets) if (!sheets.includes(sheet)) sheet.cache.want(this, []);
        this.#sheets = sheets;
        for (const sheet of sheets) {
            const above = overlays.includes(sheet) ? chosen.map(tileOf) : [];
            sheet.cache.spare = TILES_SPARE;
            sheet.cache.want(this, distinct([...tiles, ...above]));
        }
        land?.heights.want(this, heightTiles);
        land?.shells.want(this, shells);

        const colorsAt = this.#rationColors(sheets, backdrop);
        const presence = Math.min(eye.rise / BLOCKS_FROM_RISE, 1);
        const awaited = new Set();
        /** @type {PatchDraw[]} */
        const drawn = [];
        let isWhole = true;
        for (const patch of patches) {
            const fade = (this.#fades.get(`${patch.page}`)?.fade ?? 0) * presence;
            const bare = fade ? bareIn(patch.page) : 0;
            if (fade === 1 && !bare) continue;
            const colors = this.#pair("colors", patch.colorTiles, colorsAt, awaited, now);
            const heights = this.#pair("heights", patch.heightTiles, heightsAt, awaited, now);
            const flat = { tile: patch.heightTiles.tile, data: null };
            isWhole &&= Boolean(colors && heights);
            if (!colors) continue;
            drawn.push({
                ...patch,
                colors,
                heights: heights ?? { sources: [flat, flat], blend: [0, 0] },
                fade,
                bare,
            });
        }
        for (const [key, time] of this.#arrivals)
            if (now > time + FADE_MS) this.#arrivals.delete(key);
        [this.#awaited, this.#lastEye, this.#lastTime] = [awaited, eye, now];

        /** @type {PageDraw[]} */
        const pages = shown.map(({ page, area, range, mesh, fade }) => {
            const data = overlays.length ? coatsOf(overlays, tileOf(page)) : undefined;
            const overlay = data ? { tile: tileOf(page), data } : null;
            return { area, range, mesh, fade: fade * presence, overlay };
        });
        const known = distinct([
            ...heightTiles,
            ...drawn.map(({ heights }) => heights.sources[0].tile),
        ])
            .map((tile) => ({ tile, heights: heightsAt(tile) }))
            .flatMap(({ tile, heights }) => (heights === undefined ? [] : [{ tile, heights }]));
        const hasShape =
            pages.length > 0 || drawn.some(({ area }) => survey.heightsOver(area).isKnown);
        return {
            patches: drawn,
            pages,
            isWhole,
            hasShape,
            relief: new Relief(scale, known, shown),
        };
    }

    /**
     * Only a few tiles join in one frame, and the others count as on their way.
     * @param {Sheet[]} sheets
     * @param {Tile[]} backdrop It never waits.
     */
    #rationColors(sheets, backdrop) {
        const before = new Set([...this.#colored, ...backdrop.map(String)]);
        let room = NEW_MOST.tiles;
        this.#colored = [];
        return remembering((tile) => {
            const coats = coatsOf(sheets, tile);
            const waits = coats && !before.has(`${tile}`) && room-- <= 0;
            if (waits) this.isMoving = true;
            else if (coats) this.#colored.push(`${tile}`);
            return waits ? undefined : coats;
        });
    }

    /**
     * A page fades only where its patch was in sight. One that slides in from the side is whole.
     * @param {Eye} eye
     * @param {Land | null} land
     * @param {Square[]} chosen
     * @param {number} now
     */
    #fadePages(eye, land, chosen, now) {
        const step = calm.matches ? 1 : (now - this.#lastTime) / FADE_MS;
        const before = this.#fades;
        const wanted = new Set(chosen.map(String));
        const leaving = [...before.values()].filter(({ page }) => !wanted.has(`${page}`));
        let newQuads = 0;
        this.#fades = new Map();
        return [...chosen, ...leaving.map(({ page }) => page)].flatMap((page) => {
            const blocks = blocksOf(land, page);
            if (!land || !blocks?.mesh.quads) return [];
            const { scale } = land.heights;
            const area = squareArea(page, scale);
            const range = /** @type {Range} */ (blocks.mesh.range.map((each) => each * scale));
            const isWaiting = newQuads > NEW_MOST.quads && blocks.mesh.corners.length > 0;
            newQuads += blocks.mesh.corners.length / 16;
            const last = before.get(`${page}`)?.fade;
            const wasSeen = this.#lastEye && sees(this.#lastEye, area, range) && !calm.matches;
            let fade = last === undefined ? (wasSeen ? 0.01 : 1) : Math.min(last + step, 1);
            if (!wanted.has(`${page}`)) fade = sees(eye, area, range) ? (last ?? 0) - step : 0;
            this.isMoving ||= isWaiting || (fade > 0 && fade < 1);
            if (fade <= 0 || isWaiting) return [];
            this.#fades.set(`${page}`, { page, fade });
            return [{ ...blocks, page, area, range, fade }];
        });
    }

    /**
     * @template T
     * @param {string} kind
     * @param {Sources} sources
     * @param {(tile: Tile) => T | undefined} dataAt
     * @param {Set<string>} awaited
     * @param {number} now
     * @returns {Pair<T> | null}
     */
    #pair(kind, { tile, coarser }, dataAt, awaited, now) {
        /** @type {(tile: Tile) => boolean} */
        const isHeld = (each) => dataAt(each) !== undefined;
        const own = standIn(tile, isHeld);
        for (let each = tile; each[0] < (own?.[0] ?? 0); each = parentOf(each)) {
            awaited.add(`${kind} ${each}`);
        }
        if (!own) return null;
        const key = `${kind} ${own}`;
        if (this.#awaited.has(key) && !calm.matches) this.#arrivals.set(key, now);
        const left = Math.max(1 - (now - (this.#arrivals.get(key) ?? -Infinity)) / FADE_MS, 0);
        const turns = coarser !== null && own[0] === tile[0];
        const other = ((turns || left > 0) && standIn(parentOf(own), isHeld)) || own;
        this.isMoving ||= left > 0;
        return {
            sources: [own, other].map((each) => ({
                tile: each,
                data: /** @type {T} */ (dataAt(each)),
            })),
            blend: [Number(turns && other[0] === coarser?.[0]), left],
        };
    }
}

/**
 * A tile that knows no height leaves its land to a coarser one that does, like one on its way. So
 * that land is level with its neighbours.
 * @type {(land: Land, tile: Tile) => Heights | null | undefined}
 */
function heightsIn({ heights: cache }, tile) {
    const heights = cache.image(tile)?.heights;
    const isLeft = heights === null && standIn(tile, (each) => !!cache.image(each)?.heights);
    return isLeft ? undefined : heights;
}

/**
 * The heights that a square may be drawn at, by the finest tile that holds it all.
 * @type {(area: Area, eye: Eye, scale: number, level: number,
 *     heightsAt: (tile: Tile) => Heights | null | undefined) => {range: Range, isKnown: boolean}}
 */
function heightsOver(area, { ground }, scale, level, heightsAt) {
    const side = longerSide(area);
    const depth = Math.round(Math.log2(side / longerSide(squareArea([0, 0, 0], scale))));
    const square = /** @type {Square} */ ([
        depth,
        Math.round(area[0] / side),
        Math.round(area[1] / side),
    ]);
    const tile = standIn(tileOf(square), (each) => heightsAt(each) !== undefined);
    const heights = tile && heightsAt(tile);
    if (!tile) return { range: [ground, ground], isKnown: true };
    if (!heights) return { range: [level, level], isKnown: false };
    const { x, y } = worldToPicture(tile, scale, { x: area[0], y: area[3] });
    const pixel = scale * 2 ** tile[0];
    const { range, isKnown } = rangeIn(heights, x - TILE_BORDER, y - TILE_BORDER, side / pixel);
    const slack = RANGE_SLACK_PIXELS * Math.min(pixel, 4 * scale);
    return { range: [range[0] - slack, range[1] + slack], isKnown };
}
