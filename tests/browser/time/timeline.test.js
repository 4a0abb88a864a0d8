// The past, as the timeline shows it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { dateOf, titleOfMoment } from "../../../server/viewer/time/dates.js";
import { placesOf } from "../../../server/viewer/time/places-of-change.js";
import { eventually, pushArea, pushSquare } from "../support/harness.js";
import {
    BLUE,
    CLEAR,
    DENIALS,
    GREEN,
    ONE_TO_ONE,
    RED,
    SMALL_PHONE,
    YELLOW,
    expectFocus,
    expectLine,
    expectMiddle,
    expectPixel,
    expectPlace,
    expectText,
    expectTouchTargets,
    openAt,
    press,
    red,
    share,
    viewerTest,
} from "../support/stories.js";

const OPEN = { colorAt: red, reach: 288, serve: ["--public-history"] };
const MARKER_AT = [508, 300];

/**
 * The middle is red, green and blue in three moments, and yellow now. The second moment alone has a
 * marker, and the third also changes a chunk in the north-east. Gives the moments' ids.
 */
async function makeHistory(daemon) {
    const take = async (name) => (await daemon.write("POST", "moments", { name })).id;
    const first = await take("First");
    await pushSquare(daemon, 16, () => GREEN);
    await daemon.write("PUT", "markers/a", { x: 100, y: 0, color: "#0000c8" });
    const second = await take("Second");
    await pushSquare(daemon, 16, () => BLUE);
    await pushArea(daemon, [208, 208, 224, 224], () => BLUE);
    await daemon.write("DELETE", "markers/a");
    const third = await take("Third");
    await pushSquare(daemon, 16, () => YELLOW);
    return [first, second, third];
}

/** Gives a function that lists the colours which the middle of the map has had, frame by frame. */
async function watchMiddle(page) {
    await page.addInitScript(() => {
        window.colors = [];
        (function look() {
            const context = document.getElementById("tiles")?.getContext("2d");
            const color = [...(context?.getImageData(400, 300, 1, 1).data ?? [0, 0, 0, 0])];
            const isNew = `${color}` !== `${window.colors.at(-1)}`;
            if (isNew && (window.colors.length || color[3] === 255)) window.colors.push(color);
            requestAnimationFrame(look);
        })();
    });
    return () => page.evaluate(() => window.colors);
}

const expectQuery = (page, query) =>
    eventually(page, () => page.evaluate(() => location.search), query);
const expectTime = (page, pattern) => page.locator("#time", { hasText: pattern }).waitFor();
const isFramed = (page) =>
    page.evaluate(() => getComputedStyle(document.body, "::after").boxShadow !== "none");

viewerTest("it plays through the moments with no blank frame", OPEN, async (story) => {
    const { page, open, daemon } = story;
    const [, , third] = await makeHistory(daemon);
    const colors = await watchMiddle(page);
    const asked = [];
    page.on("request", (request) => asked.push(request.url()));
    await open(ONE_TO_ONE);
    await expectMiddle(page, YELLOW);
    await press(page, "History");
    await press(page, "Play");
    await eventually(page, colors, [YELLOW, RED, GREEN, BLUE, YELLOW]);
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await expectQuery(page, "");
    await expectPlace(page, ONE_TO_ONE);
    const tiles = asked.filter((url) => RegExp(`tiles/0/.*at=${third}`).test(url));
    assert.equal(tiles.length, 4, "of 16 tiles, only those that changed are loaded, once each");
});

viewerTest("the past is plain, shared, and deaf to the present", OPEN, async (story) => {
    const { page, open, daemon } = story;
    const [, second] = await makeHistory(daemon);
    const { content_key: season } = await daemon.write("GET", "info");
    const colors = await watchMiddle(page);
    await openAt(page, open, ONE_TO_ONE);
    await page.keyboard.press("h");
    await page.locator("#moment").fill("1");
    await expectQuery(page, `?season=${season}&at=${second}`);
    await expectMiddle(page, GREEN);
    await page.goBack();
    await expectMiddle(page, YELLOW);
    assert.equal(await isFramed(page), false);
    await page.goForward();
    await expectMiddle(page, GREEN);

    await page.reload();
    await expectTime(page, /\d\d:\d\d · Second/);
    await expectText(page, "#map-facts", "In the past · 1,296 chunks · 1 marker");
    await expectPixel(page, "#markers", MARKER_AT, BLUE);
    assert.equal(await isFramed(page), true);

    const heard = page.waitForResponse(/\/info$/);
    await daemon.write("PUT", "markers/a", { x: -100, y: 0, color: "#00c800" });
    await pushSquare(daemon, 304, red);
    await heard;
    await expectPixel(page, "#markers", MARKER_AT, BLUE);
    await expectPixel(page, "#markers", [308, 300], CLEAR);
    await eventually(page, colors, [GREEN]);

    await press(page, "Back to now");
    await expectMiddle(page, RED);
    await expectPixel(page, "#markers", [308, 300], GREEN);
    await expectText(page, "#map-facts", "1,444 chunks · 1 marker");
});

