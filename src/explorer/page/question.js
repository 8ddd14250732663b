// The page's whole state, and its three spellings: an address, a command line, and Python.

/** Every value is text, as the command takes it. "" leaves an option out, and blanks part the layers. */
export const START = {
    view: "norm",
    length: "32",
    layers: "patch=3,kernel=exp:0.6,pool=gauss:1",
    kind: "function",
    function: "tanh(x(u)*x(u+1)+x(u+2))",
    weights: "cos(2*pi*3*u/n)",
    alphabet: "",
    warp: "",
    best: "",
    curve: "",
    digits: "",
    p: "4",
    q: "0",
    at: "10,22",
    examples: "",
    lambda: "",
    noise: "",
    measure: "",
    line: "spectrum filter",
    preset: "",
    pinned: "", // the address of another question
};

/** @typedef {typeof START} Question */
/** @typedef {keyof Question} Key */

/** @type {Record<string, {start: string[], keys: Key[]}>} */
const VIEWS = {
    norm: { start: ["norm"], keys: ["function", "weights", "alphabet", "warp", "best", "curve", "digits"] },
    response: { start: ["response"], keys: ["p", "q", "at"] },
    spectrum: { start: ["spectrum", "kernel"], keys: ["function", "alphabet", "warp"] },
    learning: {
        start: ["learning-curve"],
        keys: ["function", "alphabet", "warp", "examples", "lambda", "noise", "measure"],
    },
    claims: { start: ["verify"], keys: [] },
    command: { start: [], keys: [] },
};
const SWITCHES = ["--best-pool", "--curve", "--ntk", "--rounded"];
const PLAIN_LAYER = /^(patch|kernel|pool|stride)=[^\s,]*(,(patch|kernel|pool|stride)=[^\s,]*)*$/;

/** @param {Key} key */
const optionOf = (key) => (key === "best" ? "--best-pool" : `--${key}`);

/** @param {Question} question */
export const layersOf = (question) => question.layers.split(" ").filter(Boolean);

/**
 * The formula that the view reads.
 * @param {Question} question
 */
export const formulaKey = (question) => (question.view === "norm" && question.kind === "weights" ? "weights" : "function");

/**
 * As a shell splits it, with quotes and backslashes, but without expanding anything.
 * @param {string} line
 */
