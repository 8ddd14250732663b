// The controls: each changes the question, and all are set from it.
import { architecturesOf, editing, layersOf, MOST_ARCHITECTURES, namesOf, withSetting } from "./architectures.js";
import { button, buttonsOf, find, input, make, part, press, resize, setValue } from "./dom.js";
import { showLayers } from "./layers.js";
import { showStory } from "./presets.js";
import { diracsOf, formulaKey, positionsOf, weighsPairs } from "./question.js";
import { change, current } from "./state.js";

/** @typedef {import("./question.js").Question} Question */
/** @typedef {import("./question.js").Key} Key */

const WARPS = ["", "0.1", "1", "3", "10", "30", "100", "300", "1000", "10000"];
const MOST_DIRACS = 6;
const MOST_LAYERS = 16;
const NEW_LAYER = "patch=3,kernel=power:2,pool=dirac";
const HINTS = {
    function: "Summed over u. x(0) is one fixed sample.",
    weights: "In u, and v for pairs, as in dist(u,v)==2.",
};

/** The fields that hold one key of the question as it is. */
function plainFields() {
    return [...document.querySelectorAll("[data-key]")].flatMap((field) =>
        field instanceof HTMLInputElement || field instanceof HTMLSelectElement
            ? [{ field, key: /** @type {Key} */ (field.dataset.key) }]
            : []);
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
function showField(field, value) {
    if (field instanceof HTMLInputElement && field.type === "checkbox") {
        field.checked = Boolean(value);
        return;
    }

    // A command line may bring a choice that the list lacks.
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
        field.add(new Option(value, value));
    setValue(field, value);
    if (field.nextElementSibling instanceof HTMLOutputElement) field.nextElementSibling.value = value;
}

/**
 * The field grows with a long formula.
 * @param {string} formula
 */
function showFormula(formula) {
    const field = find("#formula", HTMLTextAreaElement);
    setValue(field, formula);
    field.style.height = "auto";
    field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
}

/**
 * The arrow keys step a whole number, in a field that passes any other text on as it is typed.
 * @param {KeyboardEvent} event
 */
function stepNumber(event) {
    const field = event.target;
    const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!by || !(field instanceof HTMLInputElement) || field.inputMode !== "numeric" || !/^\d+$/.test(field.value)) return;

    event.preventDefault();
    field.value = String(Math.max(1, Number(field.value) + by));
    field.dispatchEvent(new Event("input"));
}

/** @param {Question} question Gets one more Dirac, in the middle of the widest gap. */
function withNewDirac(question) {
    const positions = positionsOf(question);
    const sorted = diracsOf(question).sort((a, b) => a - b);
    const gaps = sorted.map((position, index) => (sorted[index + 1] ?? sorted[0] + positions) - position);
    const widest = gaps.indexOf(Math.max(...gaps));
    return { at: [...diracsOf(question), (sorted[widest] + Math.floor(gaps[widest] / 2)) % positions].join() };
}

/**
 * Adds an architecture with these layers and the present warping, to be edited. Without room, it takes the present one's place.
 * @param {Question} question
 * @param {string} layers
 */
function withCopy(question, layers) {
    const all = [...architecturesOf(question), { layers, warp: question.warp }];
    return all.length > MOST_ARCHITECTURES ? { layers } : editing(all, all.length - 1);
}

function listenToFields() {
    for (const { field, key } of plainFields())
        field.addEventListener("input", () => {
            const unchecked = field instanceof HTMLInputElement && field.type === "checkbox" && !field.checked;
            change({ [key]: unchecked ? "" : field.value }, field.type === "checkbox" ? "" : key);
        });

    addEventListener("keydown", stepNumber);
    const [formula, warp] = [find("#formula", HTMLTextAreaElement), input("warp")];
    warp.max = String(WARPS.length - 1);
    warp.addEventListener("input", () => change({ warp: WARPS[warp.valueAsNumber] }, "warp"));
    formula.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    formula.addEventListener("input", () => {
        change({ [formulaKey(current())]: formula.value.replaceAll("\n", " ") }, "formula");
    });
}