viewerTest("a picture of another time never stays", { ...OPEN, expected: /503/ }, async (story) => {
    const { page, open, daemon } = story;
    await makeHistory(daemon);
    await open(ONE_TO_ONE);
    await expectMiddle(page, YELLOW);
    const json = { detail: "the queue is full" };
    await page.route(/tiles.*at=/, (route) => route.fulfill({ status: 503, json }));
    await press(page, "History");
    await press(page, "Earlier moment");
    await expectLine(page, /the queue is full/);
    const alpha = (canvas) => canvas.getContext("2d").getImageData(400, 300, 1, 1).data[3] < 255;
    await eventually(page, () => page.locator("#tiles").evaluate(alpha), true);
    await page.unrouteAll();
    await expectMiddle(page, BLUE);
});

viewerTest("changes are highlighted, and visited in turn", OPEN, async ({ page, open, daemon }) => {
    const [first, , third] = await makeHistory(daemon);
    await open(`?at=${third}${ONE_TO_ONE}`);
    await press(page, "Changes");
    await expectText(page, "#places", "2 places");
    await expectPixel(page, "#changed", [616, 84], CLEAR);
    await expectPixel(page, "#changed", [607, 84], [255, 79, 216, 255]);
    await press(page, "Next place");
    await expectPlace(page, "#x=0&y=0&span=256");
    await page.keyboard.press("j");
    await expectPlace(page, "#x=216&y=216&span=256");
    await expectText(page, "#places", "Place 2 of 2");

    for (const [key, color] of [
        [",", RED],
        [".", BLUE],
        ["b", RED],
    ]) {
        await page.keyboard.press(key);
        await expectTime(page, color === RED ? "Second" : "Third");
        await expectMiddle(page, color);
        await expectText(page, "#places", "Place 2 of 2");
        assert.ok(await page.locator("#changed").isVisible());
    }
    await page.keyboard.press(",");
    await expectText(page, "#places", "No moment is earlier");
    await page.getByLabel("Changed since").selectOption(`${first}`);
    await expectText(page, "#places", "No land changed");
    await press(page, "Back to now");
    await expectQuery(page, `?since=${first}`);
    await page.reload();
    await expectText(page, "#places", "2 places");
    await pushArea(daemon, [-224, -224, -208, -208], () => BLUE);
    await expectText(page, "#places", "3 places");
    await press(page, "Close the timeline");
    await expectQuery(page, "");
    await page.locator("#changed").waitFor({ state: "hidden" });
});

viewerTest("an old season shows without switching the map", OPEN, async (story) => {
    const { page, open, daemon } = story;
    const [, second] = await makeHistory(daemon);
    const { content_key: old } = await daemon.write("GET", "info");
    await open(`?at=${second}${ONE_TO_ONE}`);
    await expectMiddle(page, GREEN);
    await daemon.write("PUT", "content-key", { key: "next" });
    await pushArea(daemon, [4096, 4096, 4224, 4224], red);
    await expectTime(page, RegExp(`^${old}: .* Second`));
    await expectMiddle(page, GREEN);

    await page.locator("#seasons").selectOption("next");
    await expectMiddle(page, RED);
    await page.getByText("There are no moments yet").waitFor();
    await page.locator("#seasons").selectOption(old);
    await expectTime(page, `The end of “${old}”`);
    await expectMiddle(page, YELLOW);
    await expectQuery(page, `?season=${old}`);
    assert.equal((await daemon.write("GET", "info")).content_key, "next");
});

