// Floors, and changes to a layer while the page is open.

import assert from "node:assert/strict";
import { test } from "node:test";
import { floorAt, floorsAmong } from "../../../server/viewer/map/floors.js";
import { eventually, pushSquare } from "../support/harness.js";
import { becomeOperator } from "../support/players.js";
import {
    BLUE,
    CLEAR,
    GREEN,
    ONE_TO_ONE,
    RED,
    SMALL_PHONE,
    expectLine,
    expectMiddle,
    expectPixel,
    expectText,
    expectTouchTargets,
    openAt,
    press,
    red,
    search,
    viewerTest,
} from "../support/stories.js";

const HOUSE = { maps: [{ id: "house", public_layers: ["*"] }] };
const ME = { id: "me", x: 0, y: 0, height: 1, icon: "player", targets: ["minimap"] };
const MARKER_AT = [508, 300];

/** The cellar is blue and small, the hall red and the attic green. The attic has a marker. */
async function build(daemon) {
    for (const [name, floor, reach, color] of [
        ["attic", [4, 8], 128, GREEN],
        ["cellar", [-4, 0], 32, BLUE],
        ["hall", [0, 4], 128, RED],
    ]) {
        await pushSquare(daemon, reach, () => color, name);
        await daemon.write("PATCH", `layers/${name}`, { floor, title: `The ${name}` });
    }
    await daemon.write("PUT", "markers/chest?layer=attic", { x: 100, y: 0, color: "#0000c8" });
}

viewerTest("one floor shows at a time, with its markers", HOUSE, async (story) => {
    const { page, open, daemon } = story;
    const expectAddress = (rest) => eventually(page, () => page.url(), daemon.url + rest);
    await build(daemon);
    await open("#x=0&y=0&span=200");
    await expectMiddle(page, RED);
    await expectPixel(page, "#markers", [708, 300], CLEAR);
    await press(page, "Floor up");
    await expectMiddle(page, GREEN);
    await expectPixel(page, "#markers", [708, 300], BLUE);

    await page.getByLabel("Floor", { exact: true }).selectOption("The cellar");
    await expectAddress("?floor=cellar#x=0&y=0&span=200");
    await expectMiddle(page, BLUE);
    await expectPixel(page, "#tiles", [600, 300], CLEAR);
    await page.reload();
    await expectMiddle(page, BLUE);
    await page.keyboard.press("r");
    await expectMiddle(page, RED);
    await expectAddress("?floor=hall#x=0&y=0&span=200");
    await page.goBack();
    await expectMiddle(page, BLUE);

    await search(page, "chest");
    await expectMiddle(page, GREEN);
    await page.getByRole("tooltip").getByText("chest").waitFor();
    await open("?floor=roof");
    await expectLine(page, /^There is no floor “roof” to show\.$/);
    await expectMiddle(page, RED);
});

viewerTest("the minimap is on the followed marker's floor", HOUSE, async (story) => {
    const { page, open, daemon } = story;
    await build(daemon);
    await daemon.write("POST", "markers", [ME]);
    await open("?size=200&span=250#x=0&y=0&span=200");
    await expectPixel(page, "#minimap-tiles", [100, 100], RED);
    await expectPixel(page, "#minimap-markers", [185, 100], CLEAR);
    await daemon.write("PATCH", "markers/me", { height: 4 });
    await expectPixel(page, "#minimap-tiles", [100, 100], GREEN);
    await expectPixel(page, "#minimap-markers", [185, 100], BLUE);
    await expectMiddle(page, RED);

    await page.keyboard.press("Space");
    await expectMiddle(page, GREEN);
    await daemon.write("PATCH", "markers/me", { height: -30 });
    await expectMiddle(page, BLUE);
    await expectPixel(page, "#minimap-tiles", [100, 100], BLUE);
});

viewerTest("the switch suits a phone", { ...HOUSE, device: SMALL_PHONE }, async (story) => {
    const { page, open, daemon } = story;
    await build(daemon);
    await daemon.write("POST", "markers", [ME]);
    await open();
    await page.locator("#compass").waitFor();
    await expectTouchTargets(page);
    const [floors, hud] = await Promise.all(
        ["#floors", "#hud"].map((selector) => page.locator(selector).boundingBox()),
    );
    assert.ok(floors.x + floors.width < hud.x - 10, "it keeps clear of the minimap's letters");
});

viewerTest("a layer's title, floor, rule and end show at once", HOUSE, async (story) => {
    const { page, open, daemon } = story;
    await pushSquare(daemon, 512, (x) => (x & 1 ? RED : BLUE));
    await pushSquare(daemon, 128, red, "night");
    await daemon.write("PUT", "markers/owl?layer=night", { x: 100, y: 0, color: "#0000c8" });
    await open(`?layers=night,world${ONE_TO_ONE}`);
    await expectPixel(page, "#markers", MARKER_AT, BLUE);
    await press(page, "Layers");
    await daemon.write("PATCH", "layers/night", { title: "<b>After dark" });
    await page.getByRole("checkbox", { name: "<b>After dark" }).waitFor();
    await daemon.write("DELETE", "layers/night");
    await page.getByRole("checkbox", { name: "After dark" }).waitFor({ state: "detached" });
    await expectPixel(page, "#markers", MARKER_AT, CLEAR);
    await expectLine(page, /“night”/);

    await open();
    await expectMiddle(page, BLUE);
    await daemon.write("PATCH", "layers/world", { reduce: "mean", title: "Town", floor: [0, 9] });
    await expectMiddle(page, [100, 0, 100, 255]);
    await expectText(page, "#map-facts", "Town · 4,096 chunks");
    await daemon.write("PATCH", "layers/sewers", { floor: [-9, 0] });
    await press(page, "Floor down");
    await expectMiddle(page, CLEAR);
    await expectLine(page, /This floor has no land here/);
});

test("a height between floors belongs to the nearest, and a shared one to the upper", () => {
    const floors = floorsAmong([
        { name: "roof", floor: [10, 12] },
        { name: "roads", floor: null },
        { name: "upper", floor: [3, 6] },
        { name: "lower", floor: [0, 3] },
    ]);
    assert.deepEqual(
        [-5, 2.9, 3, 7, 9, 99].map((height) => floorAt(floors, height).name),
        ["lower", "lower", "upper", "upper", "roof", "roof"],
    );
});

viewerTest("a marker is made, drawn and named on one floor", HOUSE, async (story) => {
    const { page, open, daemon } = story;
    await build(daemon);
    await daemon.write("PUT", "markers/cat?layer=hall", {
        ...ME,
        id: "cat",
        targets: ["map"],
        x: -100,
        color: "#0000c8",
        icon: "pin",
        ttl: 600,
    });
    await daemon.write("PUT", "markers/far?layer=notes", { x: 0, y: 600 });
    await open();
    await becomeOperator(page, daemon, ["notes"]);
    await openAt(page, open, `?follow=hall/cat${ONE_TO_ONE}`);
    await expectPixel(page, "#markers", [308, 300], BLUE);
    await daemon.write("PATCH", "markers/cat?layer=hall", { height: 5 });
    await expectPixel(page, "#markers", [308, 300], CLEAR);
    await press(page, "Floor up");
    await expectPixel(page, "#markers", [308, 300], BLUE);

    await page.mouse.click(600, 400, { button: "right" });
    await page.keyboard.type("Trunk");
    await press(page, "Save");
    await expectText(page, "#label-place", "x 200  y -100 · The attic");
    await press(page, "Search");
    await page.keyboard.type("Trunk");
    await expectText(page, "#results small", "x 200  y -100 · The attic");
});
