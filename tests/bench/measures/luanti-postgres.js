// A Luanti import from a real PostgreSQL, beside the same blocks in SQLite.

import assert from "node:assert/strict";
import { chownSync, existsSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { listLayers, startDaemon } from "../daemon.js";
import { AT_MOST, compared, noted } from "../report.js";
import { interleave, wallMs } from "../sampling.js";
import { newFolder, remove, run, start } from "../system.js";
import { importInto } from "../world.js";
import { COLORS, SAMPLE, writeWorld } from "./luanti.js";

const PROGRAMS = "/usr/lib/postgresql";
const NOBODY = 65534;

/** It listens only on a socket in its folder. PostgreSQL refuses to run as root. */
async function withDatabase(work) {
    const folder = mkdtempSync(join(tmpdir(), "chunkmap-postgres-"));
    const isRoot = process.getuid() === 0;
    if (isRoot) chownSync(folder, NOBODY, NOBODY);
    const asUser = isRoot
        ? ["setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"]
        : [];
    const program = (name) => join(PROGRAMS, readdirSync(PROGRAMS).at(-1), "bin", name);
    const data = join(folder, "data");
    await run([...asUser, program("initdb"), "-D", data, "-N", "-U", "game", "-A", "trust"]);
    const server = start([...asUser, program("postgres"), "-D", data, "-h", "", "-k", folder]);
    const connection = `host=${folder} user=game dbname=postgres`;
    const psql = (sql, input) => run([program("psql"), connection, "-c", sql], { input });
    try {
        while (!(await Promise.race([psql("SELECT 1").catch(() => false), server.output])))
            await sleep(50);
        return await work(connection, psql);
    } finally {
        await server.stop();
        remove(folder);
    }
}

async function copyBlocks(map, psql) {
    const field = (shift) => `((pos + 0x800800800) >> ${shift} & 4095) - 2048`;
    const rows = `SELECT ${[0, 12, 24].map(field)}, '\\x' || hex(data) FROM blocks`;
    await psql(`CREATE TABLE blocks (posX int NOT NULL, posY int NOT NULL, posZ int NOT NULL,
        data bytea, PRIMARY KEY (posX, posY, posZ))`);
    await psql("COPY blocks FROM STDIN CSV", await run(["sqlite3", "-csv", map, rows]));
    await psql("VACUUM ANALYZE blocks");
}

async function timeImport(world) {
    const store = join(newFolder(), "map.db");
    const seconds = (await wallMs(() => importInto(store, [world, "--colors", COLORS]))) / 1000;
    const daemon = await startDaemon(store, []);
    const { chunks } = (await listLayers(daemon)).find(({ name }) => name === "world");
    await daemon.stop();
    remove(join(store, ".."));
    return { seconds, chunks };
}

export async function luantiPostgres() {
    if (!existsSync(fileURLToPath(SAMPLE)))
        return [noted("Luanti import from PostgreSQL", "skipped: no sample")];
    const [inSqlite, inPostgres] = [newFolder(), newFolder()];
    await writeWorld(inSqlite);
    const [ours, peer] = await withDatabase(async (connection, psql) => {
        await copyBlocks(join(inSqlite, "map.sqlite"), psql);
        writeFileSync(
            join(inPostgres, "world.mt"),
            `backend = postgresql\npgsql_connection = ${connection}\n`,
        );
        return interleave([inPostgres, inSqlite].map((world) => () => timeImport(world)));
    });
    assert.equal(ours.chunks, peer.chunks);
    remove(inSqlite);
    return [
        compared("Luanti import from PostgreSQL, on the same cores", {
            ours: ours.seconds,
            peer: peer.seconds,
            beside: "from SQLite",
            unit: "s",
            goal: AT_MOST,
            must: 1.5,
            aim: 1.1,
        }),
    ];
}
