// The manual's links lead somewhere, and the files that it names are there.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const ROOT = new URL("../../../", import.meta.url);
const pagesIn = (folder) =>
    readdirSync(new URL(folder, ROOT))
        .filter((name) => name.endsWith(".md"))
        .map((name) => folder + name);
const PAGES = ["README.md", ...pagesIn("docs/"), ...pagesIn("docs/sources/")];

const proseOf = (url) => readFileSync(url, "utf8").replace(/^```[^]*?^```/gm, "");
const matchesIn = (url, pattern) => [...proseOf(url).matchAll(pattern)].map(([, found]) => found);
const linksOf = (url) => matchesIn(url, /\]\((?!https?:)([^)]+)\)/g);

/** A page's headings, as GitHub makes anchors of them. */
const anchorsOf = (url) =>
    matchesIn(url, /^#+ (.*)/gm).map((heading) =>
        `#${heading.toLowerCase().replace(/[^\w -]/g, "")}`.replaceAll(" ", "-"),
    );

const leadsSomewhere = (url) => existsSync(url) && (!url.hash || anchorsOf(url).includes(url.hash));

/** What `find` gives for each page, after that page's name. */
const gather = (find) =>
    PAGES.flatMap((page) => find(new URL(page, ROOT)).map((found) => `${page}: ${found}`));

test("every link leads to a file, and to a heading if it names one", () => {
    assert.ok(gather(linksOf).length > PAGES.length);
    const broken = (url) => linksOf(url).filter((link) => !leadsSomewhere(new URL(link, url)));
    assert.deepEqual(gather(broken), []);
});

test("every path into the project exists", () => {
    const pathsOf = (url) =>
        matchesIn(url, /`((?:core|server|schema|deploy|tests)\/[\w./-]+)[` ]/g);
    assert.ok(gather(pathsOf).length > 0);
    const missing = (url) => pathsOf(url).filter((path) => !existsSync(new URL(path, ROOT)));
    assert.deepEqual(gather(missing), []);
});

test("the README leads to every page", () => {
    const linked = ["README.md", "docs/sources.md"].flatMap((page) => {
        const url = new URL(page, ROOT);
        return linksOf(url).map((link) => new URL(link, url).pathname);
    });
    const orphans = PAGES.slice(1).filter((page) => !linked.includes(new URL(page, ROOT).pathname));
    assert.deepEqual(orphans, []);
});
