// The controls: each changes the question, and all are set from it.
import { addRings, diracsOf, positionsOf, showSliders } from "./diracs.js";
import { button, buttonsOf, find, input, make, part, press, setValue } from "./dom.js";
import { showLayers, withSetting } from "./layers.js";
import { PRESETS, questionOf } from "./presets.js";
import { formulaKey, layersOf, pinnedOf, toAddress } from "./question.js";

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

export class Controls {
    /**
     * @param {() => Question} current
     * @param {(changes: Partial<Question>, gesture?: string) => void} change Changes of one gesture are one step of Back.
     */
    constructor(current, change) {
        this.current = current;
        this.change = change;
        this.#listenToFields();
        this.#listenToButtons();
    }

    #listenToFields() {
        for (const { field, key } of plainFields())
            field.addEventListener("input", () => {
                const unchecked = field instanceof HTMLInputElement && field.type === "checkbox" && !field.checked;
                this.change({ [key]: unchecked ? "" : field.value }, field.type === "checkbox" ? "" : key);
            });

        const [formula, warp] = [find("#formula", HTMLTextAreaElement), input("warp")];
        warp.max = String(WARPS.length - 1);
        warp.addEventListener("input", () => this.change({ warp: WARPS[warp.valueAsNumber] }, "warp"));
        formula.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
        formula.addEventListener("input", () => {
            this.change({ [formulaKey(this.current())]: formula.value.replaceAll("\n", " ") }, "formula");
        });
    }

    #listenToButtons() {
        for (const preset of PRESETS) {
            const choice = Object.assign(make("button", "", preset.name), { value: preset.name });
            choice.addEventListener("click", () => this.change(questionOf(preset)));
            part("presets").append(choice);
        }
        for (const tab of buttonsOf("tabs")) tab.addEventListener("click", () => this.change({ view: tab.value }));

        button("add-layer").addEventListener("click", () => this.change({ layers: [...layersOf(this.current()), NEW_LAYER].join(" ") }));
        button("pin").addEventListener("click", () => this.change({ pinned: this.#asPinned() }));
        button("remove-dirac").addEventListener("click", () => this.change({ at: diracsOf(this.current()).slice(0, -1).join() }));
        button("add-dirac").addEventListener("click", () => {
            const question = this.current();
            this.change({ at: [...diracsOf(question), Math.floor(positionsOf(question) / 2)].join() });
        });

        // These two buttons vanish when they are used, so the focus moves to one that stays.
        button("unpin").addEventListener("click", () => {
            button("pin").focus();
            this.change({ pinned: "" });
        });
        button("use-best").addEventListener("click", () => {
            button("pin").focus();
            this.#useFilter(button("use-best").value);
        });
    }

    /** @param {Partial<Question>} [changes] */
    #asPinned(changes) {
        return toAddress({ ...this.current(), ...changes, pinned: "", preset: "" }) || "view=norm";
    }

    /**
     * Gives the last layer this filter, and pins the one that it had.
     * @param {string} pool
     */
    #useFilter(pool) {
        const layers = layersOf(this.current());
        layers.push(withSetting(layers.pop() ?? "", "pool", pool));
        this.change({ layers: layers.join(" "), best: "", pinned: this.#asPinned({ best: "" }) });
    }

    /** @type {import("./layers.js").Edits} */
    #edits = {
        set: (index, key, value) => {
            const layers = layersOf(this.current());
            layers[index] = withSetting(layers[index], key, value);
            this.change({ layers: layers.join(" ") }, `layer ${index} ${key}`);
        },
        remove: (index) => {
            button("add-layer").focus();
            this.change({ layers: layersOf(this.current()).filter((_, each) => each !== index).join(" ") });
        },
    };

    /** @type {import("./diracs.js").Move} */
    #moveDirac = (index, position) => {
        const diracs = diracsOf(this.current());
        diracs[index] = String(position);
        this.change({ at: diracs.join() }, `dirac ${index}`);
    };

    /**
     * @param {Question} question
     * @param {import("./server.js").Answer} answer
     */
    addHandles(question, answer) {
        if (question.view === "response") addRings(question, answer, this.#moveDirac);
    }

    show() {
        const question = this.current();
        const key = formulaKey(question);
        for (const element of document.querySelectorAll("[data-views]"))
            element.toggleAttribute("hidden", !element.getAttribute("data-views")?.split(" ").includes(question.view));
        if (key === "weights") part("signals").hidden = part("warping").hidden = true;

        for (const { field, key: own } of plainFields()) showField(field, question[own]);
        showFormula(question[key]);
        part("formula-hint").textContent = HINTS[key];

        const warp = question.warp || "off";
        input("warp").value = String(WARPS.findLastIndex((each) => Number(each) <= Number(question.warp)));
        input("warp").setAttribute("aria-valuetext", warp);
        find("#warping output", HTMLOutputElement).value = warp;

        showLayers(layersOf(question), this.#edits);
        showSliders(question, this.#moveDirac);
        button("unpin").hidden = !pinnedOf(question);
        button("pin").textContent = question.pinned ? "Pin this" : "Pin to compare";
        button("add-layer").disabled = layersOf(question).length >= MOST_LAYERS;
        button("add-dirac").disabled = diracsOf(question).length >= MOST_DIRACS;
        button("remove-dirac").disabled = diracsOf(question).length <= 1;

        const preset = PRESETS.find(({ name }) => name === question.preset);
        const tells = preset !== undefined && questionOf(preset).view === question.view;
        part("story").hidden = !tells;
        part("story").textContent = preset?.story ?? "";
        press("presets", tells ? question.preset : "");
        press("tabs", question.view);
    }
}
