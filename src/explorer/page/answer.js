// Shows an answer. Every number and picture in it is the server's.
import { button, find, make, part } from "./dom.js";
import { differences } from "./question.js";
import { request } from "./server.js";

/** @typedef {import("./server.js").Answer} Answer */
/** @typedef {import("./server.js").Claim} Claim */

const pictureStyle = request("picture.css", null).then((response) => response.text(), () => "");

/**
 * Images, in which no script runs. They are decoded first, so that the old ones stay until these can be shown.
 * @param {import("./server.js").Picture[]} pictures
 */
export async function imagesOf(pictures) {
    const ending = `<style>${await pictureStyle}</style></svg>`;
    return Promise.all(pictures.map(async ({ svg, alt }) => {
        const [width, height] = (svg.match(/viewBox="0 0 (\d+) (\d+)"/) ?? []).slice(1).map(Number);
        const image = Object.assign(new Image(width, height), { alt, draggable: false });
        image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg.replace(/<\/svg>$/, ending))}`;
        await image.decode();
        return image;
    }));
}

/** @param {(string | null)[][]} rows Labels and their texts; a row without text is left out. */
function definitions(rows) {
    return make("dl", "", ...rows.flatMap(([label, text]) => (text ? [make("dt", "", label ?? ""), make("dd", "", text)] : [])));
}

/** @param {string} text */
const capitalised = (text) => text.replace(/^[a-z]{2}/, (start) => start[0].toUpperCase() + start[1]);

/** Labelled lines that the pictures or the controls show already, or that hold no caveat. */
const MINOR = [
    /^(function|digits|by .*|rows of F|best taps|best gains|not exact|E K\(x, x\)|fits): /,
    /^kind: (exact|by the route)/,
    /^zeroed: .*under rounding level$/,
];

/**
 * The labelled lines under the first line of a command's text.
 * @param {string} text
 */
function factsOf(text) {
    const rows = [...text.split("\n\n")[0].matchAll(/^ {2}(\S.{12}) (.*(?:\n {16}.*)*)/gm)];
    return rows
        .map(([, label, words]) => [label.trim(), words.replace(/\n +/g, label.startsWith("costliest") ? ",  " : " ")])
        .filter((row) => !MINOR.some((pattern) => pattern.test(row.join(": "))));
}

/** @param {Claim[]} claims */
function tally(claims) {
    const verdicts = [...new Set(claims.map((claim) => claim.verdict))];
    const counts = verdicts.map((verdict) => `${verdict}: ${claims.filter((claim) => claim.verdict === verdict).length}`);
    return `On this architecture, by numerical checks: ${counts.join(", ")}`;
}

/**
 * @param {Answer} answer
 * @param {string[]} command
 */
function headlineOf(answer, command) {
    if (answer.json.claims?.[0]?.verdict) return tally(byVerdict(answer.json.claims));
    const hasVerdict = command[0] === "norm" && !command.some((word) => word.startsWith("--sweep"));
    return hasVerdict ? answer.text.split("\n")[0] : answer.headline;
}

/**
 * A headline such as "On real signals: in the RKHS" has its domain set above it.
 * @param {Answer} answer
 * @param {string[]} command
 */
function verdictOf(answer, command) {
    const [, domain, headline] = headlineOf(answer, command).match(/^(?:(On .*?): )?(.*)$/s) ?? [];
    return make("div", "verdict",
        make("p", "domain", domain ?? ""),
        make("p", "headline", capitalised(headline)),
        definitions(factsOf(answer.text)),
        make("p", "remark", command[0] === "norm" ? "" : answer.remark),
        make("p", "notes", answer.notes + capitalised(answer.undrawn)));
}

/** @param {Claim[]} claims */
function byVerdict(claims) {
    const order = ["failed", "holds", "conditional", "corrected", "undetermined", "not-applicable"];
    return [...claims].sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));
}

/** @param {Claim} claim */
function claimOf(claim) {
    const checked = claim.verdict !== "not-applicable" && claim.residual !== null;
    const summary = make("summary", "", make("b", "", claim.verdict), " ", claim.statement ?? "", " ", make("small", "", claim.where ?? ""));
    return make("details", `claim ${claim.verdict}`, summary, definitions([
        ["name", claim.id],
        ["reason", claim.reason],
        ["residual", checked ? `${claim.residual?.toExponential(1)}, against a tolerance of ${claim.tolerance}` : null],
        ...["symbols", "scope", "hypothesis", "counterexample", "repair", "control"].map((key) => [key, claim[key]]),
    ]));
}

/**
 * @param {string} id
 * @param {HTMLImageElement[]} images
 */
function showPictures(id, images) {
    part(id).replaceChildren(...images.map((image) => {
        const picture = make("div", "picture", image);
        picture.style.width = `${image.width * magnification()}px`;
        return picture;
    }));
}

/** Pictures are drawn for a text of this size, and grow with the page's on a large screen. */
const USUAL_FONT_PX = 14;
const magnification = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_FONT_PX;

/** The width that the server may fill with pictures. The margin leaves room for the pinned ones' border. */
export const roomForPictures = () => Math.floor((part("answer").clientWidth - 4) / magnification());

/**
 * @typedef {object} Shown
 * @property {Answer} answer
 * @property {string[]} command
 * @property {string[]} pinnedCommand
 * @property {HTMLImageElement[]} images
 * @property {HTMLImageElement[]} pinnedImages
 */

/** @param {Shown} shown */
export function showAnswer({ answer, command, pinnedCommand, images, pinnedImages }) {
    const verdicts = [verdictOf(answer, command)];
    Object.assign(button("use-best"), { hidden: !answer.json.best_pool, value: answer.json.best_pool ?? "" });
    if (answer.pinned || answer.pinned_error) {
        const label = differences(pinnedCommand, command).join(", ") || "the same question; now change it";
        const body = answer.pinned ? verdictOf(answer.pinned, pinnedCommand) : make("p", "notes", capitalised(answer.pinned_error ?? ""));
        verdicts.push(make("div", "pinned", make("p", "domain", make("b", "", "Pinned: "), label), body));
    }
    part("verdicts").replaceChildren(...verdicts);
    part("brief").textContent = headlineOf(answer, command);

    for (const fading of part("answer").getAnimations()) fading.currentTime = 0;
    showPictures("pictures", images);
    showPictures("pinned-pictures", pinnedImages);
    part("claims").replaceChildren(...byVerdict(answer.json.claims?.filter((claim) => claim.verdict) ?? []).map(claimOf));

    const printed = find("#printed", HTMLDetailsElement);
    printed.hidden = false;
    printed.open ||= !headlineOf(answer, command);
    find("pre", HTMLElement, printed).textContent = answer.text;
}

export function clearAnswer() {
    for (const id of ["verdicts", "brief", "pictures", "pinned-pictures", "claims"]) part(id).replaceChildren();
    button("use-best").hidden = true;
    Object.assign(part("printed"), { hidden: true, open: false });
}

/**
 * Shows a message, or none for "". One about a place in the formula goes under the formula, with that place marked.
 * @param {string} message
 * @param {string | null} formula The field's text; null where the view has no formula.
 */
export function showError(message, formula) {
    const [, place, cause] = (formula !== null && message.match(/formula at character (\d+): (.*)/)) || [];
    part("formula").setAttribute("aria-invalid", String(Boolean(place)));
    part("formula-error").hidden = !place;
    part("formula-hint").hidden = Boolean(place);
    part("error").hidden = !message || Boolean(place);
    part("error").textContent = capitalised(message);
    if (!place || formula === null) return;

    const at = Number(place) - 1;
    const marked = make("mark", "", formula[at] ?? " ");
    find("#formula-error code", HTMLElement).replaceChildren(formula.slice(0, at), marked, formula.slice(at + 1));
    find("#formula-error span", HTMLElement).textContent = capitalised(cause);
}
