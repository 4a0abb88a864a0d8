// What the tests of players share: a game to report from, and signing in.

import { eventually } from "./harness.js";
import { expectText, press } from "./stories.js";

export const report = (map, id, fields) =>
    map.write("PUT", `players/${id}`, { ttl: 600, ...fields });

/** Presses the page's button, types its line "in the game", and waits for the new page. */
export async function signIn(page, daemon, player, name = player) {
    await press(page, "Players");
    await press(page, "Sign in");
    await page.locator("#say").waitFor();
    const code = (await page.inputValue("#say")).match(/\d+$/)[0];
    await Promise.all([
        page.waitForEvent("load"),
        daemon.write("POST", `sign-in/${code}`, { player }),
    ]);
    await expectText(page, "#you", name);
    await page.locator("#zoom").waitFor();
}

/** Each row as its words. The drawer must be open. */
export const expectPlayers = (page, rows) =>
    eventually(
        page,
        () =>
            page
                .locator("#players button")
                .evaluateAll((buttons) => buttons.map((row) => row.innerText.replace(/\n/g, " "))),
        rows,
    );

export const markersOf = async (daemon, layers) =>
    (await daemon.write("GET", `markers?layers=${layers}`)).markers.filter(({ ttl }) => !ttl);

/** Pastes a write token for these layers, and waits for the new page. */
export async function becomeOperator(page, daemon, layers) {
    const { token } = await daemon.write("POST", "tokens", { role: "write", layers });
    await press(page, "Players");
    await page.getByText("Sign in as an operator").click();
    await page.getByLabel("Write token").fill(token);
    await page.keyboard.press("Enter");
    await page.getByText("Signed in as an operator.").waitFor();
}
