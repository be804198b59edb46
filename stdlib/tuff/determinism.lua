-- Replaces the parts of Lua whose results differ between runs, so that a script always gives the same graph.
-- luacheck: globals math table string
---@diagnostic disable: duplicate-set-field
local native = require "tuff.native"

local raw_next, raw_sort, raw_tostring, raw_format = next, table.sort, tostring, string.format
local raw_setmetatable, raw_randomseed, raw_collect = setmetatable, math.randomseed, collectgarbage

local RANKS = { number = 1, string = 2, boolean = 3, userdata = 4 }

---@param key any
---@return number|string
local function comparable(key)
  if type(key) == "number" or type(key) == "string" then
    return key
  end
  local number = type(key) == "boolean" and (key and 1 or 0) or native.number_of(key)
  return number or error("pairs has no fixed order for keys that are tables or functions; keep them in a list", 0)
end

---@param a any
---@param b any
---@return boolean
local function is_before(a, b)
  local rank_a, rank_b = RANKS[type(a)] or 5, RANKS[type(b)] or 5
  if rank_a ~= rank_b or rawequal(a, b) then
    return rank_a < rank_b
  end
  return comparable(a) < comparable(b)
end

---For each table that is being walked, its sorted keys and the place of each.
---@type table<table, { keys: any[], places: table<any, integer> }>
local orders = raw_setmetatable({}, { __mode = "k" })

---Walks a table in the order of its keys.
---@param t table
---@param key any
---@return any, any
function _G.next(t, key)
  local order = orders[t]
  if key == nil or not (order and order.places[key]) then
    order = { keys = {}, places = {} }
    for each in raw_next, t do
      order.keys[#order.keys + 1] = each
    end
    raw_sort(order.keys, is_before)
    for place, each in ipairs(order.keys) do
      order.places[each] = place
    end
    orders[t] = order
  end
  for place = (key == nil and 0 or order.places[key] or error("invalid key to 'next'", 0)) + 1, #order.keys do
    local value = rawget(t, order.keys[place])
    if value ~= nil then
      return order.keys[place], value
    end
  end
  return nil
end

---@param t table
function _G.pairs(t)
  local meta = getmetatable(t)
  if type(meta) == "table" and meta.__pairs then
    return meta.__pairs(t)
  elseif type(t) ~= "table" then
    error(raw_format("bad argument #1 to 'pairs' (table expected, got %s)", type(t)), 0)
  end
  return next, t, nil
end

---A stable merge sort. Lua's own picks pivots by the clock, which decides the order of ties.
---@param list any[]
---@param is_less? fun(a: any, b: any): boolean
function table.sort(list, is_less)
  is_less = is_less or function(a, b)
    return a < b
  end
  local count, width = #list, 1
  while width < count do
    local from = table.move(list, 1, count, 1, {})
    for start = 1, count, 2 * width do
      local left, right, finish = start, start + width, math.min(start + 2 * width - 1, count)
      for place = start, finish do
        if left < start + width and (right > finish or not is_less(from[right], from[left])) then
          list[place], left = from[left], left + 1
        else
          list[place], right = from[right], right + 1
        end
      end
    end
    width = 2 * width
  end
end

---Objects are numbered as they are first shown, in place of their addresses.
---@type table<any, integer>
local serials = raw_setmetatable({}, { __mode = "k" })
local serial_count = 0
local OBJECTS = { table = true, ["function"] = true, userdata = true, thread = true }

---@param value any
---@return string
function _G.tostring(value)
  local text, meta = raw_tostring(value), getmetatable(value)
  if not OBJECTS[type(value)] or (type(meta) == "table" and meta.__tostring) then
    return text
  elseif not serials[value] then
    serial_count = serial_count + 1
    serials[value] = serial_count
  end
  return (text:gsub("0x%x+$", "#" .. serials[value]))
end

---@param format string
---@param ... any
---@return string
function string.format(format, ...)
  if raw_tostring(format):gsub("%%%%", ""):find("%%[-%d]*p") then
    error("'%p' shows an address, which differs between runs", 0)
  end
  local values = table.pack(...)
  for index = 1, values.n do
    values[index] = OBJECTS[type(values[index])] and tostring(values[index]) or values[index]
  end
  return raw_format(format, table.unpack(values, 1, values.n))
end

---Finalisers run at no fixed time, and out of reach of the time limit.
---@param t table
---@param meta? table
---@return table
function _G.setmetatable(t, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then
    error("scripts may not use __gc", 0)
  end
  return raw_setmetatable(t, meta)
end

function _G.collectgarbage()
  raw_collect()
  return 0
end

---@param first? integer
---@param second? integer
function math.randomseed(first, second)
  return raw_randomseed(first or 0, second or 0)
end

math.randomseed()
