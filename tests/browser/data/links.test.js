// What a link promises, and what Back undoes.

import assert from "node:assert/strict";
import { eventually, pushSquare } from "../support/harness.js";
import { report, signIn } from "../support/players.js";
import {
    DENIALS,
    ONE_TO_ONE,
    RED,
    expectMiddle,
    expectPlace,
    expectText,
    mapOf,
    openAt,
    press,
    red,
    search,
    share,
    viewerTest,
} from "../support/stories.js";

const LAND = { colorAt: red, reach: 320, expected: DENIALS };
const PRIVATE = { ...LAND, serve: ["--private"] };

const expectChecked = (page, name, isChecked) =>
    eventually(page, () => page.getByRole("checkbox", { name }).isChecked(), isChecked);

viewerTest("signing in keeps the link's place and moment, in every tab", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0 });
    const { id } = await daemon.write("POST", "moments", { name: "Then" });
    const tab = await page.context().newPage();
    await tab.goto(`${daemon.url}#x=0&y=0&span=100`);
    await expectText(tab, "#notice-title", "This map is private");
    await open(`?at=${id}#x=20&y=10&span=100&pin=20,10`);
    await signIn(page, daemon, "ann", "Ann");
    await expectText(page, "#label-place", "x 20  y 10");
    await expectPlace(page, "#x=20&y=10&span=100&pin=20,10");
    await page.locator("#time", { hasText: "Then" }).waitFor();
    await tab.locator("#zoom-whole").waitFor();
    await expectMiddle(tab, RED);
});

viewerTest("a remembered link holds at each address of its map", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    await open(`maps/main/?token=${(await share(daemon, ["world"])).token}`);
    await press(page, "Share");
    await page.getByLabel("Remember it on this device").check();
    const tab = await page.context().newPage();
    await tab.goto(daemon.url);
    await expectMiddle(tab, RED);
    await page.getByLabel("Remember it on this device").uncheck();
    await tab.reload();
    await expectText(tab, "#notice-title", "This map is private");
});

viewerTest(
    "a shared link has the groups and the changes on show",
    { ...LAND, serve: ["--public-history"] },
    async (story) => {
        const { page, open, daemon } = story;
        await daemon.write("PUT", "markers/a", { x: 0, y: 0, group: "shops" });
        await daemon.write("POST", "moments", {});
        await openAt(page, open, ONE_TO_ONE);
        await press(page, "History");
        await press(page, "Share");
        await press(page, "Changes");
        const link = await page.inputValue("#link");
        assert.equal(link, `${daemon.url}?since=previous&groups=all${ONE_TO_ONE}`);
        await press(page, "Layers");
        await page.getByRole("checkbox", { name: "shops" }).uncheck();
        const recipient = await page.context().newPage();
        await recipient.goto(link);
        await press(recipient, "Layers");
        await expectChecked(recipient, "shops", true);
    },
);

viewerTest("Back undoes a group for good, and Forward finds a destination", LAND, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("PUT", "markers/a", { x: 0, y: 0, group: "shops" });
    await openAt(page, open, ONE_TO_ONE);
    await press(page, "Layers");
    await page.getByRole("checkbox", { name: "shops" }).uncheck();
    await page.goBack();
    await expectChecked(page, "shops", true);
    await page.reload();
    await press(page, "Layers");
    await expectChecked(page, "shops", true);

    await press(page, "Search");
    await page.keyboard.insertText("300, 200");
    await page.locator("#results button").evaluate(async (result) => {
        result.click();
        await Promise.resolve();
        history.back();
        await new Promise((resolve) => addEventListener("popstate", resolve));
    });
    await expectPlace(page, ONE_TO_ONE);
    await page.goForward();
    await expectPlace(page, "#x=300&y=200&span=512&pin=300,200");
});

viewerTest(
    "the minimap's own page shows a minimap that the world map hides",
    LAND,
    async (story) => {
        const { page, open, daemon } = story;
        await daemon.write("PUT", "markers/a", { x: 0, y: 0, icon: "player" });
        await open();
        await press(page, "Minimap settings");
        await page.getByLabel("Show the minimap").uncheck();
        await page.locator("#minimap").waitFor({ state: "hidden" });
        await open("minimap");
        await expectText(page, "#position-name", "a");
        assert.ok(await page.locator("#minimap").isVisible());
    },
);

const TWO_MAPS = { maps: [{ id: "main" }, { id: "nether", game_map: "main" }], expected: DENIALS };

viewerTest("a player who signs in from another map is shown the way", TWO_MAPS, async (story) => {
    const { page, open, daemon } = story;
    await pushSquare(mapOf(daemon, "nether"), 64, red);
    await report(mapOf(daemon, "nether"), "ann", { name: "Ann", x: 0, y: 0 });
    await open();
    await signIn(page, mapOf(daemon, "main"), "ann", "Ann");
    await press(page, "Go there");
    await page.waitForURL(/maps\/nether/);
    await expectMiddle(page, RED);
    await search(page, "/execute in aether:sky run tp @s 1 2 3");
    await expectText(page, "#results-note", "There is no map of aether:sky.");
});
