// The tilted view in a browser. WebGL is drawn in software here, so worlds and windows are small.

import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { eventually, readScreen, startProxy } from "../support/harness.js";
import { chunkOf, saveWorld } from "../support/minecraft.js";
import { becomeOperator, report } from "../support/players.js";
import { expectLine, expectText, press, red, viewerTest } from "../support/stories.js";
import { SMALL, expectHue, expectTilt, pushHeights, settled } from "../support/tilting.js";

const MIDDLE = { x: 240, y: 180 };
const ABOVE_BRIDGE = "#x=8.5&y=-8.5&span=16&tilt=45";

/** Stone with its top at 68, and over it a bridge from west to east, at z 8 and y 72. */
const landWith = (blocks = {}) =>
    chunkOf(4, (x, y, z) => {
        const usual = y < 4 ? "stone" : y === 8 && z === 8 ? "blue_wool" : "air";
        return `minecraft:${blocks[`${x},${64 + y},${z}`] ?? usual}`;
    });

async function newWorld() {
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-browser-"));
    after(() => rm(folder, { recursive: true }));
    return saveWorld(folder, landWith());
}

const BRIDGE = { serve: [await newWorld()], device: SMALL };
const CHANGING = { serve: [await newWorld(), "--public-history"], device: SMALL };
const HILL = { colorAt: red, reach: 32, device: SMALL };
const pushHill = (daemon) => pushHeights(daemon, 32, (x, y) => (Math.hypot(x, y) < 12 ? 30 : 10));

const whenRead = (page, daemon) =>
    eventually(page, async () => (await daemon.write("GET", "info")).layers[0]?.blocks, true);

/** Moves the cursor down the middle of the page, until it reads a block. */
async function pointAtBlock(page, text) {
    for (let y = 70; y < 260; y += 8) {
        await page.mouse.move(MIDDLE.x, y);
        const read = `${await page.textContent("#coordinates")} ${await page.textContent("#column")}`;
        if (read.startsWith(text)) return { x: MIDDLE.x, y: y + 1 };
    }
    assert.fail(`the cursor never read ${text}`);
}

viewerTest(
    "the button, keys and a right drag tilt a map, which only then loads its scene",
    HILL,
    async (story) => {
        const { page, daemon, open } = story;
        const asked = [];
        page.on("request", (request) => asked.push(request.url()));
        await open("#x=0&y=0&span=60");
        await page.locator("#zoom").waitFor();
        assert.ok(await page.locator("#tilt").isHidden());
        await pushHill(daemon);
        await page.locator("#tilt").waitFor();
        assert.deepEqual(
            asked.filter((url) => /scene|mesher|heights/.test(url)),
            [],
        );

        await press(page, "3D");
        await expectTilt(page, "#x=0&y=0&span=60&tilt=55");
        await expectHue(page, MIDDLE, "red");
        await expectHue(page, { x: 20, y: 90 }, "blue");
        await page.keyboard.press("Shift+ArrowRight");
        await page.keyboard.press("Shift+ArrowUp");
        await expectTilt(page, "#x=0&y=0&span=60&tilt=60&heading=15");
        await page.mouse.move(100, 150);
        await page.mouse.down({ button: "right" });
        await page.mouse.move(350, 250);
        await page.mouse.up({ button: "right" });
        await expectTilt(page, "#x=0&y=0&span=60&tilt=30&heading=90");
        await page.keyboard.press("w");
        await expectTilt(page, "#x=16&y=0&span=60&tilt=30&heading=90");
        await press(page, "Face north");
        await expectTilt(page, "#x=16&y=0&span=60&tilt=30");

        await page.keyboard.press("t");
        await page.locator("#scene").waitFor({ state: "hidden" });
        assert.ok(await page.locator("#tiles").isVisible());
        await page.goBack();
        await expectTilt(page, "#x=16&y=0&span=60&tilt=30");
    },
);

viewerTest(
    "two fingers tilt, turn and pinch, and one drags",
    { ...HILL, device: { ...SMALL, hasTouch: true } },
    async (story) => {
        const { page, daemon, open } = story;
        await pushHill(daemon);
        await open("#x=0&y=0&span=40");
        await page.locator("#tilt").waitFor();
        const input = await page.context().newCDPSession(page);
        async function slide(steps, fingersAt) {
            for (let step = 0; step <= steps; step++) {
                const touchPoints = fingersAt(step / steps).map(([x, y], id) => ({ x, y, id }));
                await input.send("Input.dispatchTouchEvent", {
                    type: step ? "touchMove" : "touchStart",
                    touchPoints,
                });
            }
            await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
            await settled(page);
        }
        const expectField = (name, least, most) =>
            eventually(
                page,
                async () => {
                    const value = Number(
                        new URLSearchParams(new URL(page.url()).hash.slice(1)).get(name),
                    );
                    return value >= least && value <= most ? name : `${name} is ${value}`;
                },
                name,
            );

        await slide(6, (share) => [180, 300].map((x) => [x, 270 - 150 * share]));
        await expectField("tilt", 38, 46);
        await expectField("span", 38, 42);
        await slide(4, (share) => {
            const [reach, angle] = [40 + 40 * share, (share * Math.PI) / 2];
            return [-1, 1].map((side) => [
                240 + side * reach * Math.cos(angle),
                180 - side * reach * Math.sin(angle),
            ]);
        });
        await expectField("heading", 85, 95);
        await expectField("span", 18, 22);
        await slide(3, (share) => [[240, 150 + 90 * share]]);
        await expectField("x", 4, 32);
    },
);

