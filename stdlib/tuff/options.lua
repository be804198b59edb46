-- Reads a table of options against a description of each.
local arguments = require "tuff.arguments"
local native = require "tuff.native"

local options = {}

---@class tuff.Option
---@field default any
---@field wanted string What the message says that it must be.
---@field accepts fun(value: any): boolean

---@param default? number
---@param least number
---@param greatest number
---@return tuff.Option
function options.number(default, least, greatest)
  return {
    default = default,
    wanted = ("a number from %g to %g"):format(least, greatest),
    accepts = function(value)
      return type(value) == "number" and value >= least and value <= greatest
    end,
  }
end

---@param default? integer
---@param least integer
---@param greatest integer
---@return tuff.Option
function options.whole(default, least, greatest)
  local number = options.number(default, least, greatest)
  return {
    default = default,
    wanted = ("a whole number from %d to %d"):format(least, greatest),
    accepts = function(value)
      return number.accepts(value) and value % 1 == 0
    end,
  }
end

---A length in blocks, above 0.
---@param default? number
---@return tuff.Option
function options.length(default)
  return options.number(default, 1e-3, 1e9)
end

---A coordinate, or a difference of two.
---@param default? number
---@return tuff.Option
function options.offset(default)
  return options.number(default, -1e9, 1e9)
end

---The first is the default.
---@param ... string|number
---@return tuff.Option
function options.choice(...)
  local listed, is_listed = { ... }, {}
  for _, value in ipairs(listed) do
    is_listed[value] = true
  end
  return {
    default = listed[1],
    wanted = "one of " .. table.concat(listed, ", "),
    accepts = function(value)
      return is_listed[value] ~= nil
    end,
  }
end

---@param default? tuff.Operand
---@return tuff.Option
function options.field(default)
  return {
    default = default,
    wanted = "a density function or a number",
    accepts = function(value)
      return type(value) == "string" or type(value) == "number" and value - value == 0 or native.number_of(value) ~= nil
    end,
  }
end

---@param default? number[]
---@param length integer
---@param each? tuff.Option By default, coordinates.
---@return tuff.Option
function options.list(default, length, each)
  each = each or options.offset()
  return {
    default = default,
    wanted = ("a list of %d, each %s"):format(length, each.wanted),
    accepts = function(value)
      local holds = type(value) == "table" and arguments.length(value) == length
      for index = 1, length do
        holds = holds and each.accepts(value[index])
      end
      return holds
    end,
  }
end

---Anything, or nothing: its user checks it.
---@return tuff.Option
function options.optional()
  return {
    wanted = "anything",
    accepts = function()
      return true
    end,
  }
end

---@param what string Names the function in the message.
---@param name string
---@param value any
---@param option tuff.Option
---@return any The value, or the default.
function options.check(what, name, value, option)
  if value == nil then
    value = option.default
  end
  if not option.accepts(value) then
    local found = (type(value) == "table" or type(value) == "userdata") and "a " .. type(value) or tostring(value)
    found = type(value) == "table" and ("a table that lists %d"):format(arguments.length(value)) or found
    arguments.fail("%s: %s must be %s, and is %s", what, name, option.wanted, found)
  end
  return value
end

---The options with their defaults filled in. One without a default must be given.
---@param what string
---@param given? table
---@param ... table<string, tuff.Option> Later ones override earlier ones.
---@return table
function options.read(what, given, ...)
  local all, names, values = {}, {}, {}
  for _, group in ipairs { ... } do
    for name, option in pairs(group) do
      names[#names + 1] = not all[name] and name or nil
      all[name] = option
    end
  end
  arguments.check_keys(what, given or {}, names)
  for name, option in pairs(all) do
    values[name] = options.check(what, name, (given or {})[name], option)
  end
  return values
end

---For a list of at least one member that also has options. Gives the members and the options.
---@param what string
---@param given any
---@param described table<string, tuff.Option>
---@return any[], table
function options.read_list(what, given, described)
  local members, rest = {}, {}
  if type(given) ~= "table" or arguments.length(given) == 0 then
    arguments.fail("%s expects a list in braces, of one function or more", what)
  end
  for key, value in pairs(given) do
    rest[key] = not (math.type(key) == "integer" and key > 0) and value or nil
  end
  for place = 1, arguments.length(given) do
    members[place] = given[place] or arguments.fail("%s: number %d of the list is missing", what, place)
  end
  return members, options.read(what, rest, described)
end

---@param what string
---@param id any
---@return string
function options.id(what, id)
  return type(id) == "string" and id or arguments.fail("%s expects an id such as 'demo:hills' to seed it", what)
end

return options
