// What a page asks for when it opens, and that its haste loses nothing.

import assert from "node:assert/strict";
import { pushSquare } from "../support/harness.js";
import { report, signIn } from "../support/players.js";
import {
    BLUE,
    DENIALS,
    ONE_TO_ONE,
    RED,
    expectMiddle,
    expectPixel,
    red,
    viewerTest,
} from "../support/stories.js";

viewerTest("a first visit asks for little, and once", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    // The page's timers stand still, since a slow machine would rightly get stand-ins.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    const asked = [];
    page.on("request", (request) => asked.push(request.url().slice(daemon.url.length)));
    await Promise.all([page.waitForResponse(/events/), open(ONE_TO_ONE)]);
    const routes = asked.map((path) => path.replace(/[?#].*/, ""));
    assert.deepEqual(routes.sort(), [
        ...["", "events", "info", "markers", "tiles/first-view"],
        ...["viewer/bundle.css", "viewer/bundle.js"],
    ]);

    await page.clock.resume();
    await expectMiddle(page, RED);
    const [batch] = await Promise.all([page.waitForResponse(/tiles/), page.reload()]);
    await expectMiddle(page, RED);
    assert.ok((await batch.request().sizes()).responseBodySize <= 0, "it came from the cache");
});

viewerTest("what changes before the stream opens is not lost", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    // The page's patience with a silent stream must not run out on a slow machine.
    await page.addInitScript(() => {
        const start = setTimeout;
        window.setTimeout = (act, delay) => (delay >= 3000 ? 0 : start(act, delay));
    });
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route("**/events*", (route) => released.then(() => route.continue()));
    await open(ONE_TO_ONE);
    await expectMiddle(page, RED);
    // Nor may it come by a second reading.
    await page.route("**/markers*", () => {});
    await pushSquare(daemon, 16, () => BLUE);
    await daemon.write("PUT", "markers/a", { x: 100, y: 0, color: "#0000c8" });
    release();
    await expectMiddle(page, BLUE);
    await expectPixel(page, "#markers", [508, 300], BLUE);
});

viewerTest(
    "the page's own request holds the first view's tiles",
    { colorAt: red, expected: DENIALS },
    async (story) => {
        const { page, open, daemon } = story;
        await report(daemon, "ann", { x: 0, y: 0 });
        const expectNoOtherTiles = async (address) => {
            await page.goto("about:blank");
            const asked = [];
            page.on("request", (request) => asked.push(request.url()));
            await Promise.all([page.waitForResponse(/events/), open(address)]);
            const tiles = asked.filter((url) => url.includes("/tiles/"));
            assert.deepEqual(
                tiles.map((url) => new URL(url).pathname),
                ["/tiles/first-view"],
                address,
            );
        };
        for (const address of ["", "#x=100&y=-30", "#x=0&y=0&span=90000"])
            await expectNoOtherTiles(address);
        await signIn(page, daemon, "ann");
        await page.evaluate(() => localStorage.setItem("chunkmap.main.minimap", "minimap=0"));
        await expectNoOtherTiles("");
    },
);
