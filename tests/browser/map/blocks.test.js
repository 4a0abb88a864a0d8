// The readout of the block under the cursor, and the grid of chunks and regions.

import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { eventually, readCanvas } from "../support/harness.js";
import { PHONE, expectText, press, red, viewerTest } from "../support/stories.js";

const SECTOR = 4096;
const [BYTE, INT, STRING, LIST, COMPOUND] = [1, 3, 8, 9, 10];

const int = (value) => [value >> 24, value >> 16, value >> 8, value];
const string = (text) => [0, text.length, ...Buffer.from(text)];
const field = (tag, name, value) => [tag, ...string(name), ...value];
const compound = (name, ...fields) => field(COMPOUND, name, [...fields.flat(), 0]);
const listOfOne = (name, tag, item) => field(LIST, name, [tag, ...int(1), ...item]);

/** One section of a single block, which needs no indices. */
function chunkOf(y, block, biome) {
    const section = [
        ...field(BYTE, "Y", [y]),
        ...compound(
            "block_states",
            listOfOne("palette", COMPOUND, [...field(STRING, "Name", string(block)), 0]),
        ),
        ...compound("biomes", listOfOne("palette", STRING, string(biome))),
        0,
    ];
    return compound(
        "",
        field(INT, "DataVersion", int(2865)),
        field(STRING, "Status", string("full")),
        listOfOne("sections", COMPOUND, section),
    );
}

/** The chunks lie in a row from the origin eastwards, uncompressed. */
async function writeWorld(...chunks) {
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-browser-"));
    after(() => rm(folder, { recursive: true }));
    const file = Buffer.alloc((2 + chunks.length) * SECTOR);
    chunks.forEach((chunk, i) => {
        file.set(int(((2 + i) << 8) | 1), 4 * i);
        file.set([...int(chunk.length + 1), 3, ...chunk], (2 + i) * SECTOR);
    });
    await mkdir(join(folder, "region"));
    await writeFile(join(folder, "region", "r.0.0.mca"), file);
    return folder;
}

const serve = [
    await writeWorld(
        chunkOf(3, "minecraft:sand", "minecraft:desert"),
        chunkOf(4, "minecraft:snow_block", "minecraft:snowy_taiga"),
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
