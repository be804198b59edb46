-- Compiles and runs the author's code.
local native = require "tuff.native"

local loader = {}

---The chunk takes what `equality.guard` calls, and returns the author's code as a function.
local WRAPPER = "local __tuff_eq, __tuff_ne, __tuff_if, __tuff_not = ... return function(...) %s\nend"

---@param text string
---@param file string
---@return function
function loader.load(text, file)
  -- As Lua does for a file: no byte order mark, and a first line that starts with # is a comment.
  text = text:gsub("^\239\187\191", ""):gsub("^#", "--")
  local chunk, message = native.compile(text, "@" .. file)
  if chunk then
    local field, truth = require "tuff.field", require("tuff.conditions").truth
    local negated = setmetatable({}, {
      __pow = function(_, value)
        return truth(value)
      end,
    })
    chunk, message = native.compile(WRAPPER:format(require("tuff.equality").guard(text)), "@" .. file)
    chunk = chunk and chunk(field.equal, field.differ, truth, negated)
  end
  return chunk or native.raise_syntax_error(message or "", file) --[[@as function]]
end

---@param text string
---@param file string
---@param ... any
---@return any
function loader.run(text, file, ...)
  local result = loader.load(text, file)(...)
  require("tuff.conditions").check_all_used()
  return result
end

return loader
