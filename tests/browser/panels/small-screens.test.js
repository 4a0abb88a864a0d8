// The smallest phones, upright and on their side.

import assert from "node:assert/strict";
import { eventually, pushSquare } from "../support/harness.js";
import { becomeOperator, report } from "../support/players.js";
import { BLUE, DENIALS, PHONE, expectText, press, red, viewerTest } from "../support/stories.js";

const screenOf = (width, height) => ({
    colorAt: red,
    reach: 128,
    device: { ...PHONE, deviceScaleFactor: 1, viewport: { width, height } },
    expected: DENIALS,
});

/** Neither its top nor its foot is scrolled away or under something else. */
function isInSight(part) {
    const { x, top, bottom, width } = part.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
        part.contains(document.elementFromPoint(x + width / 2, y)),
    );
}

for (const [width, height] of [
    [360, 640],
    [740, 340],
]) {
    viewerTest(
        `at ${width}x${height} nothing is covered or cut`,
        screenOf(width, height),
        async (story) => {
            const { page, open, daemon } = story;
            const name = "Very long name ".repeat(17).trim();
            await daemon.write("PUT", "markers/a", {
                name,
                description: name,
                x: 0,
                y: 0,
                icon: "player",
            });
            await report(daemon, "ann", { x: 0, y: 0 });
            await open("#marker=world/a");
            await expectText(page, "#label-name", name);
            const [heading, card, follow] = await Promise.all(
                ["#heading", "#label", "#follow"].map((id) => page.locator(id).boundingBox()),
            );
            assert.ok(card.y >= heading.y + heading.height, `the card begins at ${card.y}`);
            assert.ok(follow.y + follow.height <= height && follow.x + follow.width <= width);
            assert.equal(
                await page.locator("#minimap, #compass").filter({ visible: true }).count(),
                0,
            );

            await press(page, "Players");
            await press(page, "Sign in");
            const isWhole = (line) =>
                line.scrollWidth <= line.clientWidth && line.scrollHeight <= line.clientHeight;
            await page.locator("#say").waitFor();
            assert.ok(await page.locator("#say").evaluate(isWhole));
            const expectInSight = (part) => eventually(page, () => part.evaluate(isInSight), true);
            await assert.rejects(daemon.write("POST", "sign-in/1", { player: "ann" }));
            await expectInSight(page.getByText("A wrong code was typed"));
            await expectInSight(page.locator("#say"));

            const [code] = (await page.inputValue("#say")).match(/\d+$/);
            await daemon.write("POST", `sign-in/${code}`, { player: "ann" });
            await page.locator("#add-marker").waitFor();
            await page.locator("#add-marker").press("Enter");
            await expectInSight(page.locator("#edit-name"));
            await expectInSight(page.locator("#edit-ping"));
        },
    );

    const withPast = { ...screenOf(width, height), serve: ["--public-history"] };
    viewerTest(
        `at ${width}x${height} changes and shapes can be worked with`,
        withPast,
        async (story) => {
            const { page, open, daemon } = story;
            await daemon.write("POST", "moments", {});
            await pushSquare(daemon, 16, () => BLUE);
            await open();
            await press(page, "History");
            await press(page, "Changes");
            await press(page, "Next place");
            await press(page, "Before");
            await expectText(page, "#places", "Place 1 of 1");
            const [bar, places] = await Promise.all(
                ["#timeline", "#places"].map((id) => page.locator(id).boundingBox()),
            );
            assert.ok(bar.y > height / 2 + 40, `the timeline begins at ${bar.y}`);
            assert.ok(places.height < 24, "the count takes one line");
            await press(page, "Close the timeline");

            await becomeOperator(page, daemon, ["*"]);
            await page.locator("#add-marker").click();
            await page.locator("#edit-kind").selectOption("polygon");
            await eventually(page, () => page.locator("#edit-hint").evaluate(isInSight), true);
        },
    );
}
