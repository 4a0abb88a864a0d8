// Chromium decodes and plays what `export --timelapse` writes.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
    eventually,
    launchBrowser,
    newFolder,
    newPage,
    pushArea,
    readScreen,
    startDaemon,
} from "../support/harness.js";

const [RED, BLUE, HAZE] = [
    [255, 0, 0, 255],
    [0, 0, 255, 255],
    [0, 255, 0, 128],
];

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** Each step is followed by a moment. The noise makes frames that span several PNG chunks. */
async function startHistory(t) {
    const daemon = await startDaemon(t);
    const noise = (x, y) => [
        ...Buffer.from(Float64Array.of(Math.sin(x + 999 * y)).buffer, 0, 3),
        255,
    ];
    const steps = [
        () => pushArea(daemon, [0, -16, 320, 304], noise),
        () => pushArea(daemon, [-32, 0, 16, 32], () => RED),
        () => null,
        () => pushArea(daemon, [0, -16, 320, 304], (x, y) => noise(y, x)),
        () => pushArea(daemon, [-16, 16, 48, 48], () => HAZE),
        () => daemon.write("DELETE", "chunks?layers=world&area=-32,0,0,304"),
        () => pushArea(daemon, [0, 0, 16, 16], () => BLUE),
    ];
    const moments = [];
    for (const step of steps) {
        await step();
        moments.push(String((await daemon.write("POST", "moments", {})).id));
    }
    const folder = await newFolder(t);
    let count = 0;
    async function exported(...options) {
        const path = join(folder, `${count++}.png`);
        await daemon.export(path, ...options);
        return (await readFile(path)).toString("base64");
    }
    const { page } = await newPage(browser, daemon);
    // The decoder exists only on a secure origin, such as loopback.
    await page.goto(`${daemon.url}health`);
    return { moments, exported, page };
}

/** Gives the size and a hash of the pixels of each frame. */
const framesOf = (page, png) =>
    page.evaluate(async (encoded) => {
        const data = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
        const decoder = new window.ImageDecoder({ data, type: "image/png" });
        await Promise.all([decoder.tracks.ready, decoder.completed]);
        const frames = [];
        while (frames.length < decoder.tracks.selectedTrack.frameCount) {
            const { image } = await decoder.decode({ frameIndex: frames.length });
            const size = [image.displayWidth, image.displayHeight];
            const context = new OffscreenCanvas(...size).getContext("2d");
            context.drawImage(image, 0, 0);
            const hash = await crypto.subtle.digest(
                "SHA-1",
                context.getImageData(0, 0, ...size).data,
            );
            frames.push(`${size} ${new Uint32Array(hash)}`);
        }
        return frames;
    }, png);

test("each frame is the picture of its moment, on the area that all moments cover", async (t) => {
    const { moments, exported, page } = await startHistory(t);
    async function stills(ids, ...options) {
        const frames = [];
        for (const id of ids)
            frames.push(...(await framesOf(page, await exported("--at", id, ...options))));
        return frames;
    }
    const frames = await framesOf(page, await exported("--timelapse"));
    assert.deepEqual(frames, await stills(moments, "--area=-32,-16,320,304"));
    assert.equal(new Set(frames).size, moments.length - 1);

    const options = ["--area=-64,-8,100,60", "--level=1", "--soft-fog"];
    assert.deepEqual(
        await framesOf(page, await exported("--timelapse", "--at", moments[4], ...options)),
        await stills(moments.slice(0, 5), ...options),
    );
});

test("a timelapse plays in a loop", async (t) => {
    const { exported } = await startHistory(t);
    const page = await browser.newPage();
    const png = await exported("--timelapse", "--area=0,0,16,16");
    await page.setContent(`<body style="margin: 0"><img src="data:image/png;base64,${png}">`);
    const clip = { x: 0, y: 0, width: 16, height: 16 };
    const isBlue = async () => String((await readScreen(page, clip))(8, 8)) === String(BLUE);
    for (const expected of [true, false]) await eventually(page, isBlue, expected);
});
