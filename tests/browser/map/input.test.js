// Fingers and the keyboard.

import assert from "node:assert/strict";
import { eventually, pushSquare } from "../support/harness.js";
import {
    SMALL_PHONE,
    expectFocus,
    expectText,
    expectTouchTargets,
    openAt,
    press,
    red,
    search,
    share,
    viewerTest,
} from "../support/stories.js";

const ME = { id: "me", x: 0, y: 0, heading: 90, icon: "player" };
const ON_A_PHONE = { colorAt: red, reach: 256, device: SMALL_PHONE };

viewerTest("on a phone the middle is free, and counts", ON_A_PHONE, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("POST", "markers", [ME]);
    await openAt(page, open, "#x=20&y=30&span=375");
    await page.locator("#compass").waitFor();
    const hud = await page.locator("#hud").boundingBox();
    assert.ok(hud.x > 375 / 2 + 22, `the minimap begins at ${hud.x}`);
    await page.touchscreen.tap(60, 300);
    await expectFocus(page, "map");
    assert.equal(await page.textContent("#coordinates"), "x 20  y 30");

    const input = await page.context().newCDPSession(page);
    const centre = { x: hud.x + hud.width / 2, y: hud.y + hud.width / 2 };
    for (const [type, ...offsets] of [
        ["touchStart", -10, 10],
        ["touchMove", -30, 30],
        ["touchMove", -40, 40],
        ["touchEnd"],
    ]) {
        const touchPoints = offsets.map((offset) => ({ x: centre.x + offset, y: centre.y }));
        await input.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await press(page, "Minimap settings");
    await eventually(page, () => page.inputValue("#minimap-zoom"), "-6");
    assert.equal(await page.evaluate(() => visualViewport.scale), 1);
});

/** Names the panels on show that leave the screen, or lie on each other. */
function collisions(panels) {
    const boxes = panels.map((panel) => [panel.id, panel.getBoundingClientRect()]);
    const isOut = (a) => a.x < 0 || a.y < 0 || a.right > innerWidth || a.bottom > innerHeight;
    const meet = (a, b) => a.x < b.right && b.x < a.right && a.y < b.bottom && b.y < a.bottom;
    return boxes.flatMap(([id, box], i) => [
        ...(isOut(box) ? [id] : []),
        ...boxes.slice(0, i).flatMap(([other, its]) => (meet(box, its) ? `${id} ${other}` : [])),
    ]);
}

const WITH_A_PAST = { ...ON_A_PHONE, reach: 16, serve: ["--public-history"] };

viewerTest("no panel covers another, on any screen", WITH_A_PAST, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("POST", "markers", [ME]);
    await daemon.write("POST", "moments", {});
    await openAt(page, open);
    await page.locator("#compass").waitFor();
    const panels = page.locator(":is(#heading, #hud, #zoom, #scale, #readout, #timeline):visible");
    for (const [width, height] of [
        [375, 553],
        [375, 667],
        [667, 375],
        [700, 900],
        [1366, 650],
    ]) {
        await page.setViewportSize({ width, height });
        await eventually(page, () => panels.evaluateAll(collisions), []);
        await press(page, "History");
        await press(page, "Changes");
        await eventually(page, () => panels.evaluateAll(collisions), []);
        await press(page, "Close the timeline");
    }
});

viewerTest("drawers close by touch, and every target fits a finger", ON_A_PHONE, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("POST", "markers", [ME]);
    await pushSquare(daemon, 16, red, "night");
    await openAt(page, open, (await share(daemon, ["*"])).link);
    for (const name of ["Search", "Layers", "Minimap settings", "Share"]) {
        await page.getByRole("button", { name, exact: true }).tap();
        await expectTouchTargets(page);
        await page.getByRole("button", { name: "Close the drawer" }).tap();
        assert.equal(await page.locator(".drawer:visible").count(), 0);
    }
    await page.getByRole("button", { name: "Search" }).tap();
    await page.touchscreen.tap(180, 500);
    await page.locator("#search").waitFor({ state: "hidden" });
});

viewerTest("the focus is always somewhere, and shows", {}, async ({ page, open, daemon }) => {
    await open();
    await expectText(page, "#notice-title", "Nothing to show yet");
    await page.keyboard.press("Escape");
    await daemon.write("POST", "markers", [ME, { id: "camp", x: 100, y: 0 }]);
    await page.locator("#map").waitFor();

    await search(page, "camp");
    await expectFocus(page, "map");
    const ring = (map) => getComputedStyle(map, "::after").boxShadow;
    assert.match(await page.locator("#map").evaluate(ring), /inset/);
    await page.locator("#follow").waitFor();
    await page.locator("#follow").focus();
    const isOutlined = (button) => {
        const { outlineStyle, outlineColor, backgroundColor } = getComputedStyle(button);
        return outlineStyle === "solid" && outlineColor !== backgroundColor;
    };
    assert.ok(await page.locator("#follow").evaluate(isOutlined));
    await page.keyboard.press("Enter");
    await expectFocus(page, "map");

    await page.getByRole("button", { name: "Layers", exact: true }).press("Enter");
    await expectFocus(page, "layers-drawer");
    for (const [key, focused] of [
        ["Escape", "Layers"],
        ["Escape", "open"],
        ["Enter", "map"],
    ]) {
        await page.keyboard.press(key);
        await expectFocus(page, focused);
    }
});
