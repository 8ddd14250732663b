// Finding and setting elements.
export { make } from "./report.js";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
    const found = root.querySelector(selector);
    if (!(found instanceof type)) throw new TypeError(`the page has no ${selector}`);
    return found;
}

/** @param {string} id */
export const part = (id) => find(`#${id}`, HTMLElement);
/** @param {string} id */
export const button = (id) => find(`#${id}`, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => find(`#${id}`, HTMLInputElement);
/** @param {string} id The group's. */
export const buttonsOf = (id) => [...part(id).querySelectorAll("button")];

/**
 * Marks the one button of a group that has this value.
 * @param {string} id
 * @param {string} value
 */
export function press(id, value) {
    for (const each of buttonsOf(id)) each.setAttribute("aria-pressed", String(each.value === value));
}

/**
 * Gives a list so many children. It keeps those that it has, so that a control keeps its focus and its drag.
 * @param {string} id
 * @param {number} count
 * @param {(index: number) => Element} create
 */
export function resize(id, count, create) {
    const list = part(id);
    while (list.children.length > count) list.lastElementChild?.remove();
    while (list.children.length < count) list.append(create(list.children.length));
    return [...list.children];
}

/**
 * Leaves a field alone that has the value already, and so keeps its caret.
 * @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field
 * @param {string} value
 */
export function setValue(field, value) {
    if (field.value !== value) field.value = value;
}
