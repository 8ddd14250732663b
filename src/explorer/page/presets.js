// Questions that tell the papers' story, each with a line on what to try.
import { START, toAddress } from "./question.js";

/** @typedef {Partial<import("./question.js").Question>} Changes */

/** @type {{name: string, story: string, question: Changes, pinned?: Changes}[]} */
export const PRESETS = [
    {
        name: "Figure 2",
        story: "One feature of the second layer reads a bump of pairs (u, v). Drag a Dirac along the diagonal; p − q picks the diagonal, and the filter sets the bump’s width.",
        question: { view: "response", layers: "pool=ckn:2" },
    },
    {
        name: "Proposition 1 on real signals",
        story: "Under one layer, the filter prices each frequency of the position and the kernel each degree of the patch. Widen the filter, and the wave takes the cost. Widen the kernel, and degree 2 does.",
        question: { alphabet: "real", function: "cos(8*pi*u/n)*x(u) + x(u)*x(u+1)/norm(x(u..u+2))" },
    },
    {
        name: "Proposition 2",
        story: "A quadratic second layer pairs patches, and comes very close to this pair of samples. Move them apart, and a close member gets dearer. Widen the second patch, and it gets cheaper.",
        question: {
            layers: "patch=3,kernel=exp:0.6,pool=gauss:1 patch=3,kernel=power:2,pool=gauss:2",
            function: "x(u)*x(u+3)",
        },
    },
    {
        name: "What pooling buys",
        story: "This function ignores shifts, so a wider filter learns it from fewer examples. Then try one at a single place, x(0)*x(1), and see pooling lose.",
        question: { view: "learning", layers: "patch=3,kernel=exp:0.6,pool=gauss:2", examples: "4,8,16,24,32,48,64" },
        pinned: { layers: "patch=3,kernel=exp:0.6,pool=dirac" },
    },
    {
        name: "Warping",
        story: "With no pooling at all, warping charges a function for changing under a shift. Move the warp, and then look at the spectrum.",
        question: { view: "learning", layers: "patch=3,kernel=exp:0.6,pool=dirac", warp: "1000", examples: "4,8,16,24,32,48,64" },
        pinned: { warp: "" },
    },
];

/** @param {(typeof PRESETS)[number]} preset */
export function questionOf(preset) {
    const question = { ...START, ...preset.question };
    const pinned = preset.pinned ? toAddress({ ...question, ...preset.pinned }) : "";
    return { ...question, pinned, preset: preset.name };
}
