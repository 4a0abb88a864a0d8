// The snippets of docs/clients.md, with the libraries as their packages have them.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { eventually } from "./harness.js";
import { everyBlockDiffers, viewerTest } from "./stories.js";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));
const manual = await readFile(file("../../docs/clients.md"), "utf8");

const LIBRARIES = {
    Leaflet: ["leaflet/dist/leaflet.js", "leaflet/dist/leaflet.css"],
    OpenLayers: ["ol/dist/ol.js", "ol/ol.css"],
};
// Clear of the controls in the corners, and across several seams.
const CLIP = { x: 60, y: 20, width: 680, height: 540 };
// Both snippets put 120, -40 in the middle of the page, at one block to a pixel.
const expectedAt = (x, y) => everyBlockDiffers(120 + x - 400, -40 + 299 - y);

/** What is on the screen within CLIP, as RGBA bytes. */
async function screenPixels(page) {
    const png = await page.screenshot({ clip: CLIP });
    const base64 = await page.evaluate(async (encoded) => {
        const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
        const image = await createImageBitmap(new Blob([bytes]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.width, image.height);
        return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    }, png.toString("base64"));
    return Buffer.from(base64, "base64");
}

async function firstMismatch(page) {
    const pixels = await screenPixels(page);
    for (let i = 0; i < CLIP.width * CLIP.height; i++) {
        const [x, y] = [CLIP.x + (i % CLIP.width), CLIP.y + Math.floor(i / CLIP.width)];
        if (expectedAt(x, y).some((value, channel) => value !== pixels[4 * i + channel]))
            return `${x},${y} is ${pixels.subarray(4 * i, 4 * i + 4).join()}, not ${expectedAt(x, y)}`;
    }
    return null;
}

for (const [name, [script, style]] of Object.entries(LIBRARIES)) {
    const snippet = manual.split(`### ${name}\n`)[1].match(/```js\n(.*?)```/s)[1];

    viewerTest(`${name} shows each block in its place`, { colorAt: everyBlockDiffers }, async (story) => {
        const { page, daemon, open } = story;
        // An empty page, at the only origin that the harness allows.
        await page.route(`${daemon.url}stock`, (route) =>
            route.fulfill({
                contentType: "text/html",
                body: '<body style="margin: 0"><div id="map" style="height: 600px"></div>',
            }),
        );
        await open("stock");
        await page.addStyleTag({ path: file(`node_modules/${style}`) });
        await page.addScriptTag({ path: file(`node_modules/${script}`) });
        await page.addScriptTag({
            content: snippet.replaceAll("http://127.0.0.1:8190/", daemon.url),
        });
        await eventually(page, () => firstMismatch(page), null);
    });
}
