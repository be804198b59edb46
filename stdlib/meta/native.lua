---@meta tuff.native
-- What the program gives the library. Scripts have no use for it.
local native = {}

---The metatable of density functions.
---@type table
native.metatable = {}

---Builds the function that a value spells out in the game's JSON terms.
---@param value tuff.Operand|table
---@return tuff.Function
function native.read(value) end

---Adds a noise or noise settings, in the game's JSON terms.
---@param kind "noise"|"noise_settings"
---@param id string
---@param value table
function native.define(kind, id, value) end

---The JSON keys of a function type, in order.
---@param type string
---@return string[]
function native.fields(type) end

---The names of the noise router's fields.
---@return string[]
function native.router_fields() end

---Wraps a function so that a tail call to it leaves the caller's line on the stack, for messages.
---@generic F: function
---@param fn F
---@return F
function native.framed(fn) end

return native
