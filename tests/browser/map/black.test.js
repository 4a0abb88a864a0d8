// Whatever could leave the map black gives the best view that there is, and a line that says why.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually, newFolder, pushArea, pushSquare, readCanvas, startDaemon } from "../support/harness.js";
import {
    BLUE,
    CLEAR,
    DENIALS,
    GREEN,
    ONE_TO_ONE,
    RED,
    expectLine,
    expectMiddle,
    expectPixel,
    expectText,
    press,
    red,
    share,
    viewerTest,
} from "../support/stories.js";

const PUBLIC = { colorAt: red, reach: 128, expected: /\b40[013]\b/ };
const PRIVATE = { serve: ["--private"], expected: DENIALS };

viewerTest("layers that cannot be shown give way to the public map", PUBLIC, async (story) => {
    const { page, open, daemon } = story;
    await pushSquare(daemon, 128, () => BLUE, "player.8");
    for (const name of ["player.8", "wrold", "no/such"]) {
        await open(`?layers=${name}`);
        await expectMiddle(page, RED);
        await expectLine(
            page,
            RegExp(`“${name}” is private, or does not exist. Showing everything`),
        );
    }
    await open((await share(daemon, ["player.7"])).link);
    await expectMiddle(page, RED);
    await expectLine(page, /Nothing has been explored in the layer “player.7” yet/);
    await pushSquare(daemon, 128, () => GREEN, "player.7");
    await expectMiddle(page, GREEN);
    await expectLine(page, /./, false);
});

viewerTest("one's only layer cannot be unticked", PRIVATE, async ({ page, open, daemon }) => {
    await pushSquare(daemon, 128, () => GREEN, "player.ann");
    await open((await share(daemon, ["player.ann"])).link);
    await press(page, "Layers");
    await page.getByLabel("ann").click();
    await expectLine(page, /needs at least one layer/);
    await expectMiddle(page, GREEN);
    await eventually(page, () => page.getByLabel("ann").isChecked(), true);
    await press(page, "Share");
    await page.getByText("This map is private, so this link shows nothing").waitFor();
});

viewerTest("a new content key opens on its land", PUBLIC, async ({ page, open, daemon }) => {
    await pushSquare(daemon, 128, () => GREEN, "player.7");
    await open(`${(await share(daemon, ["player.7"])).link}#x=100&y=100&span=32`);
    await expectMiddle(page, GREEN);
    await daemon.write("PUT", "content-key", { key: "season 2" });
    await pushArea(daemon, [4096, 4096, 4224, 4224], () => BLUE);
    await expectMiddle(page, BLUE);
    await expectLine(page, /switched to another world, “season 2”/);
    await expectLine(page, /Nothing has been explored in the layer “player.7” yet/);
});

viewerTest("a dead link leads on to the public map", PUBLIC, async ({ page, open }) => {
    await open("?token=unknown&layers=player.7");
    await expectText(page, "#notice-title", "This link does not work any more");
    await press(page, "Open the public map");
    await page.locator("#zoom").waitFor();
    await expectMiddle(page, RED);
    await expectLine(page, /./, false);
});

viewerTest("it opens on the main land, and leads to a stray chunk", PUBLIC, async (story) => {
    const { page, open, daemon } = story;
    await pushArea(daemon, [500_000, 500_000, 500_016, 500_016], () => BLUE);
    await open();
    await expectPixel(page, "#tiles", [250, 150], RED);
    await expectLine(page, /more land far from here/);
    await press(page, "Show all");
    // The stray chunk is now less than a pixel, in the north-east corner, and has a badge.
    await expectText(page, "#coordinates", "x 249944  y 249944");
    await page.mouse.click(600, 100);
    await expectText(page, "#scale", "2 m");
    await eventually(page, async () => (await readCanvas(page, "#tiles"))(400, 300)[2] > 150, true);
});

viewerTest("more players than one request takes all show", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    const players = Array.from({ length: 34 }, (_, i) => i);
    const stripOf = (i) => [16 * i - 272, -32, 16 * i - 256, 32];
    await Promise.all(players.map((i) => pushArea(daemon, stripOf(i), red, `player.${i}`)));
    const shown = async () => {
        const colorAt = await readCanvas(page, "#tiles");
        return players.filter((i) => colorAt(136 + 16 * i, 300)[3] > 0).length;
    };
    await open((await share(daemon, ["player.*"])).link + ONE_TO_ONE);
    await eventually(page, shown, 34);
    await press(page, "Layers");
    await page.getByLabel("20", { exact: true }).uncheck();
    await eventually(page, shown, 33);
    await page.getByLabel("20", { exact: true }).check();
    await eventually(page, shown, 34);
});

viewerTest("only explored land has soft edges", PUBLIC, async (story) => {
    const { t, page, open, daemon, allowRequestsTo } = story;
    const file = join(await newFolder(t), "level.png");
    const picture = await fetch(`${daemon.url}view?x=0&y=0&span=128&width=128&height=128`);
    await writeFile(file, Buffer.from(await picture.arrayBuffer()));
    // In both views the land's eastern edge lies at 720.
    await open("#x=64&y=0&span=120");
    await expectMiddle(page, RED);
    await expectLine(page, /Loading/, false);
    assert.ok((await readCanvas(page, "#tiles"))(719, 300)[3] < 128);

    const level = await startDaemon(t, file);
    allowRequestsTo(level.url);
    await page.goto(`${level.url}#x=0&y=0&span=120`);
    await expectPixel(page, "#tiles", [719, 300], RED);
    await expectPixel(page, "#tiles", [720, 300], CLEAR);
});

viewerTest("shapes count towards the bounds", {}, async ({ page, open, daemon }) => {
    const line = [
        [0, 0],
        [4000, 0],
    ];
    await daemon.write("POST", "markers", [
        { id: "road", x: 0, y: 0, shape: { line } },
        { id: "zone", x: 0, y: 0, shape: { circle: 1000 } },
    ]);
    await open();
    await expectText(page, "#coordinates", "x 1500  y 0");
    await expectLine(page, /only markers to show/);
});
