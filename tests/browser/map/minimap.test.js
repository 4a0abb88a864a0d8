// The minimap, the compass, their settings, and the page that holds only them.

import assert from "node:assert/strict";
import { eventually, readCanvas } from "../support/harness.js";
import {
    BLUE,
    CLEAR,
    GREEN,
    expectCanvas,
    expectLine,
    expectPixel,
    expectPlace,
    expectText,
    openAt,
    press,
    quadrants,
    viewerTest,
} from "../support/stories.js";

// One block to a pixel, with the followed marker at 100, 100.
const SMALL = "?size=200&span=200";
const FACE = { selector: "#minimap-tiles", width: 200, height: 200 };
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
    await press(page, "Minimap settings");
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
    await press(page, "Minimap settings");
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
    await press(page, "Minimap settings");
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
    await expectPlace(page, "#x=552&y=0&span=600");
    await page.evaluate(() => (window.pad.buttons[1] = { pressed: true, value: 1 }));
    await page.locator("#map").waitFor({ state: "hidden" });
});

minimapTest("a followed marker that lapses is waited for", async ({ page, open, daemon }) => {
    await daemon.write("PUT", "markers/other", { ...ME, id: "other", name: "Other", x: 300 });
    await openAt(page, open, "#x=50&y=0&span=300");
    await page.keyboard.press("Space");
    await expectPlace(page, "#x=0&y=0&span=300");
    await daemon.write("PUT", "markers/me", { ...ME, ttl: 0.1 });
    await expectLine(page, /Me is no longer on the map/);
    await expectText(page, "#position", "Me, last seen atx 0  y 0");
    assert.equal(await page.textContent("#coordinates"), "x 0  y 0");

    await daemon.write("PUT", "markers/me", { ...ME, y: 40 });
    await expectPlace(page, "#x=0&y=40&span=300");
    await daemon.write("DELETE", "markers/me");
    await press(page, "Follow another");
    await expectText(page, "#position-name", "Other");
});

minimapTest("it opens on a player who is online", async ({ page, open, daemon }) => {
    await daemon.write("PUT", "markers/other", { ...ME, id: "other", name: "Other", ttl: 600 });
    await open();
    await expectText(page, "#position-name", "Other");
});

minimapTest("a crowd of players keeps its badges and names", async ({ page, open, daemon }) => {
    const spot = (i) => ({ x: 18 * (i % 9) - 80, y: 18 * Math.floor(i / 9) - 90 });
    const crowd = Array.from({ length: 44 }, (_, i) => {
        return { id: `p${i}`, name: `Player ${i}`, icon: "player", color: "#0000c8", ...spot(i) };
    });
    const bed = { id: "bed", group: "beds", name: "Bed", x: 0, y: 60, color: "#00c800" };
    await daemon.write("POST", "markers", [...crowd, bed]);
    await open(`${SMALL}#x=0&y=0&span=300`);
    // These lie beyond a dot's reach, and within a badge's.
    await expectPixel(page, "#markers", [240 - 9, 480], BLUE);
    await expectPixel(page, "#minimap-markers", [92 + 6, 154], BLUE);
    const colorAt = await readCanvas(page, "#markers");
    const underMe = Array.from({ length: 16 }, (_, i) => colorAt(392 + i, 323));
    assert.ok(
        underMe.some(([r, , , alpha]) => r > 200 && alpha > 200),
        "the followed one is named",
    );
    assert.deepEqual(colorAt(408, 180), CLEAR, "the bed has made room");
});

minimapTest("edge markers on one bearing stand side by side", async ({ page, open, daemon }) => {
    await daemon.write("POST", "markers", [
        { id: "a", x: 400, y: 1, edge: true, color: "#0000c8" },
        { id: "b", x: 400, y: -1, edge: true, color: "#00c800" },
    ]);
    await open(SMALL);
    await expectPixel(page, "#compass", [87, 26], BLUE);
    await expectPixel(page, "#compass", [112, 26], GREEN);
    await daemon.write("PATCH", "markers/me", { heading: 230 });
    await expectPixel(page, "#compass", [7, 26], BLUE);
    await expectPixel(page, "#compass", [32, 26], GREEN);
});

minimapTest("two tabs keep each other's settings", async ({ page, open }) => {
    const other = await page.context().newPage();
    await openAt(page, open, "");
    await other.goto(page.url());
    for (const [tab, label] of [
        [page, "Square"],
        [other, "Turn with the heading"],
    ]) {
        await tab.bringToFront();
        await press(tab, "Minimap settings");
        await tab.getByLabel(label).check();
    }
    await other.reload();
    await press(other, "Minimap settings");
    assert.ok(await other.getByLabel("Square").isChecked());
    assert.ok(await other.getByLabel("Turn with the heading").isChecked());
});

minimapTest("the address may say off, and is told of what is not understood", async (story) => {
    const { page, open } = story;
    await open(`${SMALL}&rotate=off&compass=No&shape=oval`);
    await expectLine(page, /Not understood in the address: shape=oval\./);
    assert.deepEqual(await placeOnRim(page, "#north"), [100, 0]);
    assert.equal(await page.locator("#compass").isVisible(), false);
});
