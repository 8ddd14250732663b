// A page of lessons. It follows report.js, in one script.
const data = JSON.parse(document.getElementById("frames").textContent);

// A line must not break between a formula and the stop or comma after it.
function keepPunctuation(formula) {
    const next = formula.nextSibling;
    if (next instanceof Text && /^[.,;:?!)]/.test(next.data)) {
        next.splitText(1);
        formula.querySelector(".katex-html > :last-child")?.append(next);
    }
}

function setFormulas() {
    // Papers define names that KaTeX has already, such as \R, so every definition is a redefinition.
    const macros = { "\\newcommand": "\\renewcommand" };
    for (const formula of document.querySelectorAll("x-equation")) {
        const tex = formula.textContent;
        const displayMode = formula.getAttribute("type") === "display";
        for (const [, name] of tex.matchAll(/\\newcommand[\s{]*(\\[a-zA-Z]+|\\.)/g)) macros[name] ??= "";
        try {
            katex.render(tex, formula, { displayMode, macros, globalGroup: true, strict: false });
            if (!displayMode) keepPunctuation(formula);
        } catch (error) {
            formula.className = "wrong";
            formula.textContent = `${tex} (${formula.dataset.place}: ${error.message})`;
        }
    }
}

// Scrolls as little as shows the sliders and all their pictures, or else as many as fit.
function showPictures(figure) {
    const top = figure.getBoundingClientRect().top;
    const below = figure.querySelector(".panels").getBoundingClientRect().bottom - innerHeight;
    scrollBy(0, Math.min(top, Math.max(0, below)));
}

function showBelowControls(figure, element) {
    const GAP = 8;
    const covered = figure.querySelector(".controls").offsetHeight + GAP;
    scrollBy(0, Math.min(0, element.getBoundingClientRect().top - covered));
}

// Nothing moves under a pressed pointer, nor when the reader comes back from another window.
function followFocus(figure) {
    let kept = null;
    figure.addEventListener("focusout", ({ target }) => (kept = document.activeElement === target ? target : null));
    figure.addEventListener("focusin", ({ target }) => {
        if (target === kept || target.matches(":active")) return;
        if (target.matches("input")) showPictures(figure);
        else showBelowControls(figure, target);
    });
    figure.querySelector(".sliders").addEventListener("pointerup", () => showPictures(figure));
}

// The address holds each slider that is not at its start, as in ?e3.d=2#e3.
const positions = new URLSearchParams(location.search);

function remember(hash) {
    const query = positions.toString();
    try {
        history.replaceState(null, "", location.pathname + (query && "?" + query) + hash);
    } catch {
        // A preview in a sandbox has no address to change, and the sliders work without one.
    }
}

async function copy(command, button) {
    try {
        await navigator.clipboard.writeText(command.textContent);
        button.textContent = "Copied";
    } catch {
        getSelection().selectAllChildren(command);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
}

function addSlider(figure, { name, label, values, start }) {
    const id = `${figure.id}.${name}`;
    const input = Object.assign(make("input", ""), { id, type: "range", max: values.length - 1, defaultValue: start, autocomplete: "off" });
    const caption = Object.assign(make("label", "", label), { htmlFor: id });
    figure.querySelector(".sliders").append(make("div", "", caption, ": ", Object.assign(make("b", ""), { ariaHidden: true }), input));

    input.value = values.includes(positions.get(id)) ? values.indexOf(positions.get(id)) : start;
    input.addEventListener("input", () => {
        if (input.valueAsNumber === start) positions.delete(id);
        else positions.set(id, values[input.value]);
        remember("#" + figure.id);
    });
    return input;
}

function setUpExperiment(figure, { sliders, frames }) {
    figure.className = "experiment";
    figure.id = `e${document.querySelectorAll(".experiment").length}`;
    figure.append(document.getElementById("block").content.cloneNode(true));
    const part = (selector) => figure.querySelector(selector);
    const inputs = sliders.map((slider) => addSlider(figure, slider));
    const slots = Math.max(...frames.map((frame) => frame.panels.length));
    part(".answer").append(...frames.map(({ report }) => Object.assign(verdictOf(report), { inert: true })));
    part(".printed").open = frames.some(({ report }) => !report.summary);

    function show() {
        let index = 0;
        inputs.forEach((input, i) => {
            const names = sliders[i].names;
            index = index * names.length + input.valueAsNumber;
            input.setAttribute("aria-valuetext", names[input.value]);
            input.parentElement.querySelector("b").textContent = names[input.value];
        });

        const { report, panels, command, output } = frames[index];
        const images = panels.map((panel) => imageOf(data.pictures[panel], data.style));
        while (images.length < slots) images.push(make("div", "")); // the others keep their size
        part(".panels").replaceChildren(...images);
        part("[role=status]").replaceChildren(verdictOf(report));
        part(".facts").replaceWith(factsOf(report, ["leading"]));
        part(".command").textContent = command;
        part(".output").textContent = output;
        part("button").textContent = "Copy";
    }

    for (const input of inputs) input.addEventListener("input", show);
    part("button").addEventListener("click", () => copy(part(".command"), part("button")));
    followFocus(figure);
    show();
}

function setUpClaims(figure, { command, report }) {
    Object.assign(figure, { className: "claims" }).dataset.command = command;
    for (const [id, row] of claimsOf(report.claims))
        figure.append(Object.assign(row, { id: `claim-${id}`, open: !row.matches(".holds") }));
}

function openTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (target?.matches("details")) target.open = true;
    target?.scrollIntoView();
}

setFormulas();
document.querySelectorAll("figure").forEach((figure, i) => {
    const { frames } = data.blocks[i];
    if (frames.length === 1 && frames[0].report.claims) setUpClaims(figure, frames[0]);
    else setUpExperiment(figure, data.blocks[i]);
});
openTarget();
addEventListener("hashchange", openTarget);

// Going back within the page returns to a place, and leaves the sliders where they are.
addEventListener("popstate", () => remember(location.hash));

// Paper cannot unfold a claim. Answers stay as the reader has them, so a sheet can be printed without.
let unfolded = [];
addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll(".claim:not([open])")];
    unfolded.forEach((claim) => (claim.open = true));
});
addEventListener("afterprint", () => unfolded.forEach((claim) => (claim.open = false)));
