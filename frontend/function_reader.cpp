#include "frontend/function_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

constexpr std::string_view kVanilla = "minecraft:";
/// Stands for a number that could not be read, and fails no comparison.
constexpr double kUnread = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> missingFields(const Schema& schema, const JsonCursor& object) {
  std::vector<std::string> missing;
  for (const Field& field : schema.fields) {
    if (!field.fallback && !object.find(field.key)) missing.emplace_back(field.key);
  }
  return missing;
}

std::string keysOf(const Schema& schema) {
  std::vector<std::string_view> keys;
  for (const Field& field : schema.fields) keys.push_back(field.key);
  return fmt::format("{}", fmt::join(keys, " and "));
}

std::string hintForMissing(const Schema& schema, const JsonCursor& object, const std::vector<std::string>& missing) {
  for (const Schema& other : schemas()) {
    if (other.name != schema.name || other.firstFormat == kNoFormat || !missingFields(other, object).empty()) continue;
    const char* names = other.fields.size() > 1 ? "are the names" : "is the name";
    return other.firstFormat >= kFormat26_3
               ? fmt::format("{} {} from 26.3; earlier games say {}", keysOf(other), names, keysOf(schema))
               : fmt::format("{} {} before 26.3; 'tuff export --game 26.3' upgrades a pack", keysOf(other), names);
  }
  for (const std::string& key : object->keys) {
    const bool isKnown = std::ranges::count(schema.fields, key, &Field::key) > 0;
    if (const std::string near = isKnown ? "" : suggest(key, missing); !near.empty())
      return fmt::format("there is a field '{}'; {}", key, near);
  }
  return "";
}

bool isOneNumber(const Field& field) {
  using enum Field::Kind;
  return std::ranges::count(std::array{Literal, Number, Height, Integer, Choice}, field.kind) > 0;
}

bool hasField(const JsonCursor& object, std::string_view key, Json::Kind kind) {
  const std::optional<JsonCursor> field = object.find(key);
  return field && field->is(kind);
}

void checkLimit(double constant, const JsonCursor& value) {
  if (value.isStrict() && std::abs(constant) > kMaxLiteral) {
    value.fail(fmt::format("the constant {} is beyond the game's limit of {}", constant, kMaxLiteral),
               "write it as a product of smaller constants");
  }
}

}  // namespace

SourceId FunctionReader::read(const JsonCursor& value) try { return function(value); } catch (const InputError& error) {
  if (!value.isStrict()) throw;
  return graph_.addFault(error);
}

SourceId FunctionReader::finish(SourceNode node, const Faults& faults, const JsonCursor& value) {
  if (!value.isStrict()) faults.raise();
  return faults.all.empty() ? graph_.add(std::move(node)) : graph_.addFault(InputError(faults.all), std::move(node));
}

SourceId FunctionReader::function(const JsonCursor& value) {
  switch (value->kind) {
    case Json::Kind::Node: return static_cast<SourceId>(value->number);
    case Json::Kind::Number:
      // A script's math.huge. The game has no literal for it.
      if (!value.isStrict() && std::isinf(game_.isBinary32 ? value->single : value->number)) {
        return graph_.add(
            {FunctionType::Invert, {constant(std::copysign(0.0, value->number), value)}, {}, {}, value.location()});
      }
      checkLimit(literal(value), value);
      return constant(literal(value), value);
    case Json::Kind::String:
      return graph_.add({.type = FunctionType::Reference, .name = readId(value), .location = value.location()});
    case Json::Kind::Object: return object(value);
    default: value.failExpecting("a density function: a number, an id or an object");
  }
}

