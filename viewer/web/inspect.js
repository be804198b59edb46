// The panel of values and splines at one block.
import { make, real, table, withoutGame } from "./page.js";

/**
 * @typedef {object} Spline
 * @property {string} place
 * @property {string} of
 * @property {number} input
 * @property {number} value
 * @property {number[][]} points
 * @property {number[][]} curve
 */

const [WIDTH, HEIGHT, MARGIN] = [200, 96, 9];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {Spline} spline */
function plot({ place, of, input, value, points, curve }) {
  const [toX, toY] = [
    [MARGIN, WIDTH - MARGIN],
    [HEIGHT - MARGIN, MARGIN],
  ].map(([from, to], axis) => {
    const all = curve.map((point) => point[axis]);
    const [least, greatest] = [Math.min(...all), Math.max(...all)];
    return (/** @type {number} */ at) =>
      from + (to - from) * (greatest > least ? (at - least) / (greatest - least) : 0.5);
  });
  const picture = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` });
  picture.append(
    shape("polyline", { class: "curve", points: curve.map(([x, y]) => `${toX(x)},${toY(y)}`).join(" ") }),
    ...points.map(([x, y]) => shape("circle", { class: "knot", cx: toX(x), cy: toY(y), r: 2 })),
    shape("line", { class: "input", x1: toX(input), x2: toX(input), y1: 0, y2: HEIGHT }),
    shape("circle", { class: "input", cx: toX(input), cy: toY(value), r: 3.5 }),
  );
  const reading = make("div", `${withoutGame(of)}: ${real(input, 3)} → ${real(value, 3)}`);
  return make("figure", picture, make("figcaption", reading, make("small", withoutGame(place))));
}

/**
 * @param {{ functions: { name: string, value: number | null }[], splines: Spline[] }} found
 * @param {(name: string) => void} showFunction
 */
export function inspection({ functions, splines }, showFunction) {
  const rows = functions.map(({ name, value }) => {
    const button = make("button", withoutGame(name));
    button.title = "Show as a heat map";
    button.onclick = () => showFunction(name);
    const number = make("span", real(value));
    number.title = String(value);
    return [button, number];
  });
  const plots =
    splines.length > 0 ? [make("h2", "Splines that count here"), make("div.plots", ...splines.map(plot))] : [];
  return [make("h2", "Functions"), table([], rows), ...plots];
}
