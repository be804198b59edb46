import assert from "node:assert/strict";
import http from "node:http";
import { after, before, test } from "node:test";
import { openBrowser, serve, settled, tuff, write } from "./support.js";

const hills = (base) => `local df = require "tuff"
local n = df.noise("t:hills", { first_octave = -6, amplitudes = { 1 }, y_scale = 0 })
local height = df.spline(n, { { -1, ${base - 20} }, { 1, ${base + 20} } })
return df.world { id = "t:hills", min_y = 0, height = 128, sea_level = 40, final_density = df.interpolated(height - df.y) }
`;

let browser, server;
before(async () => {
  write("hills.lua", hills(60));
  [browser, server] = await Promise.all([openBrowser(), serve("hills.lua")]);
});
after(async () => {
  server.stop();
  await browser.close();
});

/** The test fails if the page does, or asks another host for anything. */
async function open(t, view = "", { url } = server) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`${url}#${view}`);
  await settled(page);
  return page;
}

const picture = (page) =>
  page.$$eval("#map canvas", (tiles) =>
    tiles
      .map((tile) => tile.toDataURL())
      .sort()
      .join(),
  );

async function pictureOtherThan(page, old) {
  while ((await picture(page)) === old) await page.waitForTimeout(20);
  await settled(page);
  return picture(page);
}

test("each layer, seed and place has a picture of its own, which the address brings back", async (t) => {
  const page = await open(t);
  const seen = [await picture(page)];
  const steps = [
    ...["Height", "Biomes", "Function"].map((name) => () => page.getByRole("button", { name, exact: true }).click()),
    () => page.locator("#y").fill("70"),
    () =>
      page
        .locator("#seed")
        .fill("oak")
        .then(() => page.keyboard.press("Enter")),
    () =>
      page
        .locator("#place")
        .fill("5000, -700")
        .then(() => page.keyboard.press("Enter")),
  ];
  for (const step of steps) {
    await step();
    seen.push(await pictureOtherThan(page, seen.at(-1)));
  }
  assert.equal(new Set(seen).size, seen.length);
  assert.equal(new URL(page.url()).hash, "#seed=oak&x=5000&z=-700&layer=function&y=70");
  await page.reload();
  await settled(page);
  assert.equal(await page.inputValue("#seed"), "oak");
  assert.match(await page.textContent("#y-label"), /y = 70/);
  assert.match(await page.textContent("#legend"), /\d/);
});

test("hovering and clicking tell what the command does", async (t) => {
  const page = await open(t, "x=100&z=-50&zoom=2");
  await page.mouse.click(400, 300);
  await page.locator("#panel figure").waitFor();
  const at = new URLSearchParams(new URL(page.url()).hash).get("at");
  const [x, y, z] = at.split(",").map(Number);
  const value = await page.locator("tr", { hasText: "final_density" }).locator("span").getAttribute("title");
  assert.equal(Number(value), Number(tuff("eval", "hills.lua", `--at=${at}`)));
  assert.ok(Number(value) > 0 && Number(tuff("eval", "hills.lua", `--at=${x},${y + 1},${z}`)) <= 0);
  assert.equal(await page.textContent("#hover"), `${x}, ${y}, ${z}  ·  stone  ·  plains`);
  assert.match(await page.textContent("figcaption"), /noise t:hills: .* → .*hills.lua:3/);
});

test("a drawn line gives a section, and the panels show a model and the costs", async (t) => {
  const page = await open(t);
  await page.click("#draw");
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(500, 200);
  await page.mouse.up();
  await page.waitForFunction(() => document.getElementById("section-picture").width === 301);
  const [sky, ground] = await page.$eval("#section-picture", (canvas) =>
    [0, 127].map((row) => canvas.getContext("2d").getImageData(150, row, 1, 1).data[2]),
  );
  assert.ok(sky > 200 && ground < 150);

  await page.getByRole("button", { name: "3D" }).click();
  // A blank picture packs into far less.
  assert.ok((await page.locator("#panel canvas").screenshot()).length > 10_000);
  await page.getByRole("button", { name: "Explain" }).click();
  await page.locator("#panel", { hasText: "noise t:hills" }).waitFor();
});