SourceId FunctionReader::object(const JsonCursor& value) {
  if (!value.find("type") && value.find("value"))
    value.fail("missing field 'type'", "if a script's table holds a function, write its .value");
  const std::string type = readId(value["type"]);
  if (!type.starts_with(kVanilla)) {
    if (const std::optional<SourceId> custom = readCustom_(type, value)) return *custom;
    value["type"].fail(fmt::format("unknown density function type '{}'", type),
                       "it comes from a mod; describe it with df.define_type in a script, and add that to the sources");
  }
  const Schema& schema = schemaFor(type, value);
  SourceNode node{.type = schema.type, .location = value.location()};
  Faults faults;
  faults.attempt([&] {
    const std::vector<std::string> missing = missingFields(schema, value);
    if (missing.empty()) return;
    value.fail(fmt::format("{} is missing the field{} '{}'", schema.name, missing.size() > 1 ? "s" : "",
                           fmt::join(missing, "' and '")),
               hintForMissing(schema, value, missing));
  });
  if (schema.type == FunctionType::Spline && faults.all.empty()) return spline(value["spline"], /*isNested=*/false);
  for (const Field& field : schema.fields) {
    const size_t first = node.numbers.size();
    if (const std::optional<JsonCursor> given = value.find(field.key)) {
      if (faults.attempt([&] { readField(field, *given, node); }) && value.isStrict()) {
        for (std::string& objection : objectionsTo(field, std::span(node.numbers).subspan(first)))
          graph_.objections.push_back({given->location(), std::move(objection)});
      }
    } else if (field.fallback && field.kind == Field::Kind::Function) {
      node.operands.push_back(constant(*field.fallback, value));
    } else if (field.fallback) {
      node.numbers.push_back(*field.fallback);
    }
    if (isOneNumber(field) && node.numbers.size() == first) node.numbers.push_back(kUnread);
  }
  faults.attempt([&] { checkNode(node, value); }, [&] { checkClampInput(node, value); });
  return finish(std::move(node), faults, value);
}

void FunctionReader::checkNode(const SourceNode& node, const JsonCursor& value) const {
  using enum FunctionType;
  const std::vector<double>& numbers = node.numbers;
  if (node.type == Constant) checkLimit(numbers[0], value);
  if (node.type == IntervalSelect && hasField(value, "thresholds", Json::Kind::List) &&
      hasField(value, "functions", Json::Kind::List)) {
    const size_t thresholds = value["thresholds"]->items.size();
    if (const size_t functions = value["functions"]->items.size(); functions != thresholds + 1) {
      value["functions"].fail(
          fmt::format("{} thresholds need {} functions, and there are {}", thresholds, thresholds + 1, functions));
    }
  }
  if (node.type == Gradient && numbers[1] == numbers[2])
    value["to_coordinate"].fail("a gradient needs two different coordinates");
  if (node.type == Clamp && game_.isBinary32 && numbers[1] < numbers[0])
    value["max"].fail("from 26.3 the max of a clamp may not be below its min");
}

void FunctionReader::checkClampInput(const SourceNode& node, const JsonCursor& value) const {
  const bool needsWrapping = value.isStrict() && !game_.isAssumed && game_.format < kFormat26_2;
  if (node.type == FunctionType::Clamp && needsWrapping && hasField(value, "input", Json::Kind::String)) {
    value["input"].fail("before 26.2 the input of a clamp may not be a bare id",
                        R"(wrap it, as in {"type": "cache_once", "argument": ID})");
  }
}

bool FunctionReader::offers(const Schema& schema, const JsonCursor& object) const {
  if (!object.isStrict())
    return game_.isBinary32 || schema.firstFormat < kFormat26_3 || schema.firstFormat == kNoFormat;
  return game_.isAssumed ? schema.firstFormat <= game_.format : schema.isIn(game_.format);
}

