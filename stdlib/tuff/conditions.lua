-- Comparisons and choices, built from the game's own types.
local arguments = require "tuff.arguments"
local native = require "tuff.native"

---@class tuff
local df = require "tuff.types"
require "tuff.operators"

local conditions = {}

---@alias tuff.Chooser fun(yes: tuff.Operand, no: tuff.Operand): tuff.Function

---Holds at some positions. Combine conditions with `&`, `|` and `~`, and use them in `df.select`.
---@class tuff.Condition
---@field choose tuff.Chooser
---@field is_used? boolean
---@field file string
---@field line integer
---@operator band(tuff.Condition): tuff.Condition
---@operator bor(tuff.Condition): tuff.Condition
---@operator bnot: tuff.Condition
local Condition = { __name = "condition" }

---A misuse that `truth` does not see, such as in `while`, leaves its condition unused, and is caught by that.
---@type tuff.Condition[]
local unchecked = {}

---@param choose tuff.Chooser
---@return tuff.Condition
local function condition(choose)
  local file, line = native.where()
  unchecked[#unchecked + 1] = setmetatable({ choose = choose, file = file, line = line }, Condition)
  return unchecked[#unchecked]
end

---@param test tuff.Condition|boolean
---@return tuff.Chooser
local function use(test)
  if type(test) == "boolean" then
    return function(yes, no)
      return native.read(test and yes or no)
    end
  elseif getmetatable(test) ~= Condition then
    arguments.fail("expected a condition, such as df.y:lt(64), got %s", type(test))
  end
  test.is_used = true
  return test.choose
end

function Condition.__band(a, b)
  local first, second = use(a), use(b)
  return condition(function(yes, no)
    return first(second(yes, no), no)
  end)
end

function Condition.__bor(a, b)
  local first, second = use(a), use(b)
  return condition(function(yes, no)
    return first(yes, second(yes, no))
  end)
end

function Condition.__bnot(a)
  local choose = use(a)
  return condition(function(yes, no)
    return choose(no, yes)
  end)
end

---Holds where a value is below 0, or with `from_zero` where it is not. Neither holds for NaN.
---The game limits the ends of a range, and clamping brings every value within them.
---@param value tuff.Operand
---@param from_zero? boolean
---@return tuff.Chooser
local function sign_test(value, from_zero)
  local clamped = df.clamp(value, -1, 1)
  return function(yes, no)
    return df.range_choice(clamped, from_zero and 0 or -2, from_zero and 2 or 0, yes, no)
  end
end

---A rounded difference has the sign of the exact one, and is NaN only for NaN or equal infinities.
---@param a tuff.Operand
---@param b tuff.Operand
---@return tuff.Function
local function difference(a, b)
  return native.read(a) - b
end

---@type table<string, fun(a: tuff.Operand, b: tuff.Operand): tuff.Chooser>
local choosers = {}

function choosers.lt(a, b)
  return sign_test(difference(a, b))
end

function choosers.le(a, b)
  if (type(a) == "number" and a - a == 0) or (type(b) == "number" and b - b == 0) then
    return sign_test(difference(b, a), true)
  end
  local is_above, a_is_number, b_is_number = choosers.lt(b, a), sign_test(df.abs(a), true), sign_test(df.abs(b), true)
  return function(yes, no)
    return is_above(no, a_is_number(b_is_number(yes, no), no))
  end
end

function choosers.eq(a, b)
  local is_at_most, is_below = choosers.le(a, b), choosers.lt(a, b)
  return function(yes, no)
    return is_at_most(is_below(no, yes), no)
  end
end

---While `df.field` traces a function, this picks the way that each comparison goes.
---@type nil|fun(choose: tuff.Chooser): boolean
conditions.decide = nil

---A value as Lua's `if`, `and`, `or` and `not` are to see it: a condition is decided, and anything else is itself.
---@param value any
---@return any
function conditions.truth(value)
  if getmetatable(value) ~= Condition then
    return value
  elseif not conditions.decide then
    arguments.fail(
      "a density function has a value at each position, so Lua cannot compare it here; "
        .. "do it inside df.field(function(x, y, z) ... end), or use df.select"
    )
  end
  return conditions.decide(use(value))
end

---@alias tuff.Comparison fun(a: tuff.Operand, b: tuff.Operand): tuff.Condition

---Holds where a < b.
---@type tuff.Comparison
df.lt = function(a, b)
  return condition(choosers.lt(a, b))
end

---Holds where a <= b.
---@type tuff.Comparison
df.le = function(a, b)
  return condition(choosers.le(a, b))
end

---Holds where a > b.
---@type tuff.Comparison
df.gt = function(a, b)
  return df.lt(b, a)
end

---Holds where a >= b.
---@type tuff.Comparison
df.ge = function(a, b)
  return df.le(b, a)
end

---Holds where a == b.
---@type tuff.Comparison
df.eq = function(a, b)
  return condition(choosers.eq(a, b))
end

---Holds where a ~= b.
---@type tuff.Comparison
df.ne = function(a, b)
  return ~df.eq(a, b)
end

---`yes` where the condition holds, and `no` elsewhere.
---@param test tuff.Condition|boolean
---@param yes tuff.Operand
---@param no tuff.Operand
---@return tuff.Function
function df.select(test, yes, no)
  if not yes or not no then
    arguments.fail("select takes a condition and two values")
  end
  return use(test)(yes, no)
end

---For the library's own choices, which never split a trace.
---@param a tuff.Operand
---@param b tuff.Operand
---@param yes tuff.Operand Where a < b.
---@param no tuff.Operand
---@return tuff.Function
function conditions.if_less(a, b, yes, no)
  return choosers.lt(a, b)(yes, no)
end

---Raises an error for a condition that has been made since the last check, and not used.
function conditions.check_all_used()
  local made = unchecked
  unchecked = {}
  for _, each in ipairs(made) do
    if not each.is_used then
      local hint = "to Lua it is just a value that is always true; use df.select, or `if` inside df.field"
      native.raise_at(each.file, each.line, "this condition never reaches df.select", hint)
    end
  end
end

---Excuses the conditions made so far.
function conditions.forget()
  unchecked = {}
end

return conditions
