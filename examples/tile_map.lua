-- Shows a tile map in the terminal, writes a larger one as pictures, and counts its biomes.
--   tuff run examples/tile_map.lua --seed 12345
-- With the argument "plain", it shows letters alone.
local map = require("tuff.tiles").map "demo:tiles"

io.write(map:area():text(... ~= "plain"))

local area = map:area { chunks = { 16, 16 } }
area:save_png "tiles.png"
area:save_png("tile_biomes.png", "biomes")
for _, name in ipairs(map.biome_names) do
  print(("%-22s %7d tiles"):format(name, area.biome_counts[name]))
end
print "wrote tiles.png and tile_biomes.png"
