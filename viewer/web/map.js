// The map, in block coordinates, with the marks that are drawn on it.

const FURTHEST = 30_000_000;
const INK = { color: "#fff", weight: 2, interactive: false };

/**
 * @param {number} x
 * @param {number} z
 */
const middleOf = (x, z) => L.latLng(-z - 0.5, x + 0.5);

/** @param {L.LatLng} point */
const blockAt = ({ lat, lng }) => ({ x: Math.floor(lng), z: Math.floor(-lat) });

/** @typedef {{ x: number, z: number }} Column */

/**
 * @typedef {object} MapListener
 * @property {(centre: Column, zoom: number) => void} moved
 * @property {(column: Column) => void} hovered
 * @property {(column: Column) => void} clicked
 * @property {(from: Column, to: Column) => void} drew
 */

export class BlockMap {
  #map;
  #line = L.polyline([], { ...INK, dashArray: "6 5" });
  #pin = L.circleMarker([0, 0], { ...INK, radius: 6, fillColor: "#e8a04c", fillOpacity: 1 });
  #isDrawing = false;
  /** @type {Column | undefined} */
  #lineStart;

  /**
   * @param {HTMLElement} holder
   * @param {L.GridLayer} tiles
   * @param {MapListener} listener
   */
  constructor(holder, tiles, listener) {
    const maxBounds = L.latLngBounds([-FURTHEST, -FURTHEST], [FURTHEST, FURTHEST]);
    this.#map = L.map(holder, {
      crs: L.CRS.Simple,
      minZoom: -8,
      maxZoom: 4,
      maxBounds,
      attributionControl: false,
      fadeAnimation: false,
    });
    this.#map
      .addLayer(tiles)
      .addLayer(this.#line)
      .addControl(L.control.scale({ imperial: false }));
    new ResizeObserver(() => this.#map.invalidateSize()).observe(holder);

    let hasJustDrawn = false;
    /** @type {(name: string, handle: (column: Column) => void) => void} */
    const on = (name, handle) => void this.#map.on(name, (/** @type {any} */ event) => handle(blockAt(event.latlng)));
    this.#map.on("moveend", () => listener.moved(blockAt(this.#map.getCenter()), this.#map.getZoom()));
    on("mousedown", (column) => {
      hasJustDrawn = this.#isDrawing;
      this.#lineStart = this.#isDrawing ? column : undefined;
    });
    on("mousemove", (column) => {
      if (this.#lineStart) this.showLine([this.#lineStart.x, this.#lineStart.z, column.x, column.z]);
      listener.hovered(column);
    });
    on("mouseup", (column) => {
      const from = this.#lineStart;
      this.#lineStart = undefined;
      if (from && (from.x !== column.x || from.z !== column.z)) listener.drew(from, column);
    });
    on("click", (column) => hasJustDrawn || listener.clicked(column));
  }

  /**
   * @param {Column} centre
   * @param {number} zoom
   */
  goTo({ x, z }, zoom) {
    this.#map.setView(middleOf(x, z), zoom, { animate: false });
  }

  /** The blocks that are in view. */
  get area() {
    const [first, last] = [this.#map.getBounds().getNorthWest(), this.#map.getBounds().getSouthEast()].map(blockAt);
    return { ...first, toX: last.x, toZ: last.z };
  }

  get isDrawing() {
    return this.#isDrawing;
  }

  /** While it is, dragging draws a line and does not pan. */
  set isDrawing(isDrawing) {
    this.#isDrawing = isDrawing;
    this.#map.dragging[isDrawing ? "disable" : "enable"]();
  }

  /** @param {number[]} [ends] As x, z, x, z. */
  showLine(ends) {
    this.#line.setLatLngs(ends ? [middleOf(ends[0], ends[1]), middleOf(ends[2], ends[3])] : []);
  }

  /** @param {number[]} [block] As x, y, z. */
  showPin(block) {
    if (block) this.#pin.setLatLng(middleOf(block[0], block[2])).addTo(this.#map);
    else this.#pin.remove();
  }
}
