// Prints the median milliseconds from saving the desert to the first and to the last redrawn tile of a browser's map.
import fs from "node:fs";
import { openBrowser, root, serve, settled, write } from "../tests/node/support.js";

const desert = fs.readFileSync(`${root}/examples/desert.lua`, "utf8");
write("desert.lua", desert);
const [browser, server] = await Promise.all([openBrowser(), serve("desert.lua")]);
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(`${server.url}#${process.argv[2] ?? ""}`);
await settled(page);

/** @type {number[][]} */
const times = [[], []];
for (let edit = 1; edit <= 7; edit++) {
  const firstTile = page.waitForEvent("requestfinished", (request) => request.url().includes("/tile"));
  const start = performance.now();
  // A new constant, so that no kernel of the terrain is in the cache.
  write("desert.lua", desert.replace("{ 0, 0.405 }", `{ 0, 0.405${edit} }`));
  await firstTile;
  times[0].push(performance.now() - start);
  await page.waitForFunction(() => document.getElementById("status")?.textContent?.startsWith("Game"));
  times[1].push(performance.now() - start);
}
console.log(...times.map((all) => Math.round(all.sort((a, b) => a - b)[3])));
server.stop();
await browser.close();
