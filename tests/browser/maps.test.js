// Maps from a config, and changes to it while the page is open.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startDaemon } from "./harness.js";
import { besidesDenials, expectText, openDrawer, viewerTest } from "./stories.js";

const ONE = { id: "one", name: "First" };
const TWO = { id: "two", name: "Second" };
const closed = (map) => ({ ...map, public_layers: [] });

/** Each map has markers at two corners of a square, `reach` from the origin. */
async function startSite({ t, allowRequestsTo }, maps, reach = 1000) {
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-config-"));
    t.after(() => rm(folder, { recursive: true }));
    const file = join(folder, "config.json");
    await writeFile(file, JSON.stringify({ maps }));
    const site = await startDaemon(t, "--config", file);
    allowRequestsTo(site.url);
    const corners = [-reach, reach].map((at) => ({ id: `${at}`, x: at, y: at }));
    for (const { id } of maps) await site.write("POST", `maps/${id}/markers`, corners);
    async function configure(maps) {
        await writeFile(file, JSON.stringify({ maps }));
        site.reload();
    }
    return { ...site, configure };
}

const noticeOf = (page, name) => page.getByRole("heading", { name });

viewerTest("a new default map opens whole, without the old choices", {}, async (story) => {
    const { page } = story;
    const site = await startSite(story, [ONE, TWO]);
    await page.goto(`${site.url}?layers=night#x=300&y=400&span=100`);
    await expectText(page, "#coordinates", "x 300  y 400");
    await site.write("PUT", "default-map", { id: "two" });
    await page.getByRole("heading", { name: "Second" }).waitFor();
    await expectText(page, "#coordinates", "x 0  y 0");
    assert.equal(page.url(), site.url);
});

viewerTest("the page follows a map that closes, goes and returns", {}, async (story) => {
    const { page, problems } = story;
    const site = await startSite(story, [ONE, TWO]);
    await page.goto(`${site.url}maps/two/`);
    await page.locator("#zoom").waitFor();
    await site.configure([ONE, closed(TWO)]);
    await noticeOf(page, "This map is private").waitFor();
    await site.configure([ONE]);
    await noticeOf(page, "This map is not served any more").waitFor();
    await site.configure([ONE, TWO]);
    await page.locator("#zoom").waitFor();
    assert.deepEqual(
        besidesDenials(problems).filter((text) => !text.includes("404")),
        [],
    );
});

viewerTest("a private map leads on to a public one", {}, async (story) => {
    const { page, problems } = story;
    const site = await startSite(story, [closed(ONE), TWO]);
    const share = await site.write("POST", "tokens", { role: "read", layers: ["*"], map: "two" });
    for (const query of ["", `?token=${share.token}`]) {
        await page.goto(site.url + query);
        await noticeOf(page, "This map is private").waitFor();
        await openDrawer(page, "Layers");
        await page.locator("#maps").selectOption("Second");
        await page.waitForURL(`${site.url}maps/two/${query}`);
        await page.locator("#zoom").waitFor();
    }
    assert.deepEqual(besidesDenials(problems), []);
});

viewerTest("a small world has exact coordinates and a short scale bar", {}, async (story) => {
    const { page } = story;
    const site = await startSite(story, [{ ...ONE, scale: 0.02 }], 20);
    await page.goto(`${site.url}#x=0.29&y=1.15&span=0.6`);
    await expectText(page, "#coordinates", "x 0.29  y 1.15");
    await expectText(page, "#scale", "0.1 m");
    assert.equal((await page.locator("#scale").boundingBox()).width, 100);
});

viewerTest("where z grows south, block z lies at y = -z - 1", {}, async (story) => {
    const { page } = story;
    const site = await startSite(story, [{ ...ONE, axes: { y: { name: "z", sign: -1 } } }]);
    await page.goto(`${site.url}#x=10&y=20&span=27`);
    await expectText(page, "#coordinates", "x 10  z -20");
    await page.mouse.move(390, 290); // Over the block whose corner is x 9, y 20.
    await expectText(page, "#coordinates", "x 9  z -21");
});
