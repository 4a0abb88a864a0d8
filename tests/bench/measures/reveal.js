// The store's size once all the land has been revealed to many more players.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { ADMIN, listLayers, startDaemon } from "../daemon.js";
import { AT_MOST, compared, figure, noted } from "../report.js";
import { range, wallMs } from "../sampling.js";
import { bytesIn } from "../system.js";

const PLAYERS = range(40).map((i) => `player.new-${i}`);

export async function reveal({ serve, chunks }) {
    const { store, stop } = await serve();
    await stop();
    const before = bytesIn(dirname(store));

    const daemon = await startDaemon(store);
    const ms = await wallMs(async () => {
        for (const player of PLAYERS)
            await daemon.get(`/reveal?layers=${player}`, { method: "POST", headers: ADMIN });
    });
    const whole = (await listLayers(daemon)).filter(
        (layer) => PLAYERS.includes(layer.name) && layer.chunks === chunks.length,
    );
    assert.equal(whole.length, PLAYERS.length, "a player lacks revealed chunks");
    await daemon.stop();
    return [
        compared(`Store after a full reveal to ${PLAYERS.length} more players`, {
            ours: bytesIn(dirname(store)) / 1e6,
            peer: before / 1e6,
            beside: "before",
            unit: "MB",
            goal: AT_MOST,
            must: 2,
            aim: 1.3,
        }),
        noted("Wait for one such reveal", figure(ms / PLAYERS.length, "ms")),
    ];
}
