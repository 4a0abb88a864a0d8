// What the page must do because of how browsers treat streams, referrers and markup.

import assert from "node:assert/strict";
import { eventually, pushSquare } from "../support/harness.js";
import { BLUE, ONE_TO_ONE, expectCanvas, expectPixel, red, share, viewerTest } from "../support/stories.js";

const setHidden = (page, value) =>
    page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }, value);

viewerTest("a hidden page gives up its stream, and catches up", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    const streams = new Set();
    page.on("request", (request) => request.url().includes("/events") && streams.add(request));
    page.on("requestfailed", (request) => streams.delete(request));
    await open(ONE_TO_ONE);
    await expectCanvas(page, red);
    assert.equal(streams.size, 1);
    await setHidden(page, true);
    await eventually(page, () => streams.size, 0);
    await pushSquare(daemon, 16, () => BLUE);
    await setHidden(page, false);
    await expectPixel(page, "#tiles", [400, 300], BLUE);
});

viewerTest("a refused stream is opened again", { colorAt: red }, async (story) => {
    const { page, open, daemon, problems } = story;
    await page.route("**/events*", (route) => route.fulfill({ status: 503 }), { times: 1 });
    const opened = page.waitForResponse((reply) => reply.url().includes("/events") && reply.ok());
    await open(ONE_TO_ONE);
    await opened;
    await expectCanvas(page, red);
    await pushSquare(daemon, 16, () => BLUE);
    await expectPixel(page, "#tiles", [400, 300], BLUE);
    assert.match(problems.shift(), /503/);
});

viewerTest("no request names the page's address", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    const { link } = await share(daemon, ["world"]);
    const sent = [];
    page.on("response", (reply) => sent.push(reply.request().allHeaders()));
    await open(link + ONE_TO_ONE);
    await expectCanvas(page, red);
    const referrers = (await Promise.all(sent)).map((headers) => headers.referer ?? "");
    assert.deepEqual([...new Set(referrers)], [""]);
});

viewerTest("a script put into the page does not run", {}, async ({ page, open, problems }) => {
    await open();
    await assert.rejects(page.addScriptTag({ content: "window.hasRun = true" }));
    assert.equal(await page.evaluate(() => window.hasRun), undefined);
    assert.match(problems.shift(), /Content Security Policy/);
});
