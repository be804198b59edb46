-- `local df = require "tuff"`. Each module adds its part to one table.
local native = require "tuff.native"

---@class tuff
local df = require "tuff.types"
require "tuff.operators"
require "tuff.terrain"
require "tuff.world"

---The block's height. The game's own `minecraft:y` is off by a rounding error; this is exact from -2048 to 2048.
df.y = df.y_clamped_gradient(-2048, 2048, -2048, 2048)

for name, member in pairs(df) do
  if type(member) == "function" then
    df[name] = native.framed(member)
  end
end

return df
