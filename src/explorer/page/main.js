// The explorer: a change of the question goes into the address, the controls and a request.
import { clearAnswer, imagesOf, roomForPictures, showAnswer, showError } from "./answer.js";
import { Controls } from "./controls.js";
import { button, buttonsOf, find, make, part, press } from "./dom.js";
import { showTaps } from "./layers.js";
import { commandOf, formulaKey, fromAddress, layersOf, pinnedOf, pythonOf, shellLine, toAddress } from "./question.js";
import { Gone, Latest, newJobName, progressOf, Refusal, request } from "./server.js";

/** @typedef {import("./question.js").Question} Question */
/** @typedef {"current" | "working" | "failed" | "stopped" | "gone"} State */

const PROGRESS_MS = 400;
const HEARTBEAT_MS = 3000;
/** A pause this long ends a gesture. */
const GESTURE_MS = 1000;
/** Browsers limit how often an address may change. */
const ADDRESS_MS = 100;
const FILTER_SECONDS = 10;

/** @type {Record<State, string>} */
const STATUS = {
    current: "",
    working: "Working…",
    failed: "No answer to this question",
    stopped: "Stopped",
    gone: "No answer without the server",
};

let question = fromAddress(location.hash.slice(1));
let language = "shell";
/** What was last sent, so that a change that asks the same is not asked again. */
const sent = { view: "", answer: "", filters: "" };
const answers = new Latest();
const filters = new Latest();
const controls = new Controls(() => question, change);
const main = find("main", HTMLElement);

/** @param {State} state */
function showState(state) {
    const outdated = state !== "current" && part("verdicts").hasChildNodes();
    if (document.activeElement === button("stop") && state === "stopped") queueMicrotask(() => button("again").focus());
    main.dataset.state = state;
    part("answer").setAttribute("aria-busy", String(state !== "current"));
    part("status").textContent = STATUS[state] + (outdated && state !== "working" ? "; the faded one is outdated" : "");
    part("gone").hidden = state !== "gone";
    button("use-best").disabled = state !== "current";
    button("again").hidden = state !== "stopped";
    if (state !== "working") button("stop").hidden = part("progress").hidden = true;

    const hasFigure = part("pictures").hasChildNodes();
    for (const each of buttonsOf("save")) each.disabled = state !== "current" || !(hasFigure || each.value === "json");
}

/** @param {unknown} error */
function showFailure(error) {
    const hasFormula = !part("formula").closest("[hidden]");
    showError(error instanceof Error ? error.message : String(error), hasFormula ? question[formulaKey(question)] : null,
        error instanceof Refusal ? error.place : 0);
    showState(error instanceof Gone ? "gone" : "failed");
}

/**
 * Once a job has taken a moment, shows its progress and the Stop button until it ends.
 * @template T
 * @param {AbortSignal} signal
 * @param {(job: string) => Promise<T>} work
 */
async function withProgress(signal, work) {
    const job = newJobName();
    const bar = find("#progress", HTMLProgressElement);
    let running = true;
    bar.removeAttribute("value");
    const timer = setInterval(async () => {
        button("stop").hidden = bar.hidden = false;
        const { task, fraction } = await progressOf(job).catch(() => ({ task: "", fraction: null }));
        if (!running || signal.aborted) return;
        if (fraction) bar.value = fraction;
        else bar.removeAttribute("value");
        part("status").textContent = task ? `Working: ${task}` : STATUS.working;
    }, PROGRESS_MS);
    signal.addEventListener("abort", () => clearInterval(timer));

    try {
        return await work(job);
    } finally {
        running = false;
        clearInterval(timer);
    }
}

/** @param {Question} asked */
function commandsOf(asked) {
    const pinned = pinnedOf(asked);
    return { command: commandOf(asked), pinned: pinned ? commandOf(pinned) : undefined };
}

/**
 * @param {Question} asked
 * @param {AbortSignal} signal
 */
async function answer(asked, signal) {
    const { command, pinned } = commandsOf(asked);
    if (["norm", "learning"].includes(asked.view) && !asked[formulaKey(asked)]) throw new Error("Type a formula for the function.");

    const response = await withProgress(signal, (job) => request(`ask?job=${job}`, signal, { command, pinned, room: roomForPictures() }));
    /** @type {import("./server.js").Answer} */
    const reply = await response.json();
    const [images, pinnedImages] = await Promise.all([imagesOf(reply.pictures), imagesOf(reply.pinned?.pictures ?? [])]);
    if (signal.aborted || asked.view !== question.view) return;

    showAnswer({ answer: reply, command, pinnedCommand: pinned ?? [], images, pinnedImages });
    controls.addHandles(asked, reply);
    if (answers.superseded) return;
    showError("", null);
    showState("current");
}

