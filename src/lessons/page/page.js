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
        const tex = formula.textContent.replace(/(\\(?:new|renew|provide)command)\*/g, "$1");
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

// A quote that starts with [!fold] is folded away, under the rest of that line.
function setFolds() {
    for (const first of document.querySelectorAll("blockquote > p:first-child")) {
        if (!(first.firstChild instanceof Text) || !/^\[!fold\]/i.test(first.firstChild.data)) continue;

        first.firstChild.data = first.firstChild.data.replace(/^\S*?\] */, "");
        const nodes = [...first.childNodes];
        const last = nodes.find((node) => node instanceof Text && node.data.includes("\n"));
        last?.splitText(last.data.indexOf("\n"));
        const label = make("summary", "", ...nodes.slice(0, last ? nodes.indexOf(last) + 1 : Infinity));
        if (!label.textContent) label.append("Answer");
        first.parentElement.replaceWith(make("details", "fold", label, ...first.parentElement.childNodes));
        if (!last) first.remove();
    }
}

// A copy without links, and without the parts of its formulas that match the selector.
function plainCopy(heading, unwanted) {
    const plain = heading.cloneNode(true);
    for (const link of plain.querySelectorAll("a")) link.replaceWith(...link.childNodes);
    for (const part of plain.querySelectorAll(unwanted)) part.remove();
    return plain;
}

// The title, and each heading's id. Those are made as code forges make them, so that a link to a heading works there too.
function setHeadings() {
    const headings = document.querySelectorAll("main :is(h1, h2, h3, h4, h5, h6)");
    if (headings.length > 0) document.title = plainCopy(headings[0], "annotation, .katex-html").textContent;
    for (const heading of headings) {
        const text = plainCopy(heading, ".katex-html, semantics > :not(annotation)").textContent;
        const stem = text.toLowerCase().replace(/[^\w\u0080-\uffff -]/g, "").replaceAll(" ", "-") || "section";
        let id = stem;
        for (let copies = 1; document.getElementById(id); copies++) id = `${stem}-${copies}`;
        heading.id = id;
    }
}

// The lessons' titles or, for a single lesson, its second headings. They replace [TOC], or else start a page of several.
function setContents() {
    const marks = [...document.querySelectorAll("main p")].filter((paragraph) => paragraph.innerHTML === "[TOC]");
    const several = document.querySelectorAll("section").length > 1;
    if (several && marks.length === 0) marks.push(document.querySelector("main").insertAdjacentElement("afterbegin", make("p", "")));

    const titles = [...document.querySelectorAll("h1")].filter((title) => !marks.some((mark) => title.closest("section").contains(mark)));
    const listed = several && titles.length > 0 ? titles : [...document.querySelectorAll("h2")];
    const itemOf = (heading) => make("li", "", Object.assign(make("a", "", ...plainCopy(heading, "img").childNodes), { href: `#${heading.id}` }));
    for (const mark of marks) mark.replaceWith(Object.assign(make("nav", "", make("ul", "", ...listed.map(itemOf))), { ariaLabel: "Contents" }));
}

// Scrolls as little as shows the sliders and all their pictures, or else as many as fit.
function showPictures(figure, mayGoBack) {
    const top = figure.getBoundingClientRect().top;
    const below = figure.querySelector(".panels").getBoundingClientRect().bottom - innerHeight;
    if (mayGoBack || top > 0) scrollBy(0, Math.min(top, Math.max(0, below)));
}

function showBelowControls(figure, element) {
    const GAP = 8;
    const covered = figure.querySelector(".controls").offsetHeight + GAP;
    scrollBy(0, Math.min(0, element.getBoundingClientRect().top - covered));
}

// A pointer keeps the picture that the reader has scrolled to. Nothing moves while it is pressed, nor when the reader comes back from another window.
function followFocus(figure) {
    let kept = null;
    figure.addEventListener("focusout", ({ target }) => (kept = document.activeElement === target ? target : null));
    figure.addEventListener("focusin", ({ target }) => {
        if (target === kept || target.matches(":active")) return;
        if (target.matches("input")) showPictures(figure, target.matches(":focus-visible"));
        else showBelowControls(figure, target);
    });
    figure.querySelector(".sliders").addEventListener("pointerup", () => showPictures(figure, false));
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

function addSlider(figure, { name, label, values, names, start }) {
    const id = `${figure.id}.${name}`;
    const input = Object.assign(make("input", ""), { id, type: "range", max: values.length - 1, defaultValue: start, autocomplete: "off" });
    const caption = Object.assign(make("label", "", label), { htmlFor: id });
    const shown = Object.assign(make("b", ""), { ariaHidden: true });
    shown.style.minWidth = `min(100%, ${Math.max(...names.map((each) => each.length))}ch)`; // so the line breaks alike for all
    figure.querySelector(".sliders").append(make("div", "", caption, ": ", shown, input));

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

function setUpClaims(figure, { report }) {
    figure.className = "claims";
    for (const [id, row] of claimsOf(report.claims))
        figure.append(Object.assign(row, { id: `claim-${id}`, open: !row.matches(".holds") }));
}

function openTarget() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (target?.matches("details")) target.open = true;
    target?.scrollIntoView();
}

setFolds();
setFormulas();
document.querySelectorAll("figure").forEach((figure, i) => {
    const { frames } = data.blocks[i];
    if (frames.length === 1 && frames[0].report.claims) setUpClaims(figure, frames[0]);
    else setUpExperiment(figure, data.blocks[i]);
});
setHeadings();
setContents();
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
