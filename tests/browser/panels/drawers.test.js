// Choosing maps, layers and groups, and searching.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
    eventually,
    newFolder,
    pushSquare,
    startProxy,
    startWithMaps,
} from "../support/harness.js";
import {
    AWKWARD_NAME,
    BLUE,
    CLEAR,
    GREEN,
    REACH,
    RED,
    expectPixel,
    expectPlace,
    expectText,
    openAt,
    press,
    red,
    search,
    share,
    viewerTest,
} from "../support/stories.js";

viewerTest("a party, and an overlay with its opacity", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    const expectSides = async (west, east) => {
        await expectPixel(page, "#tiles", [300, 300], west);
        await expectPixel(page, "#tiles", [500, 300], east);
    };
    await pushSquare(daemon, REACH, (x) => (x < 0 ? GREEN : CLEAR), "player.ann");
    await pushSquare(daemon, REACH, (x) => (x < 0 ? CLEAR : BLUE), "player.bo");
    const { token } = await share(daemon, ["*"]);
    await open(`?token=${token}#x=0&y=0&span=600`);
    await expectSides(RED, RED);

    await press(page, "Layers");
    await page.getByLabel("ann").check();
    await expectSides(GREEN, CLEAR);
    await page.getByLabel("bo", { exact: true }).check();
    await expectSides(GREEN, BLUE);

    await pushSquare(daemon, REACH, () => [0, 0, 0, 255], "night");
    await page.getByRole("checkbox", { name: "night" }).check();
    await expectSides([0, 0, 0, 255], [0, 0, 0, 255]);
    await page.getByLabel("Opacity of night").fill("0");
    await expectSides(GREEN, BLUE);
    const query = "?layers=night,player.bo,player.ann&fade=night:0";
    await eventually(page, () => new URL(page.url()).search, query);
    await page.reload();
    await expectSides(GREEN, BLUE);
});

viewerTest("groups switch, and search finds names and places", { colorAt: red }, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("POST", "markers", [
        { id: "a", name: AWKWARD_NAME, group: AWKWARD_NAME, x: 100, y: 0, color: "#0000c8" },
        { id: "b", name: "Café", x: -50, y: 70 },
    ]);
    await open("#x=0&y=0&span=300");
    await expectPixel(page, "#markers", [608, 300], BLUE);
    await press(page, "Layers");
    await page.getByLabel(AWKWARD_NAME).uncheck();
    await expectPixel(page, "#markers", [608, 300], CLEAR);

    for (const [text, name, place] of [
        ["o'neil 玩", AWKWARD_NAME, "x=100&y=0&span=300&marker=world/a"],
        ["CAFE", "Café", "x=-50&y=70&span=300&marker=world/b"],
        ["120, -40", "This place", "x=120&y=-40&span=300&pin=120,-40"],
    ]) {
        await search(page, text);
        await expectPlace(page, `#${place}`);
        await expectText(page, "#label-name", name);
    }
    assert.equal(await page.locator("img").count(), 0);
});

viewerTest(
    "maps, their icons and axes, under a subpath",
    { colorAt: red, expected: /404/ },
    async (story) => {
        const { t, page, daemon, allowRequestsTo } = story;
        const folder = await newFolder(t);
        const tile = await fetch(`${daemon.url}tiles/0/0/0`);
        await writeFile(join(folder, "crate.png"), Buffer.from(await tile.arrayBuffer()));
        const axes = { x: { name: "x", sign: 1 }, y: { name: "z", sign: -1 } };
        const maps = [
            { id: "one", name: "First", icons: folder, axes },
            { id: "two", name: "Second" },
        ];
        const site = await startWithMaps(t, maps);
        await site.write("PUT", "maps/one/markers/a", { x: 0, y: 40, icon: "crate" });

        const { url: proxy } = await startProxy(t, site, "/games/atlas/");
        allowRequestsTo(proxy);
        await page.goto(proxy);
        await expectPixel(page, "#markers", [400, 300], RED);
        await page.mouse.move(400, 300);
        await expectText(page, "#label-place", "x 0  z -40");

        for (const { id, name } of [maps[1], maps[0]]) {
            await press(page, "Layers");
            await page.locator("#maps").selectOption(name);
            await page.waitForURL(`${proxy}maps/${id}/`);
            await eventually(page, () => page.title(), `${name} · chunkmap`);
        }

        await page.goto(`${proxy}maps/nope`);
        await page.getByRole("heading", { name: "There is no such map" }).waitFor();
        await page.getByRole("link").click();
        await page.waitForURL(proxy);
    },
);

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
    await press(page, "Layers");
    await page.getByLabel(AWKWARD_NAME).uncheck();
    await open("maps/main/#x=0&y=0&span=300");
    await expectOnly(EAST, WEST);
    assert.equal(new URL(page.url()).searchParams.get("hide"), AWKWARD_NAME);
    await open("?hide=east#x=0&y=0&span=300");
    await expectOnly(WEST, EAST);
});

viewerTest("search drops a deleted marker, and takes typing anywhere", {}, async (story) => {
    const { page, open, daemon } = story;
    const results = () => page.locator("#results span").allTextContents();
    await daemon.write("POST", "markers", [
        { id: "camp a", x: 0, y: 0 },
        { id: "camp w", x: 10, y: 0 },
        { id: "camp d", x: 900, y: 900 },
    ]);
    await openAt(page, open, "#x=0&y=0&span=300");
    await press(page, "Search");
    await page.keyboard.type("camp ");
    await page.keyboard.press("ArrowDown");
    await daemon.write("DELETE", "markers/camp w");
    await eventually(page, results, ["camp a", "camp d"]);
    assert.match(await page.locator(":focus").textContent(), /camp a/);
    await page.keyboard.type("d");
    await eventually(page, results, ["camp d"]);
    assert.equal(await page.textContent("#coordinates"), "x 0  y 0");

    await page.locator("#search").fill("1200 - 700");
    await page.getByText("That is not clearly one place").waitFor();
});
