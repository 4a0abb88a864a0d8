// Hands jobs to the worker of mesher.js.

// A worker that has been busy keeps some 60 MB for its garbage, which only its end gives back.
const IDLE_MS = 1000;

export class MesherLink {
    #start;
    /** @type {Worker | null} */
    #worker;
    #jobs = 0;
    #timer = 0;
    #isClosed = false;
    /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
    #waiting = new Map();

    /**
     * @param {string} script
     * @param {() => void} onFailure For when the worker cannot be started.
     */
    constructor(script, onFailure) {
        this.#start = () => {
            const worker = new Worker(script);
            worker.addEventListener("error", onFailure);
            worker.addEventListener("message", this.#receive);
            return worker;
        };
        this.#worker = this.#start();
    }

    /**
     * @param {"heights" | "blocks"} kind
     * @param {object} job
     * @returns {Promise<any>}
     */
    run(kind, job) {
        const id = ++this.#jobs;
        clearTimeout(this.#timer);
        if (!this.#isClosed) (this.#worker ??= this.#start()).postMessage({ id, kind, job });
        return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    }

    close() {
        this.#isClosed = true;
        this.#stop();
    }

    /** @param {MessageEvent} event */
    #receive = ({ data: { id, result, problem } }) => {
        // With a status, a cache gives the error's own words as the reason.
        if (problem)
            this.#waiting.get(id)?.reject(Object.assign(new Error(problem), { status: 500 }));
        else this.#waiting.get(id)?.resolve(result);
        this.#waiting.delete(id);
        if (!this.#waiting.size) this.#timer = setTimeout(this.#stop, IDLE_MS);
    };

    #stop = () => {
        clearTimeout(this.#timer);
        this.#worker?.terminate();
        this.#worker = null;
    };
}