function split(line) {
    const words = line.match(/(?:'[^']*'?|"[^"]*"?|\\.|[^\s'"\\])+/g) ?? [];
    return words.map((word) => word.replace(/'([^']*)'?|"([^"]*)"?|\\(.)/g, "$1$2$3"));
}

/** @param {string[]} words */
export function shellLine(words) {
    return words.map((word) => (/^[\w+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/**
 * Parts a command's words into those before its first option, and each option with its value.
 * @param {string[]} words
 */
function parse(words) {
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
 * The words of the command that answers it.
 * @param {Question} question
 */
export function commandOf(question) {
    const view = VIEWS[question.view];
    const own = question.view === "command" ? split(question.line) : [];
    const given = parse(own).options.map(([name]) => name);
    const firstOption = own.findIndex((word) => word.startsWith("--"));
    const words = [...view.start, ...own.splice(0, firstOption < 0 ? own.length : firstOption)];
    if (!given.includes("--length")) words.push("--length", question.length);
    if (!given.includes("--layer")) words.push(...layersOf(question).flatMap((layer) => ["--layer", layer]));

    const unused = formulaKey(question) === "weights" ? ["function", "alphabet", "warp"] : ["weights"];
    for (const key of view.keys.filter((each) => question[each] && !unused.includes(each))) {
        const option = optionOf(key);
        words.push(...(SWITCHES.includes(option) ? [option] : [option, question[key]]));
    }
    return [...words, ...own];
}

/**
 * The question that a command line asks. One that no view has all the controls for stays a line.
 * @param {string} line
 * @returns {Question}
 */
function fromCommand(line) {
    const { start, options } = parse(split(line));
    const layers = options.filter(([name]) => name === "--layer").map(([, layer]) => layer);
    const cardsFit = layers.every((layer) => PLAIN_LAYER.test(layer));
    const question = { ...START, layers: (cardsFit && layers.join(" ")) || START.layers };
    if (layers.length === 0 && start[0] === "response") question.layers = "pool=dirac";

    const rest = options.filter(([name, value]) => {
        if (name !== "--length" || !/^\d+$/.test(value)) return name !== "--layer" || !cardsFit;
        question.length = value;
        return false;
    });
    for (const [name, view] of Object.entries(VIEWS)) {
        const known = view.keys.map(optionOf);
        if (view.start.join() !== start.join() || !rest.every(([option]) => known.includes(option))) continue;

        const values = new Map(rest.map(([option, value]) => [option, value ?? "on"]));
        for (const key of view.keys) question[key] = values.get(optionOf(key)) ?? "";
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

/**
 * The pinned question, in the view of the present one; null without one.
 * @param {Question} question
 */
export function pinnedOf(question) {
    if (!question.pinned || question.view === "claims") return null;
    return { ...fromAddress(question.pinned), view: question.view };
}

/**
 * What the first command has and the other lacks, such as "warp 3" or "pool=dirac", or else the reverse.
 * @param {string[]} words
 * @param {string[]} others
 */
export function differences(words, others) {
    /** @param {string[]} command */
    function settings(command) {
        const { start, options } = parse(command);
        const layers = options.filter(([name]) => name === "--layer").map(([, layer]) => layer.split(","));
        return [
            start.join(" "),
            ...layers.flatMap((keys, index) => keys.map((key) => (index > 0 ? `${key} in layer ${index + 1}` : key))),
            ...options.filter(([name]) => name !== "--layer").map((option) => option.join(" ").slice(2)),
        ];
    }

    const [own, theirs] = [settings(words), settings(others)];
    const added = own.filter((setting) => !theirs.includes(setting));
    return added.length > 0 ? added : theirs.filter((setting) => !own.includes(setting)).map((setting) => `without ${setting}`);
}

/** @type {Record<string, string>} */
const METHODS = {
    "norm": "arch.norm(",
    "spectrum kernel": "arch.spectrum(",
    "spectrum filter": 'arch.layer_spectra("filter", ',
    "spectrum interaction": 'arch.layer_spectra("interaction", ',
    "spectrum patch": 'arch.layer_spectra("patch", ',
    "learning-curve": "arch.learning_curve(",
    "response": "arch.response(",
    "stability": "arch.stability(",
    "verify": "cknlab.verify(arch=arch, ",
};

/**
 * An option as a keyword argument; null for one that Python spells otherwise.
 * @param {string[]} option
 */
function keyword([option, value]) {
    const name = option === "--lambda" ? "ridge" : option.slice(2).replaceAll("-", "_");
    if (value === undefined) return `${name}=True`;
    if (["function", "weights", "alphabet", "tau", "signal"].includes(name)) return `${name}=${JSON.stringify(value)}`;

    const numbers = (name === "invariance" ? value.replace(/^shift:/, "") : value).split(",").map(Number);
    if (!numbers.every(Number.isFinite)) return null;
    return ["at", "examples"].includes(name) ? `${name}=[${numbers.join(", ")}]` : `${name}=${numbers[0]}`;
}

/**
 * Python that leaves the same answer in `result`. Where the package has no such call, it runs the command.
 * @param {string[]} words
 */
export function pythonOf(words) {
    const { start, options } = parse(words);
    /** @param {string[]} texts */
    const list = (texts) => `[${texts.map((text) => JSON.stringify(text)).join(", ")}]`;
    /** @param {string} wanted */
    const valuesOf = (wanted) => options.filter(([name]) => name === wanted).map(([, value]) => value);

    const method = Object.hasOwn(METHODS, start.join(" ")) ? METHODS[start.join(" ")] : null;
    const keywords = options.filter(([name]) => name !== "--length" && name !== "--layer").map(keyword);
    if (!method || keywords.includes(null))
        return `import json, subprocess\nresult = json.loads(subprocess.check_output(${list(["cknlab", ...words, "--json"])}))`;

    const arch = `cknlab.Architecture(${Number(valuesOf("--length")[0])}, ${list(valuesOf("--layer"))})`;
    return `import cknlab\narch = ${arch}\nresult = ${(method + keywords.join(", ")).replace(/, $/, "")})`;
}
