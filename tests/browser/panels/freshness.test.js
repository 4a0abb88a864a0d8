// Nothing on the page outlives what it tells of.

import { eventually } from "../support/harness.js";
import { expectPlayers, report } from "../support/players.js";
import {
    DENIALS,
    expectPlace,
    expectText,
    openAt,
    press,
    red,
    share,
    viewerTest,
} from "../support/stories.js";

const LAND = { colorAt: red, reach: 128, expected: DENIALS };

viewerTest("search and the whole map keep up with a marker", LAND, async (story) => {
    const { page, open, daemon } = story;
    const moveTo = (x) => daemon.write("PUT", "markers/cart", { name: "Cart", x, y: 0 });
    await moveTo(0);
    await openAt(page, open, "#x=0&y=0&span=100");
    await press(page, "Search");
    await page.keyboard.type("cart");
    for (const x of [9000, 10]) {
        await moveTo(x);
        await expectText(page, "#results small", `x ${x}  y 0`);
    }
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Space");
    await expectText(page, "#label-name", "Cart");
    await page.keyboard.press("Escape");
    await press(page, "Show the whole map");
    await expectPlace(page, "");
    await eventually(page, () => page.textContent("#scale"), "50 m");
});

viewerTest(
    "a revoked link empties the list of players",
    { ...LAND, serve: ["--private"] },
    async (story) => {
        const { page, open, daemon } = story;
        await report(daemon, "ann", { name: "Ann", x: 0, y: 0 });
        const { id, token } = await share(daemon, ["world", "shared.*"]);
        await open(`?token=${token}`);
        await press(page, "Players");
        await expectPlayers(page, ["Ann online Follow"]);
        await daemon.write("DELETE", `tokens/${id}`);
        await expectPlayers(page, []);
    },
);
