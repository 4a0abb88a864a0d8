// Choosing maps, layers and groups, and searching.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually, pushSquare, startDaemon, startProxy } from "./harness.js";
import {
    AWKWARD_NAME,
    BLUE,
    GREEN,
    REACH,
    RED,
    expectPixel,
    expectPlace,
    expectText,
    openDrawer,
    viewerTest,
} from "./stories.js";

const CLEAR = [0, 0, 0, 0];
const red = () => RED;

viewerTest("a party, and an overlay with its opacity", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    const expectSides = async (west, east) => {
        await expectPixel(page, "#tiles", [300, 300], west);
        await expectPixel(page, "#tiles", [500, 300], east);
    };
    await pushSquare(daemon, REACH, (x) => (x < 0 ? GREEN : CLEAR), "player.ann");
    await pushSquare(daemon, REACH, (x) => (x < 0 ? CLEAR : BLUE), "player.bo");
    const { token } = await daemon.write("POST", "tokens", { role: "read", layers: ["*"] });
    await open(`?token=${token}#x=0&y=0&span=600`);
    await expectSides(RED, RED);

    await openDrawer(page, "Layers");
    await page.getByLabel("ann").check();
    await expectSides(GREEN, CLEAR);
    await page.getByLabel("bo", { exact: true }).check();
    await expectSides(GREEN, BLUE);

    await pushSquare(daemon, REACH, () => [0, 0, 0, 255], "night");
    await page.getByRole("checkbox", { name: "night" }).check();
    await expectSides([0, 0, 0, 255], [0, 0, 0, 255]);
    await page.getByLabel("Opacity of night").fill("0");
    await expectSides(GREEN, BLUE);
    assert.equal(new URL(page.url()).searchParams.get("layers"), "night,player.bo,player.ann");
});

viewerTest("groups switch, and search finds names and places", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("POST", "markers", [
        { id: "a", name: AWKWARD_NAME, group: AWKWARD_NAME, x: 100, y: 0, color: "#0000c8" },
        { id: "b", name: "Café", x: -50, y: 70 },
    ]);
    await open("#x=0&y=0&span=300");
    await expectPixel(page, "#markers", [608, 300], BLUE);
    await openDrawer(page, "Layers");
    await page.getByLabel(AWKWARD_NAME).uncheck();
    await expectPixel(page, "#markers", [608, 300], CLEAR);

    for (const [text, name, place] of [
        ["o'neil 玩", AWKWARD_NAME, "x=100&y=0"],
        ["CAFE", "Café", "x=-50&y=70"],
        ["120, -40", "This place", "x=120&y=-40"],
        ["x 10 y 61 z 20", "This place", "x=10&y=20"],
    ]) {
        await openDrawer(page, "Search");
        await page.keyboard.insertText(text);
        await page.keyboard.press("Enter");
        await expectPlace(page, `#${place}&span=300`);
        await expectText(page, "#label-name", name);
    }
    assert.equal(await page.locator("img").count(), 0);
});

viewerTest("maps, their icons and axes, under a subpath", { colorAt: red }, async (story) => {
    const { t, page, daemon, allowRequestsTo } = story;
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-icons-"));
    t.after(() => rm(folder, { recursive: true }));
    const tile = await fetch(`${daemon.url}tiles/0/0/0`);
    await writeFile(join(folder, "crate.png"), Buffer.from(await tile.arrayBuffer()));
    const axes = { x: { name: "x", sign: 1 }, y: { name: "z", sign: -1 } };
    const maps = [
        { id: "one", name: "First", icons: folder, axes },
        { id: "two", name: "Second" },
    ];
    await writeFile(join(folder, "config.json"), JSON.stringify({ maps }));
    const site = await startDaemon(t, "--config", join(folder, "config.json"));
    await site.write("PUT", "maps/one/markers/a", { x: 0, y: 40, icon: "crate" });

    const proxy = await startProxy(t, site, "/games/atlas/");
    allowRequestsTo(proxy);
    await page.goto(proxy);
    await expectPixel(page, "#markers", [400, 300], RED);
    await page.mouse.move(400, 300);
    await expectText(page, "#label-place", "x 0  z -40");

    for (const { id, name } of [maps[1], maps[0]]) {
        await openDrawer(page, "Layers");
        await page.locator("#maps").selectOption(name);
        await page.waitForURL(`${proxy}maps/${id}/`);
        await eventually(page, () => page.title(), `${name} · chunkmap`);
    }
});

viewerTest("groups stay off, unless the address says otherwise", {}, async (story) => {
    const { page, open, daemon } = story;
    const [WEST, EAST] = [208, 608];
    const expectOnly = async (shown, hidden) => {
        await expectPixel(page, "#markers", [shown, 300], BLUE);
        await expectPixel(page, "#markers", [hidden, 300], CLEAR);
    };
    await daemon.write("POST", "markers", [
        { id: "west", group: AWKWARD_NAME, x: -100, y: 0, color: "#0000c8" },
        { id: "east", group: "east", x: 100, y: 0, color: "#0000c8" },
    ]);
    await pushSquare(daemon, 256, red);
    await open("#x=0&y=0&span=300");
    await openDrawer(page, "Layers");
    await page.getByLabel(AWKWARD_NAME).uncheck();
    await page.reload();
    await expectOnly(EAST, WEST);
    await open("?hide=east#x=0&y=0&span=300");
    await expectOnly(WEST, EAST);
});
