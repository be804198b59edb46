-- Ordinary Lua control flow over density functions: the function is run once for each path through it.
local arguments = require "tuff.arguments"
local conditions = require "tuff.conditions"
local native = require "tuff.native"

---@class tuff
local df = require "tuff.types"

local field = {}

local MAX_PATHS, MAX_DEPTH = 1024, 256

local truth = conditions.truth

function native.metatable.__lt(a, b)
  return truth(df.lt(a, b))
end

function native.metatable.__le(a, b)
  return truth(df.le(a, b))
end

---What `a == b` means in the author's code.
---@type fun(a: any, b: any): boolean
field.equal = function(a, b)
  if type(a) == "userdata" or type(b) == "userdata" then
    local a_varies, b_varies = native.number_of(a), native.number_of(b)
    if (a_varies or b_varies) and (a_varies or type(a) == "number") and (b_varies or type(b) == "number") then
      return truth(df.eq(a, b))
    end
  elseif type(a) == "boolean" or type(b) == "boolean" then
    return truth(a) == truth(b)
  end
  return a == b
end

---@type fun(a: any, b: any): boolean
field.differ = function(a, b)
  return not field.equal(a, b)
end

---Makes a density function of a Lua function of x, y and z, in which `if`, `and`, `or`, `not`, `<` and `==` work.
---It is run once for each path through it, up to 1024, and must do the same each time.
---@param body fun(x: tuff.Function, y: tuff.Function, z: tuff.Function): tuff.Operand
---@return tuff.Function
function df.field(body)
  if type(body) ~= "function" then
    arguments.fail("field expects a Lua function of x, y and z, got %s", type(body))
  end
  ---@type { choose: tuff.Chooser, line: integer, yes?: tuff.Function }[] With `yes`, the other way is being traced.
  local path = {}
  local depth, outer = 0, conditions.decide
  local _ <close> = setmetatable({}, {
    __close = function()
      conditions.decide = outer
    end,
  })

  function conditions.decide(choose)
    local _, line = native.where()
    depth = depth + 1
    if depth > MAX_DEPTH then
      arguments.fail("one path makes more than %d comparisons; a loop may not depend on a density function", MAX_DEPTH)
    end
    path[depth] = path[depth] or { choose = choose, line = line }
    if path[depth].line ~= line then
      arguments.fail("the function took another course when it was run again; it may not change outside variables")
    end
    return not path[depth].yes
  end

  for _ = 1, MAX_PATHS do
    depth = 0
    local result = body(df.x, df.y, df.z)
    if depth < #path then
      arguments.fail("the function took another course when it was run again; it may not change outside variables")
    elseif type(result) ~= "number" and type(result) ~= "string" and not native.number_of(result) then
      local after = depth > 0 and (" after the comparison on line %d"):format(path[depth].line) or ""
      arguments.fail("the function must return a number or a density function, and returned %s%s", type(result), after)
    end
    local value = native.read(result)
    while #path > 0 and path[#path].yes do
      local fork = table.remove(path)
      value = fork.choose(fork.yes, value)
    end
    if #path == 0 then
      return value
    end
    path[#path].yes = value
  end
  error(("the function has more than %d paths; give each independent choice a field of its own"):format(MAX_PATHS), 0)
end

return field
