// Bytes that go to the disk for one changed chunk, beside the release.

import assert from "node:assert/strict";
import { newStore, putChunk, startDaemon } from "../daemon.js";
import { AT_MOST, compared, noted } from "../report.js";
import { isQuick, range, shuffled } from "../sampling.js";
import { built, bytesWrittenBy } from "../system.js";
import { importInto } from "../world.js";
import { findRelease } from "./released.js";

const WRITES = isQuick ? 100 : 600;

/** Each chunk gets the colours of another, in a commit of its own. The last checkpoint counts. */
async function kilobytesPerChunk(program, { source, chunks }) {
    const store = newStore();
    await importInto(store, source, program);
    let changed = 0;
    const bytes = await bytesWrittenBy(async () => {
        const daemon = await startDaemon(store, [], { program });
        for (const i of shuffled(range(chunks.length)).slice(0, WRITES)) {
            const { rgba } = chunks[(i + 257) % chunks.length];
            changed += await putChunk(daemon, { ...chunks[i], rgba });
        }
        await daemon.stop();
    });
    assert(changed > WRITES / 2, "the writes changed too little");
    return bytes / changed / 1000;
}

export async function disk(world) {
    const measure = "Bytes to disk for one changed chunk";
    const release = await findRelease();
    if (!release) return [noted(measure, "**skipped**: there is no release to compare with")];
    return [
        compared(measure, {
            ours: await kilobytesPerChunk(built("chunkmap"), world),
            peer: await kilobytesPerChunk(release, world),
            beside: "the release",
            unit: "KB",
            goal: AT_MOST,
            must: 0.5,
            aim: 0.25,
        }),
    ];
}
