// What the tests of the tilted view share.

import { eventually, readScreen } from "./harness.js";

/** Without easing there are few frames to draw. */
export const SMALL = { viewport: { width: 480, height: 360 }, reducedMotion: "reduce" };

/** Waits until the tilted view has loaded all that it needs, and has come to rest. */
export const settled = (page) => page.locator('#tilt[aria-busy="false"]').waitFor();

export async function expectTilt(page, hash) {
    const fieldsOf = (text) => Object.fromEntries(new URLSearchParams(text.slice(1)));
    await eventually(page, () => fieldsOf(new URL(page.url()).hash), fieldsOf(hash));
    await settled(page);
}

function hueOf([red, green, blue]) {
    if (Math.max(red, green, blue) - Math.min(red, green, blue) < 30) return "grey";
    if (blue > red && blue > green) return "blue";
    if (red > 1.5 * green) return "red";
    return green > 1.5 * red ? "green" : "yellow";
}

/** Light and haze change every colour, so only its kind is compared. */
export const expectHue = (page, { x, y }, hue) =>
    eventually(
        page,
        async () => hueOf((await readScreen(page, { x, y, width: 1, height: 1 }))(x, y)),
        hue,
    );

/** Gives the blocks of [-reach, reach) both ways the heights `heightAt(x, y)`. */
export function pushHeights(daemon, reach, heightAt) {
    const records = [];
    for (let y = -reach; y < reach; y += 16) {
        for (let x = -reach; x < reach; x += 16) {
            const heights = Float32Array.from({ length: 256 }, (_, i) =>
                heightAt(x + (i & 15), y + (i >> 4)),
            );
            records.push(Int32Array.of(x / 16, y / 16), heights);
        }
    }
    const body = Buffer.concat(records.map(({ buffer }) => Buffer.from(buffer)));
    return daemon.write("POST", "chunks?format=heights", body);
}
