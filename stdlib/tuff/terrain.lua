-- The finishing steps that most terrain needs.
local arguments = require "tuff.arguments"

---@class tuff
local df = require "tuff.types"

---@class tuff.Slide
---@field bottom integer[] The heights between which the terrain fades in from solid ground.
---@field top integer[] The heights between which it fades out into air.
---@field solid? number The density below, 0.1 by default.
---@field air? number The density above, -0.1 by default.

---Fades a density into solid ground at the bottom of the world and into air at the top.
---@param density tuff.Operand
---@param options tuff.Slide
---@return tuff.Function
function df.slide(density, options)
  arguments.check_keys("slide", options, { "bottom", "top", "solid", "air" })
  local function ramp(side, from_value, to_value)
    local heights = options[side]
    if type(heights) ~= "table" or #heights ~= 2 then
      arguments.fail("slide needs %s = { from_y, to_y }", side)
    end
    return df.y_clamped_gradient(heights[1], heights[2], from_value, to_value)
  end
  local presence = df.min(ramp("bottom", 0, 1), ramp("top", 1, 0))
  return presence * density + (ramp("bottom", options.solid or 0.1, 0) + ramp("top", 0, options.air or -0.1))
end

---Finishes a density as vanilla does: blended with old chunks, and squeezed to the scale that structures and aquifers
---expect. Wrap the argument in `df.interpolated` to sample it at cell corners only.
---@param density tuff.Operand
---@return tuff.Function
function df.post_process(density)
  return df.squeeze(0.64 * df.blend_density(density))
end
