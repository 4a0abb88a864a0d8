// The minimap's own page, in a frame of another.

import assert from "node:assert/strict";
import { eventually, readScreen } from "../support/harness.js";
import { BLUE, DENIALS, mapOf, press, viewerTest } from "../support/stories.js";

const ME = { id: "me", x: 0, y: 0, heading: 90, icon: "player" };
const MAPS = [{ id: "one" }, { id: "two" }, { id: "closed", public_layers: [] }];

/** A blue page around the frame. `expectHeard` waits for the messages since its last call. */
async function embed({ page, open, daemon }, { source, attributes = "", scheme = "normal" }) {
    for (const { id } of MAPS) await mapOf(daemon, id).write("POST", "markers", [ME]);
    const body = `<html style="color-scheme: ${scheme}; background: rgb(${BLUE})">
        <link rel="icon" href="data:,"><body style="margin: 0">
        <iframe src="${source}" ${attributes} style="border: 0"></iframe>`;
    await page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body }));
    await open("host");
    await page.evaluate(() => {
        window.heard = [];
        addEventListener("message", ({ source, data }) => {
            if (source === frames[0]) window.heard.push(data.type);
        });
    });
    async function expectHeard(...types) {
        await eventually(page, () => page.evaluate(() => window.heard), types);
        await page.evaluate(() => (window.heard = []));
    }
    return { frame: page.frameLocator("iframe"), expectHeard };
}

const expectSeeThrough = (page) =>
    eventually(
        page,
        async () => (await readScreen(page, { x: 2, y: 2, width: 1, height: 1 }))(2, 2),
        BLUE,
    );

viewerTest(
    "it is transparent in any page, and fills a small frame",
    { maps: MAPS },
    async (story) => {
        const { page } = story;
        const otherOrigin = 'sandbox="allow-scripts"';
        for (const [colorScheme, host] of [
            ["light", { source: "minimap", scheme: "dark" }],
            ["light", { source: "minimap?scheme=dark", scheme: "dark", attributes: otherOrigin }],
            ["dark", { source: "minimap", attributes: otherOrigin }],
        ]) {
            await page.emulateMedia({ colorScheme });
            const { frame } = await embed(story, host);
            await frame.locator("#compass").waitFor();
            await expectSeeThrough(page);
            assert.equal((await frame.locator("#minimap").boundingBox()).height, 122);
        }
        const source = "minimap?compass=0&size=480";
        const { frame } = await embed(story, { source, attributes: 'width="600" height="400"' });
        await frame.locator("#minimap").waitFor();
        assert.equal((await frame.locator("#minimap").boundingBox()).height, 346);
    },
);

viewerTest(
    "its host always knows whether it is open",
    { maps: MAPS, expected: DENIALS },
    async (story) => {
        const { page, daemon } = story;
        const { frame, expectHeard } = await embed(story, {
            source: "minimap?size=160",
            attributes: 'width="700" height="500"',
        });
        await frame.locator("#minimap").click();
        await page.keyboard.press("Escape");
        await expectHeard("opened", "closed");
        assert.equal(await frame.locator(":focus").getAttribute("id"), "minimap");

        await page.keyboard.press("m");
        await daemon.write("PUT", "default-map", { id: "two" });
        await expectHeard("opened", "closed");
        await frame
            .getByText("two", { exact: true })
            .and(frame.locator("h1"))
            .waitFor({ state: "attached" });

        await frame.locator("#minimap").click();
        await press(frame, "Layers");
        await frame.locator("#maps").selectOption("one");
        await expectHeard("opened", "closed");
        await page.frames()[1].waitForURL(`${daemon.url}maps/one/minimap?size=160`);
        await frame.locator("#minimap").waitFor();
        await expectSeeThrough(page);

        await frame.locator("#minimap").click();
        await daemon.configure([{ id: "one", public_layers: [] }]);
        await frame.getByText("This map is private").waitFor();
        await press(frame, "Close the world map");
        await expectHeard("opened", "closed");
    },
);
