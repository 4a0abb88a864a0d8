// The daemon as pages of others use it: /view against the page's own minimap, and writes from
// another origin.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ICON_NAMES } from "../../../server/viewer/markers/icons.js";
import { newFolder, startDaemon } from "../support/harness.js";
import { expectText, viewerTest } from "../support/stories.js";

const SIDE = 480;
// The two differ in their shadows and their smoothing. An icon for another differs by 13 or more.
const DIFFERENCE_MOST = 8;

/** The mean difference of the channels around each point, where the page's picture is opaque. */
async function differences([address, points]) {
    const own = document.querySelector("#minimap-markers").getContext("2d");
    const drawn = new OffscreenCanvas(own.canvas.width, own.canvas.height).getContext("2d");
    drawn.drawImage(await createImageBitmap(await (await fetch(address)).blob()), 0, 0);
    return points.map(([x, y]) => {
        const [a, b] = [own, drawn].map((each) => each.getImageData(x - 6, y - 6, 12, 12).data);
        return a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.length;
    });
}

viewerTest("/view draws every icon as the page's minimap does", {}, async (story) => {
    const { page, open, daemon } = story;
    const markers = ICON_NAMES.map((icon, i) => ({ icon, x: 20 * i - 190, y: 60 + (i % 2) * 30 }));
    const hero = { id: "hero", x: 0, y: 0, heading: 90 };
    const far = { x: -9000, y: 0, edge: true, heading: 10, color: "#ff0" };
    await daemon.write("POST", "markers", [hero, far, ...markers]);
    await open(`minimap?follow=hero&rotate=1&size=${SIDE}&span=${SIDE}`);
    await expectText(page, "#position-name", "hero");

    const view = `view?markers=1&follow=hero&rotation=heading&shape=round&span=${SIDE}`;
    const points = [...markers.map(({ x, y }) => [240 - y, 240 - x]), [240, SIDE - 16]];
    const found = await page.evaluate(differences, [
        `${view}&width=${SIDE}&height=${SIDE}`,
        points,
    ]);
    found.forEach((each, i) => assert.ok(each < DIFFERENCE_MOST, `${ICON_NAMES[i]}: ${each}`));
});

viewerTest(
    "a page writes only from a named origin",
    // A page that names no icon has the browser ask for /favicon.ico.
    { expected: /CORS|net::ERR_|\b404\b/ },
    async (story) => {
        const { page, open, daemon, t } = story;
        const file = join(await newFolder(t), "config.json");
        await writeFile(file, JSON.stringify({ write_origins: [daemon.url] }));
        const other = await startDaemon(t, "--config", file);
        story.allowRequestsTo(other.url);
        async function writeTo({ url, write }) {
            const { token } = await write("POST", "tokens", { role: "write", layers: ["world"] });
            const headers = {
                Authorization: `Bearer ${token}`,
                "Content-Type": "application/json",
            };
            const send = ([url, init]) =>
                fetch(url, init).then(
                    ({ status }) => status,
                    () => "blocked",
                );
            const init = { method: "PUT", headers, body: '{"x": 1, "y": 2}' };
            return page.evaluate(send, [`${url}markers/a`, init]);
        }
        await open("health");
        assert.equal(await writeTo(other), 201);
        await page.goto(`${other.url}health`);
        assert.equal(await writeTo(daemon), "blocked");
    },
);
