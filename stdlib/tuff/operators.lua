-- Arithmetic on density functions, in terms of the game's own types.
local arguments = require "tuff.arguments"
local df = require "tuff.types"
local native = require "tuff.native"

---A number at each block position.
---@class tuff.Function
---@operator add(tuff.Operand): tuff.Function
---@operator sub(tuff.Operand): tuff.Function
---@operator mul(tuff.Operand): tuff.Function
---@operator div(tuff.Operand): tuff.Function
---@operator pow(integer): tuff.Function
---@operator unm: tuff.Function

---@param value tuff.Operand
---@return tuff.Operand
local function negate(value)
  return type(value) == "number" and -(value + 0.0) or df.mul(value, -1)
end

---@param base tuff.Function
---@param exponent any
---@return tuff.Function
local function power(base, exponent)
  local whole = type(exponent) == "number" and math.tointeger(exponent)
  if not whole or whole < -64 or whole > 64 then
    arguments.fail("an exponent must be a whole number from -64 to 64")
  end
  if whole < 0 then
    return df.invert(power(base, -whole))
  elseif whole <= 1 then
    return whole == 1 and base or df.constant(1)
  elseif whole == 3 then
    return df.cube(base)
  end
  local even = df.square(power(base, whole // 2))
  return whole % 2 == 0 and even or df.mul(even, base)
end

local function refuse_comparison()
  arguments.fail("a density function has a value at each position, so Lua cannot compare it; use df.range_choice")
end

local meta = native.metatable
meta.__add = df.add
meta.__mul = df.mul
meta.__pow = power
meta.__lt = refuse_comparison
meta.__le = refuse_comparison

function meta.__unm(a)
  return negate(a)
end

function meta.__sub(a, b)
  return df.add(a, negate(b))
end

-- The game has no division.
function meta.__div(a, b)
  if b == 0 then
    arguments.fail("division by zero")
  end
  return df.mul(a, type(b) == "number" and 1 / b or df.invert(b))
end