function ask() {
    const asked = question;
    sent.answer = JSON.stringify(commandsOf(asked));
    showState("working");
    answers.run((signal) => answer(asked, signal).catch((error) => {
        if (!signal.aborted && !answers.superseded) showFailure(error);
    }));
}

/** A mistake in the layers is the answer's to report. */
function drawFilters() {
    const body = { length: Number(question.length), filters: layersOf(question).map((layer) => layer.replace(/(patch|kernel)=[^,]*,/g, "")) };
    if (JSON.stringify(body) === sent.filters) return;

    sent.filters = JSON.stringify(body);
    part("layers").setAttribute("aria-busy", "true");
    filters.run(async (signal) => {
        const images = await request(`ask?seconds=${FILTER_SECONDS}`, signal, body)
            .then(async (response) => imagesOf((await response.json()).pictures))
            .catch(() => []);
        if (signal.aborted) return;
        showTaps(images);
        part("layers").setAttribute("aria-busy", String(filters.superseded));
    });
}

function showCode() {
    const words = commandOf(question);
    const unbroken = words.flatMap((word) => [" ", make("span", "", shellLine([word]))]);
    part("code").replaceChildren(...(language === "python" ? [pythonOf(words)] : ["cknlab", ...unbroken]));
    button("copy").textContent = "Copy";
    press("languages", language);
}

function show() {
    controls.show();
    showCode();
    if (question.view !== sent.view) {
        clearAnswer();
        showError("", null);
        sent.answer = "";
    }
    sent.view = question.view;
    if (JSON.stringify(commandsOf(question)) !== sent.answer) ask();
    drawFilters();
}

const last = { gesture: "", time: 0, timer: 0 };
const address = () => `${location.pathname}${location.search}#${toAddress(question)}`;

function writeAddress() {
    clearTimeout(last.timer);
    last.timer = 0;
    history.replaceState(null, "", address());
}

/**
 * @param {Partial<Question>} changes
 * @param {string} [gesture] Changes of one gesture, such as a drag, are one step of Back.
 */
function change(changes, gesture = "") {
    const changed = { ...question, ...changes };
    if (toAddress(changed) === toAddress(question)) return;

    const continues = gesture !== "" && gesture === last.gesture && performance.now() - last.time < GESTURE_MS;
    if (!continues && last.timer) writeAddress();
    question = changed;
    if (continues) last.timer ||= setTimeout(writeAddress, ADDRESS_MS);
    else history.pushState(null, "", address());
    Object.assign(last, { gesture, time: performance.now() });
    show();
}

/**
 * Long work beside the answer, which has the same progress and Stop button.
 * @param {(job: string, signal: AbortSignal) => Promise<void>} work
 */
function runErrand(work) {
    const answered = main.dataset.state === "current";
    showState("working");
    answers.run(async (signal) => {
        try {
            await withProgress(signal, (job) => work(job, signal));
            if (signal.aborted || answers.superseded) return;
            if (answered) showState("current");
            else ask();
        } catch (error) {
            if (!signal.aborted && !answers.superseded) showFailure(error);
        }
    });
}

/** @param {string} format */
function save(format) {
    const commands = commandsOf(question);
    runErrand(async (job, signal) => {
        const response = await request(`ask?job=${job}`, signal, { ...commands, save: format });
        const href = URL.createObjectURL(await response.blob());
        Object.assign(document.createElement("a"), { href, download: `${commands.command[0]}.${format}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), HEARTBEAT_MS);
    });
}

async function copy() {
    try {
        await navigator.clipboard.writeText(part("code").textContent ?? "");
        button("copy").textContent = "Copied";
    } catch {
        getSelection()?.selectAllChildren(part("code"));
        button("copy").textContent = "Selected";
    }
}

async function checkServer() {
    const alive = await progressOf(newJobName()).then(() => true, (error) => !(error instanceof Gone));
    if (!alive) {
        answers.stop();
        showState("gone");
    } else if (main.dataset.state === "gone") {
        sent.answer = sent.filters = "";
        show();
    }
    setTimeout(checkServer, HEARTBEAT_MS);
}

for (const each of buttonsOf("save")) each.addEventListener("click", () => save(each.value));
for (const each of buttonsOf("languages"))
    each.addEventListener("click", () => {
        language = each.value;
        showCode();
    });
button("copy").addEventListener("click", copy);
button("again").addEventListener("click", ask);
button("stop").addEventListener("click", () => {
    answers.stop();
    showState("stopped");
});

// The server takes some seconds to make the course for its first reader.
part("course").addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    runErrand(async (job, signal) => {
        await (await request(`course?job=${job}`, signal)).blob();
        location.assign("course");
    });
});

addEventListener("popstate", () => {
    clearTimeout(last.timer);
    Object.assign(last, { gesture: "", timer: 0 });
    question = fromAddress(location.hash.slice(1));
    show();
});

show();
setTimeout(checkServer, HEARTBEAT_MS);
