import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const program = process.env.TUFF ?? path.join(root, "build/tuff");

/** It lasts as long as the process. */
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tuff-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const options = { cwd: folder, env: { ...process.env, XDG_CACHE_HOME: path.join(folder, ".cache") } };

export function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
}

export const read = (name) => fs.readFileSync(path.join(folder, name));
export const tuff = (...words) => execFileSync(program, words, { ...options, encoding: "utf8", stdio: "pipe" });

export async function serve(...words) {
  const server = spawn(program, ["serve", ...words], { ...options, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(server.stdout, "data");
  return { url: String(address).trim(), pid: server.pid, stop: () => server.kill() };
}

export function openBrowser() {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"] });
}

/** Waits until the map has no tile left to draw. */
export const settled = (page) => page.locator("#status", { hasText: /^Game \d/ }).waitFor();
