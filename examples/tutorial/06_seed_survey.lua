-- 6. Sampling from a script: which seed has the most water near spawn?
--   tuff run examples/tutorial/06_seed_survey.lua 20
local df = require "tuff"

local seeds = tonumber(arg[1]) or 8

-- It is compiled once. A seed is only data.
local terrain = df.compile(require "05_dimension")
local area = { x = { -512, 256, step = 4 }, z = { -512, 256, step = 4 } }

local best, most = 0, -1.0
for seed = 1, seeds do
  local heights = terrain:reseed(seed):heights(area)
  local water = heights:histogram(1, 0, 61)[1] / #heights
  print(("seed %d: %.1f%% water, highest point %d"):format(seed, 100 * water, heights:stats().max))
  if water > most then
    best, most = seed, water
  end
end

terrain:reseed(best):render("wettest.png")
terrain:heights(area):save_npy("wettest.npy")
print(("wrote seed %d to wettest.png and wettest.npy"):format(best))
