// Shows a command's report and its pictures, in lessons and in the explorer. Text is only ever set as text, so nothing
// that a user types is markup.

/** @typedef {{label: string, text: string, prominence?: string}} Labelled */
/** @typedef {{id: string, where: string, verdict: string, statement: string, sections: Labelled[]}} Claim */
/** @typedef {{svg: string, alt: string}} Picture */

/**
 * @typedef {object} Report
 * @property {string | null} domain
 * @property {string | null} headline
 * @property {string | null} summary
 * @property {Labelled[]} facts
 * @property {Claim[] | null} claims
 * @property {string} remark
 * @property {string} notes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
}

/** @param {string} text Its first word gets a capital, but not a symbol. */
export const capitalised = (text) => text.replace(/^[a-z]{2}/, (start) => start[0].toUpperCase() + start[1]);

/**
 * @param {Element} code
 * @param {Element} button Says how it went.
 */
export async function copy(code, button) {
    try {
        await navigator.clipboard.writeText(code.textContent ?? "");
        button.textContent = "Copied";
    } catch {
        getSelection()?.selectAllChildren(code);
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
}

/**
 * An image, in which no script runs.
 * @param {Picture} picture
 * @param {string} style Goes inside it, so that it follows the page's theme.
 */
export function imageOf({ svg, alt }, style) {
    const [width, height] = (svg.match(/viewBox="0 0 (\d+) (\d+)"/) ?? []).slice(1).map(Number);
    const styled = svg.replace(/<\/svg>$/, `<style>${style}</style></svg>`);
    const src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(styled)}`;
    return Object.assign(new Image(width, height), { alt, src, draggable: false, decoding: "sync" });
}

/**
 * @param {Labelled[]} rows
 * @param {(text: string) => (Node | string)[]} [typeset]
 */
function definitions(rows, typeset = (text) => [text]) {
    return make("dl", "", ...rows.flatMap(({ label, text, prominence = "" }) =>
        [make("dt", prominence, label), make("dd", "", ...typeset(text))]));
}

/** @param {Report} report The result in large type, under the signals on which it holds. */
export function verdictOf({ domain, summary }) {
    return make("div", "verdict", make("p", "domain", domain ? `On ${domain}` : ""), make("p", "result", capitalised(summary ?? "")));
}

/**
 * All that goes with the verdict.
 * @param {Report} report
 * @param {string[]} shown The prominences of the facts that are not folded away.
 */
export function factsOf({ headline, summary, facts, remark, notes }, shown) {
    const folded = facts.filter(({ prominence = "" }) => !shown.includes(prominence));
    return make("div", "facts",
        make("p", "headline", headline === summary ? "" : capitalised(headline ?? "")),
        definitions(facts.filter((fact) => !folded.includes(fact))),
        make("p", "remark", remark),
        make("p", "notes", notes),
        folded.length > 0 ? make("details", "", make("summary", "", "Details"), definitions(folded)) : "");
}

// An index is in brackets, as in A_(k−1), or is a run of symbols, as in E_pq and K_poly:j. A later capital starts the
// next factor, as in L_pA.
const INDEX = /([_^])(?:\(((?:[^()]|\([^()]*\))*)\)|([A-Za-z\dΑ-ω′](?::[A-Za-z\d]|[a-z\dΑ-ω′])*))/;

/**
 * Lowers what follows _, and raises what follows ^.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function withIndices(text) {
    const found = INDEX.exec(text);
    if (!found) return [text];

    const [whole, sign, bracketed, run] = found;
    const index = make(sign === "_" ? "sub" : "sup", "", ...withIndices(bracketed ?? run));
    return [text.slice(0, found.index), index, ...withIndices(text.slice(found.index + whole.length))];
}

/**
 * Each claim's verdict and statement, which unfold to the rest. The name of another claim there leads to that one.
 * @param {Claim[]} claims
 */
export function claimsOf(claims) {
    const rows = new Map(claims.map(({ id, verdict }) => [id, make("details", `claim ${verdict}`)]));
    const names = new RegExp(`(?<= )(${[...rows.keys()].join("|")})(?![\\w-])`);

    /** @param {string} id */
    function linkTo(id) {
        const link = Object.assign(make("a", "", id), { href: `#claim-${id}` });
        link.addEventListener("click", (event) => {
            event.preventDefault();
            rows.get(id)?.toggleAttribute("open", true);
            rows.get(id)?.querySelector("summary")?.focus();
        });
        return link;
    }

    /** @param {string} text */
    const typeset = (text) => text.split(names).flatMap((piece, i) => (i % 2 ? [linkTo(piece)] : withIndices(piece)));
    for (const { id, where, verdict, statement, sections } of claims) {
        const source = make("small", "", `${id}, ${where}`);
        const summary = make("summary", "", make("b", "", verdict), " ", ...withIndices(statement), " ", source);
        rows.get(id)?.append(summary, definitions(sections, typeset));
    }
    return rows;
}
