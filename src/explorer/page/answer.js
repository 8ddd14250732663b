// Shows an answer. Every number and picture in it is the server's.
import { button, find, make, part } from "./dom.js";
import { differences } from "./question.js";
import { capitalised, claimsOf, factsOf, imageOf, verdictOf } from "./report.js";
import { request } from "./server.js";

/** @typedef {import("./server.js").Answer} Answer */

const pictureStyle = request("picture.css", null).then((response) => response.text(), () => "");

/**
 * Images, in which no script runs. They are decoded first, so that the old ones stay until these can be shown.
 * @param {import("./server.js").Picture[]} pictures
 */
export async function imagesOf(pictures) {
    const style = await pictureStyle;
    const images = pictures.map((picture) => imageOf(picture, style));
    await Promise.all(images.map((image) => image.decode()));
    return images;
}

/** @param {Answer} answer */
const reportOf = (answer) => make("div", "", verdictOf(answer), factsOf({ ...answer, notes: answer.notes + answer.undrawn }, ["leading", "supporting"]));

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
    const verdicts = [reportOf(answer)];
    Object.assign(button("use-best"), { hidden: !answer.json.best_pool, value: answer.json.best_pool ?? "" });
    if (answer.pinned || answer.pinned_error) {
        const label = differences(pinnedCommand, command).join(", ") || "the same question; now change it";
        const body = answer.pinned ? reportOf(answer.pinned) : make("p", "notes", capitalised(answer.pinned_error ?? ""));
        verdicts.push(make("div", "pinned", make("p", "domain", make("b", "", "Pinned: "), label), body));
    }
    part("verdicts").replaceChildren(...verdicts);
    part("brief").textContent = capitalised(answer.summary ?? "");

    for (const fading of part("answer").getAnimations()) fading.currentTime = 0;
    showPictures("pictures", images);
    showPictures("pinned-pictures", pinnedImages);
    part("claims").replaceChildren(...claimsOf(answer.claims ?? []).values());

    const printed = find("#printed", HTMLDetailsElement);
    printed.hidden = false;
    printed.open ||= !answer.summary;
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
 * @param {number} [character] Counted from 1.
 */
export function showError(message, formula, character = 0) {
    const place = formula === null ? 0 : character;
    part("formula").setAttribute("aria-invalid", String(Boolean(place)));
    part("formula-error").hidden = !place;
    part("formula-hint").hidden = Boolean(place);
    part("error").hidden = !message || Boolean(place);
    part("error").textContent = capitalised(message);
    if (!place || formula === null) return;

    const at = place - 1;
    const marked = make("mark", "", formula[at] ?? " ");
    find("#formula-error code", HTMLElement).replaceChildren(formula.slice(0, at), marked, formula.slice(at + 1));
    find("#formula-error span", HTMLElement).textContent = capitalised(message.split("\n")[0]);
}
