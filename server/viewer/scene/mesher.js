// The worker. It turns the daemon's replies into what the scene draws, one job after another.

import { meshShell } from "./block-mesh.js";
import { PICTURE_SIDE, heightsOf } from "./heights.js";
import { mergeShells, readShell } from "./shell.js";

const canvas = new OffscreenCanvas(PICTURE_SIDE, PICTURE_SIDE);
const context = canvas.getContext("2d", { willReadFrequently: true });

/** @param {Blob} png */
async function pixelsOf(png) {
    const image = await createImageBitmap(png, { colorSpaceConversion: "none" });
    if (!context) throw new Error("this browser cannot read pictures in a worker");
    context.clearRect(0, 0, PICTURE_SIDE, PICTURE_SIDE);
    context.drawImage(image, 0, 0);
    image.close();
    return context.getImageData(0, 0, PICTURE_SIDE, PICTURE_SIDE).data;
}

/** @param {Blob[]} parts */
async function shellOf(parts) {
    const inflated = parts.map((part) =>
        new Response(part.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
    );
    return mergeShells((await Promise.all(inflated)).map(readShell));
}

const JOBS = {
    /** @param {{parts: Blob[], pixel: number}} job */
    heights: async ({ parts, pixel }) => heightsOf(await Promise.all(parts.map(pixelsOf)), pixel),

    /** @param {{parts: Blob[], before: Blob[] | null}} job */
    async blocks({ parts, before }) {
        const shell = await shellOf(parts);
        return { shell, meshes: meshShell(shell, before && (await shellOf(before))) };
    },
};

/** @type {(value: unknown) => ArrayBuffer[]} */
function buffersIn(value) {
    if (ArrayBuffer.isView(value)) return [/** @type {ArrayBuffer} */ (value.buffer)];
    return value instanceof Object ? Object.values(value).flatMap(buffersIn) : [];
}

addEventListener("message", async ({ data: { id, kind, job } }) => {
    try {
        const result = await JOBS[/** @type {keyof JOBS} */ (kind)](job);
        postMessage({ id, result }, { transfer: buffersIn(result) });
    } catch (error) {
        postMessage({ id, problem: error instanceof Error ? error.message : String(error) });
    }
});
