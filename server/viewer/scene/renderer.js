// Draws a frame with three.js: the shadow map if it is due, the sky, patches, and then pages from
// the farthest, so that water and glass blend with what lies behind them.

import * as THREE from "three";
import { longerSide, worldToPicture } from "../map/view.js";
import { SUN } from "./daylight.js";
import { matrixOf } from "./perspective.js";
import { Resources } from "./resources.js";
import { BLOCK, CASTER, PATCH, SHADOW_SIDE, SKY } from "./shaders.js";
import { sunMatrixOf, sunViewOf } from "./sun-view.js";

/** @import { Area, Tile } from "../map/view.js" */
/** @import { PageMesh } from "./block-mesh.js" */
/** @import { Sky } from "./daylight.js" */
/** @import { Patch } from "./detail.js" */
/** @import { Heights } from "./heights.js" */
/** @import { Eye, Range } from "./perspective.js" */
/** @import { Coat } from "./resources.js" */
/**
 * A picture, and the coarser one that it turns into. That has the share `blend[0]` of the patch's
 * own turning, and at least `blend[1]`.
 * @template T
 * @typedef {{sources: {tile: Tile, data: T}[], blend: number[]}} Pair
 */
/**
 * `fade` is that of the page in its place, which leaves it the chunks in `bare`.
 * @typedef {Patch & {colors: Pair<Coat[]>, heights: Pair<Heights | null>, fade: number,
 *     bare: number}} PatchDraw
 */
/**
 * @typedef {object} PageDraw
 * @property {Area} area
 * @property {Range} range
 * @property {PageMesh} mesh
 * @property {number} fade From 0, when its patch shows in its place, to 1.
 * @property {{tile: Tile, data: Coat[]} | null} overlay
 */
/**
 * @typedef {object} Frame
 * @property {Eye} eye
 * @property {number} scale
 * @property {PatchDraw[]} patches
 * @property {PageDraw[]} pages
 * @property {number} level The height of land that has none.
 * @property {Sky} sky
 * @property {string} backdrop The flat map's background.
 * @property {Area[] | null} changes The rest of the land is dimmed.
 * @property {{chunk: number, region: number} | undefined} grid
 */
/** @typedef {{geometry: THREE.BufferGeometry, values: Record<string, unknown>, quads?: Range}} Draw */

// More would cost a phone dearly, and show little.
const PIXEL_RATIO_MOST = 2;
const PAGE_CHUNKS = 4;
const SKIRT = { cells: 4, pixels: 24 };
const HAZE_FROM_DISTANCES = 0.8;

/** @type {(tile: Tile, scale: number, area: Area) => number[]} */
function frameIn(tile, scale, [x, y]) {
    const corner = worldToPicture(tile, scale, { x, y });
    return [corner.x, corner.y, 1 / (scale * 2 ** tile[0])];
}

