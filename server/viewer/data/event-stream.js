// Reads the daemon's event stream with headers, which an EventSource cannot send.

/** Sends each event as a MessageEvent, and "error" once if the stream fails or ends by itself. */
export class EventStream extends EventTarget {
    #closing = new AbortController();

    /**
     * @param {URL} url
     * @param {Record<string, string>} headers
     */
    constructor(url, headers) {
        super();
        const end = () => this.#closing.signal.aborted || this.dispatchEvent(new Event("error"));
        this.#read(url, headers).then(end, end);
    }

    close() {
        this.#closing.abort();
    }

    /**
     * The daemon gives an event one line of data, and ends its lines with a line feed alone.
     * @param {URL} url
     * @param {Record<string, string>} headers
     */
    async #read(url, headers) {
        const { signal } = this.#closing;
        const response = await fetch(url, {
            headers: { ...headers, Accept: "text/event-stream" },
            cache: "no-store",
            signal,
        });
        if (!response.ok || !response.body) return;
        const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
        let rest = "";
        for (let part = await reader.read(); !part.done; part = await reader.read()) {
            const blocks = (rest + part.value).split("\n\n");
            rest = blocks.pop() ?? "";
            for (const block of blocks) {
                const lines = block.split("\n");
                const [name, data] = ["event: ", "data: "].map((start) =>
                    lines.find((line) => line.startsWith(start))?.slice(start.length),
                );
                if (name && !signal.aborted) this.dispatchEvent(new MessageEvent(name, { data }));
            }
        }
    }
}
