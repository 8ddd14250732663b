// The layers' cards.
import { layersOf, settingsOf, withSetting } from "./architectures.js";
import { find, part, resize, setValue } from "./dom.js";
import { change, current } from "./state.js";

/**
 * A kernel or a filter. One with a range has a slider for the number after its colon.
 * @typedef {{name: string, label: string, first: string, symbol?: string, range?: number[]}} Family
 */

/** @type {Record<string, Family[]>} The last of each takes any text. */
const FAMILIES = {
    kernel: [
        { name: "linear", label: "linear", first: "linear" },
        { name: "power", label: "power", first: "power:2", symbol: "D", range: [1, 4, 1] },
        { name: "poly", label: "poly", first: "poly:2", symbol: "D", range: [1, 6, 1] },
        { name: "exp", label: "exp", first: "exp:0.6", symbol: "σ", range: [0.2, 2, 0.05] },
        { name: "relu", label: "relu", first: "relu" },
        { name: "other", label: "other…", first: "series:1:1:1" },
    ],
    pool: [
        { name: "dirac", label: "none", first: "dirac" },
        { name: "gauss", label: "gauss", first: "gauss:1", symbol: "σ", range: [0.1, 4, 0.05] },
        { name: "box", label: "box", first: "box:3", symbol: "W", range: [1, 16, 1] },
        { name: "ckn", label: "ckn", first: "ckn:2", symbol: "R", range: [1, 8, 1] },
        { name: "global", label: "global", first: "global" },
        { name: "other", label: "other…", first: "taps:1:2:1" },
    ],
};

/** @param {Element} row */
function controlsOf(row) {
    return {
        choice: find("select", HTMLSelectElement, row),
        slider: find("[type=range]", HTMLInputElement, row),
        shown: find("output", HTMLOutputElement, row),
        text: find("[type=text]", HTMLInputElement, row),
    };
}

/**
 * @param {Element} row
 * @param {Family[]} families
 * @param {string} value
 */
function showFamily(row, families, value) {
    const { choice, slider, shown, text } = controlsOf(row);
    const [name, ...numbers] = (value === "exp" ? "exp:0.6" : value).split(":");
    const fitting = families.find((each) => each.name === name && numbers.length === (each.range ? 1 : 0));
    const family = (document.activeElement !== text && fitting) || families[families.length - 1];

    setValue(choice, family.name);
    text.hidden = family.name !== "other";
    setValue(text, value);
    slider.hidden = shown.hidden = !family.range;
    if (!family.range) return;

    [slider.min, slider.max, slider.step] = family.range.map(String);
    setValue(slider, numbers[0]);
    shown.value = `${family.symbol} ${numbers[0]}`;
}

/**
 * @param {number} index
 * @param {string} key
 * @param {string} value
 */
function set(index, key, value) {
    const layers = layersOf(current());
    change({ layers: layers.with(index, withSetting(layers[index], key, value)).join(" ") }, `layer ${index} ${key}`);
}

/** @param {number} index */
function newCard(index) {
    const card = find("li", HTMLLIElement, document.importNode(find("#layer", HTMLTemplateElement).content, true));
    const title = `Layer ${index + 1}`;
    find("h2", HTMLElement, card).textContent = title;
    const remove = find(".remove", HTMLButtonElement, card);
    remove.setAttribute("aria-label", `Remove layer ${index + 1}`);
    remove.addEventListener("click", () => {
        part("add-layer").focus();
        change({ layers: layersOf(current()).toSpliced(index, 1).join(" ") });
    });

    for (const key of ["patch", "stride"]) {
        const field = find(`.${key}`, HTMLInputElement, card);
        field.setAttribute("aria-label", `${title}: ${key}`);
        field.addEventListener("input", () => set(index, key, field.value));
    }

    for (const [key, families] of Object.entries(FAMILIES)) {
        const row = find(`.${key}`, HTMLElement, card);
        const { choice, slider, text } = controlsOf(row);
        const label = `${title}: ${row.firstChild?.textContent}`;
        choice.append(...families.map((family) => new Option(family.label, family.name)));
        choice.setAttribute("aria-label", label);
        slider.setAttribute("aria-label", `${label}’s parameter`);
        text.setAttribute("aria-label", `${label}, as text`);
        choice.addEventListener("change", () => set(index, key, families[choice.selectedIndex].first));
        slider.addEventListener("input", () => set(index, key, `${choice.value}:${slider.value}`));
        text.addEventListener("input", () => set(index, key, text.value));
    }
    return card;
}

/** @param {string[]} layers */
export function showLayers(layers) {
    resize("layers", layers.length, newCard).forEach((card, index) => {
        const settings = settingsOf(layers[index]);
        const stride = find(".stride", HTMLInputElement, card);
        setValue(find(".patch", HTMLInputElement, card), settings.patch);
        setValue(stride, settings.stride);
        stride.disabled = settings.pool === "global";
        find(".remove", HTMLButtonElement, card).disabled = layers.length === 1;
        for (const [key, families] of Object.entries(FAMILIES))
            showFamily(find(`.${key}`, HTMLElement, card), families, settings[key]);
    });
}

/** @param {HTMLImageElement[]} images One for each layer, or none where the layers are wrong. */
export function showTaps(images) {
    part("layers").querySelectorAll(".taps").forEach((place, index) => {
        if (images[index]) images[index].alt = `The taps of layer ${index + 1}’s filter, against their offsets`;
        place.replaceChildren(images[index] ?? "");
    });
}
