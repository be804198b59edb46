// Keeps the page in step with the view and with the sources.
import { explanation } from "./explain.js";
import { inspection } from "./inspect.js";
import { biomeLegend, heatLegend } from "./legend.js";
import { BlockMap } from "./map.js";
import { ModelView } from "./model.js";
import { count, find, make, real, withoutGame } from "./page.js";
import { ask, askJson, askPicture, latestOnly } from "./server.js";
import { Tiles } from "./tiles.js";
import { numbersIn, readView, storeView } from "./view.js";

/** @typedef {import("./view.js").View} View */
/** @typedef {import("./server.js").Query} Query */

// Further out than this many blocks for each pixel, generating every chunk would take too long.
const LAST_SCALE_OF_BLOCKS = 2;

const [errorBox, legend, panel, status] = ["error", "legend", "panel", "status"].map((id) => find(id, HTMLElement));
const [seedBox, placeBox, cutBox, slider] = ["seed", "place", "cut", "y"].map((id) => find(id, HTMLInputElement));
const [worldPicker, functionPicker] = ["world", "function"].map((id) => find(id, HTMLSelectElement));
const loading = find("loading", HTMLElement);
const sectionPicture = find("section-picture", HTMLCanvasElement);

let view = readView();
/** @type {import("./server.js").Scene | undefined} */
let scene;
let usualSeed = "0";
let sourceError = "";
/** The values that the heat map's colours span. */
let heat = { low: 0, high: 1 };
/** @type {ModelView | undefined} */
let modelView;

const world = () => ({ world: view.world, seed: view.seed || usualSeed });
const chosenY = () => numbersIn(view.y, 1)?.[0] ?? (view.layer === "function" ? scene?.seaLevel : undefined);
const layer = () => ({ ...world(), layer: view.layer, function: view.function, y: chosenY(), ...heat });

/** @param {string} message */
function showError(message) {
  errorBox.textContent = sourceError || message;
  errorBox.hidden = !errorBox.textContent;
}

const tiles = new Tiles((left) => {
  if (scene) status.textContent = left > 0 ? `Drawing ${left} tile${left > 1 ? "s" : ""}…` : `Game ${scene.game}`;
});

const updateLegend = latestOnly(async (signal) => {
  const isOverview = view.layer === "terrain" && 2 ** -Number(view.zoom) > LAST_SCALE_OF_BLOCKS;
  if (view.layer === "biomes") {
    legend.replaceChildren(...biomeLegend((await askJson("legend", { ...layer(), ...map.area }, signal)).biomes));
  } else if (view.layer !== "function") {
    legend.replaceChildren(
      ...(isOverview ? [make("small", "The ground in the colours of its biomes. Zoom in for blocks.")] : []),
    );
  }
}, showError);

const updateSection = latestOnly(async (signal) => {
  const ends = numbersIn(view.line, 4);
  map.showLine(ends);
  find("section", HTMLElement).hidden = !ends;
  if (!ends || !scene) return;
  const [x, z, toX, toZ] = ends;
  const length = Math.hypot(toX - x, toZ - z);
  const { minY, height } = scene;
  find("section-title", HTMLElement).textContent = `From ${x}, ${z} to ${toX}, ${toZ} · ${count(length)} blocks`;
  find("section-scale", HTMLElement).replaceChildren(
    ...[4, 3, 2, 1, 0].map((step) => make("span", String(minY + (height * step) / 4))),
  );
  const columns = Math.max(2, Math.min(Math.ceil(length) + 1, sectionPicture.clientWidth, 2048));
  await askPicture([sectionPicture], "section", { ...layer(), x, z, toX, toZ, columns }, signal);
}, showError);

const redraw = latestOnly(async (signal) => {
  showError("");
  if (view.layer === "function") {
    const { marks } = await askJson("legend", { ...layer(), ...map.area }, signal);
    heat = { low: marks[0].value, high: marks.at(-1).value };
    legend.replaceChildren(...heatLegend(marks));
  }
  const query = layer();
  tiles.show((scale) =>
    query.layer === "terrain" && scale > LAST_SCALE_OF_BLOCKS ? { ...query, layer: "overview" } : query,
  );
  updateLegend();
  updateSection();
}, showError);

