// What the page tells visitors of a game's maps.

import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { launchBrowser, newFolder, newPage, startDaemon } from "../support/harness.js";

// One record, with its checksum, which names no table and no log.
const EMPTY_MANIFEST = "98af58a60200010200";

test("a Bedrock map explains its holes until the visitor has taken that in", async (t) => {
    const world = await newFolder(t);
    await mkdir(join(world, "db"));
    await writeFile(join(world, "db/CURRENT"), "MANIFEST-000001\n");
    await writeFile(join(world, "db/MANIFEST-000001"), EMPTY_MANIFEST, "hex");
    const daemon = await startDaemon(t, world);
    const browser = await launchBrowser();
    t.after(() => browser.close());
    const { page } = await newPage(browser, daemon);
    const notice = page.getByText(/does not save land that nobody has changed/);

    await page.goto(daemon.url);
    await notice.waitFor();
    await page.getByRole("button", { name: "Got it" }).click();
    await page.reload();
    await page.getByText("Nothing to show yet").first().waitFor();
    assert.equal(await notice.count(), 0);
});