viewerTest(
    "blocks are pointed at, change live, have a past, and show red and green in Changes",
    CHANGING,
    async (story) => {
        const { page, daemon, open } = story;
        await whenRead(page, daemon);
        const before = (await daemon.write("POST", "moments", {})).id;
        await open(ABOVE_BRIDGE);
        await settled(page);
        const bridge = await pointAtBlock(page, "x 8  z 8 y 72");
        await expectText(page, "#column", "y 72 · Blue wool · Plains");
        await expectHue(page, bridge, "blue");
        const below = await pointAtBlock(page, "x 8  z 8 y 67");
        await expectText(page, "#column", "y 67 · Plains");
        await expectHue(page, below, "grey");

        // An idle worker gives back its memory, and the next change starts another.
        await eventually(page, () => page.workers().length, 0);
        await saveWorld(CHANGING.serve[0], landWith({ "8,72,8": "air", "8,68,8": "yellow_wool" }));
        await expectHue(page, below, "yellow");
        await expectHue(page, bridge, "grey");
        // In so small a window the timeline pushes these over the land.
        await page
            .locator("#readout, #scale, #timeline")
            .evaluateAll((panels) => panels.forEach(({ style }) => (style.opacity = 0)));
        const go = (query) =>
            page.evaluate((address) => {
                history.pushState(null, "", address);
                dispatchEvent(new PopStateEvent("popstate"));
            }, query + ABOVE_BRIDGE);
        await go(`?since=${before}`);
        await expectHue(page, below, "green");
        await expectHue(page, bridge, "red");
        await go(`?at=${before}`);
        await expectHue(page, bridge, "blue");
        await expectHue(page, below, "grey");
    },
);

const BESIDE_BRIDGE = "#x=24&y=-8&span=32&tilt=30";

viewerTest(
    "land without blocks shows beside land that has them, with heights or without",
    BRIDGE,
    async (story) => {
        const { page, daemon, open } = story;
        await whenRead(page, daemon);
        const reds = Buffer.alloc(1024, Uint8Array.of(200, 0, 0, 255));
        await daemon.write("PUT", "chunks/1/-1?format=rgba", reds);
        await open(BESIDE_BRIDGE);
        await settled(page);
        await expectHue(page, MIDDLE, "red");
        await expectHue(page, { x: 90, y: 215 }, "grey");
        await expectHue(page, { x: 400, y: 180 }, "blue");

        const heights = Buffer.from(new Float32Array(256).fill(66).buffer);
        await daemon.write("PUT", "chunks/1/-1?format=heights", heights);
        await page.reload();
        await settled(page);
        await expectHue(page, MIDDLE, "red");
    },
);

viewerTest("land far from any height is shown, and not called unexplored", HILL, async (story) => {
    const { page, daemon, open } = story;
    await pushHill(daemon);
    const greens = Buffer.alloc(1024, Uint8Array.of(0, 200, 0, 255));
    for (const x of [200, 400]) await daemon.write("PUT", `chunks/${x}/0?format=rgba`, greens);
    await open("#x=4800&y=8&span=32&tilt=30");
    await expectLine(page, /Nothing has been explored here/);
    await page.evaluate(() => (location.hash = "x=3208&y=8&span=32&tilt=30"));
    await expectHue(page, MIDDLE, "green");
    await expectLine(page, /Nothing has been explored here/, false);
});

viewerTest("a preview keeps its heights around the explored land", HILL, async (story) => {
    const { page, daemon, open } = story;
    await pushHill(daemon);
    const heights = Buffer.from(new Float32Array(256).fill(25).buffer);
    await daemon.write("PUT", "chunks/2/0?layers=preview&format=rgba", Buffer.alloc(1024, 255));
    await daemon.write("PUT", "chunks/2/0?layers=preview&format=heights", heights);
    const { token } = await daemon.write("POST", "tokens", {
        role: "read",
        layers: ["world", "preview"],
    });
    await open(`?token=${token}#x=40&y=8&span=12&tilt=20`);
    await settled(page);
    await page.mouse.move(MIDDLE.x, MIDDLE.y);
    await expectText(page, "#column", "y 24");
});

