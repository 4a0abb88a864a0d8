// Measures frames a second while the world map pans over 10,000 markers.
// Usage: CHUNKMAP=build/chunkmap CHROMIUM=/usr/bin/chromium node tests/browser/frame-rate.js

import { launchBrowser, newPage, pushSquare, startDaemon } from "./support/harness.js";

const REACH = 1024;
const SECONDS = 3;

/** Steers to and fro with the keys. */
function countFrames(seconds) {
    const start = performance.now();
    let [frames, held] = [0, ""];
    return new Promise((resolve) => {
        (function frame() {
            const elapsed = (performance.now() - start) / 1000;
            const code = elapsed > seconds ? "" : elapsed % 0.5 < 0.25 ? "KeyA" : "KeyD";
            if (code !== held) {
                dispatchEvent(new KeyboardEvent("keyup", { code: held }));
                dispatchEvent(new KeyboardEvent("keydown", { code: (held = code) }));
            }
            if (!code) return resolve(frames / elapsed);
            frames++;
            requestAnimationFrame(frame);
        })();
    });
}

const endings = [];
const browser = await launchBrowser();
try {
    const daemon = await startDaemon({ after: (ending) => endings.push(ending) });
    await pushSquare(daemon, REACH, (x, y) => [x & 127, 128 + (y & 63), 60, 255]);
    const { page } = await newPage(browser, daemon, { viewport: { width: 1440, height: 900 } });
    const spread = (i, step) => Math.round((((i * step) % 1) * 2 - 1) * REACH);
    for (const count of [0, 10_000]) {
        const markers = Array.from({ length: count }, (_, i) => ({
            id: `${i}`,
            x: spread(i, 0.754877666),
            y: spread(i, 0.569840291),
        }));
        if (count) await daemon.write("POST", "markers", markers);
        for (const [name, place] of [
            ["whole map", ""],
            ["near", "#x=0&y=0&span=128"],
        ]) {
            await page.goto("about:blank");
            await page.goto(daemon.url + place);
            await page.locator("#zoom").waitFor();
            await page.evaluate(countFrames, 1); // Loads the tiles.
            const rate = await page.evaluate(countFrames, SECONDS);
            console.log(`${count} markers, ${name}: ${rate.toFixed(0)} frames a second`);
        }
    }
} finally {
    await browser.close();
    for (const ending of endings) await ending();
}
