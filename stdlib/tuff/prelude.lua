-- Runs first in every interpreter: `require`, and the changes to Lua's globals.
---@type table
local native = ...

---@type table<string, any>
local loaded = { ["tuff.native"] = native }
local LOADING = {}

---Loads a module of the library, or one of the author's from the main script's folder.
---@param name string
---@return any
function _G.require(name)
  if loaded[name] == LOADING then
    error(("module '%s' requires itself"):format(name), 0)
  elseif loaded[name] == nil then
    local text, chunk_name = native.find_module(name)
    local is_library = chunk_name:sub(1, 1) == "="
    local chunk = is_library and assert(native.compile(text, chunk_name))
      or require("tuff.loader").load(text, chunk_name:sub(2))
    loaded[name] = LOADING
    -- A module that fails may be asked for again.
    local _ <close> = setmetatable({}, {
      __close = function()
        loaded[name] = loaded[name] ~= LOADING and loaded[name] or nil
      end,
    })
    loaded[name] = chunk(name) or true
  end
  return loaded[name]
end

native.printer = function(write)
  return function(...)
    local parts = table.pack(...)
    for index = 1, parts.n do
      parts[index] = tostring(parts[index])
    end
    write(table.concat(parts, "\t") .. "\n")
  end
end

_G.print = native.printer(native.write_error)

require "tuff.determinism"
