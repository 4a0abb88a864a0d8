import assert from "node:assert/strict";
import { eventually, pushSquare, readCanvas } from "../support/harness.js";
import {
    AWKWARD_NAME,
    BLUE,
    DENIALS,
    GREEN,
    PHONE,
    REACH,
    RED,
    YELLOW,
    everyBlockDiffers,
    expectCanvas,
    expectPixel,
    expectPlace,
    expectText,
    openAt,
    quadrants,
    viewerTest,
} from "../support/stories.js";

viewerTest(
    "the canvas shows every block of the tiles",
    { colorAt: everyBlockDiffers },
    async ({ page, open }) => {
        await open("#x=20&y=-30&span=600");
        await expectCanvas(page, (x, y) => everyBlockDiffers(x - 380, 269 - y));
    },
);

viewerTest(
    "near blocks are crisp, under the map's own path too",
    { colorAt: everyBlockDiffers },
    async ({ page, open }) => {
        await open("maps/main/#x=0&y=0&span=75");
        await expectCanvas(page, (x, y) => everyBlockDiffers((x - 400) >> 3, (299 - y) >> 3));
    },
);

viewerTest(
    "translucent tiles show no seam at a fractional zoom",
    { colorAt: () => [255, 0, 0, 128] },
    async ({ page, open }) => {
        await open("#x=13.3&y=7.7&span=437");
        await expectCanvas(page, () => [255, 0, 0, 128]);
    },
);

viewerTest("a delayed tile shows its part of a coarser one", {}, async ({ page, open, daemon }) => {
    await pushSquare(daemon, REACH, (x, y) =>
        x === 130 && y === 130 ? BLUE : quadrants(x - 128, y - 64),
    );
    let release;
    const released = new Promise((resolve) => (release = resolve));
    // A batch may end early, and its tiles are then fetched one by one.
    await page.route(/tiles\/(\d+|first-view)\?/, (route) => route.fulfill({ body: "" }));
    await page.route("**/tiles/0/0/0?*", (route) => released.then(() => route.continue()));
    await open("#x=0&y=0&span=600");

    // The lone blue block is lost at coarser levels, and the filter blurs their edges.
    const isBlurred = (x, y) => Math.abs(x - 528) < 4 || Math.abs(y - 236) < 4;
    await expectCanvas(page, (x, y) => (isBlurred(x, y) ? null : quadrants(x - 528, 235 - y)));
    release();
    await expectCanvas(page, (x, y) =>
        x === 530 && y === 169 ? BLUE : quadrants(x - 528, 235 - y),
    );
});

viewerTest(
    "it opens on the whole map, north up, and returns to it",
    { colorAt: quadrants },
    async ({ page, open }) => {
        const landmarks = async () => {
            const colorAt = await readCanvas(page, "#tiles");
            const inside = [
                colorAt(150, 50),
                colorAt(650, 50),
                colorAt(150, 550),
                colorAt(650, 550),
            ];
            return [...inside, colorAt(400, 5)[3], colorAt(400, 595)[3]];
        };
        await open();
        await eventually(page, landmarks, [RED, GREEN, BLUE, YELLOW, 0, 0]);
        await page.getByLabel("Zoom in", { exact: true }).click();
        await eventually(page, landmarks, [RED, GREEN, BLUE, YELLOW, 255, 255]);
        await page.getByLabel("Show the whole map").click();
        await eventually(page, landmarks, [RED, GREEN, BLUE, YELLOW, 0, 0]);
        await expectPlace(page, "");
    },
);

viewerTest(
    "keys pan and zoom, and the address follows",
    { colorAt: quadrants },
    async ({ page, open }) => {
        await openAt(page, open, "#x=0&y=0&span=600");
        // Down and up in one go: on a busy machine a real tap could last long enough to count as held.
        const tap = (code) =>
            page.evaluate((code) => {
                for (const type of ["keydown", "keyup"])
                    dispatchEvent(new KeyboardEvent(type, { code }));
            }, code);
        for (const [code, place] of [
            ["KeyD", "x=96&y=0"],
            ["KeyW", "x=96&y=96"],
            ["KeyA", "x=0&y=96"],
            ["KeyS", "x=0&y=0"],
            ["ArrowLeft", "x=-96&y=0"],
            ["ArrowDown", "x=-96&y=-96"],
            ["ArrowRight", "x=0&y=-96"],
            ["ArrowUp", "x=0&y=0"],
        ]) {
            await tap(code);
            await expectPlace(page, `#${place}&span=600`);
        }
        for (const [key, span] of [
            ["e", 300],
            ["+", 150],
            ["PageUp", 75],
            ["q", 150],
            ["-", 300],
            ["PageDown", 600],
        ]) {
            await page.keyboard.press(key);
            await expectPlace(page, `#x=0&y=0&span=${span}`);
        }
    },
);

viewerTest(
    "a held key pans on, as far as the map's edge",
    { colorAt: quadrants },
    async ({ page, open }) => {
        await openAt(page, open, "#x=0&y=0&span=600");
        await page.keyboard.down("ArrowRight");
        await expectPlace(page, "#x=552&y=0&span=600");
    },
);

viewerTest(
    "the wheel zooms around the cursor, and a drag pans",
    { colorAt: quadrants },
    async ({ page, open }) => {
        await openAt(page, open, "#x=0&y=0&span=600");
        await page.mouse.move(600, 200);
        await expectText(page, "#coordinates", "x 200  y 100");
        await page.mouse.wheel(0, -240);
        await expectPlace(page, "#x=100&y=50&span=300");

        await page.mouse.down();
        await page.mouse.move(590, 200); // The first move only takes hold of the map.
        await page.mouse.move(490, 300, { steps: 5 });
        await expectPlace(page, "#x=150&y=100&span=300");
    },
);

