// Changes on the daemon, as the open page shows them.

import assert from "node:assert/strict";
import { eventually, pushSquare, readCanvas } from "./harness.js";
import {
    BLUE,
    GREEN,
    REACH,
    RED,
    besidesDenials,
    expectCanvas,
    expectPixel,
    expectText,
    openAt,
    viewerTest,
} from "./stories.js";

const ONE_TO_ONE = "#x=0&y=0&span=600";
const red = () => RED;
const blueInRed = (x, y) => (x >= 384 && x < 416 && y >= 284 && y < 316 ? BLUE : RED);

/** Counts the frames in which the middle of the map is empty. */
const watchForBlanks = (page) =>
    page.evaluate(() => {
        window.blanks = 0;
        const context = document.getElementById("tiles").getContext("2d");
        (function look() {
            if (!context.getImageData(400, 300, 1, 1).data[3]) window.blanks++;
            requestAnimationFrame(look);
        })();
    });

viewerTest("a pushed chunk appears, with no blank frame", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    await open(ONE_TO_ONE);
    await expectCanvas(page, red);
    await watchForBlanks(page);
    await pushSquare(daemon, 16, () => BLUE);
    await expectCanvas(page, blueInRed);
    assert.equal(await page.evaluate(() => window.blanks), 0);
});

viewerTest("the map outlasts a restart, and catches up", { colorAt: red }, async (story) => {
    const { page, open, daemon, problems } = story;
    await open(ONE_TO_ONE);
    await expectCanvas(page, red);
    await watchForBlanks(page);
    await daemon.stop();
    await page.getByText("Reconnecting").waitFor();

    await page.route("**/*", (route) => route.abort());
    await daemon.start();
    await pushSquare(daemon, 16, () => BLUE);
    await page.unrouteAll();
    await expectCanvas(page, blueInRed);
    await page.getByText("Reconnecting").waitFor({ state: "hidden" });
    assert.equal(await page.evaluate(() => window.blanks), 0);
    const besidesTheBreak = problems.splice(0).filter((text) => !/net::ERR_|503/.test(text));
    assert.deepEqual(besidesTheBreak, []);
});

viewerTest("a new content key drops the old world", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    await open(ONE_TO_ONE);
    await expectCanvas(page, red);
    await daemon.write("PUT", "content-key", { key: "next" });
    await expectText(page, "#notice-title", "Nothing to show yet");
    await expectCanvas(page, () => [0, 0, 0, 0]);
    await pushSquare(daemon, REACH, () => GREEN);
    await expectPixel(page, "#tiles", [400, 300], GREEN);
});

viewerTest("markers come, move and go", { colorAt: red }, async ({ page, open, daemon }) => {
    await openAt(page, open, ONE_TO_ONE);
    await daemon.write("PUT", "markers/a", { x: 100, y: 0, color: "#0000c8" });
    await expectPixel(page, "#markers", [508, 300], BLUE);
    await daemon.write("PATCH", "markers/a", { x: -100 });
    await expectPixel(page, "#markers", [308, 300], BLUE);
    await daemon.write("DELETE", "markers/a");
    await eventually(page, async () => (await readCanvas(page, "#markers"))(308, 300)[3], 0);
});

viewerTest(
    "a share link shows its layer until it is revoked",
    { colorAt: red, serve: ["--private"] },
    async ({ page, open, daemon, problems }) => {
        await pushSquare(daemon, REACH, () => GREEN, "player.7");
        const share = await daemon.write("POST", "tokens", { role: "read", layers: ["player.7"] });
        await open(share.link + ONE_TO_ONE);
        await expectCanvas(page, () => GREEN);
        await daemon.write("DELETE", `tokens/${share.id}`);
        await expectText(page, "#notice-title", "This link does not work any more");
        assert.equal(await page.locator("#tiles").isVisible(), false);
        assert.deepEqual(besidesDenials(problems), []);
    },
);
