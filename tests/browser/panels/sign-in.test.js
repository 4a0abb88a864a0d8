// Signing in and out, the list of players, and allies.

import assert from "node:assert/strict";
import { eventually, pushSquare } from "../support/harness.js";
import { expectPlayers, markersOf, report, signIn } from "../support/players.js";
import {
    AWKWARD_NAME,
    CLEAR,
    DENIALS,
    GREEN,
    RED,
    expectLine,
    expectMiddle,
    expectPixel,
    expectText,
    mapOf,
    press,
    red,
    viewerTest,
} from "../support/stories.js";

const LAND = { colorAt: red, reach: 256, expected: DENIALS };
const PRIVATE = { ...LAND, serve: ["--private"] };
const keptSessions = (page) => page.evaluate(() => localStorage.getItem("chunkmap.sessions"));

viewerTest("a player signs in to a private map, and out everywhere", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    const addresses = [];
    page.context().on("request", (request) => addresses.push(request.url()));
    await report(daemon, "ann", { name: AWKWARD_NAME, x: 0, y: 0 });
    await open();
    await expectText(page, "#notice-title", "This map is private");
    await press(page, "Sign in from the game");
    await page.getByText("Never type a code that someone else gave you").waitFor();
    const line = await page.inputValue("#say");
    await page.keyboard.press("Enter");
    await expectText(page, "#copy-code", "Copied");

    await page.reload();
    await eventually(page, () => page.inputValue("#say"), line);
    await daemon.write("POST", `sign-in/${line.match(/\d+$/)}`, { player: "ann" });
    await page.getByText(`Signed in as ${AWKWARD_NAME}.`).waitFor();
    await expectMiddle(page, RED);
    await expectText(page, "#position-name", AWKWARD_NAME);
    await report(daemon, "ann", { x: 10, y: 20 });
    await expectText(page, "#position-place", "x 10  y 20");

    await press(page, "Share");
    await page.getByText("This map is private, so this link shows nothing").waitFor();
    assert.equal(await page.locator("#access-choice").isVisible(), false);
    addresses.push(await page.inputValue("#link"), page.url());

    const tab = await page.context().newPage();
    await tab.goto(`${daemon.url}maps/main/`);
    await expectMiddle(tab, RED);
    const device = await page.context().browser().newPage();
    story.t.after(() => device.close());
    await device.goto(daemon.url);
    await signIn(device, daemon, "ann", AWKWARD_NAME);

    const [{ secret }] = JSON.parse(await keptSessions(page));
    await press(tab, "Players");
    await press(tab, "Sign out everywhere");
    await device.getByText("You have been signed out").waitFor();
    for (const each of [page, tab, device])
        await each.getByText("This map is private").first().waitFor();
    assert.equal(await keptSessions(device), null);
    assert.ok(addresses.some((url) => url.includes("/events")));
    assert.deepEqual(
        addresses.filter((url) => url.includes(secret) || url.includes("token=")),
        [],
    );
});

viewerTest(
    "a code that has expired says so",
    { ...LAND, expected: /net::ERR_|404/ },
    async ({ page, open, daemon }) => {
        await report(daemon, "ann", {});
        await open();
        await press(page, "Players");
        await press(page, "Sign in");
        await page.getByText(/expires in [45]:\d\d/).waitFor();
        await page.clock.setFixedTime(Date.now() + 301_000);
        await page.getByText("That code has expired").waitFor();
        await press(page, "Sign in");
        await page.locator("#say").waitFor();
    },
);

viewerTest("a player's map has their land and their allies of the moment", LAND, async (story) => {
    const { page, open, daemon } = story;
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0, allies: ["bo", "al"] });
    await report(daemon, "bo", { name: "Bo", x: 50, y: 0 });
    await report(daemon, "al", { name: "Al", allies: ["ann"] });
    // A far marker lets the view be wider than her land.
    await daemon.write("PUT", "markers/far", { x: 0, y: 600 });
    await open();
    await signIn(page, daemon, "ann", "Ann");
    await open("#x=0&y=0&span=600");
    await expectMiddle(page, RED);
    await expectPixel(page, "#tiles", [600, 300], CLEAR);
    await press(page, "Players");
    await expectPlayers(page, ["Ann you · online Follow", "Al ally · offline"]);

    await report(daemon, "bo", { allies: ["ann"] });
    await expectPlayers(page, [
        "Ann you · online Follow",
        "Bo ally · online Follow",
        "Al ally · offline",
    ]);
    await page.locator("#players [name=bo]").click();
    await expectText(page, "#coordinates", "x 50  y 0");

    await report(daemon, "bo", { allies: [] });
    await expectLine(page, /Bo is no longer on the map/);
    await press(page, "Players");
    await expectPlayers(page, ["Ann you · online Follow", "Al ally · offline"]);

    await Promise.all([page.waitForEvent("load"), press(page, "Sign out")]);
    await expectLine(page, /You are signed out/);
    await expectPixel(page, "#tiles", [550, 300], RED);
    assert.deepEqual((await daemon.write("GET", "tokens")).tokens, []);
});