viewerTest(
    "a followed player stays in the middle at their height, and a claim lies on the land",
    { ...HILL, serve: ["--show-players"] },
    async (story) => {
        const { page, daemon, open } = story;
        await pushHill(daemon);
        await report(daemon, "ann", { x: 0, y: 0, height: 30 });
        const ring = [
            [-6, -6],
            [6, -6],
            [6, 6],
            [-6, 6],
        ];
        const claim = {
            x: 0,
            y: 0,
            icon: "claim",
            color: "#00ff00",
            shape: { polygons: [[ring]] },
        };
        await daemon.write("PUT", "markers/plot", claim);
        await open("?minimap=0&compass=0#x=0&y=0&span=60&tilt=60");
        await settled(page);
        await press(page, "Go to the followed marker");
        const markAt = (at) =>
            page
                .locator("#markers")
                .evaluate(
                    (canvas, { x, y }) => [
                        ...canvas.getContext("2d").getImageData(x, y, 1, 1).data,
                    ],
                    at,
                );
        // Twelve blocks are 72 pixels across, and half of that up a slope of 60 degrees.
        await eventually(page, async () => (await markAt({ x: 240 + 28, y: 180 - 10 }))[1], 255);
        assert.equal((await markAt({ x: 240 + 28, y: 180 - 28 }))[3], 0);

        await report(daemon, "ann", { x: 20, y: 5, height: 55 });
        await eventually(page, () => /x=20&y=5&/.test(page.url()), true);
        await eventually(page, async () => (await markAt(MIDDLE))[3], 255);
        await page.mouse.click(MIDDLE.x, MIDDLE.y);
        await expectText(page, "#label-name", "ann");
    },
);

viewerTest(
    "behind a path prefix, a lost context leaves the flat map, and a way back",
    BRIDGE,
    async (story) => {
        const { t, page, daemon, allowRequestsTo } = story;
        const proxy = await startProxy(t, daemon, "/our/map/");
        allowRequestsTo(proxy.url);
        await whenRead(page, daemon);
        const asked = [];
        page.on("request", (request) => asked.push(request.url()));
        await page.goto(proxy.url + ABOVE_BRIDGE);
        await settled(page);
        assert.doesNotMatch(asked.join(), /first-view/);
        await page
            .locator("#scene")
            .evaluate((canvas) =>
                canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
            );
        await expectLine(page, /cannot be shown in 3D, since the browser took its graphics memory/);
        assert.ok(await page.locator("#tiles").isVisible());
        await press(page, "Try again");
        await expectTilt(page, ABOVE_BRIDGE);
        await expectHue(page, await pointAtBlock(page, "x 8  z 8 y 72"), "blue");
    },
);

viewerTest(
    "a right click that is no drag adds a marker on the block under it",
    BRIDGE,
    async (story) => {
        const { page, daemon, open } = story;
        await whenRead(page, daemon);
        await open("#x=8.5&y=-8.5&span=16");
        await becomeOperator(page, daemon, ["world"]);
        await press(page, "3D");
        await settled(page);
        const { x, y } = await pointAtBlock(page, "x 8  z 8 y 72");
        await page.mouse.click(x, y, { button: "right" });
        await eventually(
            page,
            async () =>
                (await page.inputValue("#edit-place")).match(/\d+(?:\.\d+)?/g)?.map(Math.floor),
            [8, 8],
        );
    },
);

viewerTest("without WebGL the page says so, and stays usable", HILL, async ({ page, open }) => {
    await page.addInitScript(() => {
        const { getContext } = HTMLCanvasElement.prototype;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
        };
    });
    await open("#x=0&y=0&span=60&tilt=50");
    await expectLine(page, /cannot be shown in 3D, since this browser has no WebGL 2/);
    await page.keyboard.press("d");
    await eventually(page, () => new URL(page.url()).hash, "#x=16&y=0&span=60");
    assert.deepEqual(
        (await readScreen(page, { x: 240, y: 120, width: 1, height: 1 }))(240, 120),
        red(),
    );
});

viewerTest(
    "while blocks fail to load, heights stand in and the page says why",
    { ...BRIDGE, expected: /503/ },
    async (story) => {
        const { page, daemon, open } = story;
        await whenRead(page, daemon);
        await page.route(/\/shell\//, (route) =>
            route.fulfill({ status: 503, json: { detail: "too busy" } }),
        );
        await open(ABOVE_BRIDGE);
        await expectLine(page, /shape is missing or old: too busy/);
        await page.locator("#scene").waitFor();
        // Heights make a wall of the bridge.
        await page.mouse.move(MIDDLE.x, MIDDLE.y);
        await expectText(page, "#column", "y 72 · Blue wool · Plains");
        await page.unrouteAll();
        await expectLine(page, /too busy/, false);
        await pointAtBlock(page, "x 8  z 8 y 67");
    },
);
