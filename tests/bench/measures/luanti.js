// A Luanti import at all levels, beside minetestmapper drawing its one picture.

import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { once } from "node:events";
import { compared, figure, noted, timesBetter } from "../report.js";
import { interleave, isQuick, percentile, wallMs } from "../sampling.js";
import { newFolder, remove, run, start } from "../system.js";
import { importInto } from "../world.js";

export const SAMPLE = new URL("../../../../shared/data/luanti/v29-512/map.sqlite", import.meta.url);
export const COLORS = "/usr/share/minetest/colors.txt";
const SAMPLE_BLOCKS = 32;
const COPIES = isQuick ? 4 : 8; // along each side

export async function writeWorld(folder) {
    writeFileSync(join(folder, "world.mt"), "backend = sqlite3\n");
    const input = `
        ATTACH '${SAMPLE}?immutable=1' AS sample;
        CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB);
        INSERT INTO main.blocks SELECT pos + ${SAMPLE_BLOCKS} * (x.value + (z.value << 24)), data
        FROM generate_series(0, ${COPIES - 1}) AS z CROSS JOIN generate_series(0, ${COPIES - 1}) AS x
        CROSS JOIN sample.blocks;`;
    await run(["sqlite3", "-bail", join(folder, "map.sqlite")], { input });
}

async function inNewFolder(work) {
    const folder = newFolder();
    const seconds = (await wallMs(() => work(folder))) / 1000;
    remove(folder);
    return { seconds };
}

/** How long a writer waits for the database during the work, in milliseconds. */
async function waitsDuring(world, work) {
    const writer = start(["sqlite3", "-bail", join(world, "map.sqlite")]);
    let isWorking = true;
    const working = inNewFolder(work).finally(() => (isWorking = false));
    writer.child.stdin.write(".timeout 3000\n.timer on\n");
    for (; isWorking; await sleep(10)) {
        writer.child.stdin.write("BEGIN EXCLUSIVE; COMMIT;\n");
        await Promise.race([once(writer.child.stdout, "data"), writer.output]);
    }
    await working;
    writer.child.stdin.end();
    return [...`${await writer.output}`.matchAll(/real (\S+)/g)].map(([, time]) => 1000 * time);
}

export async function luanti() {
    if (!existsSync(fileURLToPath(SAMPLE))) return [noted("Luanti import", "skipped: no sample")];
    const world = newFolder();
    await writeWorld(world);
    const importAs = (style) => (folder) =>
        importInto(join(folder, "map.db"), [world, "--colors", COLORS, "--style", style]);
    const mapper = ["/usr/games/minetestmapper", "-i", world, "--colors", COLORS];
    const drawing = (folder) => run([...mapper, "-o", join(folder, "map.png")]);
    // The classic style is the picture that minetestmapper draws.
    const [ours, natural, peer] = await interleave(
        [importAs("classic"), importAs("natural"), drawing].map((work) => () => inNewFolder(work)),
    );
    const waits = await waitsDuring(world, importAs("natural"));
    assert.ok(waits.length);
    remove(world);
    return [
        compared(`Luanti import of ${figure((COPIES * SAMPLE_BLOCKS) ** 2)} chunks, classic`, {
            ours: ours.seconds,
            peer: peer.seconds,
            beside: "minetestmapper, one picture",
            unit: "s",
            goal: timesBetter("faster"),
            must: 2,
            aim: 4,
        }),
        noted(
            "That import in the natural style",
            `${figure(natural.seconds, "s")}, ${figure(peer.seconds / natural.seconds)}x faster`,
        ),
        noted(
            `A writer's wait for that world meanwhile, median and longest of ${waits.length}`,
            `${figure(percentile(waits, 0.5), "ms")}; ${figure(Math.max(...waits), "ms")}`,
        ),
    ];
}
