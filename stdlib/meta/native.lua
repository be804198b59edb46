---@meta tuff.native
-- What the program gives the library. Scripts have no use for it.
local native = {}

---Only under `tuff run` and `tuff repl`.
---@type tuff.Host
native.host = nil

---Makes a function like `print`.
---@param write fun(text: string)
---@return fun(...: any)
function native.printer(write) end

---The metatable of density functions.
---@type table
native.metatable = {}

---Builds the function that a value spells out in the game's JSON terms.
---@param value tuff.Operand|table
---@return tuff.Function
function native.read(value) end

---@alias tuff.Kind "function"|"noise"|"noise_settings"

---Adds a resource, in the game's JSON terms.
---@param kind tuff.Kind
---@param id string
---@param value table|tuff.Function
function native.define(kind, id, value) end

---The JSON keys of each spelling of a function type, in order. Those that may be left out end in a question mark.
---@param type string
---@return string[] ...
function native.fields(type) end

---@param version string
function native.name_game(version) end

---Whether functions are evaluated as from 26.3.
---@return boolean
function native.is_binary32() end

---@param id string
---@param caveat string
---@param build fun(fields: table): tuff.Function
function native.define_type(id, caveat, build) end

---@param f tuff.Function
---@param least number
---@param greatest number
---@return tuff.Function
function native.declare(f, least, greatest) end

---One op of the IR. Terms go by their numbers.
---@param op string
---@param type tuff.TermType
---@param detail? number|string A constant, the id of a seed, the name of an image, or a part of a coordinate.
---@param ... integer|tuff.Function Only "convert" takes a function.
---@return integer
function native.term(op, type, detail, ...) end

---@param name string
---@param term integer
---@param least number
---@param greatest number
---@return tuff.Function
function native.finish_term(name, term, least, greatest) end

---@param f tuff.Function
---@param ... integer Terms for x, y and z.
---@return tuff.Function
function native.moved(f, ...) end

---@param f tuff.Function
---@param axis string
---@return tuff.Function
function native.derivative(f, axis) end

---Its name, width and height, and its least and greatest sample.
---@param path string
---@return string, number, number, number, number
function native.load_image(path) end

---The names of the noise router's fields.
---@return string[]
function native.router_fields() end

---Wraps a function so that a tail call to it leaves the caller's line on the stack, for messages.
---@generic F: function
---@param fn F
---@return F
function native.framed(fn) end

---The function that an id has now, whatever it is given later.
---@param id string
---@return tuff.Function
function native.original(id) end

---Loaded noise settings, in the game's JSON terms.
---@param id string
---@return table
function native.settings(id) end

---@param kind tuff.Kind
---@return string[]
function native.ids(kind) end

---The number of a density function, or nothing for any other value.
---@param value any
---@return integer?
function native.number_of(value) end

---The author's file and line that is running.
---@return string, integer
function native.where() end

---@param file string
---@param line integer
---@param message string
---@param hint string
function native.raise_at(file, line, message, hint) end

---@param text string
---@param chunk_name string
---@return function?, string?
function native.compile(text, chunk_name) end

---@param message string
---@param file string
function native.raise_syntax_error(message, file) end

---A module's text and chunk name.
---@param name string
---@return string, string
function native.find_module(name) end

---@param text string
function native.write_error(text) end

return native
