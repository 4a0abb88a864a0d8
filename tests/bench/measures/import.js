// Importing every layer, beside vips cutting the merged picture alone into PNG tiles.

import { join } from "node:path";
import { compared, ownAtMost, timesBetter } from "../report.js";
import { interleave, wallMs } from "../sampling.js";
import { bytesIn, cores, newFolder, remove, run } from "../system.js";
import { importInto, savePicture } from "../world.js";

async function fillFolder(work) {
    const folder = newFolder();
    const seconds = (await wallMs(() => work(folder))) / 1000;
    const bytes = bytesIn(folder);
    remove(folder);
    return { seconds, bytes };
}

export async function importing(world) {
    // vips gets its own uncompressed format, so it has nothing to decode, and may skip empty tiles.
    const inputs = newFolder();
    const picture = join(inputs, "merged.v");
    await savePicture(world, picture);
    const options = ["--suffix=.png", "--background=0", "--skip-blanks=0"];
    const env = { VIPS_CONCURRENCY: cores.length };
    const [ours, vips] = await interleave(
        [
            (folder) => importInto(join(folder, "map.db"), world.source),
            (folder) => run(["vips", "dzsave", picture, join(folder, "map"), ...options], { env }),
        ].map((work) => () => fillFolder(work)),
    );
    remove(inputs);
    return [
        compared(`Import of ${world.layers.length} layer(s) at all levels, wall time`, {
            ours: ours.seconds,
            peer: vips.seconds,
            beside: "vips dzsave, the merged picture",
            unit: "s",
            goal: timesBetter("faster"),
            must: 5,
            aim: 10,
        }),
        compared("Store size per chunk of a layer, all levels", {
            ours: ours.bytes / world.allChunks,
            peer: vips.bytes / world.chunks.length,
            beside: "vips dzsave",
            unit: "bytes",
            goal: ownAtMost("bytes"),
            must: 90,
            aim: 60,
        }),
    ];
}
