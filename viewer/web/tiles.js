// The map's tiles. Those nearest the middle come first, and those that scroll away are given up.
import { askPicture } from "./server.js";

const TILE = 128;
// A browser has six connections to a server, and the rest of the page needs some.
const AT_ONCE = 4;

export class Tiles extends L.GridLayer {
  /** @type {Map<HTMLCanvasElement, { coords: L.Coords, isStale: boolean, done?: L.DoneCallback, request?: AbortController }>} */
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
      this.#tiles.get(tile)?.request?.abort();
      this.#tiles.delete(tile);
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
    this.#onProgress(waiting.length + this.#running);
    for (const [canvas, tile] of waiting) {
      if (this.#running === AT_ONCE || !this.#queryFor) break;
      const scale = 2 ** -tile.coords.z;
      const query = {
        ...this.#queryFor(scale),
        scale,
        x: tile.coords.x * TILE * scale,
        z: tile.coords.y * TILE * scale,
      };
      tile.isStale = false;
      tile.request = new AbortController();
      this.#running++;
      askPicture(canvas, "tile", query, tile.request.signal)
        .then(() => {
          tile.done?.(undefined, canvas);
          tile.done = undefined;
        })
        // It was given up, or the sources have an error, which the page shows.
        .catch(() => {})
        .finally(() => {
          this.#running--;
          this.#advance();
        });
    }
  }
}
