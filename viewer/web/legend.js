import { make, real, withoutGame } from "./page.js";

/** @param {{ value: number, colour: string }[]} marks */
export function heatLegend(marks) {
  const ramp = make("div.ramp");
  ramp.style.background = `linear-gradient(to right, ${marks.map(({ colour }) => colour).join()})`;
  return [
    ramp,
    make("div.ends", ...marks.filter((_, place) => place % 2 === 0).map(({ value }) => make("small", real(value, 3)))),
  ];
}

/** @param {string} text A line for each biome, with its colour, its share and its id. */
export function biomeLegend(text) {
  return text
    .trim()
    .split("\n")
    .map((line) => {
      const [colour, share, id] = line.split(/ +/);
      const swatch = make("i");
      swatch.style.background = colour;
      return make("div.entry", swatch, make("span", withoutGame(id)), make("small", share));
    });
}
