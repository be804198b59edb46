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
  elseif type(verdict) == "userdata" then
    error("the test returned a density function; sample it with df.compile, and return true or false", 0)
  end
  local words = verdict == true and table.pack(seed, ...) or table.pack(seed, verdict, ...)
  for place = 1, words.n do
    words[place] = tostring(words[place]):gsub("%c", " ")
  end
  return table.concat(words, "\t") .. "\n"
end

---A line for each seed that passes.
---@param test fun(seed: integer): any
---@param first integer
---@param last integer
---@return string
function search.try(test, first, last)
  local lines = {}
  for seed = first, last do
    host.seed = seed
    host.reach_seed(seed)
    lines[#lines + 1] = line_of(seed, test(seed))
  end
  conditions.check_all_used()
  return table.concat(lines)
end

return search
