// The pictures that are not tiles: the overview from a daemon that has just started, and minimaps.

import { costPerRequest } from "../daemon.js";
import { decode, expectPixels } from "../pixels.js";
import { figure, noted } from "../report.js";
import { interleave, wallMs } from "../sampling.js";
import { peakMB } from "../system.js";

async function coldOverview({ serve, model }) {
    const daemon = await serve();
    let reply;
    const ms = await wallMs(async () => (reply = await daemon.ask("/overview")));
    const peak = peakMB(daemon.pid);
    await daemon.stop();
    const level = Number(reply.headers["x-map-level"]);
    const [west, south, east, north] = reply.headers["x-map-bounds"]
        .split(",")
        .map((units) => units / 2 ** level);
    const [width, height] = [east - west, north - south];
    const [rgba] = await decode([reply.body]);
    expectPixels(rgba, model.picture(level, west, south, width, height), "/overview");
    return { ms, peak, width, height };
}

const viewPath = ({ x, y }, side, rest) =>
    `/view?x=${x * 256 + 128}&y=${y * 256 + 128}&span=${side}&width=${side}&height=${side}${rest}`;

async function views({ serve, model, fullTiles }) {
    const daemon = await serve();
    // Upright and at the map's own size, a view is the map's pixels.
    const [tile] = fullTiles;
    const [rgba] = await decode([await daemon.get(viewPath(tile, 256, ""))]);
    expectPixels(rgba, model.picture(0, tile.x * 256, tile.y * 256, 256, 256), "/view");
    const kinds = [
        ["256x256, north up", 256, ""],
        ["512x512, turned and round", 512, "&rotation=30&shape=round"],
    ];
    const costs = await interleave(
        kinds.map(([, side, rest]) => {
            const paths = fullTiles.slice(0, 20).map((tile) => viewPath(tile, side, rest));
            return () => costPerRequest(daemon, paths);
        }),
    );
    await daemon.stop();
    return kinds.map(([name], i) => noted(`/view, ${name}`, figure(costs[i].wall, "ms")));
}

export async function pictures(world) {
    const [{ ms, peak, width, height }] = await interleave([() => coldOverview(world)]);
    return [
        noted(
            `/overview as a daemon's first request, ${width}x${height}`,
            `${figure(ms, "ms")}, peak ${figure(peak, "MB")}`,
        ),
        ...(await views(world)),
    ];
}
