import assert from "node:assert/strict";
import { test } from "node:test";
import validator from "gltf-validator";
import nbt from "prismarine-nbt";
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

test("an independent reader finds a chunk's blocks in a schematic", async () => {
  tuff("generate", "-o", "a.schem", "--center=26,-24", "--size", "20,16", "--y", "3,150");
  const { parsed, type } = await nbt.parse(read("a.schem"));
  assert.deepEqual([parsed.name, type], ["Schematic", "big"]);
  const types = Object.fromEntries(Object.entries(parsed.value).map(([name, tag]) => [name, tag.type]));
  const expected = {
    Version: "int",
    DataVersion: "int",
    Metadata: "compound",
    Width: "short",
    Height: "short",
    Length: "short",
    Offset: "intArray",
    PaletteMax: "int",
    Palette: "compound",
    BlockData: "byteArray",
  };
  assert.deepEqual(types, expected);

  const { Version, Width, Height, Length, Offset, PaletteMax, Palette, BlockData } = nbt.simplify(parsed);
  const names = Object.keys(Palette).sort((a, b) => Palette[a] - Palette[b]);
  assert.deepEqual([Version, Width, Height, Length, Offset], [2, 20, 148, 16, [16, 3, -32]]);
  assert.deepEqual([PaletteMax, BlockData.length], [names.length, 20 * 148 * 16]);
  assert.ok(names.length > 2);
  const { sections } = JSON.parse(tuff("chunk", "--stage", "surface", "--at=1,-2", "--json"));
  for (let y = 3; y <= 150; y++) {
    const { palette, blocks } = sections[y >> 4];
    for (let column = 0; column < 256; column++) {
      const found = names[BlockData[((y - 3) * Length + (column >> 4)) * Width + (column & 15)]];
      assert.equal(found, palette[blocks?.[(y & 15) * 256 + column] ?? 0]);
    }
  }
});