viewerTest("live and last seen are one marker, which glides", LAND, async (story) => {
    const { page, open, daemon } = story;
    const saved = { name: "Ann", icon: "player", group: "players", x: -40, y: 0 };
    await daemon.write("PUT", "markers/position?layer=player.ann", saved);
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0, heading: 350 });
    await open();
    await signIn(page, daemon, "ann", "Ann");
    const expectOne = () =>
        eventually(
            page,
            async () => (await page.textContent("#map-facts")).endsWith(" 1 marker"),
            true,
        );
    await expectOne();

    // The page's clock stands still, so the glide can be seen at its middle.
    await page.evaluate(() => {
        const start = performance.now() + 5000;
        performance.now = () => start + (globalThis.elapsed ?? 0);
    });
    await report(daemon, "ann", { x: 100, y: 0, heading: 30 });
    await daemon.write("PUT", "markers/flag", { x: 0, y: 0 });
    await page.getByText("2 markers").waitFor();
    await page.evaluate(() => (globalThis.elapsed = 500));
    await expectText(page, "#position-place", "x 50  y 0");
    assert.equal(await page.locator("#arrow").evaluate((arrow) => arrow.style.rotate), "10deg");
    await daemon.write("DELETE", "markers/flag");

    await daemon.write("DELETE", "players/ann");
    await expectText(page, "#position-place", "x -40  y 0");
    await expectText(page, "#position-name", "Ann");
    await expectOne();
    await report(daemon, "ann", { x: 7, y: 7 });
    await expectText(page, "#position-place", "x 7  y 7");
    await expectOne();
});

const DIMENSIONS = {
    maps: [{ id: "main" }, { id: "nether", name: "Nether", game_map: "main" }, { id: "other" }],
    expected: DENIALS,
};

viewerTest("the view follows a player to another dimension", DIMENSIONS, async (story) => {
    const { page, open, daemon } = story;
    const [main, nether] = [mapOf(daemon, "main"), mapOf(daemon, "nether")];
    await pushSquare(main, 128, red);
    await pushSquare(nether, 128, () => GREEN);
    await report(main, "ann", { name: "Ann", x: 0, y: 0 });
    await open();
    await signIn(page, daemon, "ann", "Ann");
    async function addWaypoint(map) {
        await press(page, "Add a waypoint");
        await press(page, "Save");
        await page.locator("#editor").waitFor({ state: "hidden" });
        assert.equal((await markersOf(map, "player.ann")).length, 1);
    }
    await addWaypoint(main);

    await report(nether, "ann", { x: 5, y: 6 });
    await expectLine(page, /Ann is in Nether/);
    await expectLine(page, /no longer on the map/);
    assert.equal(await page.getByText("no longer on the map").isVisible(), false);
    await press(page, "Players");
    await expectPlayers(page, ["Ann you · online in Nether Follow"]);
    await page.locator("#players [name=ann]").click();
    await page.waitForURL(/maps\/nether/);
    await expectMiddle(page, GREEN);
    await expectText(page, "#you", "Ann");
    await page.mouse.move(0, 0);
    await eventually(page, () => page.evaluate(() => /x=5&y=6/.test(location.hash)), true);

    await report(main, "ann", { x: 9, y: 9 });
    await page.waitForURL(/maps\/main\/#x=9&y=9/);
    await expectMiddle(page, RED);

    await open("maps/nether/");
    await addWaypoint(nether);

    await open("maps/other/");
    await press(page, "Players");
    await page.getByText("Sign in as an operator").waitFor();
    await open("maps/nether/minimap");
    await page.waitForURL(/maps\/main\/minimap/);
    await expectText(page, "#position-name", "Ann");
});

viewerTest(
    "a visitor of the demo signs in as an explorer",
    { serve: ["--demo"] },
    async (story) => {
        const { page, open } = story;
        await open();
        await press(page, "Players");
        await press(page, "Sign in");
        await press(page, "Ranger");
        await page.getByText("Signed in as Ranger.").waitFor();
        await page.getByText(/^Ranger · .* chunks/).waitFor();
        await expectText(page, "#position-name", "Ranger");
    },
);
