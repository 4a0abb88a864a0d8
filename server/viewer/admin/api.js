// Requests with the admin token, to the documented API alone. Paths are relative to the page, so any
// proxy subpath works.

import { recall, remember } from "../data/storage.js";

/** @typedef {Record<string, string | number | undefined>} Query What is undefined is left out. */
/** @typedef {{query?: Query, body?: unknown}} Options */

const KEY = `admin-token.${new URL(".", location.href).pathname.replace(/maps\/[^/]+\/$/, "")}`;

let token = recall("sessionStorage", KEY) ?? recall("localStorage", KEY);
/** The daemon's own folder, and that of the chosen map. */
const folders = { root: "./", map: "./" };

/** The daemon answered with an error. */
export class Refusal extends Error {
    /**
     * @param {number} status
     * @param {string} detail
     */
    constructor(status, detail) {
        super(detail);
        this.status = status;
    }
}

export const hasToken = () => token !== null;

/** @type {(secret: string | null, lasts?: boolean) => void} */
export function useToken(secret, lasts = false) {
    token = secret;
    remember("sessionStorage", KEY, secret);
    if (lasts || !secret) remember("localStorage", KEY, secret);
}

/** @type {(pageMap: string, chosenMap: string) => void} */
export function chooseMap(pageMap, chosenMap) {
    folders.root = location.pathname.endsWith(`/maps/${pageMap}/admin`) ? "../../" : "./";
    folders.map = `${folders.root}maps/${encodeURIComponent(chosenMap)}/`;
}

/** @type {(path: string) => string} A path is the chosen map's, unless it starts with a slash. */
export const addressOf = (path) =>
    new URL(path.startsWith("/") ? folders.root + path.slice(1) : folders.map + path, location.href)
        .href;

/** @type {(method: string, path: string, options?: Options) => Promise<Response>} */
export async function request(method, path, { query = {}, body } = {}) {
    const url = new URL(addressOf(path));
    for (const [name, value] of Object.entries(query)) {
        if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    const response = await fetch(url, {
        method,
        headers,
        body: JSON.stringify(body),
        cache: "no-cache",
    }).catch(() => {
        throw new Refusal(0, "the map server does not answer; try again");
    });
    if (response.ok) return response;
    // A proxy's error page is not JSON.
    const problem = await response.json().catch(() => null);
    throw new Refusal(response.status, problem?.detail ?? `HTTP status ${response.status}`);
}

/** @type {(method: string, path: string, options?: Options) => Promise<any>} Gives the JSON. */
export async function send(method, path, options) {
    const response = await request(method, path, options);
    return response.status === 204 ? null : response.json();
}

/** @type {(path: string, query?: Query) => Promise<any>} */
export const get = (path, query) => send("GET", path, { query });

/** @type {(folder: string, id: string | number) => string} */
export const pathOf = (folder, id) => `${folder}/${encodeURIComponent(id)}`;
