-- Lua calls no metamethod for `y == 64`, so before a script is compiled each `a == b` in it becomes a call.
-- It calls none for a test of truth either, so the operands of `if`, `and`, `or` and `not` go through one too.
local equality = {}

---@param words string
---@return table<string, boolean>
local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

-- What an operand of a comparison cannot reach across, besides brackets.
local DIVIDERS = set_of "and or , ; = :: then else elseif until return while in local for repeat goto break"
local OPENERS = set_of "( [ { function if do"
local CLOSERS = set_of ") ] } end"
local COMPARISONS = set_of "== ~= < > <= >="
local TESTS = set_of "and or then"
local LITERALS = set_of "nil true false ..."
local CALLS = { ["=="] = " __tuff_eq(", ["~="] = " __tuff_ne(" }

---The end of the string that starts at `start`.
---@param text string
---@param start integer
---@return integer?
local function end_of_string(text, start)
  local level = text:match("^%[(=*)%[", start)
  if level then
    return (select(2, text:find("]" .. level .. "]", start, true)))
  end
  local quote = text:match("^[\"']", start)
  local at = quote and text:find("[\\" .. quote .. "]", start + 1)
  while at and text:sub(at, at) == "\\" do
    at = text:find("[\\" .. quote .. "]", at + 2)
  end
  return at
end

---The end of the token or comment that starts at `start`, and its kind. The text is known to be valid Lua.
---@param text string
---@param start integer
---@return integer, string
local function scan(text, start)
  if text:sub(start, start + 1) == "--" then
    local is_long = text:find("^%[=*%[", start + 2)
    return is_long and end_of_string(text, start + 2) or text:match("^[^\r\n]*()", start) - 1, "comment"
  end
  local finish = end_of_string(text, start)
  if finish then
    return finish, "string"
  elseif text:find("^%.?%d", start) then
    local exponent = text:find("^0[xX]", start) and "[pP]" or "[eE]"
    local after = text:match("^[%w.]*" .. exponent .. "[-+]%d+()", start) or text:match("^[%w.]*()", start)
    return after - 1, "literal"
  end
  local token = text:match("^[%a_][%w_]*", start)
    or text:match("^%.+", start)
    or text:match("^[=~<>]=", start)
    or text:match("^([<>:/])%1", start) and text:sub(start, start + 1)
    or text:sub(start, start)
  local is_name = token:find "^[%a_]" and not (DIVIDERS[token] or OPENERS[token] or CLOSERS[token] or token == "not")
  return start + #token - 1, LITERALS[token] and "literal" or is_name and "name" or token
end

---@class tuff.Level The expression being read inside one pair of brackets, or in one block.
---@field start? integer The piece that it starts with.
---@field in_call? boolean Whether a call is open, with a right operand being read.
---@field is_boolean? boolean Whether it is a comparison.
---@field is_argument? boolean Whether the brackets are a table that is being passed to a function.

---The same program, with the same line numbers, in which comparisons and tests go through the names `__tuff_*`.
---@param text string
---@return string
function equality.guard(text)
  ---@type string[], tuff.Level[]
  local pieces, levels = {}, { {} }
  local last_token = 0
  -- Whether the last token ended an operand, and whether a call could follow it.
  local after_operand, after_callable = false, false

  ---@param level tuff.Level
  local function close_call(level)
    if level.in_call then
      pieces[last_token], level.in_call = pieces[last_token] .. ")", false
    end
  end

  local at = 1
  while text:find("%S", at) do
    local start = text:find("%S", at) --[[@as integer]]
    local finish, kind = scan(text, start)
    pieces[#pieces + 1] = text:sub(at, start - 1)
    pieces[#pieces + 1] = text:sub(start, finish)
    at = finish + 1

    if kind ~= "comment" then
      local level = levels[#levels]
      local is_argument = after_callable and (kind == "(" or kind == "{" or kind == "string")
      local starts_statement = after_operand
        and not is_argument
        and (kind == "name" or kind == "(" or kind == "function")
      if DIVIDERS[kind] or CLOSERS[kind] or kind == "if" or kind == "do" or starts_statement then
        close_call(level)
        if TESTS[kind] and not level.is_boolean then
          pieces[level.start] = " __tuff_if(" .. pieces[level.start]
          pieces[last_token] = pieces[last_token] .. ")"
        end
        level.start, level.is_boolean = nil, false
      end
      -- The first keeps an added bracket from being called. The second works because only `^` binds tighter than `not`.
      local replacement = starts_statement and kind == "(" and ";(" or kind == "not" and "not __tuff_not^ "
      pieces[#pieces] = replacement or pieces[#pieces]

      if COMPARISONS[kind] then
        close_call(level)
        level.is_boolean = true
        if CALLS[kind] then
          pieces[level.start], pieces[#pieces], level.in_call = CALLS[kind] .. pieces[level.start], ",", true
        end
      elseif CLOSERS[kind] then
        is_argument = table.remove(levels).is_argument
      elseif not DIVIDERS[kind] then
        level.start = level.start or #pieces
        levels[#levels + 1] = OPENERS[kind] and { is_argument = is_argument } or nil
      end
      after_callable = kind == "name" or kind == ")" or kind == "]" or (is_argument and not OPENERS[kind])
      after_operand = after_callable or CLOSERS[kind] or kind == "literal" or kind == "string"
      last_token = #pieces
    end
  end
  close_call(levels[1])
  return table.concat(pieces) .. text:sub(at)
end

return equality
