// Maps from a config, and changes to it while the page is open.

import assert from "node:assert/strict";
import { pushSquare } from "../support/harness.js";
import {
    DENIALS,
    GREEN,
    ONE_TO_ONE,
    expectMiddle,
    expectText,
    mapOf,
    openAt,
    press,
    red,
    share,
    viewerTest,
} from "../support/stories.js";

const ONE = { id: "one", name: "First" };
const TWO = { id: "two", name: "Second" };
const closed = (map) => ({ ...map, public_layers: [] });

const noticeOf = (page, name) => page.getByRole("heading", { name });

/** Each map has markers at two corners of a square, `reach` from the origin. */
function siteTest(name, { reach = 1000, ...setting }, story) {
    viewerTest(name, setting, async (context) => {
        const corners = [-reach, reach].map((at) => ({ id: `${at}`, x: at, y: at }));
        for (const { id } of setting.maps) {
            await mapOf(context.daemon, id).write("POST", "markers", corners);
        }
        await story(context);
    });
}

async function chooseMap(page, name) {
    await press(page, "Layers");
    await page.locator("#maps").selectOption(name);
    await page.getByRole("heading", { name }).waitFor();
}

siteTest(
    "a new default map opens whole, without the old choices",
    { maps: [ONE, TWO] },
    async (story) => {
        const { page, open, daemon } = story;
        await open("?layers=world#x=300&y=400&span=100");
        await expectText(page, "#coordinates", "x 300  y 400");
        await daemon.write("PUT", "default-map", { id: "two" });
        await page.getByRole("heading", { name: "Second" }).waitFor();
        await expectText(page, "#coordinates", "x 0  y 0");
        assert.equal(page.url(), daemon.url);
    },
);

siteTest(
    "the page follows a map that closes, goes and returns",
    { maps: [ONE, TWO], expected: /\b40[134]\b/ },
    async ({ page, open, daemon }) => {
        await openAt(page, open, "maps/two/");
        await daemon.configure([ONE, closed(TWO)]);
        await noticeOf(page, "This map is private").waitFor();
        await daemon.configure([ONE]);
        await noticeOf(page, "This map is not served any more").waitFor();
        await daemon.configure([ONE, TWO]);
        await page.locator("#zoom").waitFor();
    },
);

siteTest(
    "a private map leads on to a public one",
    { maps: [closed(ONE), TWO], expected: DENIALS },
    async ({ page, open, daemon }) => {
        const { token } = await share(daemon, ["*"], "two");
        for (const query of ["", `?token=${token}`]) {
            await open(query);
            await noticeOf(page, "This map is private").waitFor();
            await chooseMap(page, "Second");
            assert.equal(page.url(), `${daemon.url}maps/two/`);
        }
    },
);

siteTest(
    "a player who leaves a map comes back to their layer",
    { maps: [ONE, TWO] },
    async (story) => {
        const { page, open, daemon } = story;
        await pushSquare(mapOf(daemon, "one"), 128, red);
        await pushSquare(mapOf(daemon, "one"), 128, () => GREEN, "player.7");
        await open((await share(daemon, ["player.7"], "one")).link + ONE_TO_ONE);
        await expectMiddle(page, GREEN);

        await press(page, "Layers");
        await page.locator("#maps").press("ArrowDown");
        await page.locator("#open-map").waitFor();
        assert.equal(await page.title(), "First · chunkmap");
        await page.keyboard.press("Enter");
        await page.waitForURL(`${daemon.url}maps/two/`);
        await chooseMap(page, "First");
        await expectMiddle(page, GREEN);
    },
);

siteTest(
    "a small world has exact coordinates, and a scale bar in its own unit",
    { maps: [{ ...ONE, scale: 0.02, unit: "ft" }], reach: 20 },
    async ({ page, open }) => {
        await open("#x=0.29&y=1.15&span=0.6");
        await expectText(page, "#coordinates", "x 0.29  y 1.15");
        await expectText(page, "#scale", "0.1 ft");
        assert.equal((await page.locator("#scale").boundingBox()).width, 100);
    },
);

siteTest(
    "where z grows south, block z lies at y = -z - 1",
    { maps: [{ ...ONE, axes: { y: { name: "z", sign: -1 } } }] },
    async ({ page, open }) => {
        await open("#x=10&y=20&span=27");
        await expectText(page, "#coordinates", "x 10  z -20");
        await expectText(page, "#scale", "5 m");
        await page.mouse.move(390, 290); // Over the block whose corner is x 9, y 20.
        await expectText(page, "#coordinates", "x 9  z -21");
    },
);
