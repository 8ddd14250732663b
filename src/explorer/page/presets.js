// Stories that follow the papers. Each step changes the question before it, and its text says what comes out.
import { editing } from "./architectures.js";
import { button, make, part, press } from "./dom.js";
import { START, toAddress } from "./question.js";
import { change, current } from "./state.js";

/** @typedef {import("./question.js").Question} Question */
/** @typedef {[changes: Partial<Question>, text: string]} Step */

/** @param {...[layers: string, warp?: string]} all The last is the one to edit. */
const compare = (...all) => editing(all.map(([layers, warp = ""]) => ({ layers, warp })), all.length - 1);
/** @type {(pool: string, width?: number) => string} */
const exp = (pool, width = 0.6) => `patch=3,kernel=exp:${width},pool=${pool}`;
/** @type {(patch: number, pool: string) => string} */
const quadratic = (patch, pool) => `patch=${patch},kernel=power:2,pool=${pool}`;

/** @type {Record<string, Step[]>} */
const STORIES = {
    "Figure 2": [
        [{ view: "response", layers: "pool=ckn:2" }, "A feature of the second layer multiplies two entries of its patch, at the offsets p and q. It reads a bump of pairs (u, v), on the diagonal v − u = p − q, here 4."],
        [{ at: "16,22" }, "A Dirac picks the feature’s position, and you can drag it. The first has moved to 16, and its bump has slid along the diagonal."],
        [{ p: "8" }, "With p = 8, both bumps move to the diagonal v − u = 8."],
        [compare(["pool=ckn:2"], ["pool=ckn:4"]), "A wider filter spreads each bump over more pairs, and so lowers it."],
    ],
    "A bump": [
        [{ view: "bump", layers: `pool=gauss:1 ${quadratic(9, "gauss:2")}` }, "Drag this bump of weights W[u, v]; its mirror image is the same product. Beside it is the cheapest member within 10%, which costs 1.699."],
        [{ apart: "8" }, "At the distance 8, the last of the patch’s diagonals, the price is 2328."],
        [{ apart: "4", across: "0.75" }, "Back at the distance 4, a bump narrower than the first filter’s costs 1587."],
        [{ across: "2", along: "1" }, "One shorter than the second filter’s costs 8383."],
        [{ layers: "pool=gauss:2" }, "Under one layer it is a bump on a line. Shorter than the filter, it costs 2108."],
    ],
    "Proposition 1": [
        [{ alphabet: "real", function: "cos(8*pi*u/n)*x(u) + x(u)*x(u+1)/norm(x(u..u+2))" }, "Under one layer, the filter prices each frequency and the kernel each degree. This function is a wave of degree 1, plus a part of degree 2 that takes 58.3% of the cost."],
        [{ layers: exp("gauss:2") }, "Under a wider filter, the wave takes 82% of the cost."],
        [{ layers: exp("gauss:1", 2) }, "Under the first filter and a wider kernel, the degree 2 takes 92.8%."],
    ],
    "Proposition 2": [
        [{ layers: `${exp("gauss:1")} ${quadratic(3, "gauss:2")}`, function: "x(u)*x(u+3)" }, "A quadratic second layer pairs patches. This pair of samples lies just outside the space, and coming within 10% of it costs 156.5."],
        [{ function: "x(u)*x(u+5)" }, "Two samples further apart, the same error costs 2.773e+06."],
        [{ layers: `${exp("gauss:1")} ${quadratic(5, "gauss:2")}` }, "A wider second patch reaches further, and the price falls to 8.404e+04."],
    ],
    "Proposition 2 on reals": [
        [{ length: "16", layers: `${exp("gauss:1")} ${quadratic(3, "gauss:2")}`, alphabet: "real", function: "x(u)*x(u+2)", within: "10%" }, "Proposition 2’s kernel on real signals, where a price is a range of estimates and takes some seconds. Within 10%, this pair of samples costs less than 10."],
        [{ function: "x(u)*x(u+4)" }, "A pair at the edge of the patches’ reach costs more than 1000."],
    ],
    "What pooling buys": [
        [{ view: "learning", examples: "4,8,16,24,32,48,64", ...compare([exp("dirac")], [exp("gauss:2")]) }, "This function ignores shifts, so pooling wins: 64 examples leave an error of 8.651e-06 with it, and 4.576 without."],
        [{ function: "x(0)*x(1)" }, "This one looks at a single place, and pooling loses, with 2.993 against 0.4406."],
    ],
    "Warping": [
        [{ view: "learning", examples: "4,8,16,24,32,48,64", ...compare([exp("dirac")], [exp("dirac"), "1000"]) }, "Warping charges a function for changing under a shift, with no pooling at all. This one ignores shifts, so its error falls from 4.576 to 0.1722."],
        [{ view: "spectrum" }, "The reason: warping caps the eigenvalues of the other frequencies, and their sum falls from 96 to 32.82."],
        [{ view: "norm", function: "x(0)*x(1)" }, "A function of a single place pays the penalty. Its squared norm rises from 1.621 to 22.45."],
    ],
    "A space in another": [
        [{ view: "inclusion", ...compare([exp("dirac")], [exp("gauss:1")]) }, "A Gaussian filter loses no function: the two spaces are the same, but some squared norms grow 4833 times."],
        [{ layers: exp("global") }, "Global pooling keeps only the functions that ignore shifts, so its space lies in the other: 5 dimensions of 129."],
        [{ layers: "patch=4,kernel=relu,pool=dirac" }, "A wider patch of relu reaches further, but lacks the degree 3. Neither space lies in the other."],
    ],
};

/**
 * @param {string} preset
 * @param {number} step
 * @returns {Question}
 */
function questionAt(preset, step) {
    const changes = STORIES[preset].slice(0, step + 1).map(([own]) => own);
    return Object.assign({ ...START, preset, step: String(step) }, ...changes);
}

/** @param {Question} question Whether it is still the one that its step tells of. */
const isAsTold = (question) => toAddress(question) === toAddress(questionAt(question.preset, Number(question.step)));

/** @param {Question} question */
export function showStory(question) {
    const steps = Object.hasOwn(STORIES, question.preset) ? STORIES[question.preset] : [];
    const step = Number(question.step);
    const asTold = step in steps && isAsTold(question);
    part("story").hidden = !(step in steps);
    press("presets", asTold ? question.preset : "");
    if (!(step in steps)) return;

    part("story").classList.toggle("left", !asTold);
    part("step").textContent = `${asTold ? "" : "Before your change: "}${steps[step][1]}`;
    part("step-number").textContent = `Step ${step + 1} of ${steps.length}`;
    button("next-step").textContent = !asTold ? "Back to this step" : step + 1 < steps.length ? "Next step" : "Start again";
}

for (const preset of Object.keys(STORIES)) {
    const choice = Object.assign(make("button", "", preset), { value: preset });
    choice.addEventListener("click", () => change(questionAt(preset, 0)));
    part("presets").append(choice);
}
button("next-step").addEventListener("click", () => {
    const { preset, step } = current();
    change(questionAt(preset, (Number(step) + Number(isAsTold(current()))) % STORIES[preset].length));
});
