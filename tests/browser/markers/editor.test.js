// Waypoints, and an operator's markers, lines and areas.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually, newFolder, pushSquare, readCanvas, startDaemon } from "../support/harness.js";
import { becomeOperator, markersOf, report, signIn } from "../support/players.js";
import {
    AWKWARD_NAME,
    DENIALS,
    ONE_TO_ONE,
    PHONE,
    expectFocus,
    expectLine,
    expectText,
    mapOf,
    openAt,
    press,
    red,
    search,
    share,
    viewerTest,
} from "../support/stories.js";

const LAND = { colorAt: red, reach: 320, serve: ["--explore-radius", "320"], expected: DENIALS };
const SMALL = { expected: DENIALS };
const TWO_MAPS = [{ id: "main" }, { id: "nether", game_map: "main" }];
const MAGENTA = "255,0,255,255";

async function becomeAnn(page, daemon, place = ONE_TO_ONE) {
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0, heading: 90, allies: ["bo"] });
    await page.goto(daemon.url + place);
    await signIn(page, daemon, "ann", "Ann");
    await page.locator("#add-marker").waitFor();
}

async function save(page) {
    await press(page, "Save");
    await page.locator("#editor").waitFor({ state: "hidden" });
}

async function drag(page, from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 2 });
    await page.mouse.up();
}

async function hasColor(page, selector, color) {
    const { width, height } = await page.locator(selector).boundingBox();
    const colorAt = await readCanvas(page, selector);
    for (let i = 0; i < width * height; i++) {
        if (colorAt(i % width, Math.floor(i / width)).join() === color) return true;
    }
    return false;
}

viewerTest("a player adds, moves, shares and deletes a waypoint", LAND, async (story) => {
    const { page, daemon } = story;
    await daemon.write("PUT", "markers/bed?layer=player.ann", { x: 100, y: -200, group: "beds" });
    await becomeAnn(page, daemon);
    await page.mouse.click(500, 500);
    await page.locator("#follow").waitFor();
    assert.equal(await page.locator("#edit").isVisible(), false);

    await page.mouse.click(520, 400, { button: "right" });
    await page.keyboard.type("My camp");
    await page.getByLabel("Description").fill(`${AWKWARD_NAME}\nSecond line`);
    await page.getByRole("radio", { name: "camp" }).check();
    await page.getByLabel("Colour").fill("#ff00ff");
    await save(page);
    const [, stored] = (await markersOf(daemon, "player.ann")).sort((a, b) => a.x - b.x);
    assert.deepEqual(stored, {
        id: stored.id,
        layer: "player.ann",
        group: "waypoints",
        name: "My camp",
        description: `${AWKWARD_NAME}\nSecond line`,
        x: 120,
        y: -100,
        icon: "camp",
        color: "#ff00ff",
        edge: true,
    });
    await expectText(page, "#label-description", stored.description);
    for (const canvas of ["#minimap-markers", "#compass"]) {
        await eventually(page, () => hasColor(page, canvas, MAGENTA), true);
    }

    await press(page, "Edit");
    await page.locator("#handles button").waitFor();
    await drag(page, [523, 402], [553, 422]);
    await page.getByLabel("Share with my allies").check();
    await save(page);
    const shared = { ...stored, layer: "shared.ann", x: 150, y: -120 };
    assert.deepEqual(await markersOf(daemon, "shared.ann"), [shared]);
    assert.equal((await markersOf(daemon, "player.ann")).length, 1);

    await report(daemon, "bo", { x: 0, y: 0, allies: ["ann"] });
    const ally = await page.context().browser().newPage();
    story.t.after(() => ally.close());
    await ally.goto(daemon.url);
    await signIn(ally, daemon, "bo");
    await search(ally, "my camp");
    await expectText(ally, "#label-owner", "Shared by Ann");
    assert.equal(await ally.locator("#edit").isVisible(), false);

    await page.mouse.click(550, 420, { button: "right" });
    await press(page, "Delete");
    await ally.locator("#label").waitFor({ state: "hidden" });
    assert.deepEqual(await markersOf(daemon, "shared.ann"), []);
    await press(page, "Undo");
    await eventually(page, () => markersOf(daemon, "shared.ann"), [shared]);
});

