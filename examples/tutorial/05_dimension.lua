-- 5. A finished dimension.
--   tuff export examples/tutorial/05_dimension.lua --game 1.21.4 -o desert.zip
--
-- Put the zip among a new world's data packs, and go there with /execute in tutorial:desert run tp ~ 140 ~
local df = require "tuff"
local parts = require "desert_parts"

local desert = 78 + parts.dunes - 5 * parts.river
local meadow = 65 + 3 * parts.map("mounds", -5, { 1, 1 }) - 7 * parts.river
local height = df.lerp(parts.oasis, desert, meadow)

-- `slide` closes the world with solid ground below and air above, whatever the noises do.
local density = df.slide((height - df.y) / 100, { bottom = { 8, 24 }, top = { 160, 176 } })

-- There are no cache markers here: export adds those that save the game work. `interpolated` is the author's choice,
-- since it changes the terrain. It would blunt the crests, so this world does without.
return df.world {
  id = "tutorial:desert",
  min_y = 0,
  height = 192,
  default_block = "sandstone",
  biome = "desert",
  final_density = df.post_process(density),
  surface_rule = {
    type = "minecraft:condition",
    if_true = {
      type = "minecraft:stone_depth",
      surface_type = "floor",
      offset = 2,
      add_surface_depth = false,
      secondary_depth_range = 0,
    },
    then_run = { type = "minecraft:block", result_state = { Name = "minecraft:sand" } },
  },
}
