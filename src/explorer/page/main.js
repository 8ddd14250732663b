// The explorer: a change of the question goes into the controls and a request.
import { clearAnswer, imagesOf, roomForPictures, showAnswer, showError } from "./answer.js";
import { layersOf } from "./architectures.js";
import { showControls } from "./controls.js";
import { button, buttonsOf, find, input, make, part, press } from "./dom.js";
import { showTaps } from "./layers.js";
import { pythonOf } from "./python.js";
import { casesOf, shellLine, toAddress, wantsHelp } from "./question.js";
import { copy } from "./report.js";
import { addRings } from "./rings.js";
import { Gone, Latest, PAGE, request } from "./server.js";
import { current } from "./state.js";

/** @typedef {"current" | "working" | "failed" | "stopped" | "gone"} State */

const PROGRESS_MS = 400;
const HEARTBEAT_MS = 3000;
/** A server that is silent for this long counts as gone. */
const SILENCE_MS = 8000;
const RESIZE_MS = 200;
const FILTER_SECONDS = 10;

/** @type {Record<State, string>} */
const STATUS = {
    current: "",
    working: "Working…",
    failed: "No answer to this question",
    stopped: "Stopped",
    gone: "No answer without the server",
};

let language = "shell";
/** @type {import("./question.js").Case[]} What was last sent, so that a change that asks the same is not asked again. */
let cases = [];
const sent = { view: "", filters: "", room: 0 };
const answers = new Latest();
const filters = new Latest();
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
    for (const each of buttonsOf("save")) each.disabled = state !== "current" || !(each.value === "json" ? cases.length : hasFigure);
}

/** @param {unknown} error */
function showFailure(error) {
    showError(error);
    showState(error instanceof Gone ? "gone" : "failed");
}

async function showProgress() {
    const bar = find("#progress", HTMLProgressElement);
    button("stop").hidden = bar.hidden = false;
    const { task, fraction } = await request(`progress?${PAGE}`, AbortSignal.timeout(PROGRESS_MS)).then((reply) => reply.json(), () => ({}));
    if (bar.hidden) return;

    if (task && fraction) bar.value = fraction;
    else bar.removeAttribute("value");
    part("status").textContent = task ? `Working: ${task}` : STATUS.working;
}

/** @param {string} [path] "again" draws the answer that the server has kept. */
function ask(path = "ask") {
    const [asked, own] = [current(), cases];
    showState("working");
    answers.run(async (signal) => {
        const timer = setInterval(showProgress, PROGRESS_MS);
        try {
            sent.room = roomForPictures();
            /** @type {import("./server.js").Answer} */
            const answer = await (await request(`${path}?${PAGE}`, signal, { cases: own, room: sent.room })).json();
            const images = await imagesOf(answer.pictures);
            if (signal.aborted || asked.view !== current().view) return;

            showAnswer(answer, own.map(({ name }) => name), images, Number(asked.edited));
            addRings(asked, answer);
            if (answers.superseded) return;
            showError(null);
            showState("current");
        } catch (error) {
            if (!signal.aborted && !answers.superseded) showFailure(error);
        } finally {
            clearInterval(timer);
        }
    });
}

/** A mistake in the layers is the answer's to report. */
function drawFilters() {
    const question = current();
    const body = { length: Number(question.length), filters: layersOf(question).map((layer) => layer.replace(/(patch|kernel)=[^,]*,/g, "")) };
    if (JSON.stringify(body) === sent.filters) return;

    sent.filters = JSON.stringify(body);
    part("layers").setAttribute("aria-busy", "true");
    filters.run(async (signal) => {
        const images = await request(`ask?seconds=${FILTER_SECONDS}`, signal, body)
            .then(async (response) => imagesOf(await response.json()))
            .catch(() => []);
        if (signal.aborted) return;
        showTaps(images);
        part("layers").setAttribute("aria-busy", String(filters.superseded));
    });
}

function showCode() {
    const lines = cases.flatMap(({ name, command }, index) => [
        index > 0 ? "\ncknlab" : "cknlab",
        ...command.flatMap((word) => [" ", make("span", "", shellLine([word]))]),
        cases.length > 1 ? `  # ${name}` : "",
    ]);
    part("code").replaceChildren(...(language === "python" && cases.length > 0 ? [pythonOf(cases)] : lines));
    button("copy").textContent = "Copy";
    press("languages", language);
}

function show() {
    const question = current();
    const before = question.view === sent.view ? JSON.stringify(cases) : "";
    const helps = wantsHelp(question);
    showControls(question);
    part("commands").hidden = !helps;
    if (question.view !== sent.view || helps) {
        clearAnswer();
        showError(null);
    }
    sent.view = question.view;

    try {
        cases = helps ? [] : casesOf(question);
        if (helps) showState("current");
        else if (JSON.stringify(cases) !== before) ask();
    } catch (error) {
        cases = [];
        showFailure(error);
    }
    if (cases.length === 0) answers.stop();
    showCode();
    drawFilters();
}

/**
 * It goes on beside any newer question.
 * @param {string} format
 */
async function save(format) {
    const download = `${cases[0].command[0]}.${format}`;
    part("save").setAttribute("aria-busy", "true");
    try {
        const response = await request(`again?${PAGE}`, null, { cases, save: format, size: input("size").value });
        const href = URL.createObjectURL(await response.blob());
        Object.assign(make("a", ""), { href, download }).click();
        setTimeout(() => URL.revokeObjectURL(href), HEARTBEAT_MS);
        if (main.dataset.state === "current") showError(null);
    } catch (error) {
        showError(new Error(`${download} was not saved: ${(error instanceof Error && error.message) || "the server does not answer"}`));
    }
    part("save").setAttribute("aria-busy", "false");
}

async function checkServer() {
    const alive = await request(`progress?${PAGE}`, AbortSignal.timeout(SILENCE_MS)).then(() => true, () => false);
    if (!alive) {
        answers.stop();
        showState("gone");
    } else if (main.dataset.state === "gone") {
        sent.view = sent.filters = "";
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
button("copy").addEventListener("click", () => copy(part("code"), button("copy")));
button("again").addEventListener("click", () => ask());
button("stop").addEventListener("click", () => {
    answers.stop();
    showState("stopped");
});
input("carry").addEventListener("change", () => {
    const { value } = input("carry");
    if (/^https?:/.test(value)) location.assign(`${value.split("#")[0]}#${toAddress(current())}`);
});

let resizing = 0;
addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = setTimeout(() => {
        if (main.dataset.state === "current" && cases.length > 0 && roomForPictures() !== sent.room) ask("again");
    }, RESIZE_MS);
});
addEventListener("pagehide", () => navigator.sendBeacon(`leave?${PAGE}`));
addEventListener("question", show);

show();
setTimeout(checkServer, HEARTBEAT_MS);
