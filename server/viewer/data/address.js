// What the page's address holds, and the browser's history of it:
// ?layers=a,b&hide=group&fade=a:0.5&floor=c&season=key&at=7&since=5#x=120&y=-40&span=512&marker=layer/id
// The fields of the fragment are named with a "#", since the query has a `span` of its own.

/** @typedef {Record<string, string | string[] | null>} Changes Null removes a field. */

const VIEW_FIELDS = [
    ...["layers", "hide", "groups", "fade", "floor", "season", "at", "since"],
    ...["#x", "#y", "#span", "#tilt", "#heading", "#pin", "#marker"],
];
// Servers refuse a long query, so a longer list of layers goes into the fragment.
const LAYERS_LONGEST = 2000;
// Browsers refuse an address that changes on every frame.
const PAUSE_MS = 300;

export const isFramed = parent !== window;

/**
 * Sends "change" when the user has gone to another address of this page, as with Back, and "edit"
 * when the page has changed its own.
 */
export const addressEvents = new EventTarget();

let fields = fieldsOf(location.href);
let timer = 0;
let isNewStep = false;
/** @type {Changes | null} */
let destination = null;

addEventListener("popstate", ({ state }) => {
    fields = fieldsOf(state ?? location.href);
    [isNewStep, destination] = [false, null];
    addressEvents.dispatchEvent(new Event("change"));
});

/** @param {string} address */
function fieldsOf(address) {
    const { search, hash } = new URL(address);
    const read = new URLSearchParams(search);
    for (const [name, value] of new URLSearchParams(hash.slice(1))) {
        read.append(name === "layers" ? name : `#${name}`, value);
    }
    return read;
}

/** The fields of the query and of the fragment together. */
export const query = () => new URLSearchParams(fields);

/**
 * The page's address with some changes, which are not made.
 * @type {(changes?: Changes) => URL}
 */
export function addressWith(changes = {}) {
    const changed = query();
    for (const [name, value] of Object.entries(changes)) {
        changed.delete(name);
        for (const each of [value ?? []].flat()) changed.append(name, each);
    }
    const [search, hash] = [new URLSearchParams(), new URLSearchParams()];
    for (const [name, value] of changed) {
        if (name.startsWith("#")) hash.append(name.slice(1), value);
        else if (name === "layers" && value.length > LAYERS_LONGEST) hash.append(name, value);
        else search.append(name, value);
    }
    /** @type {(part: URLSearchParams) => string} */
    const readable = (part) => part.toString().replace(/%2C|%2F|%3A/g, decodeURIComponent);
    return Object.assign(new URL(location.href), {
        search: readable(search),
        hash: readable(hash),
    });
}

/** @param {Changes} changes */
export function changeAddress(changes) {
    fields = fieldsOf(addressWith(changes).href);
    // A step is written at once and whole, since Back may follow at any time.
    if (isNewStep) queueMicrotask(write);
    else if (!timer) write();
    addressEvents.dispatchEvent(new Event("edit"));
}

/**
 * While the view glides, its step in the history keeps where it will end, for Forward to find.
 * @param {Changes | null} changes
 */
export const setDestination = (changes) => (destination = changes);

/** Makes the next change one that Back undoes. A frame leaves its host's history alone. */
export function beginStep() {
    write();
    isNewStep = !isFramed;
}

function write() {
    clearTimeout(timer);
    timer = 0;
    const { href } = addressWith();
    const state = destination && addressWith(destination).href;
    if (href === location.href && state === history.state) return;
    history[isNewStep ? "pushState" : "replaceState"](state, "", href);
    isNewStep = false;
    timer = setTimeout(write, PAUSE_MS);
}

/** These changes remove all that belongs to one map. */
export const NO_VIEW = Object.fromEntries(VIEW_FIELDS.map((name) => [name, null]));

/**
 * Loads the page anew, at its address with some changes.
 * @param {Changes} changes
 */
export function reloadWith(changes) {
    changeAddress(changes);
    write();
    location.reload();
}

export const folder = new URL(".", location.href).pathname;

/** @type {(mapId: string) => boolean} Whether the address names the map, unlike the default map's. */
export const isPageOf = (mapId) => folder.endsWith(`/maps/${mapId}/`);

/** @type {(mapId: string, path: string) => string} A write must name its map where there are several. */
export const writePathOf = (mapId, path) => (isPageOf(mapId) ? path : `maps/${mapId}/${path}`);

/** @type {(mapId: string) => string} The daemon's folder on its host, given this page's map. */
export const rootOf = (mapId) =>
    isPageOf(mapId) ? folder.slice(0, -`maps/${mapId}/`.length) : folder;

/** Until the map is known, the daemon's folder is one of these. */
export const POSSIBLE_ROOTS = [folder, folder.replace(/maps\/[^/]+\/$/, "")];
