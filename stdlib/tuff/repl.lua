-- What is typed at the prompt. tools/repl_command.cpp calls these functions, each with a string and for a list of them.
local arguments = require "tuff.arguments"
local conditions = require "tuff.conditions"
local df = require "tuff"
local help_for = require "tuff.repl.help"
local loader = require "tuff.loader"
local native = require "tuff.native"
local views = require "tuff.repl.views"

local repl = {}

local HELP = [[
An expression shows its value, and a function its axes, range and a preview. `_` is the last function shown.
EXPR may be left out, and is then `_`, or what the sources define.
  :slice [x=N|y=N|z=N] EXPR    a section or a map
  :plot [X,Y,Z X,Y,Z] EXPR     values along a line
  :hist EXPR                   how its values are spread
  :ir EXPR, :asm EXPR          what it compiles to
  :time EXPR                   how long it takes
  :scale N                     blocks for each cell of a picture
  :seed TEXT                   change the seed
  :reload                      read the sources and modules again, and replay the session
  :save FILE.lua               write the session as a script
  :help NAME                   a function of the library, as in :help spline
  :quit]]

local scale = 8
---@type string[], string[] What was typed and changed the session, and the same as lines of a script.
local entries, statements = {}, {}

---@param value any
---@return boolean
local function is_drawable(value)
  return native.number_of(value) ~= nil or (type(value) == "table" and value.id and (value.final_density or value.base))
end

---@param text string
---@return tuff.Terrain
local function compile(text)
  return df.compile(text:find "%S" and loader.run("return " .. text, "input") or rawget(_G, "_"))
end

---@type table<string, fun(rest: string): string?>
local commands = {}

function commands.help(rest)
  print(rest == "" and HELP or help_for(rest) or arguments.fail("the library has no '%s'", rest))
end

function commands.slice(rest)
  local axis, coordinate, text = rest:match "^([xyz])=(%-?%d+)(.*)"
  views.slice(compile(text or rest), axis or "z", math.tointeger(coordinate or 0) or math.maxinteger, scale)
end

function commands.plot(rest)
  local point = "(%-?%d+),(%-?%d+),(%-?%d+)"
  local given = { rest:match("^" .. point .. "%s+" .. point .. "(.*)") }
  local terrain = compile(given[7] or rest)
  local from, to = { -32 * scale, 0, 0 }, { 31 * scale, 0, 0 }
  if terrain.axes:find "y" then
    from, to = { 0, terrain.min_y, 0 }, { 0, terrain.min_y + terrain.height - 1, 0 }
  end
  for axis = 1, #given > 0 and 3 or 0 do
    from[axis], to[axis] = math.floor(given[axis] + 0), math.floor(given[axis + 3] + 0)
  end
  views.plot(terrain, from, to)
end

function commands.hist(rest)
  views.histogram(compile(rest))
end

function commands.ir(rest)
  io.write(compile(rest):code())
end

function commands.asm(rest)
  io.write(compile(rest):code(true))
end

function commands.time(rest)
  local start = df.clock()
  local terrain = compile(rest)
  terrain:chunk(0, 0)
  local compiled, chunks = df.clock(), 0
  repeat
    terrain:chunk(chunks // 8, 0, 8)
    chunks = chunks + 64
  until df.clock() - compiled > 0.2
  local summary = "%.0f ms to the first chunk, then %.1f us for the solid blocks of each"
  print(summary:format((compiled - start) * 1e3, (df.clock() - compiled) * 1e6 / chunks))
end

function commands.scale(rest)
  scale = math.floor((rest:match "^[1-9]%d?%d?%d?%d?%d?$" or arguments.fail("the scale is 1 to 999999")) + 0)
  entries[#entries + 1] = ":scale " .. rest
end

function commands.seed(rest)
  if rest ~= "" then
    native.host.seed = rest
    entries[#entries + 1] = ":seed " .. rest
  end
end

function commands.save(rest)
  if not rest:find "%.lua$" then
    arguments.fail(":save needs a name that ends in .lua")
  end
  local text = 'local df = require "tuff"\n\n' .. table.concat(statements) .. "\nreturn _\n"
  native.host.write_file(rest, text, true)
  print("wrote " .. rest)
end

function commands.reload()
  return "reload"
end

function commands.quit()
  return "quit"
end

---@param text string
---@return boolean
local function is_expression(text)
  return native.compile("return " .. text, "=input") ~= nil and text:gsub("%-%-[^\n]*", ""):find "[^%s;]" ~= nil
end

---A local would end with its entry, so it becomes a global.
---@param text string
---@return string
local function as_global(text)
  local name = "[%a_][%w_%s,]*"
  return text:match "^%s*local%s+(function%s.*)" or text:match("^%s*local%s+(" .. name .. "=.*)") or text
end

---@param text string
---@param is_shown boolean
local function run_lua(text, is_shown)
  conditions.forget()
  local statement = as_global(text)
  if is_expression(text) then
    local value = loader.load("return " .. text, "input")()
    local terrain = is_drawable(value) and df.compile(value)
    rawset(_G, "_", terrain and value or rawget(_G, "_"))
    statement = terrain and "_ = " .. text or "do local _ = " .. text .. "\nend"
    if is_shown and terrain then
      views.preview(terrain, scale)
    elseif is_shown and value ~= nil then
      print(value)
    end
  else
    loader.load(statement, "input")()
  end
  entries[#entries + 1], statements[#statements + 1] = text, statement .. "\n"
end

---@param text string
---@param is_shown boolean
---@return string[]
local function perform(text, is_shown)
  local name, rest = text:match "^%s*:(%a+)%s*(.-)%s*$"
  if name then
    return { (commands[name] or arguments.fail("there is no command :%s; :help lists them", name))(rest) or "done" }
  elseif text:find "%S" then
    run_lua(text, is_shown)
  end
  return { "done" }
end

---@alias tuff.ReplCall fun(text: string): string[]

---@type tuff.ReplCall
repl.start = function(style)
  views.has_colour = style == "colour"
  rawset(_G, "df", df)
  return {}
end

---@type tuff.ReplCall
repl.status = function(text)
  local _, as_value = native.compile("return " .. text, "=input")
  local _, as_statement = native.compile(text, "=input")
  local ran_off = as_value and as_statement and (as_value:find "<eof>$" or as_statement:find "<eof>$")
  return { ran_off and not text:find "^%s*:" and "unfinished" or "ready" }
end

---@type tuff.ReplCall
repl.evaluate = function(text)
  return perform(text, true)
end

---@type tuff.ReplCall
repl.replay = function(text)
  return perform(text, false)
end

---@type tuff.ReplCall
repl.entries = function()
  return entries
end

---@type tuff.ReplCall
repl.complete = function(word)
  local found = {}
  local function offer(prefix, names)
    for key, value in pairs(names) do
      local candidate = prefix .. tostring(type(key) == "string" and key or value)
      found[#found + 1] = candidate:sub(1, #word) == word and candidate or nil
    end
  end
  local name, separator = word:match "^([%a_][%w_]*)([.:])"
  local owner = name and rawget(_G, name)
  if native.number_of(owner) or type(owner) == "table" then
    offer(name .. separator, type(owner) == "table" and owner or df)
    offer(name .. separator, owner == df and { "x", "z" } or {})
  elseif word:find "^df%.[xyz]:" then
    offer(word:sub(1, 5), df)
  else
    offer(":", commands)
    offer("", _G)
    offer("", native.ids "function")
    offer("", native.ids "noise")
    offer("", native.ids "noise_settings")
  end
  return found
end

return repl