export class Renderer {
    #three;
    /** @type {Record<string, {value: unknown}>} All materials share them. */
    #uniforms = {};
    #materials;
    /** @type {THREE.Mesh[]} */
    #meshes = [];
    #scene = new THREE.Scene();
    #camera = new THREE.Camera();
    #screen = new THREE.PlaneBufferGeometry(2, 2);
    #shadows = new THREE.WebGLRenderTarget(SHADOW_SIDE, SHADOW_SIDE, {
        stencilBuffer: false,
        format: THREE.RedFormat,
    });
    /** @type {unknown[]} What the shadow map shows. */
    #shadowed = [];

    /**
     * Throws without WebGL 2.
     * @param {HTMLCanvasElement} canvas
     */
    constructor(canvas) {
        const antialias = devicePixelRatio < PIXEL_RATIO_MOST;
        const context = canvas.getContext("webgl2", { alpha: false, stencil: false, antialias });
        if (!context) throw new Error("this browser has no WebGL 2, or it is turned off");
        this.#three = new THREE.WebGLRenderer({ canvas, context });
        this.#three.sortObjects = this.#scene.autoUpdate = false;
        this.resources = new Resources(this.#three);
        this.#shadows.depthTexture = new THREE.DepthTexture(
            SHADOW_SIDE,
            SHADOW_SIDE,
            THREE.UnsignedShortType,
        );
        // three.js notes which uniforms there are when it first uses a material.
        const sources = [SKY, PATCH, BLOCK].flatMap(Object.values).join();
        for (const [, names] of sources.matchAll(/uniform \w+ ([^;]+)/g)) {
            for (const name of names.match(/[a-z]\w*/gi) ?? [])
                this.#uniforms[name] = { value: null };
        }
        /** @type {(shaders: typeof SKY, more?: THREE.ShaderMaterialParameters) => THREE.ShaderMaterial} */
        const material = (shaders, more) =>
            new THREE.ShaderMaterial({ ...shaders, uniforms: this.#uniforms, ...more });
        this.#materials = {
            sky: material(SKY, { depthWrite: false }),
            patch: material(PATCH),
            block: material(BLOCK, { transparent: true, side: THREE.DoubleSide }),
            caster: material(CASTER, { side: THREE.DoubleSide, colorWrite: false }),
        };
    }

    /** Frees all that the card holds. */
    close() {
        this.#three.dispose();
        if (!this.#three.getContext().isContextLost()) this.#three.forceContextLoss();
    }

    /** @param {Frame} frame */
    draw(frame) {
        const { eye, sky, grid, scale } = frame;
        const ratio = Math.min(devicePixelRatio, PIXEL_RATIO_MOST);
        const [width, height] = [eye.width, eye.height].map((side) => Math.round(side * ratio));
        const canvas = this.#three.domElement;
        if (canvas.width !== width || canvas.height !== height) {
            this.#three.setSize(width, height, false);
        }
        const [x, y, z] = eye.position;
        const mask = frame.changes && this.resources.mask(frame.changes, x, y, eye.far);
        this.#set({
            ...sky,
            scale,
            sun: SUN,
            backdrop: new THREE.Color(frame.backdrop).toArray(),
            rise: eye.rise,
            muted: Number(mask !== null),
            changes: mask?.texture ?? null,
            changesFrame: mask ? [x - mask.west, y - mask.south, 1 / mask.side] : [0, 0, 0],
            eyeHeight: z,
            lift: z - eye.ground,
            haze: [HAZE_FROM_DISTANCES * eye.distance, eye.far],
            grid: grid ? [x % grid.region, y % grid.region, grid.chunk, grid.region] : [0, 0, 0, 0],
            toClip: matrixOf(eye),
            toWay: [
                ...eye.right.map((each) => (each * eye.width) / 2 / eye.focal),
                ...eye.up.map((each) => (each * eye.height) / 2 / eye.focal),
                ...eye.forward,
            ],
        });
        this.#castShadows(frame);

        /** @type {(page: PageDraw) => number} */
        const remoteness = ({ area }) =>
            Math.hypot(area[0] + area[2] - 2 * x, area[1] + area[3] - 2 * y);
        const pages = [...frame.pages].sort((a, b) => remoteness(b) - remoteness(a));
        this.#render([
            [this.#materials.patch, frame.patches.map((patch) => this.#patchDraw(frame, patch))],
            [this.#materials.sky, [{ geometry: this.#screen, values: {} }]],
            [this.#materials.block, pages.map((page) => this.#pageDraw(frame, page))],
        ]);
        this.resources.trim();
    }

    /** @param {Frame} frame */
    #castShadows(frame) {
        const { eye, pages, scale } = frame;
        const view = pages.length ? sunViewOf(eye, pages, scale) : null;
        this.#set({
            shadows: view && this.#shadows.depthTexture,
            shadowTexel: view ? (2 * view.reach) / SHADOW_SIDE : 0,
            toSun: view ? sunMatrixOf(view, eye) : new THREE.Matrix4(),
        });
        const subject = [JSON.stringify(view), ...pages.map(({ mesh }) => mesh)];
        const isKept = subject.every((each) => this.#shadowed.includes(each));
        if (!view || (isKept && subject.length === this.#shadowed.length)) return;
        this.#shadowed = subject;
        /** @type {Draw[]} */
        const casters = pages.map((page) => ({
            ...this.#pageDraw(frame, page),
            quads: [0, page.mesh.casters],
        }));
        this.#three.setRenderTarget(this.#shadows);
        this.#render([[this.#materials.caster, casters]]);
        this.#three.setRenderTarget(null);
    }

    /** @type {(frame: Frame, patch: PatchDraw) => Draw} */
    #patchDraw({ eye, scale, level }, patch) {
        const { resources } = this;
        const { area, turn, colors, heights, fade, bare } = patch;
        const across = bare ? PAGE_CHUNKS : 1;
        const cells = Math.max(patch.cells, 2 * across);
        const cell = longerSide(area) / cells;
        const paints = colors.sources.map(({ tile, data }) => resources.colors(`${tile}`, data));
        const shapes = heights.sources.map(({ data }) =>
            data ? resources.heights(data) : resources.level,
        );
        const values = {
            corner: [area[0] - eye.position[0], area[1] - eye.position[1]],
            cell,
            turn,
            fade,
            bare,
            skirt: Math.max(SKIRT.cells * cell, SKIRT.pixels * scale),
            crisp: Number(colors.sources[0].tile[0] === 0),
            colors: paints[0],
            coarseColors: paints[1],
            colorFrames: colors.sources.flatMap(({ tile }) => frameIn(tile, scale, area)),
            colorBlend: colors.blend,
            heights: shapes[0],
            coarseHeights: shapes[1],
            heightFrames: heights.sources.flatMap(({ tile, data }) =>
                data ? frameIn(tile, scale, area) : [0.5, 0.5, 0],
            ),
            heightSteps: heights.sources.flatMap(({ data }) => [
                data?.low ?? level,
                data?.step ?? 0,
            ]),
            heightBlend: heights.blend,
        };
        return { geometry: resources.patch(cells, across), values };
    }

    /** @type {(frame: Frame, page: PageDraw) => Draw} */
    #pageDraw({ eye: { position }, scale }, { area, range, mesh, fade, overlay }) {
        const values = {
            origin: [area[0] - position[0], area[1] - position[1], range[0]],
            fade,
            overlay: overlay && this.resources.colors(`over ${overlay.tile}`, overlay.data),
            overlayFrame: overlay ? frameIn(overlay.tile, scale, area) : [0, 0, 0],
        };
        const first = position[2] > range[1] ? mesh.undersides : 0;
        return { geometry: this.resources.page(mesh), values, quads: [first, mesh.quads] };
    }

    /** @param {Record<string, unknown>} values */
    #set(values) {
        for (const name in values) this.#uniforms[name].value = values[name];
    }

    /** @param {[THREE.ShaderMaterial, Draw[]][]} passes */
    #render(passes) {
        let count = 0;
        for (const [material, draws] of passes) {
            for (const { geometry, values, quads } of draws) {
                const mesh = (this.#meshes[count++] ??= new THREE.Mesh());
                if (quads) geometry.setDrawRange(6 * quads[0], 6 * (quads[1] - quads[0]));
                Object.assign(mesh, { geometry, material, frustumCulled: false });
                mesh.onBeforeRender = () => {
                    this.#set(values);
                    Object.assign(material, { uniformsNeedUpdate: true });
                };
            }
        }
        this.#meshes.length = count;
        this.#scene.children = this.#meshes;
        this.#three.render(this.#scene, this.#camera);
    }
}
