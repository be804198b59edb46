// What is being looked at. It lives in the address, so a reload or a link shows the same.

const DEFAULTS = {
  world: "",
  /** Empty for the one that the server was given. */
  seed: "",
  x: "0",
  z: "0",
  zoom: "0",
  layer: "terrain",
  function: "final_density",
  /** Empty for the ground. */
  y: "",
  panel: "",
  /** The inspected block, as x,y,z. */
  at: "",
  /** The ends of the section, as x,z,x,z. */
  line: "",
};

/** @typedef {typeof DEFAULTS} View */

/** @returns {View} */
export function readView() {
  return { ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** @param {View} view */
export function storeView(view) {
  const changed = Object.entries(view).filter(([key, value]) => value !== DEFAULTS[/** @type {keyof View} */ (key)]);
  history.replaceState(null, "", `#${new URLSearchParams(changed).toString().replaceAll("%2C", ",")}`);
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {number[] | undefined} Nothing unless it is a list of so many whole numbers.
 */
export function numbersIn(text, length) {
  const numbers = text.split(",").map((part) => Number.parseInt(part));
  return numbers.length === length && numbers.every(Number.isSafeInteger) ? numbers : undefined;
}
