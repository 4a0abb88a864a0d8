// Hands jobs to the worker of mesher.js.

export class MesherLink {
    #worker;
    #jobs = 0;
    /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
    #waiting = new Map();

    /**
     * @param {string} script
     * @param {() => void} onFailure For when the worker cannot be started.
     */
    constructor(script, onFailure) {
        this.#worker = new Worker(script);
        this.#worker.addEventListener("error", onFailure);
        this.#worker.addEventListener("message", ({ data: { id, result, problem } }) => {
            // With a status, a cache gives the error's own words as the reason.
            if (problem)
                this.#waiting.get(id)?.reject(Object.assign(new Error(problem), { status: 500 }));
            else this.#waiting.get(id)?.resolve(result);
            this.#waiting.delete(id);
        });
    }

    /**
     * @param {"heights" | "blocks"} kind
     * @param {object} job
     * @returns {Promise<any>}
     */
    run(kind, job) {
        const id = ++this.#jobs;
        this.#worker.postMessage({ id, kind, job });
        return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    }

    close() {
        this.#worker.terminate();
    }
}
