// The present question. The address holds it, so that reload and Back work.
import { fromAddress, toAddress } from "./question.js";

/** A pause this long ends a gesture. */
const GESTURE_MS = 1000;
/** Browsers limit how often an address may change. */
const ADDRESS_MS = 100;

let question = fromAddress(location.hash.slice(1));
export const current = () => question;

const last = { gesture: "", time: 0, timer: 0 };
const address = () => `${location.pathname}${location.search}#${toAddress(question)}`;

function writeAddress() {
    clearTimeout(last.timer);
    last.timer = 0;
    history.replaceState(null, "", address());
}

/**
 * @param {Partial<import("./question.js").Question>} changes
 * @param {string} [gesture] Changes of one gesture, such as a drag, are one step of Back.
 */
export function change(changes, gesture = "") {
    const changed = { ...question, ...changes };
    if (toAddress(changed) === toAddress(question)) return;

    const continues = gesture !== "" && gesture === last.gesture && performance.now() - last.time < GESTURE_MS;
    if (!continues && last.timer) writeAddress();
    question = changed;
    if (continues) last.timer ||= setTimeout(writeAddress, ADDRESS_MS);
    else history.pushState(null, "", address());
    Object.assign(last, { gesture, time: performance.now() });
    dispatchEvent(new Event("question"));
}

addEventListener("popstate", () => {
    clearTimeout(last.timer);
    Object.assign(last, { gesture: "", timer: 0 });
    question = fromAddress(location.hash.slice(1));
    dispatchEvent(new Event("question"));
});