test("saving redraws, and an error stands over the last good picture", async (t) => {
  write("edited.lua", hills(60));
  const own = await serve("edited.lua");
  t.after(own.stop);
  const page = await open(t, "", own);
  const first = await picture(page);
  write("edited.lua", hills(45));
  const second = await pictureOtherThan(page, first);

  write("edited.lua", hills(45).replace("df.spline(", "df.spleen("));
  await page.locator("#error", { hasText: "edited.lua:3" }).waitFor();
  assert.equal(await picture(page), second);
  write("edited.lua", hills(60));
  assert.equal(await pictureOtherThan(page, second), first);
  assert.ok(await page.isHidden("#error"));
});

test("a pack's text stays text", async (t) => {
  const markup = "<img id=planted src=x>";
  write(`${markup}.lua`, hills(60));
  const own = await serve(`${markup}.lua`);
  t.after(own.stop);
  const page = await open(t, "panel=inspect&at=0,60,0", own);
  await page.locator("figcaption", { hasText: markup }).waitFor();
  write(`${markup}.lua`, `error "${markup}!"`);
  await page.locator("#error", { hasText: `${markup}!` }).waitFor();
  assert.equal(await page.locator("#planted").count(), 0);
});

test("tiles that came in one request each show their own place", async (t) => {
  const page = await open(t, "layer=height");
  const same = await page.$$eval("#map canvas", (tiles) =>
    Promise.all(
      tiles.map(async (tile) => {
        const [own, map] = [tile, tile.closest("#map")].map((element) => element.getBoundingClientRect());
        const [x, z] = [own.x - map.x - map.width / 2, own.y - map.y - map.height / 2].map(
          (at) => Math.round(at / 128) * 128,
        );
        const alone = new OffscreenCanvas(128, 128);
        const answer = await fetch(`tile?layer=height&seed=0&scale=1&x=${x}&z=${z}`);
        alone.getContext("2d").drawImage(await createImageBitmap(await answer.blob()), 0, 0);
        // The shade of a picture's edge is a guess.
        const [a, b] = [tile, alone].map((canvas) => canvas.getContext("2d").getImageData(1, 1, 126, 126).data.join());
        return a === b;
      }),
    ),
  );
  assert.ok(same.length > 20);
  assert.deepEqual(new Set(same), new Set([true]));
});

test("a script that is slow to load says so", async (t) => {
  write("slow.lua", "return 40 - require('tuff').y");
  const slow = await serve("slow.lua");
  t.after(slow.stop);
  const page = await open(t, "", slow);
  assert.ok(await page.locator("#loading").isHidden());
  write("slow.lua", "while true do end");
  await page.locator("#loading").waitFor();
});

test("tiles that scroll away are dropped", async (t) => {
  const page = await open(t, "zoom=-7&layer=biomes");
  assert.ok((await page.$eval("#map", (map) => map.clientWidth * 2 ** 7)) > 100_000);
  for (let step = 1; step <= 20; step++) {
    await page.evaluate((x) => (location.hash = `zoom=-7&layer=biomes&x=${x}`), step * 200_000);
  }
  await page.waitForURL(/x=4000000/);
  await settled(page);
  assert.ok((await page.locator("#map canvas").count()) <= 70);
});

test("it answers only to its own host and origin, and has no other files", async () => {
  const { port } = new URL(server.url);
  const status = (path, headers = {}) =>
    new Promise((resolve) =>
      http.get({ host: "127.0.0.1", port, path, headers }, (answer) => resolve(answer.resume().statusCode)),
    );
  assert.equal(await status("/state"), 200);
  assert.equal(await status("/state", { Host: `localhost:${port}`, Origin: `http://localhost:${port}` }), 200);
  for (const headers of [
    { Host: `example.invalid:${port}` },
    { Origin: "http://example.invalid" },
    { Origin: "http://127.0.0.1:1" },
    { "Sec-Fetch-Site": "cross-site" },
  ]) {
    assert.equal(await status("/state", headers), 403);
  }
  for (const path of ["/hills.lua", "/../hills.lua", "/leaflet/../../hills.lua"])
    assert.notEqual(await status(path), 200);
  assert.equal(await status("/tile?layer=terrain&x=0&z=0&scale=0"), 400);
});
