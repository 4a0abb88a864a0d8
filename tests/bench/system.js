// Child processes and scratch files, which all end with the run, and what Linux says of a process.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sum } from "./sampling.js";

const children = new Map();
const scratch = mkdtempSync(join(tmpdir(), "chunkmap-bench-"));

export function killChildren() {
    for (const [child, output] of children) {
        output.catch(() => {});
        child.kill("SIGKILL");
    }
}

process.on("exit", () => {
    killChildren();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export const newFolder = () => mkdtempSync(join(scratch, "part-"));
export const remove = (path) => rmSync(path, { recursive: true });
export const built = (name) => join(process.env.BENCH_BUILD, name);

export const bytesIn = (path) =>
    statSync(path).isDirectory()
        ? sum(readdirSync(path).map((name) => bytesIn(join(path, name))))
        : statSync(path).size;

/** `output` is all that it printed, and rejects if it fails. */
export function start(command, { core, env } = {}) {
    const [program, ...rest] = core === undefined ? command : ["taskset", "-c", core, ...command];
    const child = spawn(program, rest.map(String), { env: { ...process.env, ...env } });
    const printed = [];
    let log = "";
    child.stdout.on("data", (bytes) => printed.push(bytes));
    child.stderr.on("data", (text) => (log += text));
    const output = once(child, "close").then(([status, signal]) => {
        children.delete(child);
        if (status !== 0) throw new Error(`${command[0]} ended with ${status ?? signal}: ${log}`);
        return Buffer.concat(printed);
    });
    children.set(child, output);
    const stop = () => {
        child.kill();
        return output;
    };
    return { child, pid: child.pid, output, stop };
}

export function run(command, { input, ...options } = {}) {
    const { child, output } = start(command, options);
    child.stdin.end(input);
    return output;
}

const status = (pid, field) =>
    readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\S+)`)[1];

/** The numbers of the cores that this run may use. */
export const cores = status("self", "Cpus_allowed_list")
    .split(",")
    .flatMap((range) => {
        const [first, last = first] = range.split("-").map(Number);
        return Array.from({ length: last - first + 1 }, (_, i) => first + i);
    });

export const residentMB = (pid) => (status(pid, "VmRSS") * 1024) / 1e6;
export const peakMB = (pid) => (status(pid, "VmHWM") * 1024) / 1e6;

/** A thread that has just ended gives "0". */
function ofTask(pid, task, file) {
    try {
        return readFileSync(`/proc/${pid}/task/${task}/${file}`, "utf8");
    } catch {
        return "0";
    }
}

/** User and kernel time of all its threads. */
export const cpuMs = (pid) =>
    readdirSync(`/proc/${pid}/task`)
        .map((task) => parseInt(ofTask(pid, task, "schedstat")))
        .reduce((total, nanoseconds) => total + nanoseconds / 1e6, 0);

/** The same of the threads with that name. */
export const threadCpuMs = (pid, name) =>
    sum(
        readdirSync(`/proc/${pid}/task`)
            .filter((task) => ofTask(pid, task, "comm").trim() === name)
            .map((task) => parseInt(ofTask(pid, task, "schedstat")) / 1e6),
    );

/** The bytes that the children which end during the work have sent to the disk. */
export async function bytesWrittenBy(work) {
    // Linux adds a child's count to ours once it has ended.
    const count = () =>
        Number(readFileSync("/proc/self/io", "utf8").match(/^write_bytes: (\d+)/m)[1]);
    const before = count();
    await work();
    const bytes = count() - before;
    if (!bytes) throw new Error("Linux has counted no bytes; set TMPDIR to a folder on a disk");
    return bytes;
}
