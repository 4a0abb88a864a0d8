// An endless world for chunkmap, and a model for a game's own generator. See docs/generators.md.
//   node generator.mjs 8200
import { createServer } from "node:http";
import { deflateSync, gzipSync } from "node:zlib";

const SIDE = 258; // A tile has 256 pixels a side, and a border of one.

/** @type {(seed: number, x: number, y: number, size: number, step: number) => number} */
function noise(seed, x, y, size, step) {
    /** @type {(i: number, j: number, u: number, v: number) => number} */
    const slope = (i, j, u, v) => {
        let hash = Math.imul(Math.imul(i, 0x27d4eb2d) ^ Math.imul(j, 0x165667b1) ^ seed, 0x85ebca6b);
        hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
        return ((hash >> 24) * u + ((hash << 8) >> 24) * v) / 128;
    };
    // Detail that is smaller than a pixel is left out, so a coarse tile costs no more than a fine one.
    let sum = 0;
    for (let weight = 1; weight === 1 || size > 2 * step; weight *= 0.55, size /= 2.03, seed++) {
        const i = Math.floor(x / size), j = Math.floor(y / size), u = x / size - i, v = y / size - j;
        const s = u * u * (3 - 2 * u), t = v * v * (3 - 2 * v);
        const south = slope(i, j, u, v) * (1 - s) + slope(i + 1, j, u - 1, v) * s;
        const north = slope(i, j + 1, u, v - 1) * (1 - s) + slope(i + 1, j + 1, u - 1, v - 1) * s;
        sum += weight * (south * (1 - t) + north * t);
    }
    return sum;
}

/** Each stop is a height and its colour: deep sea, shallows, sand, grass, forest, rock and snow. */
const STOPS = [[-9, 18, 46, 92], [-0.35, 22, 58, 108], [-0.05, 44, 116, 164], [0, 104, 184, 196],
    [0.001, 226, 212, 160], [0.025, 142, 176, 96], [0.14, 88, 144, 76], [0.27, 54, 104, 66],
    [0.4, 128, 120, 100], [0.52, 156, 150, 146], [0.57, 240, 244, 248], [9, 255, 255, 255]];

/** @type {(seed: number, level: number, x: number, y: number) => Buffer} The rows of a PNG. */
function draw(seed, level, x, y) {
    const step = 2 ** level, stride = SIDE + 1, rows = Buffer.alloc(SIDE * (1 + 3 * SIDE));
    const heights = new Float64Array(stride * stride).map((_, i) => 0.04 + noise(seed,
        (x * 256 + (i % stride) - 0.5) * step, (y * 256 + 256.5 - Math.floor(i / stride)) * step, 1500, step));
    for (let i = 0; i < SIDE * SIDE; i++) {
        const row = Math.floor(i / SIDE), height = heights[i + row], fall = heights[i + row + stride + 1] - height;
        const light = height > 0 ? 1 + Math.tanh((fall * (30 + 220 * height)) / step ** 0.8) * 0.4 : 1;
        const above = STOPS.findIndex(([top]) => top > height), low = STOPS[above - 1], high = STOPS[above];
        const share = (height - low[0]) / (high[0] - low[0]);
        for (let c = 1; c <= 3; c++) rows[row + 3 * i + c] = Math.min(255, light * (low[c] + (high[c] - low[c]) * share));
    }
    return rows;
}

/** @type {(data: Buffer) => number} A gzip file ends with its content's CRC-32 and size. */
const crc32 = (data) => gzipSync(data, { level: 0 }).subarray(-8).readUInt32LE();
/** @type {(number: number) => Buffer} */
const word = (number) => Buffer.from(Uint32Array.of(number).buffer).reverse();
/** @type {(type: string, data: Uint8Array[], body?: Buffer) => Buffer} */
const chunk = (type, data, body = Buffer.concat([Buffer.from(type), ...data])) =>
    Buffer.concat([word(body.length - 4), body, word(crc32(body))]);

const server = createServer(({ url }, response) => {
    const [, key, level, x, y] = url?.match(/^(.*)\/(\d\d?)\/(-?\d+)\/(-?\d+)\.png$/) ?? [];
    if (!level) return response.writeHead(404).end();
    const rows = draw(crc32(Buffer.from(key)), +level, +x, +y);
    response.writeHead(200, { "Content-Type": "image/png" }).end(Buffer.concat([
        Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), chunk("IHDR", [word(SIDE), word(SIDE), Buffer.of(8, 2, 0, 0, 0)]),
        chunk("IDAT", [deflateSync(rows, { level: 1 })]), chunk("IEND", [])]));
}).listen(Number(process.argv[2] ?? 8200), "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`http://127.0.0.1:${port}/{key}/{level}/{x}/{y}.png`);
});