viewerTest("keys alone make a waypoint, and the limit is explained", SMALL, async (story) => {
    const { page, t } = story;
    const file = join(await newFolder(t), "config.json");
    await writeFile(file, JSON.stringify({ limits: { waypoints: 1 }, maps: [{ id: "main" }] }));
    const daemon = await startDaemon(t, "--config", file);
    story.allowRequestsTo(daemon.url);
    await pushSquare(daemon, 128, red);
    await becomeAnn(page, daemon, "#x=0&y=0&span=200");
    await page.keyboard.press("n");
    await expectText(page, "#edit-limit", "You have 0 of 1 waypoints.");
    await page.keyboard.type("man cave");
    await page.getByLabel("Place", { exact: true }).fill("30, 40");
    await page.locator("#handles button").press("ArrowUp");
    await page.getByLabel("Name", { exact: true }).press("Enter");
    await expectFocus(page, "map");
    const [{ name, x, y }] = await markersOf(daemon, "player.ann");
    assert.ok(name === "man cave" && x === 30 && y > 40 && y < 44, `${name} at ${x}, ${y}`);

    await page.keyboard.press("n");
    await page.getByText("You have 1 of 1 waypoints. Delete one").waitFor();
    assert.equal(await page.locator("#edit-save").isDisabled(), true);
    await page.keyboard.press("Escape");
    await expectFocus(page, "map");
});

viewerTest("a long press adds a waypoint on a phone", { ...LAND, device: PHONE }, async (story) => {
    const { page, daemon } = story;
    await becomeAnn(page, daemon, "#x=0&y=0&span=200");
    const device = await page.context().newCDPSession(page);
    const touch = (type, touchPoints) =>
        device.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", [{ x: 100, y: 500 }]);
    await page.locator("#editor").waitFor();
    await touch("touchEnd", []);
    const isInSight = async () =>
        (await page.locator("#handles button").boundingBox()).y + 44 <
        (await page.locator("#editor").boundingBox()).y;
    await eventually(page, isInSight, true);
    await page.getByRole("button", { name: "Save" }).tap();
    await page.locator("#editor").waitFor({ state: "hidden" });
    const [{ name, x, y }] = await markersOf(daemon, "player.ann");
    assert.deepEqual([name, x, y], ["Waypoint", -50, -50]);
});

viewerTest(
    "an operator pastes a write token and draws an area",
    { ...LAND, expected: /\b40[13]\b|net::ERR_/ },
    async ({ page, open, daemon }) => {
        const own = { name: "Road", x: 100, y: 0, height: 3, data: { toll: 2 } };
        const line = [
            [100, 0],
            [150, 0],
        ];
        await daemon.write("PUT", "markers/a%2Fb", { ...own, shape: { line } });
        const { token } = await daemon.write("POST", "tokens", {
            role: "write",
            layers: ["world"],
        });
        const addresses = [];
        page.on("request", (request) => addresses.push(request.url()));
        await open();
        await press(page, "Players");
        await page.getByText("Sign in as an operator").click();
        for (const [given, problem] of [
            ["wrong", /unknown, expired or revoked/],
            [(await share(daemon, ["*"])).token, /Editing needs a write token/],
            [` ${token} `, /Signed in as an operator\./],
        ]) {
            await page.getByLabel("Write token").fill(given);
            await page.keyboard.press("Enter");
            await page.getByText(problem).waitFor();
        }
        await open(ONE_TO_ONE);

        await page.mouse.click(500, 400, { button: "right" });
        await page.getByText("Everyone sees this layer.").waitFor();
        await page.locator("#edit-kind").selectOption("polygon");
        await page.mouse.click(600, 400);
        assert.equal(await page.locator("#edit-save").isDisabled(), true);
        await page.mouse.click(650, 450);
        await press(page, "Remove the last");
        await page.mouse.click(550, 490);
        await page.getByLabel("Name", { exact: true }).fill("Market");
        await daemon.stop();
        await press(page, "Save");
        await page.getByText("The map server does not answer. Try again.").waitFor();
        await daemon.start();
        await save(page);

        await page.mouse.click(500, 300, { button: "right" });
        await page.getByLabel("Corner 2").waitFor();
        await drag(page, [550, 300], [560, 320]);
        await save(page);
        const markers = await markersOf(daemon, "world");
        const [market, road] = markers.sort((a, b) => a.name.localeCompare(b.name));
        assert.equal(
            JSON.stringify(market.shape),
            '{"polygon":[[100,-100],[200,-100],[150,-190]]}',
        );
        assert.deepEqual([market.x, market.y], [150, -130]);
        assert.equal(JSON.stringify(road.shape), '{"line":[[100,0],[160,-20]]}');
        assert.deepEqual([road.id, road.height, road.data], ["a/b", 3, own.data]);
        assert.ok(!addresses.some((url) => url.includes(token)));
        assert.equal(await page.evaluate(() => localStorage.getItem("chunkmap.sessions")), null);
    },
);

