-- Typed arithmetic that goes to the IR op for op, with the same meaning in every game. The library is built of it.
local native = require "tuff.native"

local terms = {}

---@alias tuff.TermType "bool"|"i32"|"f32"|"f64"

---On integers, `+`, `*`, `~` and `>>` work on 32 bits. A number beside a term takes its type.
---@class tuff.Term
---@field id integer
---@field type tuff.TermType
---@operator add(tuff.Term|number): tuff.Term
---@operator sub(tuff.Term|number): tuff.Term
---@operator mul(tuff.Term|number): tuff.Term
---@operator div(tuff.Term|number): tuff.Term
---@operator bxor(tuff.Term|number): tuff.Term
---@operator shr(number): tuff.Term
---@operator band(tuff.Term): tuff.Term
---@operator bor(tuff.Term): tuff.Term
---@operator unm: tuff.Term
---@operator bnot: tuff.Term
local Term = {}
Term.__index = Term

---@param op string
---@param type tuff.TermType
---@param detail? number|string
---@param ... integer|tuff.Function
---@return tuff.Term
local function make(op, type, detail, ...)
  return setmetatable({ id = native.term(op, type, detail, ...), type = type }, Term)
end

---A term, a number or a density function, as a term of the given type.
---@param value any
---@param wanted tuff.TermType
---@return tuff.Term
function terms.of(value, wanted)
  if type(value) == "number" then
    return make("const", wanted, wanted == "i32" and (value + 0x80000000 & 0xffffffff) - 0x80000000 or value)
  elseif getmetatable(value) ~= Term then
    return make("convert", wanted, nil, native.read(value))
  end
  return value.type == wanted and value or make("convert", wanted, nil, value.id)
end

---@param a any
---@param b any
---@return tuff.Term, tuff.Term
local function alike(a, b)
  local common = getmetatable(a) == Term and a.type or b.type
  return terms.of(a, common), terms.of(b, common)
end

---@param op string
---@param integer_op? string
---@param result? tuff.TermType
---@return fun(a: tuff.Term|number, b: tuff.Term|number): tuff.Term
local function binary(op, integer_op, result)
  return function(a, b)
    local first, second = alike(a, b)
    return make(first.type == "i32" and integer_op or op, result or first.type, nil, first.id, second.id)
  end
end

---@param op string
---@param result? tuff.TermType
---@return fun(a: tuff.Term): tuff.Term
local function unary(op, result)
  return function(a)
    return make(op, result or a.type, nil, a.id)
  end
end

Term.__add, Term.__mul = binary("add", "int_add"), binary("mul", "int_mul")
Term.__sub, Term.__div = binary "sub", binary "div"
Term.__bxor, Term.__shr = binary "xor", binary "shift_right"
Term.__band, Term.__bor, Term.__bnot = binary "and", binary "or", unary "not"
Term.__unm = unary "neg"
Term.min, Term.max = binary "lesser", binary "greater"
Term.below = binary("less", nil, "bool")
Term.abs, Term.sqrt, Term.square = unary "abs", unary "sqrt", unary "square"
Term.floor, Term.fraction = unary "floor", unary "fraction"
---The floor, modulo 2^32.
Term.word = unary("word", "i32")
Term.to = terms.of
---Marks a distance that is about to be added to a coordinate, and that binary32 holds, for `terms.separate`.
Term.as_drift = unary "cache"

---This times `factor`, plus `addend` if there is one. In binary32 that is a single step, which rounds once.
---@param factor tuff.Term|number
---@param addend? tuff.Term|number
---@return tuff.Term
function Term:mul_add(factor, addend)
  if not addend or self.type ~= "f32" then
    return addend and self * factor + addend or self * factor
  end
  return make("mul_add", "f32", nil, self.id, terms.of(factor, "f32").id, terms.of(addend, "f32").id)
end

---@param least number
---@param greatest number
---@return tuff.Term
function Term:clamp(least, greatest)
  return self:max(least):min(greatest)
end

---Where this holds `yes`, and elsewhere `no`. At least one must be a term.
---@param yes tuff.Term|number
---@param no tuff.Term|number
---@return tuff.Term
function Term:choose(yes, no)
  local first, second = alike(yes, no)
  return make("select", first.type, nil, self.id, first.id, second.id)
end

---Makes a density function of it. A range is enforced, and is then all that pruning knows of it.
---@param name string What the author called, for messages.
---@param least? number
---@param greatest? number
---@return tuff.Function
function Term:finish(name, least, greatest)
  if not least or not greatest then
    return native.finish_term(name, self.id, -math.huge, math.huge)
  end
  local low, high = terms.of(least, self.type), terms.of(greatest, self.type)
  local bounded = make("bounded", self.type, nil, self.id, low.id, high.id)
  return native.finish_term(name, bounded.id, least, greatest)
end

---@alias tuff.Point table<string, tuff.Term>

---The position that is being sampled, in binary64 whatever the game.
---@return tuff.Point
function terms.position()
  return { x = make("x", "f64"), y = make("y", "f64"), z = make("z", "f64") }
end

---@class tuff.Drift
---@field distance tuff.Term In binary32.
---@field factor tuff.Term A constant in binary64, which is 0 if the coordinate does not drift.

---A coordinate without the distances that `as_drift` has marked, and those.
---@param axis string
---@return tuff.Term, tuff.Drift
function terms.separate(axis)
  return make(axis, "f64", "steady"), { distance = make(axis, "f32", "drift"), factor = make(axis, "f64", "factor") }
end

---A density function at other coordinates. Those left out stay.
---@param f tuff.Operand
---@param point tuff.Point
---@return tuff.Function
function terms.moved(f, point)
  local own = terms.position()
  return native.moved(native.read(f), (point.x or own.x).id, (point.y or own.y).id, (point.z or own.z).id)
end

---32 bits that follow from an id and the world's seed.
---@param id string
---@return tuff.Term
function terms.seed(id)
  return make("seed", "i32", id)
end

---@param image string From `native.load_image`.
---@param place tuff.Term
---@return tuff.Term
function terms.lookup(image, place)
  return make("lookup", "f32", image, place.id)
end

---The same function under the name that the author called.
---@param name string
---@param f tuff.Operand
---@return tuff.Function
function terms.named(name, f)
  return terms.of(f, native.is_binary32() and "f32" or "f64"):finish(name)
end

return terms
