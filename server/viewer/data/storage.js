// The browser's storage. A page may be denied it, and then remembers nothing.

/** @typedef {"localStorage" | "sessionStorage"} Store */

/** @type {(store: Store, key: string) => string | null} */
export function recall(store, key) {
    try {
        return globalThis[store].getItem(`chunkmap.${key}`);
    } catch {
        return null;
    }
}

/**
 * Null removes the key.
 * @type {(store: Store, key: string, text: string | null) => void}
 */
export function remember(store, key, text) {
    try {
        if (text === null) globalThis[store].removeItem(`chunkmap.${key}`);
        else globalThis[store].setItem(`chunkmap.${key}`, text);
    } catch {
        // What the user has set still holds until the page closes.
    }
}

/**
 * Removes every key that holds the text.
 * @type {(store: Store, text: string) => void}
 */
export function forgetText(store, text) {
    try {
        for (const [key, value] of Object.entries(globalThis[store])) {
            if (key.startsWith("chunkmap.") && value === text) globalThis[store].removeItem(key);
        }
    } catch {
        // Nothing was kept.
    }
}
