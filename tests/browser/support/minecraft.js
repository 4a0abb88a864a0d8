// Small Minecraft worlds for the daemon to read.

import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

const SECTOR = 4096;
const [BYTE, INT, STRING, LIST, COMPOUND, LONGS] = [1, 3, 8, 9, 10, 12];

const int = (value) => [value >> 24, value >> 16, value >> 8, value];
const string = (text) => [0, text.length, ...Buffer.from(text)];
const field = (tag, name, value) => [tag, ...string(name), ...value];
const compound = (name, ...fields) => field(COMPOUND, name, [...fields.flat(), 0]);
const list = (name, tag, items) => field(LIST, name, [tag, ...int(items.length), ...items.flat()]);

/** Four bits for each block, the first in a long's lowest. A single kind needs no indices. */
function blockStates(blockAt) {
    const names = Array.from({ length: 4096 }, (_, i) => blockAt(i & 15, i >> 8, (i >> 4) & 15));
    const palette = [...new Set(names)];
    const data = Array(2048).fill(0);
    names.forEach((name, i) => (data[(i >> 1) ^ 7] |= palette.indexOf(name) << (4 * (i & 1))));
    const entries = palette.map((name) => [...field(STRING, "Name", string(name)), 0]);
    return compound(
        "block_states",
        list("palette", COMPOUND, entries),
        palette.length > 1 ? field(LONGS, "data", [...int(256), ...data]) : [],
    );
}

/** One section, of at most 16 kinds of block. `blockAt(x, y, z)` counts within it. */
export function chunkOf(y, blockAt, biome = "minecraft:plains") {
    const section = [
        ...field(BYTE, "Y", [y]),
        ...blockStates(blockAt),
        ...compound("biomes", list("palette", STRING, [string(biome)])),
        0,
    ];
    return compound(
        "",
        field(INT, "DataVersion", int(2865)),
        field(STRING, "Status", string("full")),
        list("sections", COMPOUND, [section]),
    );
}

let saves = 0;

/** The chunks lie in a row from the origin eastwards, uncompressed. */
export async function saveWorld(folder, ...chunks) {
    const file = Buffer.alloc((2 + chunks.length) * SECTOR);
    saves++;
    chunks.forEach((chunk, i) => {
        file.set(int(((2 + i) << 8) | 1), 4 * i);
        file.set(int(saves), SECTOR + 4 * i);
        file.set([...int(chunk.length + 1), 3, ...chunk], (2 + i) * SECTOR);
    });
    await mkdir(join(folder, "region"), { recursive: true });
    await writeFile(join(folder, "saving"), file);
    await rename(join(folder, "saving"), join(folder, "region", "r.0.0.mca"));
    return folder;
}
