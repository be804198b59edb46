// The panel for the report of `tuff explain`, whose form docs/explain.md describes.
import { count, make, percent, real, table, withoutGame } from "./page.js";

const MOST_ROWS = 15;

/** @typedef {{ file: string | null, line: number | null }} Place */
/** @typedef {Record<string, any>} Row */

/** @param {Place} place */
const placeText = ({ file, line }) => `${file?.split("/").pop() ?? ""}${line ? `:${line}` : ""}`;

/**
 * @param {string} main
 * @param {string} detail
 */
const titled = (main, detail) => make("div", withoutGame(main), make("small", detail));

/** @param {number} share */
function bar(share) {
  const meter = document.createElement("meter");
  meter.value = share;
  return make("span", `${percent(share)} `, meter);
}

/**
 * @param {string} heading
 * @param {Row[]} rows
 * @param {(row: Row) => Node} describe
 */
function costs(heading, rows, describe) {
  const cells = rows.slice(0, MOST_ROWS).map((row) => [describe(row), count(row.samples_per_chunk), bar(row.share)]);
  return [make("h2", heading), table(["", "samples", "share"], cells)];
}

/** @param {Row} row */
function facts({ axes, range, stage }) {
  return [axes || "constant", range ? `${real(range[0], 3)} to ${real(range[1], 3)}` : "unbounded", stage]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Row} step */
function advice({ action, marker, at, from, changes_values: changesValues, predicted_saving: saving }) {
  const source = from ? `the ${from.type} at ${placeText(from.places[0])}, as ` : "";
  const text = titled(
    `${action} ${source}${marker}${action === "delete" ? "" : ` around ${at.type}`}`,
    at.places.map(placeText).join(", "),
  );
  return [text, count(saving), changesValues ? make("span.warning", "change") : "same"];
}

/** @param {Row} game */
function inGame(game) {
  const heading = make("h2", "In the game");
  if (game.unmodelled) return [heading, make("p", `Left out: ${game.unmodelled}.`)];
  /** @type {Row[]} */
  const markers = [...game.markers].sort((a, b) => b.samples - a.samples).slice(0, MOST_ROWS);
  return [
    heading,
    make("p", `Its own evaluator takes ${count(game.samples_per_chunk)} samples of noise for a chunk.`),
    game.advice.length > 0
      ? table(["advice", "saves", "values"], game.advice.map(advice))
      : make("p", "No marker would save 1% of them."),
    make("h2", "Its markers"),
    table(
      ["", "asks", "hits"],
      markers.map(({ type, places, asks, hits }) => [
        titled(type, placeText(places[0])),
        count(asks),
        asks ? percent(hits / asks) : "-",
      ]),
    ),
  ];
}

/** @param {Row} report */
export function explanation(report) {
  const { merged, pruned, folded } = report;
  return [
    make(
      "p",
      `Tuff takes about ${count(report.us_per_chunk)} µs for the solid blocks of a chunk. It merges ${count(merged.written)} nodes ` +
        `into ${count(merged.distinct)}, folds ${folded.length}, and evaluates ${count(pruned.blocks_evaluated)} of ${count(pruned.blocks)} blocks.`,
    ),
    ...costs("Lines", report.lines.slice(0, 8), (row) => titled(row.type, `${placeText(row.place)} · ${facts(row)}`)),
    ...costs("Named functions", report.functions, (row) => titled(row.name, facts(row))),
    ...inGame(report.in_game),
    ...costs("Stages", report.stages, (row) => make("span", row.name)),
  ];
}
