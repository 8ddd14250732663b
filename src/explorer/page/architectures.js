// The architectures of a question. One of them is being edited; a comparison has up to three more, and they share
// everything else.

/** @typedef {import("./question.js").Question} Question */
/** @typedef {{layers: string, warp: string}} Architecture */

export const MOST_ARCHITECTURES = 4;
const LONGEST_VALUE = 18;
/** @type {Record<string, string>} */
const DEFAULTS = { patch: "1", kernel: "linear", pool: "dirac", stride: "1" };

// Only a blank or a comma before a key parts anything, so a mistake such as patch=0,1,3 reaches the command as typed.
/** @param {{layers: string}} architecture */
export const layersOf = ({ layers }) => layers.split(/ (?=(?:patch|kernel|pool|stride)=)/);

/**
 * @param {string} layer
 * @returns {Record<string, string>} Every key's value.
 */
export function settingsOf(layer) {
    const given = layer.split(/,(?=(?:patch|kernel|pool|stride)=)/).map((setting) => setting.split(/=(.*)/s, 2));
    return { ...DEFAULTS, ...Object.fromEntries(given) };
}

/**
 * The layer with one key changed. Global pooling takes no stride.
 * @param {string} layer
 * @param {string} key
 * @param {string} value
 */
export function withSetting(layer, key, value) {
    const settings = { ...settingsOf(layer), [key]: value };
    if (settings.pool === "global") settings.stride = DEFAULTS.stride;
    const said = Object.keys(DEFAULTS).filter((each) => each === "pool" || settings[each] !== DEFAULTS[each]);
    return said.map((each) => `${each}=${settings[each]}`).join(",");
}

/**
 * @param {Question} question
 * @returns {Architecture[]}
 */
export function architecturesOf({ layers, warp, others, edited }) {
    const kept = others.split("\n").filter(Boolean).slice(0, MOST_ARCHITECTURES - 1).map((line) => line.split(/\|(.*)/));
    return kept.map(([weight, own = ""]) => ({ layers: own, warp: weight })).toSpliced(Number(edited), 0, { layers, warp });
}

/**
 * The changes that give a question these architectures.
 * @param {Architecture[]} architectures
 * @param {number} edited
 */
export function editing(architectures, edited) {
    const others = architectures.toSpliced(edited, 1).map(({ layers, warp }) => `${warp}|${layers}`);
    return { ...architectures[edited], others: others.join("\n"), edited: String(edited) };
}

/**
 * A letter for each, with every setting in which they do not all agree.
 * @param {Architecture[]} architectures
 */
export function namesOf(architectures) {
    const all = architectures.map((architecture) => layersOf(architecture).map(settingsOf));
    const depths = all.map((layers) => layers.length);
    /** @param {unknown[]} values */
    const differ = (values) => new Set(values).size > 1;
    /** @param {string} value */
    const short = (value) => (value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);

    return architectures.map(({ warp }, index) => {
        const parts = all[index].flatMap((settings, l) => {
            const keys = Object.keys(DEFAULTS).filter((key) => differ(all.map((layers) => (layers[l] ?? DEFAULTS)[key])));
            const values = keys.map((key) => `${key}=${short(settings[key])}`).join(", ");
            return values && Math.max(...depths) > 1 ? `${values} in layer ${l + 1}` : values;
        });
        if (differ(depths)) parts.unshift(depths[index] === 1 ? "1 layer" : `${depths[index]} layers`);
        if (differ(architectures.map((each) => each.warp))) parts.push(warp ? `warp ${warp}` : "no warp");
        return ["ABCD"[index], parts.filter(Boolean).join("; ")].filter(Boolean).join(": ");
    });
}
