// The map's tiles. Those nearest the middle come first, and those that scroll away are given up.
import { askPicture } from "./server.js";

const TILE = 128;
// A browser has six connections to a server, and the rest of the page needs some.
const AT_ONCE = 3;
// Each request costs the browser about as much as a simple tile costs the server, so neighbours share one.
const IN_A_STRIP = 5;

/** @typedef {{ coords: L.Coords, isStale: boolean, done?: L.DoneCallback, request?: AbortController }} Tile */

export class Tiles extends L.GridLayer {
  /** @type {Map<HTMLCanvasElement, Tile>} */
  #tiles = new Map();
  #running = 0;
  /** @type {((scale: number) => import("./server.js").Query) | undefined} */
  #queryFor;
  #onProgress;

  /** @param {(left: number) => void} onProgress */
  constructor(onProgress) {
    super({ tileSize: TILE, minZoom: -8, maxNativeZoom: 0, keepBuffer: 0, updateWhenZooming: false });
    this.#onProgress = onProgress;
    this.on("tileunload", (/** @type {any} */ { tile }) => {
      const request = this.#tiles.get(tile)?.request;
      this.#tiles.delete(tile);
      if (![...this.#tiles.values()].some((other) => other.request === request)) request?.abort();
    });
  }

  /**
   * Draws every tile again, over what it shows now.
   * @param {(scale: number) => import("./server.js").Query} queryFor
   */
  show(queryFor) {
    this.#queryFor = queryFor;
    for (const tile of this.#tiles.values()) {
      tile.request?.abort();
      tile.isStale = true;
    }
    this.#advance();
  }

  /**
   * @override
   * @param {L.Coords} coords
   * @param {L.DoneCallback} done
   */
  createTile(coords, done) {
    const canvas = document.createElement("canvas");
    this.#tiles.set(canvas, { coords, isStale: true, done });
    queueMicrotask(() => this.#advance());
    return canvas;
  }

  #advance() {
    const distance = (/** @type {L.Coords} */ coords) =>
      Math.abs(coords.z - Math.min(0, this._map.getZoom())) * 1e6 +
      this._map
        .project(this._map.getCenter(), coords.z)
        .divideBy(TILE)
        .distanceTo(coords.add([0.5, 0.5]));
    const waiting = [...this.#tiles].filter(([, tile]) => tile.isStale);
    waiting.sort(([, a], [, b]) => distance(a.coords) - distance(b.coords));
    for (const [, { coords, isStale }] of waiting) {
      if (this.#running === AT_ONCE || !this.#queryFor) break;
      if (!isStale) continue;
      const line = waiting.filter(
        ([, tile]) => tile.isStale && tile.coords.y === coords.y && tile.coords.z === coords.z,
      );
      const at = (/** @type {number} */ x) => line.find(([, tile]) => tile.coords.x === x);
      let [first, last] = [coords.x, coords.x];
      while (last - first + 1 < IN_A_STRIP && at(first - 1)) first--;
      while (last - first + 1 < IN_A_STRIP && at(last + 1)) last++;
      const strip = line.filter(([, tile]) => tile.coords.x >= first && tile.coords.x <= last);
      this.#draw(new Map(strip.sort(([, a], [, b]) => a.coords.x - b.coords.x)), this.#queryFor);
    }
    this.#onProgress([...this.#tiles.values()].filter((tile) => tile.isStale || tile.request).length);
  }

  /**
   * @param {Map<HTMLCanvasElement, Tile>} strip Neighbours, from west to east.
   * @param {(scale: number) => import("./server.js").Query} queryFor
   */
  async #draw(strip, queryFor) {
    const tiles = [...strip.values()];
    const { x, y, z: zoom } = tiles[0].coords;
    const [scale, request] = [2 ** -zoom, new AbortController()];
    const query = { ...queryFor(scale), scale, x: x * TILE * scale, z: y * TILE * scale, count: tiles.length };
    for (const tile of tiles) Object.assign(tile, { isStale: false, request });
    this.#running++;
    try {
      await askPicture([...strip.keys()], "tile", query, request.signal);
      for (const [canvas, tile] of request.signal.aborted ? [] : strip) {
        tile.done?.(undefined, canvas);
        tile.done = undefined;
      }
    } catch {
      // It was given up, or the sources have an error, which the page shows.
    }
    for (const tile of tiles.filter((tile) => tile.request === request))
      Object.assign(tile, { isStale: request.signal.aborted, request: undefined });
    this.#running--;
    this.#advance();
  }
}
