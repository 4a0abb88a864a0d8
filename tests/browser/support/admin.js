// What the tests of the admin page share.

import { TOKEN } from "./harness.js";
import { press, red, viewerTest } from "./stories.js";

export function adminTest(name, { panel, before, ...setting }, story) {
    viewerTest(name, { colorAt: red, reach: 64, ...setting }, async (context) => {
        context.allowRequestsTo(`blob:${context.daemon.url}`);
        await before?.(context.daemon);
        await context.open(`admin#token=${TOKEN}`);
        await goTo(context.page, panel);
        await story({ ...context, read: (path) => context.daemon.write("GET", path) });
    });
}

export async function goTo(page, panel) {
    await page.getByRole("link", { name: panel, exact: true }).click();
    await page.getByRole("heading", { name: panel, level: 1 }).waitFor();
}

export const fill = (page, label, value) =>
    page.getByLabel(label, { exact: true }).fill(`${value}`);
export const rowOf = (page, name) => page.getByRole("group", { name, exact: true });
export const told = (page, words) => page.locator("#toasts").getByText(words).waitFor();

/** The question must say `words`. */
export async function answer(page, words, verb) {
    await page.getByRole("dialog").getByText(words).waitFor();
    await press(page.getByRole("dialog"), verb);
}

export async function typeArea(page, corners) {
    const labels = ["From x", "From z", "To x", "To z"];
    for (const [i, label] of labels.entries()) await fill(page, label, corners[i]);
}
