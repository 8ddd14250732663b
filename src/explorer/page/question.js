// The page's whole state, and two of its spellings: an address, and command lines.
import { architecturesOf, layersOf, namesOf, settingsOf } from "./architectures.js";

/** Every value is text, as the command takes it. "" leaves an option out, and blanks part the layers. */
export const START = {
    view: "norm",
    length: "32",
    layers: "patch=3,kernel=exp:0.6,pool=gauss:1",
    warp: "",
    others: "", // a line for each other architecture
    edited: "0", // the place of this one among them
    kind: "function",
    function: "tanh(x(u)*x(u+1)+x(u+2))",
    weights: "cos(2*pi*3*u/n)",
    alphabet: "",
    best: "",
    curve: "",
    digits: "",
    within: "",
    centre: "16",
    apart: "4",
    across: "2",
    along: "4",
    percent: "10",
    p: "4",
    q: "0",
    at: "10,22",
    examples: "",
    lambda: "",
    noise: "",
    measure: "",
    random: "",
    line: "",
    preset: "",
    step: "0",
};

/** @typedef {typeof START} Question */
/** @typedef {keyof Question} Key */
/** @typedef {{name: string, command: string[], panels?: string[]}} Case */

/** @type {Record<string, {start: string[], keys: Key[]}>} */
const VIEWS = {
    norm: { start: ["norm"], keys: ["function", "weights", "alphabet", "warp", "best", "curve", "within", "digits"] },
    response: { start: ["response"], keys: ["p", "q", "at"] },
    bump: { start: ["norm"], keys: ["weights", "within"] },
    spectrum: { start: ["spectrum", "kernel"], keys: ["function", "alphabet", "warp", "digits"] },
    learning: { start: ["learning-curve"], keys: ["function", "alphabet", "warp", "examples", "lambda", "noise", "measure"] },
    inclusion: { start: ["inclusion"], keys: ["alphabet", "digits"] },
    claims: { start: ["verify"], keys: [] },
    command: { start: [], keys: [] },
};
const SWITCHES = ["--best-pool", "--curve", "--ntk", "--other-ntk", "--rounded"];
const PLAIN_LAYER = /^(patch|kernel|pool|stride)=[^\s,]*(,(patch|kernel|pool|stride)=[^\s,]*)*$/;

/** @param {Key} key */
const optionOf = (key) => (key === "best" ? "--best-pool" : `--${key}`);

/**
 * The formula that the view reads.
 * @param {Question} question
 */
export const formulaKey = ({ view, kind }) => (view === "bump" || (view === "norm" && kind === "weights") ? "weights" : "function");

/**
 * As a shell splits it, with quotes, backslashes and a comment, but without expanding anything or the program's name.
 * @param {string} line
 */
