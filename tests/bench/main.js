// Runs the measures and prints their tables. A missed target is a result; a wrong answer fails.

import { readFileSync } from "node:fs";
import { cpus, loadavg, release, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { crowd } from "./measures/crowd.js";
import { disk } from "./measures/disk.js";
import { floods } from "./measures/floods.js";
import { freshness } from "./measures/freshness.js";
import { history } from "./measures/history.js";
import { hits } from "./measures/hits.js";
import { importing } from "./measures/import.js";
import { levels } from "./measures/levels.js";
import { luanti } from "./measures/luanti.js";
import { minecraft } from "./measures/minecraft.js";
import { miss } from "./measures/miss.js";
import { past } from "./measures/past.js";
import { pictures } from "./measures/pictures.js";
import { players } from "./measures/players.js";
import { released } from "./measures/released.js";
import { reveal } from "./measures/reveal.js";
import { scale } from "./measures/scale.js";
import { streams } from "./measures/streams.js";
import { visit } from "./measures/visit.js";
import { workers } from "./measures/workers.js";
import { writes } from "./measures/writes.js";
import { figure, tables } from "./report.js";
import { isQuick, REPEATS } from "./sampling.js";
import { cores, run } from "./system.js";
import { loadWorld } from "./world.js";

/** Each takes the world and gives rows. */
const MEASURES = {
    miss,
    levels,
    hits,
    visit,
    import: importing,
    crowd,
    disk,
    reveal,
    history,
    past,
    released,
    minecraft,
    luanti,
    freshness,
    scale,
    writes,
    workers,
    pictures,
    streams,
    players,
    floods,
};

const USAGE = `usage: tests/bench/run [SAVE] [--only NAME]...
The names: ${Object.keys(MEASURES).join(", ")}.
BENCH_QUICK=1 makes a short run that only shows that all works. TMPDIR needs about 1 GB.
BENCH_RELEASED names the released chunkmap, which is otherwise built from the git history.`;

function readArguments() {
    try {
        const { values, positionals } = parseArgs({
            options: { only: { type: "string", multiple: true }, help: { type: "boolean" } },
            allowPositionals: true,
        });
        const names = values.only ?? Object.keys(MEASURES);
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

async function benchmark({ save, names }) {
    const machine = await describeMachine();
    progress("importing and checking the world");
    const world = await loadWorld(save);
    const rows = [];
    for (const name of names) {
        progress(name);
        rows.push(...(await MEASURES[name](world)));
    }
    progress("done");
    process.stdout.write(`${machine}\n${describeRun(world)}\n${tables(rows)}`);
}

const asked = readArguments();
try {
    if (asked.help) console.log(USAGE);
    else await benchmark(asked);
} catch (error) {
    console.error(`bench: failed: ${error.message}`);
    process.exit(1);
}