viewerTest(
    "a pinch zooms on a phone",
    { colorAt: quadrants, device: PHONE },
    async ({ page, open }) => {
        await openAt(page, open, "#x=0&y=0&span=400");
        const input = await page.context().newCDPSession(page);
        const touch = (type, ...across) =>
            input.send("Input.dispatchTouchEvent", {
                type,
                touchPoints: across.map((x) => ({ x, y: 400 })),
            });
        await touch("touchStart", 150, 250);
        await touch("touchMove", 100, 300);
        await expectPlace(page, "#x=0&y=0&span=200");
        await touch("touchEnd");
        await expectCanvas(page, (x, y) => quadrants(x - 400, 799 - y), { height: 1600 });
    },
);

viewerTest(
    "markers have their colour and shape, and names stay text",
    { colorAt: quadrants },
    async ({ page, open, daemon }) => {
        await daemon.write("PUT", "markers/a", {
            name: AWKWARD_NAME,
            x: 100,
            y: 50,
            color: "#123456",
            shape: { circle: 40 },
        });
        await daemon.write("PUT", "markers/b", { x: -100, y: 50, targets: ["compass"] });
        await openAt(page, open, "#x=0&y=0&span=600");
        const colorAt = await readCanvas(page, "#markers");
        assert.deepEqual(colorAt(508, 250), [0x12, 0x34, 0x56, 255]);
        assert.deepEqual(colorAt(300, 250), [0, 0, 0, 0]);
        assert.ok(colorAt(539, 250)[3] > 200, "the circle has an outline");
        assert.deepEqual(colorAt(543, 250), [0, 0, 0, 0]);

        await page.mouse.move(500, 250);
        await page.getByRole("tooltip").waitFor();
        assert.equal(await page.innerText("#label-name"), AWKWARD_NAME);
        assert.equal(await page.locator("img").count(), 0);
        await page.mouse.move(400, 400);
        await page.getByRole("tooltip").waitFor({ state: "hidden" });
    },
);

viewerTest(
    "an empty map says so until its first chunks come",
    {},
    async ({ page, open, daemon }) => {
        await open();
        await expectText(page, "#notice-title", "Nothing to show yet");
        await pushSquare(daemon, REACH, quadrants);
        await page.locator("#notice").waitFor({ state: "hidden" });
        await eventually(page, async () => (await readCanvas(page, "#tiles"))(150, 50), RED);
    },
);

viewerTest(
    "a private map says so",
    { colorAt: quadrants, serve: ["--private"], expected: DENIALS },
    async ({ page, open }) => {
        await open();
        await expectText(page, "#notice-title", "This map is private");
    },
);

viewerTest("markers beyond the first page are shown", {}, async ({ page, open, daemon }) => {
    const markers = Array.from({ length: 10_050 }, (_, i) => ({ id: `${i}`, x: i, y: i % 99 }));
    await daemon.write("POST", "markers", markers);
    await open();
    await expectText(page, "#map-facts", "10,050 markers");
});

viewerTest("a crowd is dots until the view is near", {}, async ({ page, open, daemon }) => {
    const crowd = Array.from({ length: 900 }, (_, i) => {
        return { id: `${i}`, x: 40 * (i % 30), y: 40 * Math.floor(i / 30), color: "#0000c8" };
    });
    const rare = { id: "rare", group: "rare", x: -100, y: 0, color: "#00c800" };
    await daemon.write("POST", "markers", [...crowd, rare]);
    await open("#x=200&y=200&span=600");
    await expectPixel(page, "#markers", [108, 500], GREEN);
    await expectPixel(page, "#markers", [400, 300], BLUE);
    await expectPixel(page, "#markers", [408, 300], [0, 0, 0, 0]);
    await open("#x=200&y=200&span=150");
    await expectPixel(page, "#markers", [408, 300], BLUE);
});

const WIDE = { viewport: { width: 1920, height: 1080 } };

viewerTest("a wide screen does not fill with one group", { device: WIDE }, async (story) => {
    const { page, open, daemon } = story;
    const crowd = Array.from({ length: 64 }, (_, i) => {
        return { id: `${i}`, x: 100 * (i % 8), y: 100 * (i >> 3), color: "#0000c8" };
    });
    await daemon.write("POST", "markers", crowd);
    await open("#x=300&y=300&span=800");
    await expectPixel(page, "#markers", [960, 540], BLUE);
    await expectPixel(page, "#markers", [968, 540], [0, 0, 0, 0]);
});

viewerTest("the rarer marker tops a pile, and names it", { colorAt: quadrants }, async (story) => {
    const { page, open, daemon } = story;
    await daemon.write("POST", "markers", [
        { id: "rare", group: "rare", name: "Rare", x: 0, y: 0, color: "#00c800" },
        { id: "under", x: 0, y: -5, color: "#0000c8" },
        { id: "other", x: 200, y: 0 },
    ]);
    await open("#x=0&y=0&span=600");
    await expectPixel(page, "#markers", [408, 302], GREEN);
    const colorAt = await readCanvas(page, "#markers");
    const underThePile = Array.from({ length: 20 }, (_, i) => colorAt(390 + i, 328)[3]);
    assert.ok(Math.max(...underThePile) > 200, "the name is drawn");
});