const Schema& FunctionReader::schemaFor(const std::string& type, const JsonCursor& object) const {
  const auto fit = [&](const Schema& schema) {
    return std::ranges::count_if(schema.fields, [&](const Field& field) { return object.find(field.key).has_value(); });
  };
  const std::string_view name = std::string_view(type).substr(kVanilla.size());
  const Schema* best = nullptr;
  const Schema* elsewhere = nullptr;
  for (const Schema& schema : schemas()) {
    if (schema.name != name) continue;
    if (offers(schema, object) && (best == nullptr || fit(schema) > fit(*best))) best = &schema;
    if (schema.firstFormat != kNoFormat) elsewhere = &schema;
  }
  if (best != nullptr) return *best;

  if (elsewhere != nullptr) {
    const bool isTooNew = game_.format < elsewhere->firstFormat;
    object["type"].fail(
        fmt::format("game {} has no type '{}'", game_.name, name),
        fmt::format("it was {} in {}; {}", isTooNew ? "added" : "removed",
                    releaseOf(isTooNew ? elsewhere->firstFormat : elsewhere->lastFormat + 1),
                    object.isStrict() ? "--game chooses the version" : "begin the script with df.game \"26.3\""));
  }
  std::vector<std::string> known;
  for (const Schema& schema : schemas()) {
    if (offers(schema, object)) known.push_back(fmt::format("{}{}", kVanilla, schema.name));
  }
  object["type"].fail(fmt::format("unknown density function type '{}'", type), suggest(type, known));
}

void FunctionReader::readField(const Field& field, const JsonCursor& value, SourceNode& node) {
  switch (field.kind) {
    case Field::Kind::Function: return node.operands.push_back(read(value));
    case Field::Kind::Functions:
      for (const JsonCursor& item : value.list()) node.operands.push_back(read(item));
      return;
    case Field::Kind::Literal: return node.numbers.push_back(literal(value));
    case Field::Kind::Literals:
      return attemptForEach(value.list(), [&](const JsonCursor& item) { node.numbers.push_back(literal(item)); });
    case Field::Kind::Height:
    case Field::Kind::Number: return node.numbers.push_back(value.number(field.least, field.greatest));
    case Field::Kind::Integer:
      return node.numbers.push_back(
          value.integer(static_cast<int32_t>(field.least), static_cast<int32_t>(field.greatest)));
    case Field::Kind::Point:
      if (value.list().size() != 3) value.fail("a point is a list of x, y and z");
      return attemptForEach(
          value.list(), [&](const JsonCursor& item) { node.numbers.push_back(item.integer(INT32_MIN, INT32_MAX)); });
    case Field::Kind::Noise:
      if (value.is(Json::Kind::Object)) {
        value.fail("a noise cannot be written in place, because its id is what seeds it",
                   "put it in a file under worldgen/noise, and give its id here");
      }
      node.name = readId(value);
      node.nameLocation = std::make_shared<const Location>(value.location());
      return;
    case Field::Kind::Choice: return node.numbers.push_back(static_cast<double>(value.choice(field.choices)));
    case Field::Kind::Spline: return;
  }
}

SourceId FunctionReader::spline(const JsonCursor& value, bool isNested) {
  if (value.is(Json::Kind::Number)) {
    const SourceId number = constant(value.single(), value);
    // From 26.3 a spline that is a number does not count as a literal.
    return isNested || game_.format < kFormat26_3
               ? number
               : graph_.add({FunctionType::CacheOnce, {number}, {}, {}, value.location()});
  }
  if (isNested && value.is(Json::Kind::Node)) {
    // A script may give any function as a point's value. The game needs a spline there: the line of slope 1 over it.
    const SourceId id = function(value);
    if (graph_[id].type == FunctionType::Spline) return id;
    return graph_.add({FunctionType::Spline, {id, constant(0, value)}, {0, 1}, {}, value.location()});
  }
  if (!value.is(Json::Kind::Object))
    value.failExpecting("a spline: a number, or an object with a coordinate and points");
  SourceNode node{.type = FunctionType::Spline, .location = value.location()};
  Faults faults;
  const auto readPoint = [&](const JsonCursor& point) {
    faults.attempt([&] { node.numbers.push_back(point["location"].single()); },
                   [&] { node.numbers.push_back(point["derivative"].single()); },
                   [&] { node.operands.push_back(spline(point["value"], /*isNested=*/true)); });
  };
  faults.attempt([&] { node.operands.push_back(read(value["coordinate"])); },
                 [&] {
                   std::ranges::for_each(value["points"].list(), readPoint);
                   if (value["points"]->items.empty()) value["points"].fail("a spline needs at least one point");
                 });
  return finish(std::move(node), faults, value);
}

}  // namespace tuff::frontend
