-- For `tuff search`. It is loaded before the script.
local conditions = require "tuff.conditions"
local native = require "tuff.native"

local host = native.host
host.is_searching = true
-- Standard output is for the seeds.
host.write_output = native.write_error
_G.print = native.printer(native.write_error)

local search = {}

---@param seed integer
---@param verdict any
---@param ... any
---@return string?
local function line_of(seed, verdict, ...)
  if not verdict then
    return nil
  end
  local words = verdict == true and table.pack(seed, ...) or table.pack(seed, verdict, ...)
  for place = 1, words.n do
    if type(words[place]) == "table" or type(words[place]) == "userdata" then
      error("the test must return truth values, numbers or text; sample a function, and index an array", 0)
    end
    words[place] = tostring(words[place]):gsub("%c", " ")
  end
  return table.concat(words, "\t") .. "\n"
end

local finds = {}

---@param test fun(seed: integer): any
---@param first integer
---@param last integer
---@param limit integer No more finds than this are of use, unless it is 0.
function search.try(test, first, last, limit)
  for seed = first, last do
    host.seed = seed
    host.reach_seed(seed)
    math.randomseed(seed)
    finds[#finds + 1] = line_of(seed, test(seed))
    if #finds == limit and limit > 0 then
      break
    end
  end
  conditions.check_all_used()
end

---A line for each seed that has passed since the last call.
---@return string
function search.take_finds()
  local lines = table.concat(finds)
  finds = {}
  return lines
end

return search
