// Teams that players make on the page, and what the operator shows to all of them.

import assert from "node:assert/strict";
import { pushSquare } from "../support/harness.js";
import { becomeOperator, expectPlayers, report, signIn } from "../support/players.js";
import {
    BLUE,
    CLEAR,
    DENIALS,
    ONE_TO_ONE,
    RED,
    expectLine,
    expectMiddle,
    expectPixel,
    expectText,
    openAt,
    press,
    red,
    viewerTest,
} from "../support/stories.js";

const PRIVATE = {
    colorAt: red,
    reach: 400,
    serve: ["--private", "--explore-radius", "64"],
    expected: DENIALS,
};

/** A second device, which closes with the test. */
async function otherPage({ page, t, daemon }) {
    const other = await page.context().browser().newPage({ viewport: page.viewportSize() });
    t.after(() => other.close());
    await other.goto(daemon.url);
    return other;
}

viewerTest("two players ally, share land and ping", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0 });
    await report(daemon, "bo", { name: "Bo", x: 300, y: 0 });
    await daemon.write("PUT", "markers/bed?layer=player.bo", { x: 300, y: 40, name: "Bed" });
    const [bo] = await Promise.all([otherPage(story), open()]);
    await signIn(page, daemon, "ann", "Ann");
    await signIn(bo, daemon, "bo", "Bo");

    await press(page, "Players");
    await page.getByLabel("An ally's name").fill("Bo");
    await press(page, "Add");
    await expectText(page, "#allies small", "has yet to name you");
    await expectLine(bo, /Ann has named you as an ally/);
    await bo.locator("#people").click();
    await press(bo, "Accept Ann");
    await expectText(bo, "#allies small", "ally");
    assert.doesNotMatch(await bo.textContent("#messages"), /named you/);
    await bo.getByLabel("Share my land with my allies").check();
    await expectText(page, "#allies small", "ally · shares land");
    await page.keyboard.press("Escape");
    await page.evaluate(() => (location.hash = "#x=300&y=0&span=100"));
    await expectMiddle(page, RED);
    await expectText(page, "#map-facts", "Ann and Bo · 2 markers");

    await bo.keyboard.press("Escape");
    await press(bo, "Add a waypoint");
    await bo.keyboard.type("Help");
    await press(bo, "Ping");
    await expectLine(page, /Bo: Help/);
    await press(page, "Show");
    await expectText(page, "#label-owner", "Shared by Bo");

    await bo.locator("#people").click();
    await bo.getByLabel("Hide my position from everyone").check();
    await expectText(page, "#map-facts", "Ann and Bo · 2 markers");
    await expectText(bo, "#position-name", "Bo");
    await press(bo, "Remove Ann");
    await expectText(page, "#map-facts", "Ann · 52 chunks · 1 marker");
});

viewerTest("an operator's road reaches players on a private map", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0 });
    const [ann] = await Promise.all([otherPage(story), open()]);
    await signIn(ann, daemon, "ann", "Ann");
    await becomeOperator(page, daemon, ["*"]);
    await openAt(page, open, ONE_TO_ONE);
    await page.mouse.click(600, 400, { button: "right" });
    await page.keyboard.type("Road");
    await page.getByText("Players do not.").waitFor();
    await page.getByLabel("Show to every player who is signed in").check();
    await press(page, "Save");
    await press(ann, "Search");
    await ann.keyboard.type("road");
    await expectText(ann, "#results span", "Road");
});

viewerTest("a player sees the floor that they have walked", PRIVATE, async (story) => {
    const { page, open, daemon } = story;
    await pushSquare(daemon, 128, () => BLUE, "caves");
    await daemon.write("PATCH", "layers/caves", { floor: [0, 40], title: "Caves" });
    await daemon.write("PATCH", "layers/world", { floor: [40, 300], title: "Surface" });
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0, height: 10 });
    await open();
    await signIn(page, daemon, "ann", "Ann");
    await press(page, "Go to the followed marker");
    await expectMiddle(page, BLUE);
    await expectPixel(page, "#minimap-tiles", [100, 100], BLUE);
    await press(page, "Floor up");
    await expectMiddle(page, CLEAR);
    await press(page, "Players");
    await expectPlayers(page, ["Ann you · online · Caves Follow"]);
});

viewerTest("a wrong code is told apart from waiting", PRIVATE, async ({ page, open, daemon }) => {
    await report(daemon, "ann", { name: "Ann", x: 0, y: 0 });
    await open();
    await press(page, "Sign in from the game");
    await expectText(page, "#code-state", "Waiting for the game.");
    const typeWrong = () => assert.rejects(daemon.write("POST", "sign-in/1", { player: "ann" }));
    await typeWrong();
    await page.getByText("A wrong code was typed").waitFor();
    for (let i = 0; i < 10; i++) await typeWrong();
    const [code] = (await page.inputValue("#say")).match(/\d+$/);
    await assert.rejects(daemon.write("POST", `sign-in/${code}`, { player: "ann" }));
    await page.getByText("Wait five minutes").waitFor();
});
