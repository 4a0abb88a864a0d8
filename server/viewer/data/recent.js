// The latest replies about the past. It does not change, so going back and forth costs no requests.

/** @type {Recent<unknown>[]} */
const all = [];

/** For when the page may read other layers than before, or has left the past. */
export function forgetRecent() {
    for (const recent of all) recent.clear();
}

/** @template T */
export class Recent {
    /** @type {Map<string, Promise<T>>} Least recently used first. */
    #kept = new Map();
    #capacity;

    /** @param {number} capacity */
    constructor(capacity) {
        this.#capacity = capacity;
        all.push(this);
    }

    /**
     * A failure is not kept.
     * @param {string} key
     * @param {() => Promise<T>} load
     */
    obtain(key, load) {
        const reply = this.#kept.get(key) ?? load();
        this.#kept.delete(key);
        this.#kept.set(key, reply);
        if (this.#kept.size > this.#capacity) this.drop([...this.#kept.keys()][0]);
        reply.catch(() => this.drop(key));
        return reply;
    }

    /** @param {string} key */
    drop(key) {
        this.#kept.delete(key);
    }

    clear() {
        this.#kept.clear();
    }
}
