local arguments = require "tuff.arguments"
local native = require "tuff.native"

---Samples in native memory. `#array` and `array[i]` see them as one list, with the last axis varying fastest.
---@class tuff.Array
---@field shape integer[] The sizes along z, x and y, or those of them that it has.
---@field package handle userdata
---@field [integer] number
local Array = {}

local meta = { __name = "array" }

function meta.__index(self, key)
  if type(key) == "number" then
    return (native.host.element(self.handle, key))
  end
  return key == "shape" and native.host.shape(self.handle) or Array[key]
end

function meta.__len(self)
  local count = 1
  for _, size in ipairs(self.shape) do
    count = count * size
  end
  return count
end

---The element at an index for each axis of the shape, counted from 1.
---@param ... integer
---@return number
function Array:get(...)
  local flat, shape = 0, self.shape
  for axis = 1, math.max(select("#", ...), #shape) do
    local index, size = select(axis, ...), shape[axis]
    if not index or not size or index < 1 or index > size then
      arguments.fail("get needs an index within each of the sizes %s", table.concat(shape, " x "))
    end
    flat = flat * size + index - 1
  end
  return self[flat + 1]
end

---@class tuff.Statistics
---@field count integer The elements that are not NaN, which are all that the rest cover.
---@field above_zero integer
---@field min number
---@field max number
---@field mean number
---@field deviation number

---The count, extremes, mean and standard deviation.
---@return tuff.Statistics
function Array:stats()
  local count, above_zero, min, max, mean, deviation = native.host.statistics(self.handle)
  local stats = { min = min, max = max, mean = mean, deviation = deviation }
  stats.count, stats.above_zero = math.floor(count), math.floor(above_zero)
  return stats
end

---@param array tuff.Array
---@param min? number
---@param max? number
---@return number, number
local function range_of(array, min, max)
  if min and max then
    return min, max
  end
  local stats = array:stats()
  return min or stats.min, max or stats.max
end

---How many elements fall in each of so many equal parts of a range, by default their own.
---@param bins integer
---@param min? number
---@param max? number
---@return integer[]
function Array:histogram(bins, min, max)
  return native.host.histogram(self.handle, bins, range_of(self, min, max))
end

---Writes a file for NumPy.
---@param path string
function Array:save_npy(path)
  native.host.save_npy(self.handle, path)
end

---Writes a map or a section in greys or other colours, by default from its least to its greatest value.
---@param path string
---@param black? number
---@param white? number
---@param colours? integer[] Two or more, as 0xRRGGBB, spread evenly over that range.
function Array:save_png(path, black, white, colours)
  black, white = range_of(self, black, white)
  if colours and (type(colours) ~= "table" or #colours < 2) then
    arguments.fail("the colours are a list of two or more numbers such as 0x80c0ff")
  end
  native.host.save_png(self.handle, path, black, white, table.unpack(colours or { 0, 0xffffff }))
end

arguments.frame_functions(Array)

local arrays = {}

---@param handle userdata
---@return tuff.Array
function arrays.of(handle)
  return setmetatable({ handle = handle }, meta)
end

---@param array tuff.Array
---@return userdata
function arrays.handle_of(array)
  return getmetatable(array) == meta and array.handle or arguments.fail("expected an array to refill")
end

return arrays