viewerTest(
    "an empty season leads to the old one, and Now leaves its comparison",
    OPEN,
    async (story) => {
        const { page, open, daemon } = story;
        const [first] = await makeHistory(daemon);
        await daemon.write("PUT", "content-key", { key: "next" });
        await open();
        await expectText(page, "#notice-title", "Nothing to show yet");
        await press(page, "History");
        await page.locator("#seasons").selectOption("initial");
        await expectMiddle(page, YELLOW);
        await press(page, "Changes");
        await page.getByLabel("Changed since").selectOption(`${first}`);
        await expectText(page, "#places", "2 places");
        await press(page, "Back to now");
        await expectQuery(page, "?since=previous");
    },
);

viewerTest(
    "the past on show follows what is done to it",
    { ...OPEN, expected: /404/ },
    async (story) => {
        const { page, open, daemon } = story;
        await openAt(page, open, ONE_TO_ONE);
        await press(page, "History");
        await page.getByText("There are no moments yet").waitFor();
        const [, second] = await makeHistory(daemon);
        await page.locator('#moment[max="3"]').fill("1");
        await expectMiddle(page, GREEN);
        await daemon.write("DELETE", "chunks?area=-16,-16,16,16&history=1");
        await expectMiddle(page, CLEAR);
        await daemon.write("DELETE", `moments/${second}`);
        await expectLine(page, /That time has been deleted. This is the present/);
        await expectTime(page, "Now");
    },
);

test("a backup's date is the same in every time zone", () => {
    process.env.TZ = "America/New_York";
    assert.match(titleOfMoment({ time: "2025-03-01T00:00:00Z" }), /^Sat,? 1 Mar 2025$/);
    assert.equal(dateOf("2025-03-01T00:00:00Z"), "1 Mar 2025");
    assert.match(titleOfMoment({ time: "2025-03-01T01:30:00Z" }), /28 Feb 2025, 20:30$/);
});

const CLOSED = { colorAt: red, reach: 288, expected: RegExp(`${DENIALS.source}|404`) };

viewerTest("a past that is closed or gone says so", CLOSED, async ({ page, open, daemon }) => {
    const [first] = await makeHistory(daemon);
    await open(`?at=${first}${ONE_TO_ONE}`);
    await expectLine(page, /closed to visitors.* This is the present/);
    await expectMiddle(page, YELLOW);
    await press(page, "History");
    await page.locator("#timeline-note", { hasText: "public_history" }).waitFor();

    const { token } = await share(daemon, ["world"]);
    await open(`?token=${token}&at=2001-01-01${ONE_TO_ONE}`);
    await expectLine(page, /no moment as early as 2001-01-01.* This is the present/);
    await open(`?at=2999-01-01${ONE_TO_ONE}`);
    await expectTime(page, "Third");
    await expectMiddle(page, BLUE);
});

viewerTest("it suits a phone, and the keys", { ...OPEN, device: SMALL_PHONE }, async (story) => {
    const { page, open, daemon } = story;
    await makeHistory(daemon);
    const { content_key: season } = await daemon.write("GET", "info");
    await daemon.write("PUT", "content-key", { key: "next" });
    await open(`?season=${season}&since=previous`);
    await page.locator("#since").waitFor();
    await expectTouchTargets(page);
    const [bar, zoom] = await Promise.all(
        ["#timeline", "#zoom"].map((selector) => page.locator(selector).boundingBox()),
    );
    assert.ok(zoom.y + zoom.height < bar.y && bar.y > 553 / 2 + 44, `the bar begins at ${bar.y}`);
    assert.ok(await page.locator("#timeline").evaluate((it) => it.scrollWidth <= it.clientWidth));

    await page.locator("#moment").press("Home");
    await expectTime(page, "First");
    await page.keyboard.press("ArrowRight");
    await expectTime(page, "Second");
    await expectPlace(page, "");
    await page.keyboard.press("Escape");
    await expectText(page, "#notice-title", "Nothing to show yet");
    await pushSquare(daemon, 16, red);
    await page.locator("#zoom").waitFor();
    await page.keyboard.press("h");
    await expectFocus(page, "timeline");
    await page.keyboard.press("Escape");
    await expectFocus(page, "history");
});

test("changes that lie near each other are one place, and the largest comes first", () => {
    const [lone, west, east] = [
        [-16, -16, 0, 0],
        [320, 0, 352, 16],
        [368, 32, 384, 48],
    ];
    assert.deepEqual(placesOf([lone, west, east], 32), [[320, 0, 384, 48], lone]);
});
