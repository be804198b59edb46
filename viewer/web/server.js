// Requests to the server.

/** @typedef {Record<string, string | number | undefined>} Query */

/**
 * @typedef {object} Scene
 * @property {string} id
 * @property {string} game
 * @property {number} minY
 * @property {number} height
 * @property {number} seaLevel
 * @property {string} shown The function that the command chose.
 * @property {boolean} isFlat Whether that ignores y.
 * @property {string[]} worlds
 * @property {string[]} functions
 */

/**
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} [signal]
 */
export async function ask(path, query, signal) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const response = await fetch(`${path}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`, {
    signal,
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {Parameters<typeof ask>} request
 * @returns {Promise<any>}
 */
export const askJson = async (...request) => (await ask(...request)).json();

/**
 * Replaces what some canvases show with a picture's equal parts from left to right, only once it is whole.
 * @param {HTMLCanvasElement[]} canvases
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} signal
 */
export async function askPicture(canvases, path, query, signal) {
  const picture = await createImageBitmap(await (await ask(path, query, signal)).blob());
  for (const [place, canvas] of signal.aborted ? [] : canvases.entries()) {
    [canvas.width, canvas.height] = [picture.width / canvases.length, picture.height];
    // This keeps it off the GPU, where many small canvases cost more.
    canvas.getContext("2d", { willReadFrequently: true })?.drawImage(picture, -place * canvas.width, 0);
  }
  picture.close();
}

/**
 * Makes a task of which only the latest run counts: each gives up the one before.
 * @param {(signal: AbortSignal) => Promise<void>} task
 * @param {(message: string) => void} fail
 * @returns {() => Promise<void>}
 */
export function latestOnly(task, fail) {
  let running = new AbortController();
  return () => {
    running.abort();
    const { signal } = (running = new AbortController());
    return task(signal).catch((error) => (signal.aborted ? undefined : fail(error.message)));
  };
}
