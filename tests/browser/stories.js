// What the tests of the page share: a map to look at, and things to expect.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
    eventually,
    launchBrowser,
    newPage,
    pushSquare,
    readCanvas,
    startDaemon,
} from "./harness.js";

// The page is 800 by 600, and the map's blocks run over [-REACH, REACH).
export const REACH = 512;
export const AWKWARD_NAME = "<img src=x onerror=alert(1)> O'Neil & 玩家";
export const [RED, GREEN, BLUE, YELLOW] = [
    [200, 0, 0, 255],
    [0, 200, 0, 255],
    [0, 0, 200, 255],
    [200, 200, 0, 255],
];

export const everyBlockDiffers = (x, y) => [(x * 7) & 255, (y * 11) & 255, (x >> 4) & 255, 255];
export const quadrants = (x, y) => (y >= 0 ? (x < 0 ? RED : GREEN) : x < 0 ? BLUE : YELLOW);

let browser;
after(async () => (await browser)?.close());

export function viewerTest(name, { colorAt, serve = [], device }, story) {
    test(name, async (t) => {
        const daemon = await startDaemon(t, ...serve);
        if (colorAt) await pushSquare(daemon, REACH, colorAt);
        browser ??= launchBrowser();
        const visit = await newPage(await browser, daemon, device);
        const { page, problems } = visit;
        t.after(() => page.close());
        const open = (path = "") => page.goto(daemon.url + path);
        await story({ ...visit, t, daemon, open });
        assert.deepEqual(problems, []);
    });
}

/** The first pixel of a canvas that is not what `expectedAt` says, in words. */
async function firstMismatch(
    page,
    expectedAt,
    { selector = "#tiles", width = 800, height = 600 } = {},
) {
    const colorAt = await readCanvas(page, selector);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const [actual, expected] = [colorAt(x, y), expectedAt(x, y)];
            if (expected?.some((value, i) => value !== actual[i]))
                return `${x},${y} is ${actual}, not ${expected}`;
        }
    }
    return null;
}

export const expectCanvas = (page, ...rest) =>
    eventually(page, () => firstMismatch(page, ...rest), null);
export const expectText = (page, selector, text) =>
    eventually(page, () => page.textContent(selector), text);
export const expectPlace = (page, place) =>
    eventually(page, () => page.evaluate(() => location.hash), place);

/** Takes the problems so far, without the browser's own report of each 401 or 403. */
export const besidesDenials = (problems) =>
    problems.splice(0).filter((text) => !/\b40[13]\b/.test(text));

export async function openAt(page, open, place) {
    await open(place);
    await page.locator("#zoom").waitFor();
}

export const expectPixel = (page, selector, at, color) =>
    eventually(page, async () => (await readCanvas(page, selector))(...at), color);

export const openDrawer = (page, name) => page.getByRole("button", { name, exact: true }).click();
