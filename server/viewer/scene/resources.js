// What the scene keeps in the graphics card: textures of tiles and heights, and meshes.

import * as THREE from "three";
import { clearTo, contextOf } from "../map/canvas.js";
import { clamp } from "../map/view.js";
import { SUN } from "./daylight.js";
import { PICTURE_SIDE } from "./heights.js";

/** @import { Area } from "../map/view.js" */
/** @import { PageMesh } from "./block-mesh.js" */
/** @import { Heights } from "./heights.js" */
/** @typedef {{image: ImageBitmap, opacity: number}} Coat One sheet's picture of a tile. */

const COLORS_SPARE = 8;
const MASK = { side: 1024, step: 128, markLeast: 3 };
const ANISOTROPY = 8;

/** @type {(texture: THREE.Texture) => THREE.Texture} */
const filtered = (texture) =>
    Object.assign(texture, {
        flipY: false,
        generateMipmaps: true,
        magFilter: THREE.LinearFilter,
        minFilter: THREE.LinearMipmapLinearFilter,
        anisotropy: ANISOTROPY,
        needsUpdate: true,
    });

/** @type {(quads: number) => THREE.BufferAttribute} */
function quadIndex(quads) {
    const index = new Uint32Array(6 * quads);
    const corners = [0, 1, 2, 0, 2, 3];
    for (let i = 0; i < index.length; i++) index[i] = i < 6 ? corners[i] : index[i - 6] + 4;
    return new THREE.BufferAttribute(index, 1);
}

/**
 * Grids with a skirt around each, which closes the gap to a neighbour whose heights are still on
 * their way, or that is made of blocks. A vertex's z is twice its grid's number, plus 1 at the hem.
 * @param {number} cells Along a side of the whole.
 * @param {number} across So many grids lie side by side.
 */
function patchGeometry(cells, across) {
    const each = cells / across;
    const side = each + 3;
    const [points, index] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let grid = 0; grid < across ** 2; grid++) {
        const [west, south] = [each * (grid % across), each * Math.floor(grid / across)];
        for (let y = -1; y <= each + 1; y++) {
            for (let x = -1; x <= each + 1; x++) {
                const [east, north] = [clamp(x, 0, each), clamp(y, 0, each)];
                const at = points.length / 3;
                const isHem = east !== x || north !== y;
                points.push(west + east, south + north, 2 * grid + Number(isHem));
                if (x > each || y > each) continue;
                index.push(at, at + 1, at + side + 1, at, at + side + 1, at + side);
            }
        }
    }
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
    geometry.setIndex(index);
    return geometry;
}

export class Resources {
    /** For a tile without heights: level land in the sun. */
    level = filtered(new THREE.DataTexture(new Uint8Array([0, 0, 255 * SUN[2], 255]), 1, 1));
    #renderer;
    #canvas = contextOf();
    /** @type {Map<string, {coats: Coat[], texture: THREE.Texture}>} Least recently used first. */
    #colors = new Map();
    /** @type {Set<string | Heights>} The colours and heights of this frame. */
    #used = new Set();
    /** @type {Map<Heights, THREE.Texture>} */
    #heights = new Map();
    /** @type {Map<PageMesh, THREE.BufferGeometry>} */
    #pages = new Map();
    /** @type {Map<string, THREE.BufferGeometry>} */
    #patches = new Map();
    /** @type {Map<number, THREE.BufferAttribute>} By their quads, a power of two. Pages share them. */
    #indices = new Map();
    /** @type {{areas: Area[], west: number, south: number, side: number, texture: THREE.Texture} | null} */
    #mask = null;

    /** @param {THREE.WebGLRenderer} renderer */
    constructor(renderer) {
        this.#renderer = renderer;
    }

    /**
     * @param {string} key
     * @param {Coat[]} coats Lowest first.
     */
    colors(key, coats) {
        let kept = this.#colors.get(key);
        this.#used.add(key);
        this.#colors.delete(key);
        const isSame =
            kept?.coats.length === coats.length &&
            kept.coats.every(
                ({ image, opacity }, i) => image === coats[i].image && opacity === coats[i].opacity,
            );
        if (!kept || !isSame) {
            kept?.texture.dispose();
            kept = { coats, texture: this.#paint(coats) };
        }
        this.#colors.set(key, kept);
        return kept.texture;
    }

    /** @param {Coat[]} coats */
    #paint(coats) {
        const context = this.#canvas;
        clearTo(context, { width: PICTURE_SIDE, height: PICTURE_SIDE });
        for (const { image, opacity } of coats) {
            context.globalAlpha = opacity;
            context.drawImage(image, 0, 0);
        }
        const texture = filtered(new THREE.Texture(context.canvas));
        texture.premultiplyAlpha = true;
        this.#renderer.initTexture(texture);
        return texture;
    }

