// A real daemon and a real browser page for each test.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { isDeepStrictEqual, promisify } from "node:util";
import playwright from "playwright-core";

export const TOKEN = "admin-token-of-the-browser-tests";
export const AS_GIVEN = Symbol("no flag is added");
const PATIENCE_MS = 30_000;

/** The last flag keeps WebGL, drawn in software, where there is no graphics card. */
export const launchBrowser = () =>
    playwright.chromium.launch({
        executablePath: process.env.CHROMIUM,
        args: ["--disable-gpu", "--disable-quic", "--enable-unsafe-swiftshader"],
    });

/** Playwright's usual Firefox is a patched one. This driver speaks WebDriver BiDi to a stock one. */
export const launchFirefox = () =>
    playwright._bidiFirefox.launch({ executablePath: process.env.FIREFOX });

/** The folder goes when the test ends. */
export async function newFolder(t) {
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-browser-"));
    t.after(() => rm(folder, { recursive: true }));
    return folder;
}

/** A daemon with these maps in its config, which `configure` replaces. */
export async function startWithMaps(t, maps, ...options) {
    const file = join(await newFolder(t), "config.json");
    await writeFile(file, JSON.stringify({ maps }));
    const site = await startDaemon(t, "--config", file, ...options);
    async function configure(maps) {
        await writeFile(file, JSON.stringify({ maps }));
        site.signal("SIGHUP");
    }
    return { ...site, configure };
}

/** Stops when the test ends. Once stopped, it can start again on the same store and port. */
export async function startDaemon(t, ...options) {
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-browser-"));
    let running = launch(folder, "127.0.0.1:0", options);
    t.after(async () => {
        await running.stop();
        await rm(folder, { recursive: true });
    });
    const url = await running.url;
    return {
        url,
        write: (method, path, body) => write(new URL(path, url), method, body),
        export: (...rest) =>
            promisify(execFile)(process.env.CHUNKMAP, [
                "export",
                "--db",
                join(folder, "map.db"),
                ...rest,
            ]),
        signal: (name) => running.signal(name),
        stop: () => running.stop(),
        start: () => (running = launch(folder, new URL(url).host, options)).url,
    };
}

/** A story about a game's land opens it, unless it says `--private`, or `AS_GIVEN`. */
function withAccess(options) {
    if (options.includes(AS_GIVEN)) return options.filter((option) => option !== AS_GIVEN);
    const hasFiles = options.some((option) => existsSync(option));
    return hasFiles && !options.includes("--private") ? ["--public", ...options] : options;
}

function launch(folder, address, options) {
    const daemon = spawn(
        process.env.CHUNKMAP,
        ["serve", "--listen", address, "--db", join(folder, "map.db"), ...withAccess(options)],
        { env: { ...process.env, CHUNKMAP_TOKEN: TOKEN } },
    );
    let log = "";
    daemon.stderr.on("data", (text) => (log += text));
    const closed = once(daemon, "close");

    async function announcedUrl() {
        for await (const line of createInterface(daemon.stdout)) {
            const url = line.match(/^listening on (\S+)/)?.[1];
            if (!url) continue;
            daemon.stdout.resume();
            return url;
        }
        await closed;
        assert.fail(`the daemon did not start: ${log}`);
    }
    function stop() {
        daemon.kill();
        daemon.kill("SIGCONT");
        return closed;
    }
    return { url: announcedUrl(), stop, signal: (name) => daemon.kill(name) };
}

/**
 * Serves the daemon under a subpath, and nothing outside it. While `isBuffering` is set, new event
 * streams get their headers and nothing else. `stall` does that to the open ones.
 */
export async function startProxy(t, daemon, subpath = "/") {
    const streams = new Set();
    const server = createServer((asked, reply) => {
        if (!asked.url.startsWith(subpath)) return reply.writeHead(404).end();
        const headers = { accept: asked.headers.accept };
        request(daemon.url + asked.url.slice(subpath.length), { headers }, (answer) => {
            reply.writeHead(answer.statusCode, answer.headers).flushHeaders();
            if (answer.headers["content-type"] === "text/event-stream") {
                if (proxy.isBuffering) return;
                streams.add(answer);
            }
            pipeline(answer, reply, () => {});
        })
            .on("error", () => reply.destroy())
            .end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    const proxy = {
        url: `http://127.0.0.1:${server.address().port}${subpath}`,
        isBuffering: false,
        stall: () => streams.forEach((stream) => stream.unpipe()),
    };
    return proxy;
}

async function write(url, method, body) {
    const response = await fetch(url, {
        method,
        headers: { Authorization: `Bearer ${TOKEN}` },
        body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${url}: ${text}`);
    return text && JSON.parse(text);
}

/** Fills the blocks of [-reach, reach) both ways with `colorAt(x, y)`, an RGBA list. */
export const pushSquare = (daemon, reach, ...rest) =>
    pushArea(daemon, [-reach, -reach, reach, reach], ...rest);

/** The same for any area of whole chunks. */
export function pushArea(daemon, [west, south, east, north], colorAt, layer = "world") {
    const records = [];
    for (let y = south; y < north; y += 16) {
        for (let x = west; x < east; x += 16) {
            const record = Buffer.alloc(8 + 1024);
            record.writeInt32LE(x / 16, 0);
            record.writeInt32LE(y / 16, 4);
            for (let i = 0; i < 256; i++)
                record.set(colorAt(x + (i & 15), y + (i >> 4)), 8 + 4 * i);
            records.push(record);
        }
    }
    return daemon.write("POST", `chunks?format=rgba&layers=${layer}`, Buffer.concat(records));
}

/** Its `problems` collects errors in the console and requests to any other host. */
export async function newPage(browser, daemon, options) {
    const context = await browser.newContext({ viewport: { width: 800, height: 600 }, ...options });
    const page = await context.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    const allowed = [daemon.url];
    page.on("request", (request) => {
        if (!allowed.some((url) => request.url().startsWith(url))) problems.push(request.url());
    });
    return { page, problems, allowRequestsTo: (url) => allowed.push(url) };
}

/** Reads again after each frame of the page, until the answer is the expected one. */
export async function eventually(page, read, expected) {
    const deadline = Date.now() + PATIENCE_MS;
    let actual = await read();
    while (!isDeepStrictEqual(actual, expected) && Date.now() < deadline) {
        await page.evaluate(() => new Promise(requestAnimationFrame));
        actual = await read();
    }
    assert.deepEqual(actual, expected);
}

/** Gives a function from a position within `clip` to the RGBA list that is on the screen there. */
export async function readScreen(page, clip) {
    const png = await page.screenshot({ clip });
    const base64 = await page.evaluate(async (encoded) => {
        const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
        const image = await createImageBitmap(new Blob([bytes]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.width, image.height);
        return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    }, png.toString("base64"));
    const colorAt = colorsOf(base64, clip.width);
    return (x, y) => colorAt(x - clip.x, y - clip.y);
}

/** Gives a function from a position on the canvas to its RGBA list. */
export async function readCanvas(page, selector) {
    const { width, base64 } = await page.locator(selector).evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        let bytes = "";
        for (let at = 0; at < data.length; at += 8192) {
            bytes += String.fromCharCode.apply(null, data.subarray(at, at + 8192));
        }
        return { width: canvas.width, base64: btoa(bytes) };
    });
    return colorsOf(base64, width);
}

function colorsOf(base64, width) {
    const data = Buffer.from(base64, "base64");
    return (x, y) => {
        const at = 4 * (y * width + x);
        return [data[at], data[at + 1], data[at + 2], data[at + 3]];
    };
}
