// Shows an answer. Every number and picture in it is the server's.
import { button, find, make, part } from "./dom.js";
import { capitalised, claimsOf, factsOf, imageOf, verdictOf } from "./report.js";
import { Refusal, request } from "./server.js";

/** Pictures are drawn for a text of this size, and grow with the page's. */
const USUAL_FONT_PX = 14;
/** Four architectures with such a filter still fit in a request. */
const LONGEST_FILTER = 24000;

const pictureStyle = request("picture.css", null).then((response) => response.text(), () => "");

/**
 * They are decoded first, so that the old ones stay until these can be shown.
 * @param {import("./report.js").Picture[]} pictures
 */
export async function imagesOf(pictures) {
    const style = await pictureStyle;
    const images = pictures.map((picture) => imageOf(picture, style));
    await Promise.all(images.map((image) => image.decode()));
    return images;
}

/** The width that the server may fill with pictures. */
export function roomForPictures() {
    const font = parseFloat(getComputedStyle(document.documentElement).fontSize);
    return Math.floor(((part("answer").clientWidth - 1) * USUAL_FONT_PX) / font);
}

/**
 * @param {import("./server.js").Answer} answer
 * @param {string[]} names Of its cases; "" for one that needs none.
 * @param {HTMLImageElement[]} images
 * @param {number} edited The case whose best filter is offered.
 */
export function showAnswer({ reports, notes }, names, images, edited) {
    /** @type {(index: number, ...children: Node[]) => Node} */
    const named = (index, ...children) => make("div", "", names[index] ? make("h2", "", names[index]) : "", ...children);
    part("verdicts").replaceChildren(...reports.map((report, index) => named(index, verdictOf(report))));
    part("facts").replaceChildren(...reports.map((report, index) =>
        named(reports.length > 1 ? index : -1, factsOf(report, ["leading", "supporting"]), ...claimsOf(report.claims ?? []).values())));
    part("limits").textContent = capitalised(notes);
    part("brief").textContent = reports.map(({ summary }, index) =>
        (reports.length > 1 && summary ? `${names[index][0]}: ${summary}` : capitalised(summary ?? ""))).filter(Boolean).join("; ");

    const best = (reports[edited] ?? reports[0]).best_pool ?? "";
    Object.assign(button("use-best"), { hidden: !best || best.length > LONGEST_FILTER, value: best });

    for (const fading of part("answer").getAnimations()) fading.currentTime = 0;
    part("pictures").replaceChildren(...images.map((image) => {
        const picture = make("div", "picture", image);
        picture.style.width = `${image.width / USUAL_FONT_PX}rem`;
        return picture;
    }));

    const printed = find("#printed", HTMLDetailsElement);
    printed.hidden = false;
    printed.open ||= !reports[0].summary;
    find("pre", HTMLElement, printed).textContent =
        reports.map(({ text }, index) => (reports.length > 1 ? `# ${names[index]}\n${text}` : text)).join("\n");
}

export function clearAnswer() {
    for (const id of ["verdicts", "facts", "limits", "brief", "pictures"]) part(id).replaceChildren();
    button("use-best").hidden = true;
    Object.assign(part("printed"), { hidden: true, open: false });
}

/**
 * Shows an error, or none for null. Its place in the formula is marked under the formula.
 * @param {unknown} error
 */
export function showError(error) {
    const formula = find("#formula", HTMLTextAreaElement);
    const refusal = error instanceof Refusal ? error : new Refusal();
    const place = formula.closest("[hidden]") ? 0 : refusal.place;
    const message = error instanceof Error ? capitalised(error.message) : "";
    part("error").hidden = !message;
    part("error").textContent = place ? message.split("\n")[0] : [refusal.case, message].filter(Boolean).join(" — ");

    const marked = make("mark", "", formula.value[place - 1] ?? " ");
    formula.setAttribute("aria-invalid", String(place > 0));
    part("formula-error").hidden = !place;
    part("formula-error").replaceChildren(formula.value.slice(0, place - 1), marked, formula.value.slice(place));
}
