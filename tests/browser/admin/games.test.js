// The admin page of a game that has several maps, files and allies.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { adminTest, answer, fill, goTo, rowOf, told } from "../support/admin.js";
import { AS_GIVEN, TOKEN, newFolder, pushSquare } from "../support/harness.js";
import { report } from "../support/players.js";
import { press, red, viewerTest } from "../support/stories.js";

const DIMENSIONS = [
    { id: "main", name: "Oak" },
    { id: "nether", name: "Nether", game_map: "main" },
    { id: "end", name: "End", game_map: "main" },
    { id: "other", name: "Other" },
];
const REQUEST = /\b(GET|PUT|POST|PATCH|DELETE) \//;

adminTest(
    "a switch reaches the game's other maps, and names those that differ",
    { panel: "Who sees what", maps: DIMENSIONS, serve: [AS_GIVEN], colorAt: null },
    async ({ page, read }) => {
        const layersOf = async ({ id }) => (await read(`maps/${id}/settings`)).public_layers.join();
        const publicLayers = () => Promise.all(DIMENSIONS.map(layersOf));
        const land = page.getByLabel("Land", { exact: true });
        await land.click();
        await answer(page, "Also End", "Close it");
        await told(page, "closed now on Oak, Nether and End.");
        assert.deepEqual(await publicLayers(), ["", "", "", "world"]);

        await land.click();
        await page.getByLabel("Also End").uncheck();
        await answer(page, "everyone's bases", "Open it");
        await page.getByText("It is closed on End.").waitFor();
        assert.deepEqual(await publicLayers(), ["world", "world", "", "world"]);

        await goTo(page, "Links");
        await page.getByText("A link opens Oak only.").waitFor();
    },
);

adminTest(
    "layers are told in plain words, and the map is viewed as an ally",
    {
        panel: "Who sees what",
        async before(daemon) {
            await pushSquare(daemon, 16, red, "preview");
            await report(daemon, "ann", { name: "Ann", x: 1, y: 1, allies: ["bo"] });
            await report(daemon, "bo", { name: "Bo", x: 9, y: 9, allies: ["ann"] });
            await report(daemon, "cy", { name: "Cy", x: 5, y: 5 });
        },
    },
    async ({ page }) => {
        await page.getByText("Would show the whole world, explored or not.").waitFor();
        await press(page, "View as an ally");
        const frame = page.frameLocator("iframe");
        await frame.locator("#people").click();
        await frame.locator("#players [name=bo]").waitFor();
        assert.deepEqual(await frame.locator("#players span").allTextContents(), ["Ann", "Bo"]);
    },
);

adminTest(
    "a player's copy of a floor is theirs, and is not opened with the land",
    {
        panel: "Who sees what",
        serve: ["--explore-radius", "16"],
        async before(daemon) {
            await pushSquare(daemon, 16, red, "caves");
            await daemon.write("PATCH", "layers/caves", { floor: [0, 40] });
            await daemon.write("PATCH", "layers/world", { floor: [40, 300] });
            await daemon.write("PATCH", "settings", { public_layers: [] });
            await report(daemon, "ann", { name: "Ann", x: 0, y: 0, height: 10 });
        },
    },
    async ({ page, read }) => {
        const { layers } = await read("info");
        assert.equal(layers.find(({ name }) => name === "player-caves.ann").chunks, 4);
        await page.getByLabel("Land", { exact: true }).click();
        await answer(page, "everyone's bases", "Open it");
        await told(page, "open to everyone");
        assert.deepEqual((await read("settings")).public_layers.sort(), ["caves", "world"]);
        assert.equal(await page.getByRole("checkbox").count(), 5);

        await goTo(page, "Players");
        await press(page, "Reset fog");
        await answer(page, "The 4 chunks", "Reset fog");
        await told(page, "is reset");
        const own = (await read("info")).layers.filter(({ name }) => name.endsWith(".ann"));
        assert.deepEqual(
            own.filter(({ chunks }) => chunks),
            [],
        );
    },
);

/** A player's map of version 3, with one slot and its chunk. */
const MAP = Buffer.concat([
    Buffer.from("map\0\x03\0\0\0\x01\0\0\0\x01\0\0\0\0\0\0\0", "latin1"),
    Buffer.alloc(512, 0x7c),
]);

viewerTest(
    "a paused source of another map is carried on, and no message names a request",
    { maps: [{ id: "main" }, { id: "save" }] },
    async ({ t, page, daemon, open }) => {
        const save = await newFolder(t);
        await mkdir(join(save, "Player"));
        await writeFile(join(save, "Player", "7.map"), MAP);
        await writeFile(join(save, "main.ttw"), ` ${"A".repeat(32)}`);
        await daemon.configure([{ id: "main" }, { id: "save", name: "Save", sources: [save] }]);
        await open(`admin#token=${TOKEN}`);
        await rowOf(page, "Save").getByText("Last change").waitFor();
        await writeFile(join(save, "main.ttw"), "");
        await daemon.write("POST", "maps/save/invalidate");
        const expectPlainWords = async () =>
            assert.doesNotMatch(await page.locator("body").innerText(), REQUEST);

        await goTo(page, "Links");
        await fill(page, "Who it is for", "Ann");
        await fill(page, "Other layers", "mistyped");
        await press(page, "Make it");
        await page.getByRole("dialog").getByText("mistyped").waitFor();
        await expectPlainWords();
        await press(page, "Done");

        await goTo(page, "Status");
        await rowOf(page, "Save").getByText("paused", { exact: true }).waitFor();
        await expectPlainWords();
        await page.getByRole("link", { name: "Go to seasons" }).click();
        await press(page, "Carry on with this one");
        await answer(page, "as they are now", "Carry on");
        await told(page, "Following");
        await goTo(page, "Status");
        await rowOf(page, "Save").getByText("current", { exact: true }).waitFor();

        await goTo(page, "Seasons and history");
        await press(page, "Start a new season");
        await answer(page, "starts empty", "Start");
        await told(page, "Started");
        await expectPlainWords();
    },
);

viewerTest(
    "a link that is down shows in the status, and to whoever signs in",
    { maps: [{ id: "main" }] },
    async ({ t, page, daemon, open }) => {
        const game = createServer((socket) => socket.destroy());
        await once(game.listen(0, "127.0.0.1"), "listening");
        t.after(() => game.close());
        const link = `telnet://127.0.0.1:${game.address().port}`;
        await daemon.configure([{ id: "main", game: link }]);
        await open(`admin#token=${TOKEN}`);
        await rowOf(page, link).locator(".trouble").waitFor();

        await open();
        await press(page, "Players");
        await press(page, "Sign in");
        await page.getByText("lost its link to the game").waitFor();
    },
);