/** @type {Record<string, (signal: AbortSignal) => Promise<(Node | string)[]>>} */
const PANELS = {
  async inspect(signal) {
    const [x, y, z] = numbersIn(view.at, 3) ?? [];
    if (x === undefined) return [make("p", "Click the map or the section to see every value there.")];
    const [block, found] = await Promise.all(
      ["block", "inspect"].map((path) => askJson(path, { ...world(), x, y, z }, signal)),
    );
    return [
      make("p", describeBlock(block)),
      ...inspection(found, (name) => change({ layer: "function", function: name, y: String(y) })),
    ];
  },
  async model(signal) {
    const ceiling = view.layer === "terrain" ? chosenY() : undefined;
    const bytes = await (await ask("model", { ...world(), x: view.x, z: view.z, ceiling }, signal)).arrayBuffer();
    modelView ??= new ModelView();
    await modelView.show(bytes, panel.clientWidth - 28, panel.clientHeight - 60);
    return [make("p", `Around ${view.x}, ${view.z}. Drag to turn it.`), modelView.canvas];
  },
  async explain(signal) {
    panel.replaceChildren(make("p", "Measuring…"));
    return explanation(await askJson("explain", world(), signal));
  },
};

const updatePanel = latestOnly(
  async (signal) => {
    panel.hidden = !Object.hasOwn(PANELS, view.panel);
    map.showPin(view.panel === "inspect" ? numbersIn(view.at, 3) : undefined);
    const contents = panel.hidden || !scene ? [] : await PANELS[view.panel](signal);
    if (!signal.aborted) panel.replaceChildren(...contents);
  },
  (message) => panel.replaceChildren(make("p.warning", message)),
);

/** @param {{ x: number, y: number, z: number, block: string, biome: string, value?: number | null }} found */
function describeBlock({ x, y, z, block, biome, value }) {
  return [
    `${x}, ${y}, ${z}`,
    withoutGame(block),
    withoutGame(biome),
    ...(value === undefined ? [] : [real(value)]),
  ].join("  ·  ");
}

/**
 * What the map shows in a column, or at a block of the section.
 * @param {Query} place
 */
function blockAt(place) {
  const height = view.layer === "height" ? {} : { [view.layer === "terrain" ? "ceiling" : "y"]: chosenY() };
  return askJson("block", {
    ...world(),
    ...height,
    ...place,
    function: view.layer === "function" ? view.function : undefined,
  });
}

/** @type {Query | undefined} */
let hovered;

/**
 * One request at a time, for wherever the pointer is by then.
 * @param {Query} place
 */
async function hover(place) {
  const isBusy = hovered !== undefined;
  hovered = place;
  if (isBusy) return;
  for (let asked; asked !== hovered;) {
    asked = hovered;
    find("hover", HTMLElement).textContent = await blockAt(asked).then(describeBlock, () => "");
  }
  hovered = undefined;
}

/** @param {Query} place */
function inspect(place) {
  blockAt(place).then(
    ({ x, y, z }) => change({ at: `${x},${y},${z}`, panel: "inspect" }),
    (error) => showError(error.message),
  );
}

const map = new BlockMap(find("map", HTMLElement), tiles, {
  moved: ({ x, z }, zoom) => change({ x: String(x), z: String(z), zoom: String(zoom) }),
  hovered: hover,
  clicked: inspect,
  drew(from, to) {
    map.isDrawing = false;
    change({ line: [from.x, from.z, to.x, to.z].join() });
  },
});

function showControls() {
  for (const [group, chosen] of Object.entries({ layers: view.layer, panels: view.panel })) {
    for (const button of find(group, HTMLElement).querySelectorAll("button"))
      button.ariaPressed = String(button.value === chosen);
  }
  find("draw", HTMLElement).ariaPressed = String(map.isDrawing);
  find("hint", HTMLElement).hidden = !map.isDrawing;
  find("key", HTMLElement).hidden = !scene || view.layer === "height";
  if (!scene) return;
  const y = chosenY();
  if (document.activeElement !== seedBox) seedBox.value = world().seed;
  worldPicker.value = view.world;
  functionPicker.value = view.function;
  functionPicker.hidden = view.layer !== "function";
  cutBox.hidden = view.layer === "function";
  cutBox.checked = y !== undefined;
  Object.assign(slider, {
    min: scene.minY,
    max: scene.minY + scene.height - 1,
    value: y ?? scene.seaLevel,
    hidden: y === undefined,
  });
  find("y-label", HTMLElement).textContent =
    `${view.layer === "terrain" ? "Cut off above" : "At"} ${y === undefined ? "a height" : `y = ${y}`}`;
}

/** @param {Partial<View>} changes */
function change(changes) {
  const before = view;
  view = { ...view, ...changes };
  const differs = (/** @type {(keyof View)[]} */ ...keys) => keys.some((key) => before[key] !== view[key]);
  storeView(view);
  showControls();
  if (differs("world")) return void followSources();
  if (!scene) return;
  if (differs("seed", "layer", "function", "y")) redraw();
  else if (differs("line")) updateSection();
  else if (differs("x", "z", "zoom")) updateLegend();
  if (differs("seed", "panel", "at") || (view.panel === "model" && differs("x", "z", "y"))) updatePanel();
}

