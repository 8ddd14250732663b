// Figure 2's Diracs, which move by a ring on their picture or by a slider under it.
import { find, make, part, setValue } from "./dom.js";
import { settingsOf } from "./layers.js";
import { layersOf } from "./question.js";

/** @typedef {import("./question.js").Question} Question */
/** @typedef {(index: number, position: number) => void} Move */

/** @param {Question} question */
export const diracsOf = (question) => question.at.split(",").filter(Boolean);

/**
 * The number of positions after the first pooling.
 * @param {Question} question
 */
export function positionsOf(question) {
    const { pool, stride } = settingsOf(layersOf(question)[0] ?? "");
    return pool === "global" ? 1 : Math.max(1, Math.floor(Number(question.length) / Number(stride)) || 1);
}

/**
 * @param {Question} question
 * @param {Move} move
 */
export function showSliders(question, move) {
    const list = part("handles");
    const diracs = question.view === "response" ? diracsOf(question) : [];
    while (list.children.length > diracs.length) list.lastElementChild?.remove();
    while (list.children.length < diracs.length) {
        const index = list.children.length;
        const slider = Object.assign(make("input", ""), { type: "range" });
        slider.addEventListener("input", () => move(index, slider.valueAsNumber));
        list.append(make("label", "slider", `Dirac ${index + 1}`, slider, make("output", "")));
    }

    diracs.forEach((position, index) => {
        const slider = find("input", HTMLInputElement, list.children[index]);
        slider.max = String(positionsOf(question) - 1);
        setValue(slider, position);
        find("output", HTMLOutputElement, list.children[index]).value = position;
    });
}

/**
 * Follows the pointer along the diagonal until it is released. The pictures are replaced meanwhile, so their
 * container holds the pointer.
 * @param {PointerEvent} down
 * @param {number} side Of the heat map, in pixels.
 * @param {(fraction: number) => void} onMove Takes the way moved, as a fraction of the circle.
 */
function drag(down, side, onMove) {
    const holder = part("pictures");
    const dragging = new AbortController();
    const whileDragging = { signal: dragging.signal };
    down.preventDefault();
    holder.setPointerCapture(down.pointerId);
    holder.addEventListener("lostpointercapture", () => dragging.abort(), whileDragging);
    holder.addEventListener("pointermove", (event) => {
        const [right, up] = [event.clientX - down.clientX, down.clientY - event.clientY];
        onMove((right + up) / 2 / side);
    }, whileDragging);
}

/**
 * Puts a ring on the peak that the answer gives for each picture.
 * @param {Question} question The one that was answered.
 * @param {import("./server.js").Answer} answer
 * @param {Move} move
 */
export function addRings(question, answer, move) {
    const n = Number(question.length);
    const positions = positionsOf(question);
    answer.pictures.forEach(({ frame }, index) => {
        const peak = answer.json.peaks?.[index];
        if (!frame || !peak) return;

        const [left, top, right, bottom] = frame;
        const picture = part("pictures").children[index];
        const ring = make("div", "ring");
        ring.title = "Drag this Dirac";
        ring.style.left = `${100 * (left + ((right - left) * (peak["peak v"] + 0.5)) / n)}%`;
        ring.style.top = `${100 * (bottom - ((bottom - top) * (peak["peak u"] + 0.5)) / n)}%`;
        ring.addEventListener("pointerdown", (down) => drag(down, picture.clientWidth * (right - left), (fraction) => {
            const position = peak["Dirac at"] + Math.round(fraction * positions);
            move(index, ((position % positions) + positions) % positions);
        }));
        picture.append(ring);
    });
}