function split(line) {
    const words = line.replace(/^\s*(\S*\/)?cknlab(\s|$)/, "").match(/(?:'[^']*'?|"[^"]*"?|\\.|[^\s'"\\])+/g) ?? [];
    const comment = words.findIndex((word) => word.startsWith("#"));
    return (comment < 0 ? words : words.slice(0, comment)).map((word) => word.replace(/'([^']*)'?|"([^"]*)"?|\\(.)/g, "$1$2$3"));
}

/** @param {string[]} words */
export function shellLine(words) {
    return words.map((word) => (/^[\w+=:,./%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/**
 * Parts a command's words into those before its first option, and each option with its value.
 * @param {string[]} words
 */
export function parse(words) {
    /** @type {string[]} */
    const start = [];
    /** @type {string[][]} */
    const options = [];
    for (const word of words) {
        const last = options.at(-1);
        if (word.startsWith("--")) options.push(word.split(/=(.*)/s, 2));
        else if (last?.length === 1 && !SWITCHES.includes(last[0])) last.push(word);
        else start.push(word);
    }
    return { start, options };
}

/**
 * The number of positions after the first pooling that every architecture has.
 * @param {Question} question
 */
export function positionsOf(question) {
    return Math.min(...architecturesOf(question).map((architecture) => {
        const { pool, stride } = settingsOf(layersOf(architecture)[0]);
        return pool === "global" ? 1 : Math.max(1, Math.floor(Number(question.length) / Number(stride)) || 1);
    }));
}

/** @param {Question} question Its Diracs go around the circle of those positions. */
export const diracsOf = (question) => question.at.split(",").map((position) => Number(position) % positionsOf(question));

/** @param {Question} question One layer weighs single samples, and more weigh pairs. */
export const weighsPairs = (question) => architecturesOf(question).some((architecture) => layersOf(architecture).length > 1);

/**
 * Weights in the shape of a bell, lower where it is wider so that their sum of squares stays. A bump of pairs has its
 * mirror image, since (u, v) and (v, u) are the same product.
 * @param {Question} question
 */
function bumpOf(question) {
    const { centre, apart, across, along } = question;
    /** @type {(distance: string, width: string) => string} */
    const bell = (distance, width) => `exp(-${distance}^2/(2*${width}^2))`;
    if (!weighsPairs(question)) return `${bell(`dist(u,${centre})`, along)}/sqrt(${along})`;

    const sides = ["-", "+"].map((sign) => bell(`(dist(u,v)${sign}${apart})`, across)).join("+");
    const middle = "u+(mod(v-u+n/2,n)-n/2)/2";
    return `(${sides})*${bell(`dist(${middle},${centre})`, along)}/sqrt(${across}*${along})`;
}

/** @param {Question} question */
export const wantsHelp = ({ view, line }) => view === "command" && /^$|^help\b|(^| )(--help|-h)( |$)/.test(split(line).join(" "));

/**
 * @param {string} option
 * @param {{layers: string}} architecture
 */
const layerOptions = (option, architecture) => layersOf(architecture).flatMap((layer) => [option, layer]);

/**
 * The words of the command that answers it for the architecture that is being edited.
 * @param {Question} question
 */
function commandOf(question) {
    const view = VIEWS[question.view];
    const own = question.view === "command" ? split(question.line) : [];
    const { start, options } = parse(own);
    const given = options.map(([name]) => name);
    const firstOption = own.findIndex((word) => word.startsWith("--"));
    const words = [...view.start, ...own.splice(0, firstOption < 0 ? own.length : firstOption)];
    if (!given.includes("--length")) words.push("--length", question.length);
    if (!given.includes("--layer")) words.push(...layerOptions("--layer", question));

    // A line that takes the layers takes their warping too, if its command has one.
    const takesWarp = Object.values(VIEWS).some((each) => each.start.join() === start.join() && each.keys.includes("warp"));
    const warps = takesWarp && !given.some((name) => ["--layer", "--warp", "--weights"].includes(name));
    /** @type {Key[]} */
    const keys = warps ? ["warp"] : view.keys;
    const unused = formulaKey(question) === "weights" ? ["function", "alphabet", "warp"] : ["weights"];
    for (const key of keys.filter((each) => question[each] && !unused.includes(each))) {
        const option = optionOf(key);
        words.push(...(SWITCHES.includes(option) ? [option] : [option, question[key]]));
    }
    return [...words, ...own];
}

/**
 * The commands that answer it, which differ only in their architectures. Throws where there are none.
 * @param {Question} question
 * @returns {Case[]}
 */
export function casesOf(question) {
    const { view } = question;
    const architectures = architecturesOf(question);
    if (["norm", "learning"].includes(view) && !question[formulaKey(question)]) throw new Error("Type a formula for the function.");
    if (view === "claims" && question.random) return [{ name: "", command: ["verify"] }];

    const bump = view === "bump" && { weights: bumpOf(question), within: `${question.percent}%` };
    const shared = { ...question, ...bump, at: diracsOf(question).join() };
    const commands = architectures.map((architecture) => commandOf({ ...shared, ...architecture }));
    if (view === "inclusion") {
        if (architectures.length !== 2) throw new Error("This view takes two architectures. Compare with a copy, or remove one.");
        if (architectures.some(({ warp }) => warp)) throw new Error("This view compares kernels without warping. Turn that off.");
        const [first, second] = namesOf(architectures);
        return [{ name: `The first is ${first}. The second is ${second}.`, command: [...commands[0], ...layerOptions("--other", architectures[1])] }];
    }

    const panels = bump ? ["Weights", "Member's weights"] : undefined;
    // A name tells only of what its command has.
    if (commands.length === 1 || (view === "command" && split(question.line).some((word) => /^--layer(=|$)/.test(word))))
        return [{ name: "", command: commands[0], panels }];
    const names = namesOf(architectures.map((each, index) => ({ ...each, warp: commands[index].includes("--warp") ? each.warp : "" })));
    return commands.map((command, index) => ({ name: names[index], command, panels }));
}

/**
 * The question that a command line asks. One that no view has all the controls for stays a line.
 * @param {string} line
 * @returns {Question}
 */
function fromCommand(line) {
    const { start, options } = parse(split(line));
    /** @param {string} wanted */
    const valuesOf = (wanted) => options.filter(([name]) => name === wanted).map(([, value]) => value);
    const [layers, others] = [valuesOf("--layer"), valuesOf("--other")];
    const cardsFit = [...layers, ...others].every((layer) => PLAIN_LAYER.test(layer));
    const question = { ...START, layers: (cardsFit && layers.join(" ")) || START.layers };
    if (layers.length === 0 && start[0] === "response") question.layers = "pool=dirac";
    if (layers.length === 0 && start[0] === "verify") question.random = "on";

    const rest = options.filter(([name, value]) => {
        if (name !== "--length" || !/^\d+$/.test(value)) return name !== "--layer" || !cardsFit;
        question.length = value;
        return false;
    });
    for (const [name, view] of Object.entries(VIEWS)) {
        const known = [...view.keys.map(optionOf), name === "inclusion" && cardsFit && "--other"];
        if (view.start.join() !== start.join() || !rest.every(([option]) => known.includes(option))) continue;

        const values = new Map(rest.map(([option, value]) => [option, value ?? "on"]));
        for (const key of view.keys) question[key] = values.get(optionOf(key)) ?? "";
        if (others.length > 0) question.others = `|${others.join(" ")}`;
        const kind = values.has("--weights") ? "weights" : "function";
        const other = kind === "weights" ? { function: START.function } : { weights: START.weights };
        return { ...question, ...other, view: name, kind, p: question.p || "0", q: question.q || "0" };
    }
    return { ...question, view: "command", line: shellLine([...start, ...rest.flat()]) };
}

/**
 * What follows the # of an address.
 * @param {Question} question
 */
export function toAddress(question) {
    const changed = Object.entries(question).filter(([key, value]) => value !== START[/** @type {Key} */ (key)]);
    return new URLSearchParams(changed).toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
}

/**
 * @param {string} address
 * @returns {Question}
 */
export function fromAddress(address) {
    const values = new URLSearchParams(address);
    const line = values.get("command");
    if (line) return fromCommand(line);

    const question = { ...START };
    for (const key of /** @type {Key[]} */ (Object.keys(START))) question[key] = values.get(key) ?? START[key];
    return Object.hasOwn(VIEWS, question.view) ? question : { ...question, view: START.view };
}
