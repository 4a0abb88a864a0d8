// How often and how long things are measured.

import { setTimeout as sleep } from "node:timers/promises";

export const isQuick = Boolean(process.env.BENCH_QUICK);
export const REPEATS = isQuick ? 1 : 5;
export const LOAD_SECONDS = isQuick ? 1 : 2;
/** This does for figures that have no target, or one with much room. */
export const SHORT_SECONDS = 1;
/** A rate of hits swings by 15% from one turn to the next, so it gets many short ones. */
export const HIT_REPEATS = isQuick ? 1 : 15;

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const percentile = (values, share) =>
    [...values].sort((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

/**
 * Runs the trials in turn, forwards and backwards, so that a drifting machine favours none.
 * A trial gives an object of figures; the result has the median of each figure for each trial.
 */
export async function interleave(trials, repeats = REPEATS) {
    const samples = trials.map(() => []);
    const order = range(trials.length);
    for (let repeat = 0; repeat < repeats; repeat++, order.reverse())
        for (const i of order) samples[i].push(await trials[i]());
    return samples.map((all) =>
        Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(all.map((s) => s[key]))])),
    );
}

export async function wallMs(work) {
    const start = performance.now();
    await work();
    return performance.now() - start;
}

/** Works through the items, several at once. */
export async function inParallel(lanes, items, work) {
    const queue = items[Symbol.iterator]();
    await Promise.all(
        range(lanes).map(async () => {
            for (const item of queue) await work(item);
        }),
    );
}

/** Starts the work at even intervals, whether or not the last has ended. */
export const paced = (count, intervalMs, work) =>
    Promise.all(range(count).map((i) => sleep(i * intervalMs).then(work)));

/** The same order in every run. */
export function shuffled(items) {
    let seed = 1;
    return items
        .map((item) => [(seed = (seed * 48271) % 2147483647), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item);
}
