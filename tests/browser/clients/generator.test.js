// The generator in deploy/, the steps of its manual, and the page on an endless world.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { TOKEN, eventually, newFolder, readCanvas, startDaemon } from "../support/harness.js";
import { expectText, share, viewerTest } from "../support/stories.js";

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const generator = spawn(process.execPath, [inProject("deploy/generator.mjs"), "0"]);
after(() => generator.kill());
const [template] = await once(createInterface(generator.stdout), "line");

/** Gives colours from all over the map, or null while any of it is missing. */
async function samples(page) {
    const colorAt = await readCanvas(page, "#tiles");
    const colors = [20, 200, 400, 600, 780].flatMap((x) =>
        [20, 300, 580].map((y) => colorAt(x, y)),
    );
    return colors.every((color) => color[3] === 255) ? colors.map(String) : null;
}

const expectLand = (page) =>
    eventually(page, async () => new Set(await samples(page)).size > 8, true);

test("the manual's steps work", async (t) => {
    const manual = (await readFile(inProject("docs/generators.md"), "utf8")).replaceAll(
        "http://127.0.0.1:8200",
        new URL(template).origin,
    );
    const blocks = (language) =>
        [...manual.matchAll(new RegExp("```" + language + "\n([^`]*)```", "g"))].map(
            ([, text]) => text,
        );
    const [start, ...steps] = blocks("sh");
    assert.equal(start, `node deploy/generator.mjs 8200 &\nchunkmap serve '${template}'\n`);
    const [daemon, cwd] = await Promise.all([startDaemon(t, template), newFolder(t)]);
    await writeFile(join(cwd, "config.json"), blocks("json")[0]);
    const script = [
        `curl() { command curl -q --noproxy '*' -sS --fail-with-body "$@"; }`,
        steps.join("").replaceAll("http://127.0.0.1:8190/", daemon.url),
        "chunkmap check --config config.json",
    ];
    const PATH = `${dirname(process.env.CHUNKMAP)}:${process.env.PATH}`;
    const env = { PATH, CHUNKMAP_TOKEN: TOKEN, XDG_STATE_HOME: cwd };
    const { stdout } = await promisify(execFile)("sh", ["-euc", script.join("\n")], { cwd, env });
    assert.match(stdout, /"changed":676[^]*tile 0\/0\/0 is sound/);
    const picture = await readFile(join(cwd, "land.png"));
    assert.deepEqual([picture.readUInt32BE(16), picture.readUInt32BE(20)], [2048, 1024]);
});

// On a busy machine a tile may miss its deadline, and the page asks again.
const ENDLESS = { serve: [template], expected: /503/ };

viewerTest("an endless world opens on land, and goes on", ENDLESS, async (story) => {
    const { page, daemon, open } = story;
    await open();
    await expectLand(page);
    await expectText(page, "#map-facts", "endless");
    const home = await samples(page);
    await open("#x=3000000&y=-9000000&span=600");
    await eventually(page, async () => `${(await samples(page)) ?? home}` === `${home}`, false);

    await daemon.write("PUT", "markers/camp", { x: 500000, y: 500000 });
    await page.goto("about:blank");
    await open();
    await page.locator("#coordinates", { hasText: /500,?000/ }).waitFor();
    await expectLand(page);
});

viewerTest("its past shows the markers of then on the land of now", ENDLESS, async (story) => {
    const { page, daemon, open } = story;
    await daemon.write("PUT", "markers/camp", { x: 0, y: 0 });
    const { id } = await daemon.write("POST", "moments", {});
    await daemon.write("DELETE", "markers/camp");
    const { token } = await share(daemon, ["world"]);
    await open(`?token=${token}&at=${id}&since=previous`);
    await page.getByText("Generated land has no past").waitFor();
    await expectLand(page);
    await expectText(page, "#map-facts", "In the past · endless · 1 marker");
});
