-- Checks that the library's modules share.
local native = require "tuff.native"

local arguments = {}

---Raises an error, which is reported at the author's line.
---@param format string
---@param ... any
---@return any Never; it lets a call stand after `or`.
function arguments.fail(format, ...)
  error(format:format(...), 0)
end

---Refuses a table of options that has a key outside `known`.
---@param what string Names the function in the message.
---@param options table
---@param known (string|integer)[]
function arguments.check_keys(what, options, known)
  if type(options) ~= "table" then
    arguments.fail("%s expects a table of options, got %s", what, type(options))
  end
  local allowed, unknown = {}, {}
  for _, key in ipairs(known) do
    allowed[key] = true
  end
  for key in pairs(options) do
    if not allowed[key] then
      unknown[#unknown + 1] = tostring(key)
    end
  end
  if #unknown > 0 then
    table.sort(unknown)
    arguments.fail("%s has no option '%s'; it takes %s", what, unknown[1], table.concat(known, ", "))
  end
end

---A block such as "basalt[axis=y]", in the game's terms.
---@param text string
---@return table
function arguments.block_state(text)
  local name, listed = tostring(text):match "^(.-)%[(.*)%]$"
  local properties = {}
  for property in (listed or ""):gmatch "[^,]+" do
    local key, value = property:match "^%s*([%l%d_]+)%s*=%s*([%l%d_]+)%s*$"
    properties[key or arguments.fail("'%s' is not a property such as axis=y", property)] = value
  end
  return { Name = name or text, Properties = next(properties) and properties }
end

---The length of a list, counting any nil in it, as a misspelt name gives.
---@param list table
---@return integer
function arguments.length(list)
  local length = 0
  for key in pairs(list) do
    length = math.type(key) == "integer" and math.max(length, key) or length
  end
  return length
end

---The id of a world, which may be given as that.
---@param world? tuff.World|string
---@return string?
function arguments.world_id(world)
  if type(world) == "table" then
    return world.id or arguments.fail("this table is not a world")
  elseif world ~= nil and type(world) ~= "string" then
    arguments.fail("expected a world or its id")
  end
  return world --[[@as string?]]

end

---A seed as it would be typed into the game.
---@param seed integer|string
---@return string
function arguments.seed(seed)
  if type(seed) ~= "string" and not (type(seed) == "number" and math.tointeger(seed)) then
    arguments.fail("a seed is a whole number or text")
  end
  return type(seed) == "string" and seed or tostring(math.tointeger(seed))
end

---@class tuff.Area
---@field center? integer[]
---@field size? integer|integer[]
---@field scale? integer

---The centre, the size and the scale of a map.
---@param area tuff.Area
---@return integer[]
function arguments.area(area)
  local center, size = area.center or { 0, 0 }, area.size or 1024
  size = type(size) == "table" and size or { size, size }
  return { center[1], center[2], size[1], size[2], area.scale or 1 }
end

---What only `tuff run` and `tuff repl` have.
---@return tuff.Host
function arguments.host()
  return native.host or arguments.fail("a source only builds a graph; to sample and write files, use 'tuff run'")
end

---Gives a terrain or a generator its seed, or the command's. In a search it otherwise has whichever is being tried.
---@generic T
---@param sampled T
---@param seed? integer|string
---@return T
function arguments.seeded(sampled, seed)
  if not seed and arguments.host().is_searching then
    return sampled
  end
  return (sampled --[[@as tuff.Terrain]]):reseed(seed or arguments.host().seed)
end

---Makes a table's functions report errors at the author's line, even when they are called with `return`.
---@param members table
function arguments.frame_functions(members)
  for name, member in pairs(members) do
    if type(member) == "function" then
      members[name] = native.framed(member)
    end
  end
end

return arguments
