// What the address holds, and what it must not.

import assert from "node:assert/strict";
import { eventually, pushSquare } from "../support/harness.js";
import {
    BLUE,
    CLEAR,
    DENIALS,
    GREEN,
    RED,
    expectLine,
    expectMiddle,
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

const LAND = { colorAt: red, reach: 256, expected: DENIALS };

viewerTest("a place is the same after a reload, and beyond the bounds", LAND, async (story) => {
    const { page, open } = story;
    await openAt(page, open, "#x=0&y=0&span=37");
    await search(page, "-201, -77");
    await expectPlace(page, "#x=-201&y=-77&span=37&pin=-201,-77");
    await page.reload();
    await expectText(page, "#coordinates", "x -201  y -77");
    await expectText(page, "#label-place", "x -201  y -77");

    await search(page, "-957, 1717");
    await expectText(page, "#coordinates", "x -957  y 1717");
    await page.getByRole("tooltip").getByText("x -957  y 1717").waitFor();
    await expectLine(page, /Nothing has been explored here/);
    await press(page, "Find land");
    await expectMiddle(page, RED);
    await expectLine(page, /Nothing has been explored here/, false);
});

viewerTest("an address may be partial, or wrong", LAND, async ({ page, open, daemon }) => {
    await daemon.write("PUT", "markers/camp", { x: 30, y: 40 });
    await open("#x=100&y=-50");
    await expectPlace(page, "#x=100&y=-50&span=512");
    await open("#marker=world/camp");
    await expectText(page, "#coordinates", "x 30  y 40");
    await page.getByRole("tooltip").getByText("camp").waitFor();
    await open("#marker=world/gone");
    await expectLine(page, /marker that this link names is gone/);
    await open("#x=abc&y=1");
    await expectLine(page, /place in this address cannot be read/);
    await expectMiddle(page, RED);
});

viewerTest("Back undoes a jump, a layer and a group", LAND, async ({ page, open, daemon }) => {
    await pushSquare(daemon, 256, () => GREEN, "player.ann");
    await daemon.write("PUT", "markers/a", { group: "camps", x: 100, y: 0, color: "#0000c8" });
    await openAt(page, open, `${(await share(daemon, ["*"])).link}#x=0&y=0&span=300`);
    await press(page, "Layers");
    await page.getByLabel("camps").uncheck();
    await page.getByLabel("ann").check();
    await search(page, "50 60");
    await expectPlace(page, "#x=50&y=60&span=300&pin=50,60");

    await page.goBack();
    await expectText(page, "#coordinates", "x 0  y 0");
    await expectMiddle(page, GREEN);
    await page.goBack();
    await expectMiddle(page, RED);
    await expectPixel(page, "#markers", [608, 300], CLEAR);
    await page.goBack();
    await expectPixel(page, "#markers", [608, 300], BLUE);
    assert.doesNotMatch(page.url(), /token/);
});

viewerTest("a token leaves the address, and is shared only on request", LAND, async (story) => {
    const { page, open, daemon } = story;
    await pushSquare(daemon, 256, () => GREEN, "player.ann");
    await daemon.write("PUT", "markers/bed?layer=player.ann", { x: 5, y: 6 });
    await daemon.write("PUT", "markers/bed?layer=player.bo", { x: 90, y: 90 });
    const { token } = await share(daemon, ["*"]);
    const view = `layers=player.ann#x=0&y=0&span=300&marker=player.ann/bed`;
    await open(`?token=${token}&${view}`);
    await expectMiddle(page, GREEN);
    assert.equal(page.url(), `${daemon.url}?${view}`);
    await page.reload();
    await expectMiddle(page, GREEN);

    await press(page, "Share");
    await page.getByText("on the public map, without ann or any private markers").waitFor();
    assert.equal(
        await page.inputValue("#link"),
        `${daemon.url}?groups=all#x=0&y=0&span=300&pin=5,6`,
    );
    await page.getByLabel("Include my access").check();
    await page.getByText(/all that you can.* ann, bo and world/).waitFor();
    await page.getByLabel("Remember it on this device").check();
    await press(page, "Copy");
    await press(page, "Search");
    await page.keyboard.press("Control+V");
    const copied = new URL(await page.inputValue("#search"));
    assert.equal(copied.searchParams.get("token"), token);
    assert.equal(copied.searchParams.get("layers"), "player.ann");

    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await expectMiddle(tab, GREEN);
    await press(tab, "Share");
    await Promise.all([tab.waitForEvent("load"), tab.getByText("Forget it").click()]);
    await expectMiddle(tab, RED);
    await eventually(tab, () => tab.evaluate(() => localStorage.length + sessionStorage.length), 0);
});
