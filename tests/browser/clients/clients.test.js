// The snippets of docs/clients.md, with the libraries as their packages have them.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { eventually, readScreen } from "../support/harness.js";
import { everyBlockDiffers, viewerTest } from "../support/stories.js";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));
const manual = await readFile(file("../../../docs/clients.md"), "utf8");

const LIBRARIES = {
    Leaflet: ["leaflet/dist/leaflet.js", "leaflet/dist/leaflet.css"],
    OpenLayers: ["ol/dist/ol.js", "ol/ol.css"],
    MapLibre: ["maplibre-gl/dist/maplibre-gl.js", "maplibre-gl/dist/maplibre-gl.css"],
};
// Clear of the controls in the corners, and across several seams.
const CLIP = { x: 60, y: 20, width: 680, height: 540 };
// The snippets put 120, -40 in the middle of the page, at one block to a pixel.
const expectedAt = (x, y) => everyBlockDiffers(120 + x - 400, -40 + 299 - y);

async function firstMismatch(page) {
    const colorAt = await readScreen(page, CLIP);
    for (let i = 0; i < CLIP.width * CLIP.height; i++) {
        const [x, y] = [CLIP.x + (i % CLIP.width), CLIP.y + Math.floor(i / CLIP.width)];
        const actual = colorAt(x, y);
        if (expectedAt(x, y).some((value, channel) => value !== actual[channel]))
            return `${x},${y} is ${actual}, not ${expectedAt(x, y)}`;
    }
    return null;
}

for (const [name, [script, style]] of Object.entries(LIBRARIES)) {
    const snippet = manual.split(`### ${name}\n`)[1].match(/```js\n(.*?)```/s)[1];

    viewerTest(
        `${name} shows each block in its place`,
        { colorAt: everyBlockDiffers },
        async (story) => {
            const { page, daemon, open } = story;
            // An empty page, at the only origin that the harness allows.
            await page.route(`${daemon.url}stock`, (route) =>
                route.fulfill({
                    contentType: "text/html",
                    body: '<body style="margin: 0"><div id="map" style="height: 600px"></div>',
                }),
            );
            await open("stock");
            await page.addStyleTag({ path: file(`../node_modules/${style}`) });
            await page.addScriptTag({ path: file(`../node_modules/${script}`) });
            await page.addScriptTag({
                content: snippet.replaceAll("http://127.0.0.1:8190/", daemon.url),
            });
            await eventually(page, () => firstMismatch(page), null);
        },
    );
}
