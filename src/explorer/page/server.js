// Requests to the server, which ends a request's process when its connection is closed.

/**
 * A value v of x or y lies at a + b v, as a fraction of the picture. Its origin is its case, and its panel of that one.
 * @typedef {import("./report.js").Picture & {axes: [a: number, b: number][], origin: number[]}} Picture
 */

/** @typedef {{text: string, best_pool: string | null, peaks: Record<string, number>[] | null}} Extras */
/** @typedef {{reports: (import("./report.js").Report & Extras)[], pictures: Picture[], notes: string}} Answer */

/** A question without an answer. */
export class Refusal extends Error {
    /** The character of the formula that is at fault, counted from 1; 0 for none. */
    place = 0;
    /** @type {string | null} The name of the architecture that has none. */
    case = null;
}

/** The server cannot be reached, or is another one with another token. */
export class Gone extends Error {}

const FORBIDDEN = 403;
const UNANSWERABLE = 422;
/** The server keeps the last answer under this name, so that saving it need not compute it again. */
export const PAGE = `page=${Math.random().toString(36).slice(2)}`;

/**
 * Rejects with the server's message for a question that it cannot answer.
 * @param {string} path
 * @param {AbortSignal | null} signal
 * @param {object} [body]
 */
export async function request(path, signal, body) {
    const response = await fetch(path, { signal, ...(body && { method: "POST", body: JSON.stringify(body) }) }).catch(
        (error) => Promise.reject(error.name === "AbortError" ? error : new Gone()),
    );
    if (response.status === FORBIDDEN) throw new Gone();
    if (response.status === UNANSWERABLE) throw Object.assign(new Refusal(), await response.json());
    if (!response.ok) throw new Error(await response.text());
    return response;
}

/**
 * Runs one task at a time, and lets the newest win. A task gets a moment to finish before a newer one cancels it,
 * or a slider that keeps moving would show nothing until it rests.
 */
export class Latest {
    static GRACE_MS = 200;
    /** @type {AbortController | null} */
    #running = null;
    /** @type {((signal: AbortSignal) => Promise<void>) | null} */
    #next = null;
    #started = 0;
    #timer = 0;

    /** Whether a newer task waits, so that the running one's result is outdated. */
    get superseded() {
        return this.#next !== null;
    }

    /** @param {(signal: AbortSignal) => Promise<void>} task */
    run(task) {
        this.#next = task;
        clearTimeout(this.#timer);
        const wait = this.#running ? this.#started + Latest.GRACE_MS - performance.now() : 0;
        if (wait > 0) this.#timer = setTimeout(() => this.#start(), wait);
        else this.#start();
    }

    stop() {
        clearTimeout(this.#timer);
        this.#running?.abort();
        this.#running = this.#next = null;
    }

    async #start() {
        const task = this.#next;
        this.stop();
        if (!task) return;

        const running = (this.#running = new AbortController());
        this.#started = performance.now();
        await task(running.signal);
        if (this.#running !== running) return;
        this.#running = null;
        this.#start();
    }
}
