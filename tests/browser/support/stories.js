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
    startWithMaps,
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

export const CLEAR = [0, 0, 0, 0];
export const ONE_TO_ONE = "#x=0&y=0&span=600";
export const PHONE = {
    viewport: { width: 400, height: 800 },
    deviceScaleFactor: 2,
    hasTouch: true,
    isMobile: true,
};
export const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 553 } };
// The browser reports each refused or failed request in the console. Firefox reports only
// event streams, and without their status.
export const DENIALS = /\b40[13]\b|establish a connection .*\/events/;
export const BREAKS = /net::ERR_|503/;

export const red = () => RED;
export const everyBlockDiffers = (x, y) => [(x * 7) & 255, (y * 11) & 255, (x >> 4) & 255, 255];
export const quadrants = (x, y) => (y >= 0 ? (x < 0 ? RED : GREEN) : x < 0 ? BLUE : YELLOW);

let browser;
let isChosen = () => true;
after(async () => (await browser)?.close());

/** Runs some stories of other test files in this browser. `stories` has their names by file. */
export async function runStoriesIn(otherBrowser, stories) {
    const missing = new Set(Object.values(stories).flat());
    browser = otherBrowser;
    isChosen = (name) => missing.delete(name);
    await Promise.all(Object.keys(stories).map((file) => import(`../${file}`)));
    assert.deepEqual([...missing], [], "no story has these names");
}

/**
 * The daemon has `maps` as its config, and the flags in `serve`. `colorAt` fills its world, as
 * far as `reach`. Any error in the page fails the test, unless it matches `expected`.
 */
export function viewerTest(name, setting, story) {
    const { colorAt, reach = REACH, serve = [], maps, device, expected } = setting;
    if (!isChosen(name)) return;
    test(name, async (t) => {
        browser ??= launchBrowser();
        const daemon = await (maps ? startWithMaps(t, maps, ...serve) : startDaemon(t, ...serve));
        const [visit] = await Promise.all([
            newPage(await browser, daemon, device),
            colorAt && pushSquare(daemon, reach, colorAt),
        ]);
        const { page, problems } = visit;
        t.after(() => page.context().close());
        const open = (path = "") => page.goto(daemon.url + path);
        await story({ ...visit, t, daemon, open });
        assert.deepEqual(
            problems.filter((text) => !expected?.test(text)),
            [],
        );
    });
}

/** One of a config's maps, for the functions that push to a daemon. */
export const mapOf = (daemon, id) => ({
    write: (method, path, body) => daemon.write(method, `maps/${id}/${path}`, body),
});

export const share = (daemon, layers, map) =>
    daemon.write("POST", "tokens", { role: "read", layers, map });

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

export const expectMiddle = (page, color) => expectPixel(page, "#tiles", [400, 300], color);

/** Waits for a line at the foot of the page that matches, or with `false` until there is none. */
export const expectLine = (page, pattern, isThere = true) =>
    eventually(
        page,
        async () => {
            const text = await page.textContent("#messages");
            return pattern.test(text) === isThere ? pattern : text;
        },
        pattern,
    );

export const expectFocus = (page, name) =>
    eventually(
        page,
        () => page.evaluate(() => document.activeElement.id || document.activeElement.title),
        name,
    );

/** Every control on show is large enough for a finger. */
export async function expectTouchTargets(page) {
    const tooSmall = (controls) =>
        controls
            .map((control) => (control.matches(".row input") ? control.parentElement : control))
            .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
            .map((control) => control.outerHTML);
    const controls = page.locator(":is(button, input, select):visible");
    assert.deepEqual(await controls.evaluateAll(tooSmall), []);
}

export async function openAt(page, open, place) {
    await open(place);
    await page.locator("#zoom").waitFor();
}

export function expectPixel(page, selector, at, color) {
    const read = (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
    return eventually(page, () => page.locator(selector).evaluate(read, at), color);
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function search(page, text) {
    await press(page, "Search");
    await page.keyboard.insertText(text);
    await page.keyboard.press("Enter");
}
