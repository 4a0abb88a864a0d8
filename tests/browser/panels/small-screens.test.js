// The smallest phones, upright and on their side.

import assert from "node:assert/strict";
import { report } from "../support/players.js";
import { DENIALS, PHONE, expectText, press, red, viewerTest } from "../support/stories.js";

const screenOf = (width, height) => ({
    colorAt: red,
    reach: 128,
    device: { ...PHONE, deviceScaleFactor: 1, viewport: { width, height } },
    expected: DENIALS,
});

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
        },
    );
}
