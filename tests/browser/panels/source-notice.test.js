// A source that cannot be followed shows on the page, to the operator alone.

import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchBrowser, newFolder, newPage, startDaemon } from "../support/harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/** A player's map of version 3, with one slot and its chunk. */
const MAP = Buffer.concat([
    Buffer.from("map\0\x03\0\0\0\x01\0\0\0\x01\0\0\0\0\0\0\0", "latin1"),
    Buffer.alloc(512, 0x7c),
]);

test("the operator is told of a paused source, and a visitor is not", async (t) => {
    const save = await newFolder(t);
    await mkdir(join(save, "Player"));
    await writeFile(join(save, "Player", "7.map"), MAP);
    await writeFile(join(save, "main.ttw"), ` ${"A".repeat(32)}`);
    const daemon = await startDaemon(t, save);
    await daemon.write("POST", "invalidate");
    await writeFile(join(save, "main.ttw"), "");
    await daemon.write("POST", "invalidate");
    const { token } = await daemon.write("POST", "tokens", { role: "read", layers: ["*"] });

    const { page } = await newPage(browser, daemon);
    const notice = page.locator('#messages [data-topic="source"]');
    await page.goto(daemon.url);
    await page.locator("#zoom-whole").waitFor();
    assert.equal(await notice.count(), 0);
    await page.goto("about:blank");
    await page.goto(`${daemon.url}?token=${token}`);
    assert.match(
        await notice.textContent(),
        /is paused.*which world this is.*once that file is back/,
    );
});
