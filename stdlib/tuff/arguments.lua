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