/** @param {import("./server.js").Scene} loaded */
function showScene(loaded) {
  const isFirst = !scene;
  scene = loaded;
  document.title = `${withoutGame(loaded.id) || "A function"} · Tuff`;
  const groups = ["dimension", "settings"].map((kind) => {
    const options = loaded.worlds
      .filter((name) => name.startsWith(kind))
      .map((name) => new Option(withoutGame(name.slice(kind.length + 1)), name));
    return Object.assign(make("optgroup", ...options), {
      label: kind === "settings" ? "Noise settings" : "Dimensions",
    });
  });
  worldPicker.replaceChildren(
    new Option(view.world ? "The default" : withoutGame(loaded.id) || "The function", ""),
    ...groups.filter((group) => group.hasChildNodes()),
  );
  functionPicker.replaceChildren(...loaded.functions.map((name) => new Option(withoutGame(name), name)));
  // An edit may have moved the line that a script's noise is known by.
  const withoutLine = (/** @type {string} */ name) => name.replace(/:\d+\)$/, "");
  const moved = loaded.functions.find((name) => withoutLine(name) === withoutLine(view.function));
  if (isFirst && !location.hash.includes("layer=") && (loaded.isFlat || loaded.shown !== "final_density")) {
    view = { ...view, layer: "function", function: loaded.shown };
  } else if (!loaded.functions.includes(view.function)) {
    view = { ...view, function: moved ?? loaded.shown };
  }
  storeView(view);
  showControls();
  redraw();
  updatePanel();
}

const followSources = latestOnly(async (signal) => {
  let [after, shown] = /** @type {(number | undefined)[]} */ ([]);
  while (!signal.aborted) {
    try {
      const response = await ask("state", { world: view.world, after }, signal);
      const slow = setTimeout(() => (loading.hidden = false), 200);
      const state = await response.json().finally(() => {
        clearTimeout(slow);
        loading.hidden = true;
      });
      [usualSeed, sourceError] = [state.seed, state.error];
      if (state.revision !== after) showError("");
      if (!scene && view.world)
        worldPicker.replaceChildren(new Option("The default", ""), new Option(view.world, view.world, true, true));
      if (state.scene && state.loadedAt !== shown) showScene(state.scene);
      [after, shown] = [state.revision, state.loadedAt];
    } catch {
      if (signal.aborted) return;
      [after, shown, sourceError] = [
        undefined,
        undefined,
        "Tuff has stopped. Start it again with the same --port, and this page carries on.",
      ];
      showError("");
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}, showError);

/** @param {MouseEvent} event */
function blockInSection({ offsetX, offsetY }) {
  const [x, z, toX, toZ] = numbersIn(view.line, 4) ?? [0, 0, 0, 0];
  const { width, height, clientWidth, clientHeight } = sectionPicture;
  const share = Math.floor((offsetX / clientWidth) * width) / (width - 1);
  const y = (scene?.minY ?? 0) + height - 1 - Math.floor((offsetY / clientHeight) * height);
  return { x: Math.round(x + share * (toX - x)), y, z: Math.round(z + share * (toZ - z)) };
}

/** @param {Event} event */
const pressed = ({ target }) => (target instanceof HTMLButtonElement ? target.value : undefined);

function goToView() {
  const [x, z, zoom] = numbersIn([view.x, view.z, view.zoom].join(), 3) ?? [0, 0, 0];
  map.goTo({ x, z }, zoom);
}

find("layers", HTMLElement).onclick = (event) => change({ layer: pressed(event) ?? view.layer, y: "" });
find("panels", HTMLElement).onclick = (event) =>
  change({ panel: pressed(event) === view.panel ? "" : (pressed(event) ?? "") });
find("draw", HTMLElement).onclick = () => {
  map.isDrawing = !map.isDrawing;
  showControls();
};
find("close-section", HTMLElement).onclick = () => change({ line: "" });
find("go", HTMLElement).onsubmit = (event) => {
  event.preventDefault();
  const numbers = placeBox.value.match(/-?\d+/g)?.map(Number);
  if (numbers) map.goTo({ x: numbers[0], z: numbers[numbers.length - 1] }, Number(view.zoom));
};
seedBox.onchange = () => change({ seed: seedBox.value });
worldPicker.onchange = () => change({ world: worldPicker.value, y: "" });
functionPicker.onchange = () => change({ function: functionPicker.value });
cutBox.onchange = () => change({ y: cutBox.checked ? slider.value : "" });
slider.oninput = () => change({ y: slider.value });
sectionPicture.addEventListener("mousemove", (event) => hover(blockInSection(event)));
sectionPicture.addEventListener("click", (event) => inspect(blockInSection(event)));
window.onhashchange = () => {
  change(readView());
  goToView();
};

goToView();
followSources();
