// The main job of each panel of the admin page.

import assert from "node:assert/strict";
import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { adminTest, answer, fill, goTo, rowOf, told, typeArea } from "../support/admin.js";
import { TOKEN, eventually, newFolder, pushArea, startProxy } from "../support/harness.js";
import { report } from "../support/players.js";
import { BLUE, DENIALS, PHONE, press, red, viewerTest } from "../support/stories.js";

const LIKE_MINECRAFT = { id: "main", axes: { y: { name: "z", sign: -1 } } };
const MARKUP = '<img src=x onerror="alert(1)">';

viewerTest(
    "only the admin token opens the page, also under a subpath",
    { serve: ["--private"], expected: DENIALS },
    async (story) => {
        const { t, page, daemon, allowRequestsTo } = story;
        await story.open("maps/main/");
        await page.getByRole("link", { name: "admin page" }).click();
        for (const wrong of ["“wrong”", "wrong"]) {
            await fill(page, "Admin token", wrong);
            await press(page, "Sign in");
            await eventually(page, () => page.getByLabel("Admin token").inputValue(), "");
            await page.getByText("That is not the admin token.").waitFor();
        }
        await fill(page, "Admin token", `http://127.0.0.1:8190/admin#token=${TOKEN}`);
        await press(page, "Sign in");
        await press(page, "Sign out");
        await fill(page, "Admin token", ` ${TOKEN} `);
        await press(page, "Sign in");
        await page.getByText("on disk").waitFor();

        const [download] = await Promise.all([
            page.waitForEvent("download"),
            press(page, "Download a backup"),
        ]);
        assert.match(await readFile(await download.path(), "latin1"), /^SQLite format 3/);
        assert.match(download.url(), /^http:.*\/backup\//, "the page holds no copy of it");
        await press(page, "Sign out");
        await page.reload();
        await page.getByLabel("Admin token").waitFor();

        const proxy = await startProxy(t, daemon, "/sub/");
        allowRequestsTo(proxy.url);
        await page.goto(`${proxy.url}admin`);
        await page.getByLabel("Admin token").waitFor();
    },
);

viewerTest(
    "the status tells of a missing source, and follows its arrival",
    { maps: [{ id: "main" }], colorAt: red, reach: 16 },
    async ({ t, page, daemon, open }) => {
        const path = join(await newFolder(t), "plan.png");
        await daemon.export(`${path}.new.png`);
        await daemon.configure([{ id: "main", sources: [{ path, layer: "plan" }] }]);
        await open(`admin#token=${TOKEN}`);
        const source = rowOf(page, "main, layer plan");
        await source.locator(".trouble").waitFor();
        await rename(`${path}.new.png`, path);
        await press(page, "Rescan");
        await told(page, "Looking");
        await source.getByText("Last change").waitFor();
        assert.equal(await source.locator(".trouble").count(), 0);
    },
);

adminTest(
    "land is closed and opened, and a stranger's view follows",
    {
        panel: "Who sees what",
        expected: DENIALS,
        before: (daemon) => report(daemon, "ann", { name: "Ann", x: 1, y: 1 }),
    },
    async ({ page, read }) => {
        assert.equal(new URL(page.url()).hash, "#access");
        await page.getByLabel("Land", { exact: true }).click();
        await page.getByText("only the map's name and branding").waitFor();
        assert.deepEqual((await read("settings")).public_layers, []);

        const frame = page.frameLocator("iframe");
        await press(page, "View as a stranger");
        await frame.locator("#notice-title", { hasText: /private/ }).waitFor();
        await press(page.getByRole("dialog"), "Close");
        await press(page, "View as a player");
        await frame.locator("#map-facts", { hasText: "Ann" }).waitFor();
        await press(page.getByRole("dialog"), "Close");
        await eventually(page, async () => (await read("tokens")).tokens, []);

        await page.getByLabel("Land", { exact: true }).click();
        await answer(page, "everyone's bases", "Open it");
        await told(page, "open to everyone");
        assert.deepEqual((await read("settings")).public_layers, ["world"]);
    },
);

adminTest(
    "a player is found, hidden, signed out, fogged and forgotten",
    {
        panel: "Players",
        async before(daemon) {
            await report(daemon, "ann", { name: MARKUP, x: 1, y: 1 });
            await report(daemon, "zoe", { name: "Zoë", x: 1, y: 1 });
            await daemon.write("POST", "tokens", { role: "player", player: "zoe" });
        },
    },
    async ({ page, read }) => {
        await rowOf(page, MARKUP).waitFor();
        await fill(page, "Search players", "ZOË");
        await rowOf(page, MARKUP).waitFor({ state: "detached" });
        const zoe = rowOf(page, "Zoë");
        await press(zoe, "Hide");
        await zoe.getByText("hidden").waitFor();

        await press(zoe, "Sign out");
        await answer(page, "Every browser", "Sign out");
        await told(page, "signed out");
        assert.deepEqual((await read("tokens")).tokens, []);

        await press(zoe, "Reset fog");
        await answer(page, /The [1-9]\d* chunks that they have uncovered/, "Reset fog");
        await told(page, "is reset");
        assert.equal(
            (await read("info")).layers.find(({ name }) => name === "player.zoe").chunks,
            0,
        );

        await press(zoe, "Forget");
        await answer(page, "for good", "Cancel");
        assert.equal((await read("players")).players.length, 2);
        await press(zoe, "Forget");
        await answer(page, "for good", "Forget");
        await told(page, "forgotten");
        assert.deepEqual(
            (await read("players")).players.map(({ id }) => id),
            ["ann"],
        );
    },
);

adminTest(
    "an area that is typed or drawn is the game's own, not its mirror image",
    { panel: "Masks and erasing", maps: [LIKE_MINECRAFT] },
    async ({ page, read }) => {
        await typeArea(page, [10, 20, 19, 39]);
        await page.keyboard.press("Tab");
        const heightOf = async (part) => (await page.locator(part).first().boundingBox()).height;
        const isLarge = async () =>
            4 * (await heightOf(".area-map path")) > (await heightOf(".area-map"));
        await eventually(page, isLarge, true);
        await press(page, "Hide it");
        await rowOf(page, "mask-1").getByText("x 10 to 19, z 20 to 39").waitFor();
        assert.deepEqual((await read("masks")).masks, [{ id: "mask-1", area: [10, -40, 20, -20] }]);
        await press(rowOf(page, "mask-1"), "Remove");
        await answer(page, "show again", "Remove");
        await told(page, "Removed");

        await typeArea(page, [1, 1, 17, 2]);
        await press(page, "Preview erasing it");
        await answer(page, /erases 2 chunks .* x 0 to 31, z 0 to 15/, "Erase");
        await told(page, "Erased 2 chunks");
        await assert.rejects(read("chunks/1/-1"), /has no chunk/);
        assert.equal((await read("info")).layers[0].chunks, 62);

        await page.reload();
        await press(page, "Draw an area");
        await page.locator(".area-map").scrollIntoViewIfNeeded();
        const { x, y, width, height } = await page.locator(".area-map").boundingBox();
        await page.mouse.move(x + width / 2 + 10, y + height / 2 - 10);
        await page.mouse.down();
        await page.mouse.move(x + width / 2 + 60, y + height / 2 - 60);
        await page.mouse.up();
        await press(page, "Crop the map to it");
        await rowOf(page, "crop")
            .getByText(/^x \d+ to \d+, z -\d+ to -\d+$/)
            .waitFor();
        assert.ok((await read("masks")).masks[0].outside.every((edge) => edge > 0 && edge < 64));
    },
);

adminTest(
    "seasons and moments come, are named and go",
    { panel: "Seasons and history" },
    async ({ page, read }) => {
        await fill(page, "Name of the new moment", "Before the raid");
        await press(page, "Take a moment");
        await press(rowOf(page, "Before the raid"), "Name");
        await fill(page, "Name", MARKUP);
        await page.keyboard.press("Enter");
        await rowOf(page, MARKUP).waitFor();

        await press(page, "Start a new season");
        await answer(page, "starts empty", "Start");
        await press(rowOf(page, "season-2"), "Rename");
        await fill(page, "Name", "Winter / 2");
        await page.keyboard.press("Enter");
        await press(rowOf(page, "Winter / 2"), "Undo");
        await answer(page, "returns to initial", "Undo");
        await press(rowOf(page, "Winter / 2"), "Delete");
        await answer(page, "its 0 chunks", "Delete");
        await told(page, "Deleted");
        assert.deepEqual(
            (await read("content-keys")).content_keys.map(({ key }) => key),
            ["initial"],
        );

        await fill(page, "Days to keep them all", 5);
        await press(page, "Save");
        await answer(page, "older than 5 days", "Save");
        await told(page, "Saved");
        assert.equal((await read("settings")).history.keep_all_days, 5);
    },
);

adminTest(
    "the damage report shows the place and who was near",
    {
        panel: "Damage report",
        maps: [{ ...LIKE_MINECRAFT, explore_radius: 32 }],
        async before(daemon) {
            await report(daemon, "far", { name: "Faraway", x: -60, y: 60 });
            await daemon.write("POST", "moments", {});
            await report(daemon, "near", { name: "Nearby", x: 40, y: -40 });
            await pushArea(daemon, [32, -48, 48, -32], () => BLUE);
        },
    },
    async ({ page }) => {
        await typeArea(page, [0, 0, 63, 63]);
        await press(page, "Make the report");
        await page.getByText("1 chunk changed, in 1 place.").waitFor();
        const who = page
            .getByRole("region", { name: "Who was within sight" })
            .getByRole("listitem");
        assert.deepEqual(await who.allTextContents(), ["Nearby"]);
        const colorIn = (name) =>
            page.getByAltText(name).evaluate(async (image) => {
                const context = new OffscreenCanvas(68, 68).getContext("2d");
                await image.decode();
                context.drawImage(image, 0, 0);
                return [...context.getImageData(42, 42, 1, 1).data];
            });
        assert.deepEqual([await colorIn("Before"), await colorIn("After")], [red(), BLUE]);
        await press(rowOf(page, "x 32 to 47, z 32 to 47"), "Look closer");
        await page.getByText(/^x 16 to 63, z 16 to 63\./).waitFor();
    },
);

adminTest(
    "a link opens a private map until it is revoked",
    { panel: "Links", serve: ["--private"] },
    async ({ page }) => {
        // A page that came over plain HTTP has no clipboard object.
        await page.evaluate(() => {
            delete Navigator.prototype.clipboard;
            document.oncopy = () => (window.copied = String(getSelection()));
        });
        await fill(page, "Who it is for", MARKUP);
        await press(page, "Make it");
        const link = new URL(await page.getByLabel("Link", { exact: true }).inputValue());
        await press(page, "Copy");
        await page.getByRole("button", { name: "Copied" }).waitFor();
        assert.equal(await page.evaluate(() => window.copied), link.href);
        await press(page, "Done");
        const status = async () => (await fetch(new URL(`tiles/0/0/0${link.search}`, link))).status;
        assert.equal(await status(), 200);
        await press(rowOf(page, MARKUP), "Revoke");
        await answer(page, "see world", "Revoke");
        await told(page, "Revoked");
        assert.equal(await status(), 401);
    },
);

adminTest(
    "branding reaches a private map's page, and an SVG arrives as a PNG",
    { panel: "Branding", serve: ["--private"], expected: /\b40[01]\b/ },
    async ({ page, open }) => {
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" onload="alert(1)"><path d="M0 0h1v1H0z"/></svg>`;
        const file = { name: "logo.svg", mimeType: "image/svg+xml", buffer: Buffer.from(svg) };
        await page.getByLabel("Logo", { exact: true }).setInputFiles(file);
        await page.getByRole("button", { name: "Remove the logo" }).waitFor();
        await fill(page, "Name", MARKUP);
        await fill(page, "Accent colour", "#ff8800");
        await press(page, "Add a link");
        await fill(page, "Title", "Rules");
        await fill(page, "Address", "javascript:alert(1)");
        await press(page, "Save");
        await told(page, "starts with https://");
        await fill(page, "Address", "example.org/rules");
        await press(page, "Save");
        await told(page, "Saved");

        await open();
        await page.getByRole("heading", { name: MARKUP }).waitFor();
        await press(page, "About this map");
        const rules = page.getByRole("link", { name: "Rules" });
        assert.equal(await rules.getAttribute("href"), "https://example.org/rules");
        assert.equal(
            await page.locator("#brand").evaluate((logo) => getComputedStyle(logo).color),
            "rgb(255, 136, 0)",
        );
        await eventually(
            page,
            () => page.locator("#brand img").evaluate((logo) => logo.naturalWidth),
            256,
        );
        assert.match(await page.locator("link[rel=icon]").getAttribute("href"), /^logo\.png/);
    },
);

adminTest(
    "every panel fits a phone",
    {
        panel: "Status",
        device: PHONE,
        async before(daemon) {
            await report(daemon, "ann", { name: "W".repeat(60), x: 1, y: 1 });
            await daemon.write("POST", "moments", { name: "W".repeat(60) });
        },
    },
    async ({ page }) => {
        for (const panel of await page.locator("nav a").allTextContents()) {
            await goTo(page, panel);
            const width = await page.evaluate(() => document.documentElement.scrollWidth);
            assert.equal(width, PHONE.viewport.width, panel);
        }
    },
);