viewerTest("an outline is edited without losing a click or a change", LAND, async (story) => {
    const { page, open, daemon } = story;
    const road = {
        name: "Road",
        x: 100,
        y: 0,
        shape: {
            line: [
                [100, 0],
                [300, 0],
            ],
        },
    };
    await daemon.write("PUT", "markers/road", road);
    await open();
    await becomeOperator(page, daemon, ["world", "plans"]);
    await openAt(page, open, ONE_TO_ONE);
    await page.mouse.click(500, 300, { button: "right" });
    await press(page, "Add a corner after corner 1");
    await page.mouse.click(625, 302);
    await page.keyboard.press("Escape");
    await page.getByText("This is not saved yet").waitFor();
    await press(page, "Layers");
    await page.mouse.click(700, 500);
    await page.keyboard.press("Escape");

    await daemon.write("PATCH", "markers/road", { name: "High road" });
    await page.getByLabel("Layer", { exact: true }).fill("plans");
    await page.locator("#edit-save").click({ delay: 100 });
    await page.locator("#editor").waitFor({ state: "hidden" });
    const [{ name, layer, shape }, ...others] = await markersOf(daemon, "world,plans");
    assert.deepEqual([name, layer, others], ["High road", "plans", []]);
    assert.equal(JSON.stringify(shape.line), "[[100,0],[200,0],[225,-2],[300,0]]");

    await page.keyboard.press("n");
    await page.locator("#edit-kind").selectOption("circle");
    await page.getByLabel("Radius").fill("1e12");
    await press(page, "Save");
    assert.ok(await page.getByLabel("Radius").evaluate((input) => input.validity.rangeOverflow));
    await expectFocus(page, "edit-radius");
});

viewerTest(
    "a stale form does not share a waypoint again",
    { ...LAND, expected: /\b40[134]\b/ },
    async (story) => {
        const { page, daemon } = story;
        const camp = { name: "Camp", group: "waypoints", x: 100, y: 0 };
        await daemon.write("PUT", "markers/camp?layer=shared.ann", camp);
        await becomeAnn(page, daemon);
        await page.mouse.click(500, 300, { button: "right" });
        await page.getByLabel("Name", { exact: true }).fill("Old camp");
        await daemon.write("PUT", "markers/camp?layer=player.ann", camp);
        await daemon.write("DELETE", "markers/camp?layer=shared.ann");
        await save(page);
        const kept = await markersOf(daemon, "player.ann,shared.ann");
        assert.deepEqual(
            kept.map(({ layer, name }) => [layer, name]),
            [["player.ann", "Old camp"]],
        );
    },
);

viewerTest(
    "a portal leaves an open form alone",
    { maps: TWO_MAPS, expected: DENIALS },
    async (story) => {
        const { page, open, daemon } = story;
        const [main, nether] = TWO_MAPS.map(({ id }) => mapOf(daemon, id));
        await pushSquare(main, 64, red);
        await report(main, "ann", { name: "Ann", x: 0, y: 0 });
        await open();
        await signIn(page, main, "ann", "Ann");
        await press(page, "Go to the followed marker");
        await press(page, "Add a waypoint");
        await page.keyboard.type("Portal");
        await report(nether, "ann", { x: 0, y: 0 });
        await expectLine(page, /Ann is in nether/);
        await save(page);
        assert.ok((await markersOf(main, "player.ann")).some(({ name }) => name === "Portal"));
    },
);
