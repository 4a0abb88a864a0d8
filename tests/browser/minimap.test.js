// The minimap, the compass, their settings, and the page that holds only them.

import assert from "node:assert/strict";
import { eventually, readCanvas } from "./harness.js";
import {
    BLUE,
    GREEN,
    expectCanvas,
    expectPixel,
    expectPlace,
    expectText,
    openAt,
    openDrawer,
    quadrants,
    viewerTest,
} from "./stories.js";

// One block to a pixel, with the followed marker at 100, 100.
const SMALL = "?size=200&span=200";
const FACE = { selector: "#minimap-tiles", width: 200, height: 200 };
const CLEAR = [0, 0, 0, 0];
const ME = { id: "me", name: "Me", x: 0, y: 0, heading: 90, icon: "player" };

const minimapTest = (name, story) =>
    viewerTest(name, { colorAt: quadrants }, async (context) => {
        await context.daemon.write("POST", "markers", [ME]);
        await story(context);
    });

async function placeOnRim(page, letter) {
    const [face, box] = await Promise.all(
        ["#minimap", letter].map((selector) => page.locator(selector).boundingBox()),
    );
    return [box.x + box.width / 2 - face.x, box.y + box.height / 2 - face.y].map(Math.round);
}

minimapTest("it follows its marker, north up or turning", async ({ page, open, daemon }) => {
    const arrowAngle = () => page.locator("#arrow").evaluate((arrow) => arrow.style.rotate);
    await open(SMALL);
    await expectCanvas(page, (x, y) => quadrants(x - 100, 99 - y), FACE);
    assert.deepEqual(await placeOnRim(page, "#north"), [100, 0]);
    assert.equal(await arrowAngle(), "90deg");

    await daemon.write("PATCH", "markers/me", { x: 30 });
    await expectText(page, "#position-place", "x 30  y 0");
    await openDrawer(page, "Minimap settings");
    await page.getByLabel("Turn with the heading").check();
    await expectCanvas(page, (x, y) => quadrants(129 - y, 99 - x), FACE);
    assert.deepEqual(await placeOnRim(page, "#north"), [0, 100]);
    assert.equal(await arrowAngle(), "0deg");
});

minimapTest("the rim, the gates and the compass", async ({ page, open, daemon }) => {
    await daemon.write("POST", "markers", [
        { id: "far", x: 400, y: 0, edge: true, color: "#0000c8" },
        { id: "too-far", x: 0, y: 50, max_distance: 40 },
        { id: "too-near", x: 0, y: -50, min_distance: 60 },
        { id: "within", x: -50, y: 0, min_distance: 40, max_distance: 60, color: "#00c800" },
    ]);
    await open(SMALL);
    await expectPixel(page, "#minimap-markers", [189, 100], BLUE);
    const colorAt = await readCanvas(page, "#minimap-markers");
    assert.deepEqual(
        [colorAt(55, 100), colorAt(100, 50), colorAt(100, 150)],
        [GREEN, CLEAR, CLEAR],
    );

    await expectPixel(page, "#compass", [104, 26], BLUE);
    await daemon.write("PATCH", "markers/me", { heading: 40 });
    await expectPixel(page, "#compass", [154, 26], BLUE);
    await daemon.write("PATCH", "markers/me", { heading: 230 });
    await expectPixel(page, "#compass", [16, 26], BLUE);
});

minimapTest("settings show at once and are remembered", async ({ page, open }) => {
    const look = () =>
        page.locator("#minimap").evaluate((minimap) => ({
            size: minimap.clientWidth,
            shape: minimap.dataset.shape,
            opacity: minimap.parentElement.style.opacity,
            compass: !document.getElementById("compass").hidden,
        }));
    const chosen = { size: 160, shape: "square", opacity: "0.5", compass: false };
    await open();
    await openDrawer(page, "Minimap settings");
    await page.getByLabel("Square").check();
    await page.getByLabel("Size").fill("160");
    await page.getByLabel("Opacity").fill("0.5");
    await page.getByLabel("Show the compass").uncheck();
    await page.getByRole("slider", { name: "Zoom" }).press("Home");
    await eventually(page, look, chosen);

    await page.reload();
    await eventually(page, look, chosen);
    await expectPixel(page, "#minimap-tiles", [100, 60], GREEN);
    await expectPixel(page, "#minimap-tiles", [80, 5], CLEAR);
    await openDrawer(page, "Minimap settings");
    await page.getByLabel("Show the minimap").uncheck();
    await page.locator("#minimap").waitFor({ state: "hidden" });
});

minimapTest("Space returns to the marker, and a click follows another", async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("PUT", "markers/camp", { x: -100, y: 0 });
    await openAt(page, open, "#x=200&y=200&span=300");
    await page.keyboard.press("Space");
    await expectPlace(page, "#x=0&y=0&span=300");
    await daemon.write("PATCH", "markers/me", { y: 50 });
    await expectPlace(page, "#x=0&y=50&span=300");

    await page.mouse.click(200, 400);
    await page.getByRole("button", { name: "Follow", exact: true }).click();
    await expectText(page, "#position-name", "camp");
    await expectPlace(page, "#x=-100&y=0&span=300");
});

minimapTest("a gamepad pans and closes the map", async ({ page, open }) => {
    await openAt(page, open, "#x=0&y=0&span=600");
    // Chromium cannot emulate one.
    await page.evaluate(() => {
        window.pad = { axes: [1, 0, 0, 0], buttons: [] };
        navigator.getGamepads = () => [null, window.pad];
        dispatchEvent(new Event("gamepadconnected"));
    });
    await expectPlace(page, "#x=553&y=0&span=600");
    await page.evaluate(() => (window.pad.buttons[1] = { pressed: true, value: 1 }));
    await page.locator("#map").waitFor({ state: "hidden" });
});

minimapTest("its own page is transparent and tells its host", async ({ page, open }) => {
    const body = `<link rel="icon" href="data:,">
        <iframe src="maps/main/minimap" width="700" height="500"></iframe>`;
    await page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body }));
    await open("host");
    await page.evaluate(() => {
        window.heard = [];
        addEventListener("message", ({ data }) => window.heard.push(data.type));
    });
    const frame = page.frameLocator("iframe");
    await frame.locator("#minimap").waitFor();
    const background = (body) => getComputedStyle(body).backgroundColor;
    assert.equal(await frame.locator("body").evaluate(background), "rgba(0, 0, 0, 0)");
    assert.equal(await frame.locator("#map").isVisible(), false);

    await page.locator("iframe").focus();
    await page.keyboard.press("m");
    await frame.locator("#map").waitFor();
    await page.keyboard.press("Escape");
    await eventually(page, () => page.evaluate(() => window.heard), ["opened", "closed"]);
});
