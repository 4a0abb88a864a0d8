// Firefox: the main jobs, and what differs most between browsers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox, newPage, pushSquare, startDaemon } from "../support/harness.js";
import {
    BLUE,
    GREEN,
    ONE_TO_ONE,
    REACH,
    everyBlockDiffers,
    expectCanvas,
    expectMiddle,
    expectPixel,
    expectPlace,
    expectText,
    runStoriesIn,
    share,
} from "../support/stories.js";

const firefox = launchFirefox();

await runStoriesIn(firefox, {
    "panels/sign-in.test.js": ["a player signs in to a private map, and out everywhere"],
    "markers/editor.test.js": ["a player adds, moves, shares and deletes a waypoint"],
    "panels/drawers.test.js": ["groups switch, and search finds names and places"],
    "time/timeline.test.js": ["changes are highlighted, and visited in turn"],
    "panels/team.test.js": ["two players ally, share land and ping"],
});

test("drawing and the wheel in Firefox", async (t) => {
    const [browser, daemon] = await Promise.all([firefox, startDaemon(t)]);
    await pushSquare(daemon, REACH, everyBlockDiffers);
    await pushSquare(daemon, REACH, () => [255, 0, 0, 128], "glass");
    const { token } = await share(daemon, ["glass"]);
    const { page, problems } = await newPage(browser, daemon);

    await t.test("shows no seam at a fractional zoom", async () => {
        await page.goto(`${daemon.url}?token=${token}&layers=glass#x=13.3&y=7.7&span=437`);
        await expectCanvas(page, () => [255, 0, 0, 128]);
    });

    await t.test("draws every block in its place", async () => {
        await page.goto(daemon.url + ONE_TO_ONE);
        await expectCanvas(page, (x, y) => everyBlockDiffers(x - 400, 299 - y));
    });

    await t.test("hears of chunks and markers", async () => {
        await pushSquare(daemon, 16, () => BLUE);
        await expectMiddle(page, BLUE);
        await daemon.write("PUT", "markers/a", { x: -100, y: 0, color: "#00c800" });
        await expectPixel(page, "#markers", [308, 300], GREEN);
    });

    await t.test("zooms around the cursor by the wheel", async () => {
        await page.mouse.move(600, 200);
        await expectText(page, "#coordinates", "x 200  y 100");
        await page.mouse.wheel(0, -240);
        await expectPlace(page, "#x=100&y=50&span=300");
    });

    assert.deepEqual(problems, []);
});