function listenToButtons() {
    /** @type {(id: string, changes: (question: Question) => Partial<Question>) => void} */
    const on = (id, changes) => button(id).addEventListener("click", () => change(changes(current())));
    for (const tab of buttonsOf("tabs")) tab.addEventListener("click", () => change({ view: tab.value }));
    for (const example of buttonsOf("commands"))
        example.addEventListener("click", () => {
            input("line").focus();
            change({ line: example.textContent ?? "" });
        });

    on("add-layer", (question) => ({ layers: `${question.layers} ${NEW_LAYER}` }));
    on("add-dirac", withNewDirac);
    on("remove-dirac", (question) => ({ at: diracsOf(question).slice(0, -1).join() }));
    on("compare", (question) => withCopy(question, question.layers));

    // These two buttons vanish when they are used, so the focus moves to one that stays.
    on("drop", (question) => {
        queueMicrotask(() => button("compare").focus());
        return editing(architecturesOf(question).toSpliced(Number(question.edited), 1), 0);
    });
    on("use-best", (question) => {
        const layers = layersOf(question);
        layers.push(withSetting(layers.pop() ?? "", "pool", button("use-best").value));
        input("best").focus();
        return { ...withCopy(question, layers.join(" ")), best: "" };
    });
}

/** @param {Question} question */
function showArchitectures(question) {
    const names = namesOf(architecturesOf(question));
    resize("architectures", names.length > 1 ? names.length : 0, (index) => {
        const choice = Object.assign(make("button", ""), { value: String(index) });
        choice.addEventListener("click", () => change(editing(architecturesOf(current()), index)));
        return choice;
    }).forEach((choice, index) => (choice.textContent = names[index]));
    press("architectures", question.edited);
    button("compare").disabled = names.length === MOST_ARCHITECTURES;
    button("drop").hidden = names.length === 1;
}

/** @param {Question} question */
function showDiracs(question) {
    const diracs = diracsOf(question);
    resize("handles", diracs.length, (index) => {
        const slider = Object.assign(make("input", ""), { type: "range" });
        slider.addEventListener("input", () => {
            change({ at: diracsOf(current()).with(index, slider.valueAsNumber).join() }, `dirac ${index}`);
        });
        return make("label", "slider", `Dirac ${index + 1}`, slider, make("output", ""));
    }).forEach((label, index) => {
        const slider = Object.assign(find("input", HTMLInputElement, label), { max: String(positionsOf(question) - 1) });
        showField(slider, String(diracs[index]));
    });
    button("add-dirac").disabled = diracs.length >= Math.min(MOST_DIRACS, positionsOf(question));
    button("remove-dirac").disabled = diracs.length <= 1;
}

/** @param {Question} question */
export function showControls(question) {
    const key = formulaKey(question);
    for (const element of document.querySelectorAll("[data-views]"))
        element.toggleAttribute("hidden", !element.getAttribute("data-views")?.split(" ").includes(question.view));
    if (key === "weights") part("signals").hidden = part("warping").hidden = true;
    if (!weighsPairs(question)) for (const slider of document.querySelectorAll(".pairs")) slider.toggleAttribute("hidden", true);

    input("centre").max = String(Number(question.length) - 1);
    input("apart").max = String(Number(question.length) / 2);
    for (const { field, key: own } of plainFields()) showField(field, question[own]);
    showFormula(question[key]);
    part("formula-hint").textContent = HINTS[key];

    const warp = question.warp || "off";
    input("warp").value = String(WARPS.findLastIndex((each) => Number(each) <= Number(question.warp)));
    input("warp").setAttribute("aria-valuetext", warp);
    find("#warping output", HTMLOutputElement).value = warp;

    showLayers(layersOf(question));
    button("add-layer").disabled = layersOf(question).length >= MOST_LAYERS;
    showArchitectures(question);
    showDiracs(question);
    showStory(question);
    press("tabs", question.view);
}

listenToFields();
listenToButtons();
