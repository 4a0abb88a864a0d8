// The readout of the block under the cursor, and the grid of chunks and regions.

import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { eventually, readCanvas } from "../support/harness.js";
import { chunkOf, saveWorld } from "../support/minecraft.js";
import { PHONE, expectText, press, red, viewerTest } from "../support/stories.js";

const folder = await mkdtemp(join(tmpdir(), "chunkmap-browser-"));
after(() => rm(folder, { recursive: true }));
const serve = [
    await saveWorld(
        folder,
        chunkOf(3, () => "minecraft:sand", "minecraft:desert"),
        chunkOf(4, () => "minecraft:snow_block", "minecraft:snowy_taiga"),
    ),
];

const whenRead = (page, daemon) =>
    eventually(page, async () => (await fetch(`${daemon.url}ready`)).ok, true);

// Thirty screen pixels make a block, and the origin is at 160, 60.
const CLOSE = "#x=8&y=-8&span=20";

viewerTest("the readout follows the cursor", { serve }, async ({ page, open, daemon }) => {
    await whenRead(page, daemon);
    await open(CLOSE);
    await expectText(page, "#column", "y 63 · Sand · Desert");
    await page.mouse.move(645, 300);
    await expectText(page, "#column", "y 79 · Snow block · Snowy taiga");
    await daemon.write("DELETE", "chunks?area=16,-16,32,0");
    await page.locator("#column").waitFor({ state: "hidden" });
    await page.mouse.move(400, 300);
    await expectText(page, "#column", "y 63 · Sand · Desert");
    await page.mouse.move(140, 300);
    await page.locator("#column").waitFor({ state: "hidden" });
});

viewerTest("a phone's readout fits its screen", { serve, device: PHONE }, async (story) => {
    const { page, open, daemon } = story;
    await whenRead(page, daemon);
    await open("#x=24&y=-8&span=20");
    await expectText(page, "#column", "y 79 · Snow block · Snowy taiga");
    const readout = await page.locator("#column").boundingBox();
    assert.ok(readout.x + readout.width < (await page.locator("#zoom").boundingBox()).x);
});

viewerTest("the grid is a toggle that the address keeps", { serve }, async (story) => {
    const { page, open, daemon } = story;
    await whenRead(page, daemon);
    await open(CLOSE);
    await press(page, "Layers");
    await page.getByLabel("Chunks and regions").check();
    await page.waitForURL(/grid=1/);
    await page.reload();
    await page.locator("#grid").waitFor();
    const alphas = async () => {
        const colorAt = await readCanvas(page, "#grid");
        return [160, 400, 640].map((x) => colorAt(x, 300)[3]);
    };
    await eventually(page, alphas, [255, 0, 0x55]);
    await page.goto(`${page.url().split("#")[0]}#x=200&y=-200&span=20`);
    const isNamed = async () => {
        const colorAt = await readCanvas(page, "#grid");
        return Array.from({ length: 40 }, (_, x) => `${colorAt(x, 86)}`).includes(
            "255,255,255,255",
        );
    };
    await eventually(page, isNamed, true);
    await press(page, "Layers");
    await page.getByLabel("Chunks and regions").uncheck();
    await page.locator("#grid").waitFor({ state: "hidden" });
    await page.goBack();
    await page.locator("#grid").waitFor();
});

viewerTest("a map of pushed chunks offers no grid", { colorAt: red, reach: 16 }, async (story) => {
    await story.open("?grid=1");
    await press(story.page, "Layers");
    await story.page.getByLabel("Everything explored").waitFor();
    assert.ok(await story.page.locator("#grid-choice").isHidden());
    assert.ok(await story.page.locator("#grid").isHidden());
});
