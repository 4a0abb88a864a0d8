// What the page's address holds, and the browser's history of it:
// ?layers=a,b&hide=group&fade=a:0.5&floor=c&season=key&at=7&since=5#x=120&y=-40&span=512&marker=layer/id
// The fields of the fragment are named with a "#", since the query has a `span` of its own.

/** @typedef {Record<string, string | string[] | null>} Changes Null removes a field. */

const VIEW_FIELDS = [
    ...["layers", "hide", "fade", "floor", "season", "at", "since"],
    ...["#x", "#y", "#span", "#pin", "#marker"],
];
// Servers refuse a long query, so a longer list of layers goes into the fragment.
const LAYERS_LONGEST = 2000;
// Browsers refuse an address that changes on every frame.
const PAUSE_MS = 300;

export const isFramed = parent !== window;

/** Sends "change" when the user has gone to another address of this page, as with Back. */
export const addressEvents = new EventTarget();

let fields = fieldsOf(location.href);
let timer = 0;
let isNewStep = false;

addEventListener("popstate", () => {
    fields = fieldsOf(location.href);
    isNewStep = false;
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
    if (!timer) write();
}

/** Makes the next change one that Back undoes. A frame leaves its host's history alone. */
export function beginStep() {
    write();
    isNewStep = !isFramed;
}

function write() {
    clearTimeout(timer);
    timer = 0;
    const { href } = addressWith();
    if (href === location.href) return;
    history[isNewStep ? "pushState" : "replaceState"](null, "", href);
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

/** @type {(mapId: string) => boolean} Whether the address names the map, unlike the default map's. */
export const isPageOf = (mapId) => new URL(".", location.href).pathname.endsWith(`/maps/${mapId}/`);
