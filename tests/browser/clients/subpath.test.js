// The ways in which a subpath is nearly right in nginx, and the page of a map that is closed.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { after } from "node:test";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AS_GIVEN, eventually } from "../support/harness.js";
import { DENIALS, RED, expectMiddle, expectText, red, viewerTest } from "../support/stories.js";

const save = await mkdtemp(join(tmpdir(), "chunkmap-save-"));
await mkdir(join(save, "Player"));
after(() => rm(save, { recursive: true }));

async function startNginx(t, locations) {
    const folder = await mkdtemp(join(tmpdir(), "chunkmap-nginx-"));
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const temps = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    await mkdir(join(folder, "empty"));
    await writeFile(
        join(folder, "nginx.conf"),
        `daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {}
        http { access_log off; ${temps.map((kind) => `${kind}_temp_path temp;`).join(" ")}
            server { listen 127.0.0.1:${port}; root empty; ${locations} } }`,
    );
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { env });
    const closed = once(nginx, "close");
    t.after(() => (nginx.kill(), closed.then(() => rm(folder, { recursive: true }))));
    let log = "";
    await new Promise((resolve, reject) => {
        nginx.stderr.on("data", (text) => (log += text).includes("OS: ") && resolve());
        closed.then(() => reject(new Error(`nginx ended: ${log}`)), reject);
    });
    return `http://127.0.0.1:${port}`;
}

const setting = { colorAt: red, reach: 32, expected: /404|MIME type|ERR_ABORTED|127\.0\.0\.1/ };

viewerTest("a near miss of a subpath works, or names its cause", setting, async (story) => {
    const { t, page, daemon } = story;
    const { origin } = new URL(daemon.url);
    const proxy = await startNginx(
        t,
        `location /b { proxy_pass ${origin}/; }
        location /c/ { proxy_pass ${origin}; }
        location /e { rewrite ^/e/?(.*)$ /$1 break; proxy_pass ${origin}; }
        location = /alone/ { proxy_pass ${origin}/; }`,
    );
    for (const path of ["/b", "/e"]) {
        await page.goto(`${proxy}${path}?a=1#x=0&y=0&span=60`, { waitUntil: "commit" });
        await page.waitForURL(`${proxy}${path}/?a=1#x=0&y=0&span=60`);
        await expectMiddle(page, RED);
        await eventually(page, () => page.isVisible("#unstyled"), false);
    }
    await page.goto(`${proxy}/c/`);
    await page.getByText("end proxy_pass with a slash").waitFor();
    await page.goto(`${proxy}/alone/`);
    await page.getByText("all that lies below it must reach chunkmap").waitFor();
});

const closed = { serve: [AS_GIVEN, save], expected: DENIALS };

viewerTest("a game's map says how to get in, and how to open it", closed, async (story) => {
    const { page, open, daemon } = story;
    await open();
    await expectText(page, "#notice-title", "This map is private");
    await page.getByText(/share link.*--public/s).waitFor();
    await daemon.write("POST", "tokens", { role: "game" });
    await open();
    await page.getByText(/sign in below.*--public/s).waitFor();
});
