import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";
import { startDaemon } from "./harness.js";

function expectPromtoolToAccept(input) {
    const { status, stderr, error } = spawnSync("promtool", ["check", "metrics"], { input });
    assert.equal(status, 0, `${error ?? stderr}`);
    const series = input.match(/^chunkmap_\S+/gm);
    assert.equal(new Set(series).size, series.length, "a series is there twice");
}

test("promtool accepts the metrics of a new daemon and of a used one", async (t) => {
    const sources = ["missing", { path: "missing too", layer: "other" }];
    const daemon = await startDaemon(t, { maps: [{ id: "a", sources }, { id: "b" }] });
    expectPromtoolToAccept(await daemon.metrics());

    await daemon.paint(1, "/maps/b/chunks/0/0");
    for (const path of ["/tiles/0/0/0", "/tiles/x/0/0", "/", '/%22%0A"', "/%00", "/markers/%5C"]) {
        await daemon.ask(path);
    }
    const metrics = await daemon.metrics();
    assert.match(metrics, /^chunkmap_http_request_duration_seconds_bucket/m);
    assert.match(metrics, /^chunkmap_source_state\{map="a",layer="other"/m);
    expectPromtoolToAccept(metrics);
});