    /**
     * A square of the world around a place, white in the areas, with its southern row first.
     * @param {Area[]} areas
     * @param {number} x
     * @param {number} y
     * @param {number} reach
     */
    mask(areas, x, y, reach) {
        const pixel = 2 ** Math.ceil(Math.log2((2 * reach) / (MASK.side - MASK.step)));
        const [side, step] = [MASK.side * pixel, MASK.step * pixel];
        const [west, south] = [x, y].map((each) => step * Math.round(each / step) - side / 2);
        const old = this.#mask;
        if (old?.areas === areas && old.west === west && old.south === south && old.side === side) {
            return old;
        }
        const texels = new Uint8Array(MASK.side ** 2);
        for (const area of areas) {
            const [left, bottom, right, top] = area.map(
                (edge, i) => (edge - (i % 2 ? south : west)) / pixel,
            );
            const [[first, end], [low, high]] = [
                [left, right],
                [bottom, top],
            ].map(([from, to]) =>
                [from, Math.max(to, from + MASK.markLeast)].map((each) =>
                    clamp(Math.round(each), 0, MASK.side),
                ),
            );
            for (let row = low; row < high; row++)
                texels.fill(255, row * MASK.side + first, row * MASK.side + end);
        }
        old?.texture.dispose();
        const texture = new THREE.DataTexture(texels, MASK.side, MASK.side, THREE.LuminanceFormat);
        texture.magFilter = texture.minFilter = THREE.LinearFilter;
        texture.needsUpdate = true;
        return (this.#mask = { areas, west, south, side, texture });
    }

    /** Between frames, when no texture is about to be used. */
    trim() {
        const colorsUsed = [...this.#colors.keys()].filter((key) => this.#used.has(key)).length;
        for (const [key, { texture }] of this.#colors) {
            if (this.#colors.size <= colorsUsed + COLORS_SPARE) break;
            this.#colors.delete(key);
            texture.dispose();
        }
        for (const heights of this.#heights.keys()) {
            if (!this.#used.has(heights)) this.releaseHeights(heights);
        }
        this.#used.clear();
    }

    /** @param {Heights} heights */
    heights(heights) {
        const texture =
            this.#heights.get(heights) ??
            filtered(new THREE.DataTexture(heights.texels, PICTURE_SIDE, PICTURE_SIDE));
        this.#heights.set(heights, texture);
        this.#used.add(heights);
        return texture;
    }

    /** @type {(cells: number, across: number) => THREE.BufferGeometry} */
    patch(cells, across) {
        const key = `${cells} ${across}`;
        const geometry = this.#patches.get(key) ?? patchGeometry(cells, across);
        this.#patches.set(key, geometry);
        return geometry;
    }

    /** @param {PageMesh} mesh It gives up its vertices, which only the card needs from then on. */
    page(mesh) {
        const kept = this.#pages.get(mesh);
        if (kept) return kept;
        const room = 2 ** Math.ceil(Math.log2(mesh.quads));
        const index = this.#indices.get(room) ?? quadIndex(room);
        this.#indices.set(room, index);
        const geometry = new THREE.BufferGeometry();
        geometry.setIndex(index);
        const point = new THREE.BufferAttribute(mesh.corners, 4);
        const tint = new THREE.BufferAttribute(mesh.colors, 4, true);
        for (const [name, attribute] of Object.entries({ point, tint })) {
            geometry.setAttribute(
                name,
                attribute.onUpload(() => (attribute.array = [])),
            );
        }
        // three.js draws nothing without a position, which it declares with only three numbers.
        geometry.setAttribute("position", point);
        [mesh.corners, mesh.colors] = [new Uint16Array(), new Uint8Array()];
        this.#pages.set(mesh, geometry);
        return geometry;
    }

    /** @param {Heights | null} heights */
    releaseHeights(heights) {
        if (!heights) return;
        this.#heights.get(heights)?.dispose();
        this.#heights.delete(heights);
    }

    /** @param {PageMesh} mesh */
    releasePage(mesh) {
        // Disposing of the geometry would take the shared index with it.
        Object.assign(this.#pages.get(mesh) ?? {}, { index: null });
        this.#pages.get(mesh)?.dispose();
        this.#pages.delete(mesh);
    }
}
