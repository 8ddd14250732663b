// A question in Python.
import { parse } from "./question.js";

/** @type {Record<string, string>} */
const METHODS = {
    "norm": "arch.norm(",
    "spectrum kernel": "arch.spectrum(",
    "spectrum filter": 'arch.layer_spectra("filter", ',
    "spectrum interaction": 'arch.layer_spectra("interaction", ',
    "spectrum patch": 'arch.layer_spectra("patch", ',
    "inclusion": "arch.inclusion(other, ",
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

    if (name === "within" && value.endsWith("%")) return `within=${Number(`${value.slice(0, -1).trim()}e-2`)}`;

    const numbers = (name === "invariance" ? value.replace(/^shift:/, "") : value).split(",").map(Number);
    if (!numbers.every(Number.isFinite)) return null;
    return ["at", "examples"].includes(name) ? `${name}=[${numbers.join(", ")}]` : `${name}=${numbers[0]}`;
}

/** @param {string[]} texts */
const list = (texts) => `[${texts.map((text) => JSON.stringify(text)).join(", ")}]`;

/**
 * Lines that leave a command's answer in `target`. Where the package has no such call, they run the command.
 * @param {string[]} words
 * @param {string} target
 */
function linesFor(words, target) {
    const { start, options } = parse(words);
    /** @param {string} wanted */
    const valuesOf = (wanted) => options.filter(([name]) => name === wanted).map(([, value]) => value);
    /** @param {string} option */
    const architecture = (option) => `cknlab.Architecture(${Number(valuesOf("--length")[0])}, ${list(valuesOf(option))})`;

    const method = Object.hasOwn(METHODS, start.join(" ")) ? METHODS[start.join(" ")] : null;
    const keywords = options.filter(([name]) => !["--length", "--layer", "--other"].includes(name)).map(keyword);
    if (!method || keywords.includes(null) || valuesOf("--layer").length === 0)
        return ["import json, subprocess", `${target} = json.loads(subprocess.check_output(${list(["cknlab", ...words, "--json"])}))`];

    const other = start[0] === "inclusion" ? [`other = ${architecture("--other")}`] : [];
    const call = `${target} = ${(method + keywords.join(", ")).replace(/, $/, "")})`;
    return ["import cknlab", `arch = ${architecture("--layer")}`, ...other, call];
}

/**
 * Python that leaves the answer in `result`, which for several architectures has that of each under its name.
 * @param {import("./question.js").Case[]} cases
 */
export function pythonOf(cases) {
    if (cases.length === 1) return linesFor(cases[0].command, "result").join("\n");

    const parts = cases.map(({ name, command }) => linesFor(command, `result[${JSON.stringify(name)}]`));
    return [...new Set(parts.map(([imports]) => imports)), "result = {}", ...parts.flatMap((lines) => lines.slice(1))].join("\n");
}
