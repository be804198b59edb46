-- Surface rules. Each function gives a plain table in the game's terms, so they mix with ones that are written out.
local arguments = require "tuff.arguments"
local native = require "tuff.native"

---@class tuff
local df = require "tuff.types"

---@alias tuff.Rule table
---@alias tuff.RuleTest table
---@alias tuff.Height integer|{ absolute?: integer, above_bottom?: integer, below_top?: integer }

---Builds a world's `surface_rule`, which replaces its default block.
---@class tuff.Rules
local rule = {}
df.rule = rule

local RULE_TYPES = { block = true, bandlands = true, sequence = true, condition = true, ore_vein = true }

---A rule is read only with its world, so it remembers where it was written.
---@param made table
---@return table
local function located(made)
  local file, line = native.where()
  return setmetatable(made, { __file = file, __line = line })
end

---"a rule", "a condition", or else what a value is.
---@param value any
---@return string
local function kind_of(value)
  if type(value) ~= "table" then
    return value == nil and "nil" or "a " .. type(value)
  end
  if type(value.type) ~= "string" then
    return "a list"
  end
  local name = value.type:gsub("^minecraft:", "")
  return name:find ":" and "modded" or RULE_TYPES[name] and "a rule" or "a condition"
end

---@param given any
---@return tuff.Rule
local function as_rule(given)
  local kind = kind_of(given)
  if kind == "a string" then
    return rule.block(given)
  elseif kind ~= "a rule" and kind ~= "modded" then
    local remedies = { ["a list"] = "; rule.first takes a list", ["a condition"] = "; rule.when takes a condition" }
    arguments.fail("expected a rule or a block, found %s%s", kind, remedies[kind] or "")
  end
  return given
end

---@param given any
---@return tuff.RuleTest
local function as_test(given)
  local kind = kind_of(given)
  if kind ~= "a condition" and kind ~= "modded" then
    arguments.fail("expected a condition, such as rule.floor(), found %s", kind)
  end
  return given
end

---@param height tuff.Height
---@return table
local function anchor(height)
  return type(height) == "table" and height or { absolute = height }
end

---A condition. Those of its fields that have `defaults` may be given in `options`.
---@param kind string
---@param fields? table
---@param defaults? table
---@param options? table
---@return tuff.RuleTest
local function test(kind, fields, defaults, options)
  local result, known = fields or {}, {}
  for key, default in pairs(defaults or {}) do
    known[#known + 1], result[key] = key, default
  end
  arguments.check_keys("this condition", options or {}, known)
  for key, value in pairs(options or {}) do
    result[key] = value
  end
  result.type = "minecraft:" .. kind
  return located(result)
end

local LEVEL_OPTIONS = { surface_depth_multiplier = 0, add_stone_depth = false }
local DEPTH_OPTIONS = { add_surface_depth = false, secondary_depth_range = 0 }

---Places a block, such as "basalt[axis=y]". Where a rule is expected, the text alone does the same.
---@param state string
---@return tuff.Rule
function rule.block(state)
  return located { type = "minecraft:block", result_state = arguments.block_state(state) }
end

---Places the terracotta bands of the badlands.
---@return tuff.Rule
function rule.bands()
  return { type = "minecraft:bandlands" }
end

---The first of some rules that places anything.
---@param rules (tuff.Rule|string)[]
---@return tuff.Rule
function rule.first(rules, ...)
  if kind_of(rules) ~= "a list" or select("#", ...) > 0 then
    arguments.fail("first takes one list, in braces: rule.first { a, b }")
  end
  local sequence = {}
  for index = 1, arguments.length(rules) do
    sequence[index] = as_rule(rules[index])
  end
  return located { type = "minecraft:sequence", sequence = sequence }
end

---A rule that applies only where a condition holds, or each of a list of them.
---@param conditions tuff.RuleTest|tuff.RuleTest[]
---@param then_run tuff.Rule|string
---@return tuff.Rule
function rule.when(conditions, then_run, ...)
  if select("#", ...) > 0 then
    arguments.fail("when takes one rule; for another where it fails, use rule.first { rule.when(...), other }")
  end
  local all, result = kind_of(conditions) == "a list" and conditions or { as_test(conditions) }, as_rule(then_run)
  for index = arguments.length(all), 1, -1 do
    result = located { type = "minecraft:condition", if_true = as_test(all[index]), then_run = result }
  end
  return result
end

---Holds where a condition does not.
---@param condition tuff.RuleTest
---@return tuff.RuleTest
function rule.is_not(condition)
  return test("not", { invert = as_test(condition) })
end

---Holds in any of some biomes.
---@param ... string|string[]
---@return tuff.RuleTest
function rule.biome(...)
  local ids = type(...) == "table" and ... or { ... }
  return test("biome", { biome_is = ids })
end

---Holds where a noise, at the block's x and z, is from `min` to `max`.
---@param id string
---@param min number
---@param max? number No limit by default.
---@return tuff.RuleTest
function rule.noise(id, min, max)
  if type(min) ~= "number" or min > (max or min) then
    arguments.fail("noise takes an id, a least value, and perhaps a greater one")
  end
  return test("noise_threshold", { noise = id, min_threshold = min, max_threshold = max or 1e300 })
end

---@alias tuff.LevelOptions { surface_depth_multiplier?: integer, add_stone_depth?: boolean }

---Holds at a height and above it.
---@param height tuff.Height
---@param options? tuff.LevelOptions
---@return tuff.RuleTest
function rule.above(height, options)
  return test("y_above", { anchor = anchor(height) }, LEVEL_OPTIONS, options)
end

---Holds where no fluid lies above, or the block is no lower than its surface plus `offset`.
---@param offset? integer
---@param options? tuff.LevelOptions
---@return tuff.RuleTest
function rule.dry(offset, options)
  return test("water", { offset = offset or 0 }, LEVEL_OPTIONS, options)
end

---Holds up to one height, never from another, and ever more seldom between them.
---@param name string Names its random draws.
---@param always tuff.Height
---@param never tuff.Height
---@return tuff.RuleTest
function rule.gradient(name, always, never)
  local fields = { random_name = name, true_at_and_below = anchor(always), false_at_and_above = anchor(never) }
  return test("vertical_gradient", fields)
end

---@alias tuff.DepthOptions { add_surface_depth?: boolean, secondary_depth_range?: integer }

---Holds for the top block of any ground, and so many more below it.
---@param depth? integer
---@param options? tuff.DepthOptions
---@return tuff.RuleTest
function rule.floor(depth, options)
  return test("stone_depth", { surface_type = "floor", offset = depth or 0 }, DEPTH_OPTIONS, options)
end

---Holds for the lowest block of any roof, and so many more above it.
---@param depth? integer
---@param options? tuff.DepthOptions
---@return tuff.RuleTest
function rule.ceiling(depth, options)
  return test("stone_depth", { surface_type = "ceiling", offset = depth or 0 }, DEPTH_OPTIONS, options)
end

---Holds where it is cold enough to snow.
---@return tuff.RuleTest
function rule.cold()
  return test "temperature"
end

---Holds on steep slopes that face north or east.
---@return tuff.RuleTest
function rule.steep()
  return test "steep"
end

---Holds where the surface depth is 0 or less.
---@return tuff.RuleTest
function rule.hole()
  return test "hole"
end

---Holds from a little below the router's rough surface upwards, and so not in deep caves.
---@return tuff.RuleTest
function rule.near_ground()
  return test "above_preliminary_surface"
end

arguments.frame_functions(rule)
