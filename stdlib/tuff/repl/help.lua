-- Help for the library's functions, from the same annotations that editors read.
local native = require "tuff.native"

local MODULES = "types conditions field maths shaping terrain biomes world modding sampling generating array"
local LIBRARY = { noise = true, shapes = true, landforms = true, climate = true, scatter = true, tiles = true }

---@param comment string
---@param parameters string
---@param source string
---@return string
local function signature_of(comment, parameters, source)
  local declared = comment:match "@type ([^\n]*)"
  local alias = declared and source:match("@alias " .. declared:gsub("%p", "%%%0") .. " ([^\n]*)")
  local signature = declared and (alias or declared):match "^fun(%b())" or parameters
  return (signature:gsub(": tuff%.Operand%f[,)]", ""))
end

---@param name string
---@return string?
return function(name)
  local library, member = name:match "^(%a+)[.:](.*)$"
  library, name = LIBRARY[library or ""] and library, member or name
  if not name:find "^[%w_]+$" then
    return nil
  end
  for module in (library or MODULES):gmatch "%a+" do
    local source, comment = native.find_module("tuff." .. module), ""
    for line in source:gmatch "([^\n]*)\n" do
      local owner, parameters = line:match("^function (%a+[.:])" .. name .. "(%b())")
      owner = owner or line:match("^(%a+%.)" .. name .. " =")
      if owner and (owner == (library or "df") .. "." or owner:find "^%u") then
        local text = comment:gsub("@param (%S+) %S+ ([^\n]*%.)\n", "%1: %2\n"):gsub("@[^\n]*\n", "")
        return owner .. name .. signature_of(comment, parameters or "", source) .. "\n" .. text:gsub("\n$", "")
      end
      comment = line:find "^%-%-%-" and comment .. line:sub(4) .. "\n" or ""
    end
  end
  return nil
end
