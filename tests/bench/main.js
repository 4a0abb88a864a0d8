// Runs the measures and prints their tables. A missed target is a result; a wrong answer fails
// its measure and the run, but the other measures go on.

import { readFileSync } from "node:fs";
import { cpus, loadavg, release, totalmem } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bedrock } from "./measures/bedrock.js";
import { churn } from "./measures/churn.js";
import { claims } from "./measures/claims.js";
import { cold } from "./measures/cold.js";
import { crowd } from "./measures/crowd.js";
import { disk } from "./measures/disk.js";
import { firstImport, importMemory, movedPlayer } from "./measures/first-import.js";
import { floods } from "./measures/floods.js";
import { freshness } from "./measures/freshness.js";
import { growth } from "./measures/growth.js";
import { geometry } from "./measures/geometry.js";
import { history } from "./measures/history.js";
import { hits } from "./measures/hits.js";
import { importing } from "./measures/import.js";
import { levels } from "./measures/levels.js";
import { luantiPostgres } from "./measures/luanti-postgres.js";
import { luanti } from "./measures/luanti.js";
import { masks } from "./measures/masks.js";
import { memory } from "./measures/memory.js";
import { minecraft } from "./measures/minecraft.js";
import { miss } from "./measures/miss.js";
import { past } from "./measures/past.js";
import { pictures } from "./measures/pictures.js";
import { players } from "./measures/players.js";
import { released } from "./measures/released.js";
import { reveal } from "./measures/reveal.js";
import { scale } from "./measures/scale.js";
import { scene } from "./measures/scene.js";
import { streams } from "./measures/streams.js";
import { visit } from "./measures/visit.js";
import { workers } from "./measures/workers.js";
import { writes } from "./measures/writes.js";
import { figure, noted, tables } from "./report.js";
import { isQuick, REPEATS } from "./sampling.js";
import { cores, killChildren, run } from "./system.js";
import { loadWorld } from "./world.js";

/** Each takes the world and gives rows. */
const MEASURES = {
    miss,
    cold,
    levels,
    masks,
    hits,
    churn,
    visit,
    scene,
    import: importing,
    "first-import": firstImport,
    "import-memory": importMemory,
    "moved-player": movedPlayer,
    crowd,
    disk,
    reveal,
    history,
    past,
    growth,
    released,
    minecraft,
    geometry,
    bedrock,
    luanti,
    "luanti-postgres": luantiPostgres,
    claims,
    freshness,
    scale,
    writes,
    workers,
    pictures,
    streams,
    players,
    floods,
    memory,
};
const ONLY_WHEN_NAMED = ["memory", "import-memory"];

/** What a failed measure left under way ends in this time, and is not blamed on the next. */
const SETTLING_MS = 3000;

const USAGE = `usage: tests/bench/run [SAVE] [--only NAME]...
The names: ${Object.keys(MEASURES).join(", ")}.
memory runs only when it is named, for 15 minutes or BENCH_MINUTES.
BENCH_QUICK=1 makes a short run that only shows that all works. TMPDIR needs about 1 GB.
BENCH_RELEASED names the released chunkmap, which is otherwise built from the git history.`;

function readArguments() {
    try {
        const { values, positionals } = parseArgs({
            options: { only: { type: "string", multiple: true }, help: { type: "boolean" } },
            allowPositionals: true,
        });
        const names =
            values.only ?? Object.keys(MEASURES).filter((name) => !ONLY_WHEN_NAMED.includes(name));
        const unknown = names.find((name) => !Object.hasOwn(MEASURES, name));
        if (unknown !== undefined) throw new Error(`there is no measure "${unknown}"`);
        if (positionals.length > 1) throw new Error("give one save at most");
        return { save: positionals[0], names, help: values.help };
    } catch (error) {
        console.error(`${error.message}\n${USAGE}`);
        process.exit(2);
    }
}

async function describeMachine() {
    const system = readFileSync("/etc/os-release", "utf8").match(/PRETTY_NAME="(.*)"/)?.[1];
    const versions = "nginx -v 2>&1; vips --version; pkg-config --modversion libpng";
    const [nginx, vips, libpng] = String(await run(["sh", "-c", versions])).match(/\d+(\.\d+)+/g);
    return `- Machine: ${cpus()[0].model}, ${cores.length} cores, \
${figure(totalmem() / 1e9, "GB")}; ${system}, Linux ${release()}; \
load ${figure(loadavg()[0])} at the start
- Peers: libpng ${libpng}, nginx ${nginx}, vips ${vips}`;
}

const describeRun = (world) => `- World: ${world.name}; ${figure(world.chunks.length)} chunks, \
${figure(world.allChunks)} over its ${world.layers.length} layer(s); \
the pixels of ${figure(world.checkedTiles)} tiles checked before measuring
- ${isQuick ? "A quick run: do not quote it" : `Medians of ${REPEATS} or more interleaved repeats`}`;

const progress = (text) => console.error(`bench: ${Math.round(process.uptime())} s: ${text}`);

/** An error that nothing awaits, such as a server's crash, fails the measure too. */
async function measure(name, world) {
    let fail;
    const strayError = new Promise((_, reject) => (fail = reject));
    process.removeAllListeners("uncaughtException").on("uncaughtException", fail);
    try {
        return await Promise.race([MEASURES[name](world), strayError]);
    } catch (error) {
        progress(`${name} failed: ${error.stack}`);
        process.exitCode = 1;
        killChildren();
        await sleep(SETTLING_MS);
        return [noted(`The measure "${name}"`, `**failed**: ${error.message.split("\n")[0]}`)];
    }
}

async function benchmark({ save, names }) {
    const machine = await describeMachine();
    progress("importing and checking the world");
    const world = await loadWorld(save);
    const rows = [];
    // An interrupted run also prints what it has.
    process.on("exit", () => console.log(`${machine}\n${describeRun(world)}\n${tables(rows)}`));
    for (const name of names) {
        progress(name);
        rows.push(...(await measure(name, world)));
    }
    progress("done");
}

const asked = readArguments();
try {
    if (asked.help) console.log(USAGE);
    else await benchmark(asked);
} catch (error) {
    console.error(`bench: failed: ${error.message}`);
    process.exitCode = 1;
}
// A failed measure may have left timers or sockets open.
process.exit();
