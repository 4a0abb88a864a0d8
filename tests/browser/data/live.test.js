// Changes on the daemon, as the open page shows them.

import assert from "node:assert/strict";
import { eventually, pushArea, pushSquare, readCanvas, startProxy } from "../support/harness.js";
import {
    BLUE,
    BREAKS,
    DENIALS,
    GREEN,
    ONE_TO_ONE,
    REACH,
    RED,
    expectCanvas,
    expectLine,
    expectMiddle,
    expectPixel,
    expectText,
    openAt,
    press,
    red,
    share,
    viewerTest,
} from "../support/stories.js";

const [OPENING_MS, SILENCE_MS] = [3000, 15_000];
const UNRELIABLE = { colorAt: red, expected: BREAKS };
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

viewerTest("the map outlasts a restart, and catches up", UNRELIABLE, async (story) => {
    const { page, open, daemon } = story;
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

viewerTest("busy tiles on a slow link keep no other waiting", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    await open(ONE_TO_ONE);
    await expectCanvas(page, red);
    await expectLine(page, /Loading/, false);
    // Here the link is so slow that the eight tiles across the middle change again during each load.
    const asked = [];
    let shade = 0;
    const stir = () => {
        shade++;
        return pushArea(daemon, [-272, -16, 272, 16], () => [shade & 255, 0, 0, 255]);
    };
    await page.route("**/tiles/**", async (route) => {
        asked.push(
            route
                .request()
                .url()
                .match(/tiles\/([-\d/]+)/)[1],
        );
        await stir().catch(() => {}); // The test may have ended.
        await route.continue().catch(() => {});
    });
    await stir();
    await eventually(page, () => asked.length > 8, true);
    await pushArea(daemon, [352, 272, 368, 288], () => BLUE);
    await expectPixel(page, "#tiles", [760, 20], BLUE);
    await page.unrouteAll({ behavior: "ignoreErrors" });
    assert.deepEqual(
        asked.filter((tile) => !/^0\b/.test(tile)),
        [],
        "hidden stand-ins are left alone",
    );
});

viewerTest("silence is a break, whatever its cause", UNRELIABLE, async (story) => {
    const { t, page, daemon, allowRequestsTo } = story;
    const proxy = await startProxy(t, daemon);
    allowRequestsTo(proxy.url);
    await page.clock.install();
    await page.goto(proxy.url + ONE_TO_ONE);
    await expectMiddle(page, RED);

    daemon.signal("SIGSTOP");
    await page.clock.fastForward(SILENCE_MS);
    await expectLine(page, /Reconnecting/);
    daemon.signal("SIGCONT");
    await expectLine(page, /Reconnecting/, false);

    proxy.stall();
    await pushSquare(daemon, 16, () => BLUE);
    await page.clock.fastForward(SILENCE_MS);
    await expectMiddle(page, BLUE);
    await pushSquare(daemon, 16, () => GREEN);
    await expectMiddle(page, GREEN);
});

viewerTest("behind a proxy that buffers, it says so and polls", UNRELIABLE, async (story) => {
    const { t, page, daemon, allowRequestsTo } = story;
    const proxy = await startProxy(t, daemon);
    allowRequestsTo(proxy.url);
    proxy.isBuffering = true;
    await page.clock.install();
    await page.goto(proxy.url + ONE_TO_ONE);
    await page.clock.fastForward(OPENING_MS);
    await expectLine(page, /a proxy buffers/);
    await expectMiddle(page, RED);

    await pushSquare(daemon, 16, () => BLUE);
    await page.clock.fastForward(SILENCE_MS - OPENING_MS);
    await page.clock.fastForward(OPENING_MS);
    await expectMiddle(page, BLUE);

    proxy.isBuffering = false;
    await page.clock.fastForward(SILENCE_MS);
    await expectLine(page, /a proxy buffers/, false);
});

viewerTest("loading and failing tiles pass for neither fog nor land", UNRELIABLE, async (story) => {
    const { page, open, daemon } = story;
    await pushSquare(daemon, 128, () => GREEN, "player.ann");
    await open((await share(daemon, ["*"])).link + ONE_TO_ONE);
    await expectMiddle(page, RED);
    /** What a row of pixels has, across the middle or out in the fog. */
    const lookAt = (x) => async () => {
        const colorAt = await readCanvas(page, "#tiles");
        const row = Array.from({ length: 16 }, (_, i) => colorAt(x + i, 300));
        const [r, g, , alpha] = row.sort((a, b) => b[3] - a[3])[0];
        if (!alpha || alpha === 255) return alpha ? "land" : "fog";
        return r > 2 * g ? "red hatching" : "grey hatching";
    };

    let fail;
    const failed = new Promise((resolve) => (fail = resolve));
    const json = { detail: "the queue is full" };
    await page.route("**/tiles/**", (route) =>
        failed.then(() => route.fulfill({ status: 503, json })),
    );
    await press(page, "Layers");
    await page.getByLabel("ann").check();
    await eventually(page, lookAt(400), "grey hatching");
    await eventually(page, lookAt(700), "fog");
    await expectLine(page, /Loading the map/);
    fail();
    await eventually(page, lookAt(400), "red hatching");
    await expectLine(page, /the queue is full/);
    await page.unrouteAll();
    await expectMiddle(page, GREEN);
    await expectLine(page, /./, false);
});

viewerTest(
    "a share link shows its layer until it is revoked, and then asks no more",
    { serve: ["--private"], expected: DENIALS },
    async ({ page, open, daemon }) => {
        await pushSquare(daemon, 128, () => GREEN, "player.7");
        const { id, link } = await share(daemon, ["player.7"]);
        await page.clock.install();
        await open(link + ONE_TO_ONE);
        await expectMiddle(page, GREEN);
        // A tile that is failing would otherwise be asked for again and again.
        await page.route("**/tiles/**", (route) => route.fulfill({ status: 401 }));
        await pushSquare(daemon, 16, () => BLUE, "player.7");
        await expectLine(page, /Trying again/);
        const lastQuestion = page.waitForResponse(/markers\?limit=1$/);
        await daemon.write("DELETE", `tokens/${id}`);
        await expectText(page, "#notice-title", "This link does not work any more");
        await lastQuestion;
        assert.equal(await page.locator("#tiles").isVisible(), false);
        assert.equal(await page.locator("#public-map").isVisible(), false);

        await page.evaluate(() => {
            window.asked = [];
            window.fetch = window.EventSource = function (url) {
                window.asked.push(String(url));
            };
            document.dispatchEvent(new Event("visibilitychange"));
        });
        await page.clock.fastForward(4 * SILENCE_MS);
        assert.deepEqual(await page.evaluate(() => window.asked), []);
    },
);
