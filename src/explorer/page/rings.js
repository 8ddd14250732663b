// Rings on the pictures, by which a pointer moves what they show.
import { make, part } from "./dom.js";
import { diracsOf, positionsOf, weighsPairs } from "./question.js";
import { change } from "./state.js";

/** @typedef {import("./question.js").Question} Question */

/**
 * @param {number} position
 * @param {number} count Of the places on the circle.
 */
const around = (position, count) => ((Math.round(position) % count) + count) % count;

/**
 * The pictures are replaced during a drag, so their container holds the pointer.
 * @param {import("./server.js").Answer} answer
 * @param {number} index Of the picture.
 * @param {number[]} point Its x and y.
 * @param {(right: number, up: number) => void} onDrag Takes the way from the start, in the units of the axes.
 */
function addRing({ pictures }, index, point, onDrag) {
    const holder = part("pictures");
    const picture = holder.children[index];
    const [[left, perX], [top, perY]] = pictures[index].axes;
    const ring = Object.assign(make("div", "ring"), { title: "Drag this" });
    ring.style.left = `${100 * (left + perX * point[0])}%`;
    ring.style.top = `${100 * (top + perY * point[1])}%`;
    picture.append(ring);

    ring.addEventListener("pointerdown", (down) => {
        const { width, height } = picture.getBoundingClientRect();
        const dragging = new AbortController();
        down.preventDefault();
        holder.setPointerCapture(down.pointerId);
        holder.addEventListener("lostpointercapture", () => dragging.abort(), { signal: dragging.signal });
        holder.addEventListener("pointermove", ({ clientX, clientY }) => {
            onDrag((clientX - down.clientX) / width / perX, (clientY - down.clientY) / height / perY);
        }, { signal: dragging.signal });
    });
}

/**
 * @param {Question} question The one that was answered.
 * @param {import("./server.js").Answer} answer
 */
export function addRings(question, answer) {
    const [n, centre, apart] = [question.length, question.centre, question.apart].map(Number);
    const positions = positionsOf(question);
    answer.pictures.forEach(({ origin: [architecture, panel] }, index) => {
        const peak = answer.reports[architecture].peaks?.[panel];
        if (question.view === "response" && peak)
            addRing(answer, index, [peak["peak v"], peak["peak u"]], (right, up) => {
                const position = around(peak["Dirac at"] + (((right + up) / 2) * positions) / n, positions);
                change({ at: diracsOf(question).with(panel, position).join() }, `dirac ${panel}`);
            });
        if (question.view !== "bump" || panel > 0) return;

        if (weighsPairs(question))
            addRing(answer, index, [around(centre + apart / 2, n), around(centre - apart / 2, n)], (right, up) => {
                const distance = Math.min(around(apart + right - up, n), around(up - right - apart, n));
                change({ centre: String(around(centre + (right + up) / 2, n)), apart: String(distance) }, "bump");
            });
        else
            addRing(answer, index, [around(centre, n), 1 / Math.sqrt(Number(question.along))], (right) => {
                change({ centre: String(around(centre + right, n)) }, "bump");
            });
    });
}
