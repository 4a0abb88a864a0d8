// What `export --site` writes, behind nginx under a subpath, with no daemon.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
    eventually,
    launchBrowser,
    newFolder,
    newPage,
    pushArea,
    pushSquare,
    startDaemon,
} from "../support/harness.js";
import { chunkOf, saveWorld } from "../support/minecraft.js";
import { SMALL, expectHue, settled } from "../support/tilting.js";
import {
    BLUE,
    CLEAR,
    GREEN,
    ONE_TO_ONE,
    RED,
    YELLOW,
    expectCanvas,
    expectLine,
    expectMiddle,
    expectPixel,
    expectText,
    mapOf,
    press,
    quadrants,
    red,
    search,
} from "../support/stories.js";

const TEMP_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** Serves the folder, and gives its address. */
async function startNginx(t, folder) {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const config = `daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
        http {
            include /etc/nginx/mime.types;
            access_log off;
            ${TEMP_PATHS.map((kind) => `${kind}_temp_path temp;`).join(" ")}
            server { listen 127.0.0.1:${port}; root .; }
        }`;
    await writeFile(join(folder, "nginx.conf"), config);
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { env });
    t.after(() => nginx.kill());
    let log = "";
    await new Promise((resolve, reject) => {
        // It names its system once it listens.
        nginx.stderr.on("data", (text) => (log += text).includes("OS: ") && resolve());
        nginx.on("error", reject).on("close", () => reject(new Error(`nginx ended: ${log}`)));
    });
    return `http://127.0.0.1:${port}/`;
}

/** Any error in the page fails the test, and so does a request for a file that is not there. */
function siteTest(name, maps, story) {
    test(name, async (t) => {
        const folder = await newFolder(t);
        const config = join(folder, "config.json");
        await writeFile(config, JSON.stringify({ maps }));
        const daemon = await startDaemon(t, "--config", config);
        const url = `${await startNginx(t, folder)}our%20maps/site/`;
        const { page, problems } = await newPage(browser, { url });
        t.after(() => page.context().close());
        const publish = () =>
            daemon.export(join(folder, "our maps/site"), "--site", "--config", config);
        await story({ daemon, folder, page, publish, open: (path) => page.goto(url + path) });
        assert.deepEqual(problems, []);
    });
}

siteTest(
    "a site shows the land, and has search, layers and several maps",
    [
        { id: "one", name: "First", public_layers: ["world", "roads", "player.*"], icons: "." },
        { id: "two", name: "Second" },
    ],
    async ({ daemon, folder, page, publish, open }) => {
        const one = mapOf(daemon, "one");
        await pushSquare(one, 512, quadrants);
        await pushSquare(one, 32, () => YELLOW, "roads");
        await pushArea(one, [-128, -64, -16, 64], () => BLUE, "player.a");
        await pushArea(one, [-64, -64, 64, 64], () => GREEN, "player.b");
        await pushSquare(mapOf(daemon, "two"), 64, () => BLUE);
        await one.write("POST", "markers", [
            { id: "mill", name: "Old Mill", x: 400, y: 400, icon: "wheel" },
            { id: "well", x: -400, y: 400, icon: "no-such-icon" },
            { id: "gold", name: "Old Gold", x: 1, y: 1, layer: "secret" },
        ]);
        const icon = await fetch(`${daemon.url}tiles/0/0/0.png`);
        await writeFile(join(folder, "Wheel.png"), Buffer.from(await icon.arrayBuffer()));
        await publish();
        await daemon.stop();

        await open(ONE_TO_ONE);
        await expectCanvas(page, (x, y) => quadrants(x - 400, 299 - y));
        await expectText(page, "#map-facts", "4,096 chunks · 2 markers");
        await expectLine(page, /./, false);
        const buttons = await page
            .locator("#heading button:visible")
            .evaluateAll((all) => all.map(({ title }) => title));
        assert.deepEqual(buttons, ["Search", "Layers", "Minimap settings", "Share"]);
        assert.equal(await page.getByRole("button", { name: "History" }).count(), 0);

        await press(page, "Layers");
        await page.getByRole("checkbox", { name: "roads" }).check();
        await expectMiddle(page, YELLOW);
        await press(page, "Layers");
        await search(page, "old");
        await expectText(page, "#label-name", "Old Mill");
        const hasIcon = () =>
            performance
                .getEntriesByType("resource")
                .some(({ name }) => name.endsWith("/Wheel.png"));
        await eventually(page, () => page.evaluate(hasIcon), true);

        await open(`index.html?layers=player.a,player.b${ONE_TO_ONE}`);
        await expectPixel(page, "#tiles", [360, 300], BLUE);
        await expectMiddle(page, GREEN);
        await expectPixel(page, "#tiles", [780, 20], CLEAR);

        await press(page, "Layers");
        await page.locator("#maps").selectOption("Second");
        await page.getByRole("heading", { name: "Second" }).waitFor();
        await expectMiddle(page, BLUE);
        assert.match(page.url(), /index\.html\?map=two/);
    },
);

siteTest(
    "an open page follows the next export",
    [{ id: "main" }],
    async ({ daemon, page, publish, open }) => {
        await pushSquare(daemon, 64, red);
        await publish();
        await page.clock.install();
        await open(ONE_TO_ONE);
        await expectMiddle(page, RED);

        await pushArea(daemon, [-64, -64, 384, 64], () => BLUE);
        await publish();
        for (let beat = 0; beat < 6; beat++) await page.clock.fastForward(10_000);
        await expectMiddle(page, BLUE);
        await expectPixel(page, "#tiles", [700, 300], BLUE);
        await expectLine(page, /./, false);
    },
);

siteTest("a site has floors", [{ id: "main", public_layers: ["*"] }], async (story) => {
    const { daemon, page, publish, open } = story;
    for (const [name, floor, color] of [
        ["hall", [0, 4], RED],
        ["attic", [4, 8], GREEN],
    ]) {
        await pushSquare(daemon, 64, () => color, name);
        await daemon.write("PATCH", `layers/${name}`, { floor });
    }
    await publish();
    await daemon.stop();
    // A link from when a daemon served the map may name a moment.
    await open(`?at=3${ONE_TO_ONE}`);
    await expectMiddle(page, RED);
    assert.ok(await page.locator("#timeline").isHidden());
    await press(page, "Floor up");
    await expectMiddle(page, GREEN);
});

const world = await mkdtemp(join(tmpdir(), "chunkmap-browser-"));
after(() => rm(world, { recursive: true }));
await saveWorld(
    world,
    chunkOf(4, () => "minecraft:red_wool"),
);

siteTest(
    "a site tilts, with its heights and blocks, and has a grid",
    [{ id: "main", public_layers: ["world"], sources: [{ path: world }] }],
    async ({ daemon, page, publish, open }) => {
        await eventually(
            page,
            async () => (await daemon.write("GET", "info")).layers[0]?.blocks,
            true,
        );
        await publish();
        await page.setViewportSize(SMALL.viewport);
        await page.emulateMedia({ reducedMotion: SMALL.reducedMotion });
        await open("#x=8.5&y=-8.5&span=24&tilt=45");
        await settled(page);
        await expectText(page, "#column", "y 79");
        await expectHue(page, { x: 240, y: 200 }, "red");

        await page.goto("about:blank");
        await open("#x=8&y=-8&span=24");
        await press(page, "Layers");
        await page.getByLabel("Chunks and regions").check();
        await page.locator("#grid").waitFor();
    },
);
