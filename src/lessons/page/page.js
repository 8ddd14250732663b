"use strict";
const data = JSON.parse(document.getElementById("frames").textContent);

// A picture is an image, in which no script runs. It follows the page's theme by a style of its own.
const PICTURE_STYLE = `<style>${data.style}</style></svg>`;

function picture(index) {
    const { svg, alt } = data.pictures[index];
    const image = new Image(...svg.match(/viewBox="0 0 (\d+) (\d+)"/).slice(1).map(Number));
    image.src = "data:image/svg+xml;charset=utf-8," + encodeURIComponent(svg.replace(/<\/svg>$/, PICTURE_STYLE));
    image.alt = alt;
    image.decoding = "sync";
    return image;
}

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

function setUp(figure, block) {
    const inputs = [...figure.querySelectorAll("input")];
    const button = figure.querySelector("button");
    const slots = Math.max(...block.frames.map((frame) => frame.panels.length));

    function show() {
        let index = 0;
        inputs.forEach((input, i) => {
            const names = block.sliders[i].names;
            index = index * names.length + input.valueAsNumber;
            input.setAttribute("aria-valuetext", names[input.value]);
            input.parentElement.querySelector("b").textContent = names[input.value];
        });

        const frame = block.frames[index];
        const panels = frame.panels.map(picture);
        while (panels.length < slots) panels.push(document.createElement("div")); // the others keep their size
        figure.querySelector(".panels").replaceChildren(...panels);
        for (const part of ["result", "reason", "notes", "command", "output"])
            figure.querySelector("." + part).textContent = frame[part];
        button.textContent = "Copy";
    }

    inputs.forEach((input, i) => {
        const values = block.sliders[i].values;
        const position = values.indexOf(positions.get(input.id));
        input.value = position >= 0 ? position : input.defaultValue;
        input.addEventListener("input", () => {
            if (input.value === input.defaultValue) positions.delete(input.id);
            else positions.set(input.id, values[input.value]);
            show();
            remember("#" + figure.id);
        });
    });
    button.addEventListener("click", () => copy(figure.querySelector(".command"), button));
    followFocus(figure);
    show();
}

function openTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (target?.matches("details")) target.open = true;
}

setFormulas();
document.querySelectorAll(".experiment").forEach((figure, i) => setUp(figure, data.blocks[i]));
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
