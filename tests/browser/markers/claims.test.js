// Claims: their outlines, names, cards and legend, and clicks on other shapes.

import assert from "node:assert/strict";
import { eventually, readCanvas } from "../support/harness.js";
import {
    CLEAR,
    ONE_TO_ONE,
    expectPixel,
    expectText,
    openAt,
    press,
    red,
    search,
    viewerTest,
} from "../support/stories.js";

const LAND = { colorAt: red, reach: 320 };
const box = (west, south, east, north) => [
    [west, south],
    [east, south],
    [east, north],
    [west, north],
];
const claim = (id, x, y, shape, fields) => ({
    id,
    name: id,
    x,
    y,
    shape,
    icon: "claim",
    ...fields,
});
const MARKERS = [
    claim(
        "Oldtown",
        -100,
        100,
        { polygons: [[box(-300, -100, 0, 200), box(-250, -50, -150, 20)], [box(50, 50, 90, 90)]] },
        {
            color: "#0000ff",
            group: "towns",
            data: { owners: ["<b>Ann</b>"], members: ["Bo"], more_members: 2, area: 84600 },
        },
    ),
    claim("Shop", -50, -50, { polygon: box(-70, -70, -30, -30) }, { group: "regions" }),
    claim("Hut", 200, 0, { polygon: box(199, -1, 201, 1) }, { color: "#00ff00", group: "regions" }),
    { id: "Road", x: 100, y: -200, shape: { line: box(100, -200, 300, -100).slice(0, 3) } },
    { id: "Secret", x: 300, y: 200, group: "spoilers", data: { off_at_first: true } },
];

async function openClaims({ page, daemon, open }) {
    await daemon.write("POST", "markers", MARKERS);
    await openAt(page, open, ONE_TO_ONE);
    await expectPixel(page, "#markers", [100, 250], [0, 0, 255, 255]);
}

const clickAt = (page, x, y) => page.mouse.click(400 + x, 300 - y);
const expectCard = (page, name) =>
    eventually(
        page,
        async () => ((await page.isVisible("#label")) ? page.textContent("#label-name") : null),
        name,
    );

viewerTest(
    "a claim is its outline and name, and a click tells whose it is",
    LAND,
    async (story) => {
        const { page } = story;
        await openClaims(story);
        await expectPixel(page, "#markers", [200, 315], CLEAR);
        await expectPixel(page, "#markers", [600, 300], [0, 255, 0, 255]);
        const colorAt = await readCanvas(page, "#markers");
        const isLetter = (x) => [197, 200, 203].some((y) => colorAt(x, y).every((it) => it > 240));
        const letters = Array.from({ length: 200 }, (_, i) => 200 + i).filter(isLetter);
        assert.ok(letters.at(-1) - letters[0] > 70, "a large claim has a large name");

        await clickAt(page, -200, 150);
        const facts = "Owner: <b>Ann</b>\nMembers: Bo, 2 more\nArea: 84,600 blocks";
        await expectText(page, "#label-owner", facts);
        for (const [x, y, name] of [
            [-200, -15, null],
            [92, 70, "Oldtown"],
            [-50, -40, "Shop"],
            [202, 2, "Hut"],
            [302, -150, "Road"],
            [250, -180, null],
        ]) {
            await clickAt(page, x, y);
            await expectCard(page, name);
        }
    },
);

viewerTest(
    "search and the legend lead to claims, and a group may start off",
    LAND,
    async (story) => {
        const { page } = story;
        await openClaims(story);
        await search(page, "ann");
        await expectCard(page, "Oldtown");

        await page.click("[aria-controls=layers-drawer]");
        assert.equal(await page.isChecked("#groups [name=spoilers]"), false);
        await page.check("#groups [name=spoilers]");
        await press(page, "Shop");
        await expectCard(page, "Shop");
        await page.reload();
        await page.click("[aria-controls=layers-drawer]");
        assert.equal(await page.isChecked("#groups [name=spoilers]"), true);
    },
);
