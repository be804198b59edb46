// Building the page. All text goes in as text, so nothing from a pack can become markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new TypeError(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} name A tag, perhaps with a class after a dot.
 * @param {...(Node | string)} children
 */
export function make(name, ...children) {
  const [tag, className] = name.split(".");
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
export function table(headings, rows) {
  const head = make("tr", ...headings.map((heading) => make("th", heading)));
  return make("table", head, ...rows.map((row) => make("tr", ...row.map((cell) => make("td", cell)))));
}

/** @param {number} value */
export const count = (value) => Math.round(value).toLocaleString("en");

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {number | null} value Null stands for what JSON cannot hold. */
export const real = (value, digits = 5) => (value === null ? "not finite" : String(Number(value.toPrecision(digits))));

/** @param {string} id */
export const withoutGame = (id) => id.replace("minecraft:", "");
