import assert from "node:assert/strict";
import { test } from "node:test";
import validator from "gltf-validator";
import { read, tuff } from "./support.js";

for (const [name, ...options] of [
  ["smooth.glb", "--levels", "3"],
  ["blocky.gltf", "--style", "blocky", "--closed", "--levels", "2"],
  ["plain.glb", "--stage", "solid", "--center=29000000,-5"],
]) {
  test(`the Khronos validator accepts ${name}`, async () => {
    tuff("mesh", "-o", name, "--size", "100,70", ...options);
    const { issues, info } = await validator.validateBytes(new Uint8Array(read(name)));
    assert.deepEqual(
      issues.messages.filter(({ severity }) => severity < 2),
      [],
    );
    assert.ok(info.totalTriangleCount > 14_000);
  });
}
