#include "frontend/function_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include <cmath>

#include "frontend/resource_id.h"
#include "frontend/schema.h"

namespace tuff::frontend {
namespace {

constexpr std::string_view kVanilla = "minecraft:";

class Reader {
 public:
  Reader(SourceGraph& graph, const Game& game) : graph_(graph), game_(game) {}

  SourceId function(const JsonCursor& value) {
    switch (value->kind) {
      case Json::Kind::Node: return static_cast<SourceId>(value->number);
      case Json::Kind::Number:
        // A script's math.huge. The game has no literal for it.
        if (std::isinf(value->number)) {
          return graph_.add({FunctionType::Invert, {constant(1 / value->number, value)}, {}, {}, value.location()});
        }
        return constant(literal(value), value);
      case Json::Kind::String:
        return graph_.add({.type = FunctionType::Reference, .name = readId(value), .location = value.location()});
      case Json::Kind::Object: return object(value);
      default: value.failExpecting("a density function: a number, an id or an object");
    }
  }

 private:
  static double literal(const JsonCursor& value) {
    if (value.isStrict() && std::abs(value.number()) > kMaxLiteral) {
      value.fail(fmt::format("the constant {} is beyond the game's limit of {}", value.number(), kMaxLiteral),
                 "write it as a product of smaller constants");
    }
    return value.number();
  }

  SourceId constant(double number, const JsonCursor& value) {
    return graph_.add({.numbers = {number}, .location = value.location()});
  }
  bool obeysVersion(const JsonCursor& value) const { return value.isStrict() && !game_.isAssumed; }

  SourceId object(const JsonCursor& value) {
    const Schema& schema = schemaOf(value["type"]);
    requireFields(schema, value);
    if (schema.type == FunctionType::Spline) return spline(value["spline"], /*isNested=*/false);
    SourceNode node{.type = schema.type, .location = value.location()};
    for (const Field& field : schema.fields) read(field, value[field.key], node);

    if (node.type == FunctionType::IntervalSelect && node.operands.size() != node.numbers.size() + 2) {
      value["functions"].fail(fmt::format("{} thresholds need {} functions, and there are {}", node.numbers.size(),
                                          node.numbers.size() + 1, node.operands.size() - 1));
    }
    if (node.type == FunctionType::Clamp && obeysVersion(value) && game_.format < kFormat26_2 &&
        value["input"].is(Json::Kind::String)) {
      value["input"].fail("before 26.2 the input of a clamp may not be a bare id",
                          R"(wrap it, as in {"type": "cache_once", "argument": ID})");
    }
    return graph_.add(std::move(node));
  }

  const Schema& schemaOf(const JsonCursor& type) const {
    const std::string id = readId(type);
    const auto isOffered = [&](const Schema& schema) { return !type.isStrict() || schema.firstFormat != kNoFormat; };
    const std::string_view name = id.starts_with(kVanilla) ? std::string_view(id).substr(kVanilla.size()) : "";
    const auto found = std::ranges::find(schemas(), name, &Schema::name);
    if (found != schemas().end() && isOffered(*found)) {
      requireAvailable(*found, type);
      return *found;
    }
    std::vector<std::string> known;
    for (const Schema& schema : schemas()) {
      if (isOffered(schema)) known.push_back(fmt::format("{}{}", kVanilla, schema.name));
    }
    type.fail(fmt::format("unknown density function type '{}'", id),
              id.starts_with(kVanilla)
                  ? suggest(id, known)
                  : "this type comes from a mod; override the file with a later pack that uses vanilla types");
  }

  void requireAvailable(const Schema& schema, const JsonCursor& type) const {
    if (!obeysVersion(type) || (schema.firstFormat <= game_.format && game_.format <= schema.lastFormat)) return;
    const bool isTooNew = game_.format < schema.firstFormat;
    type.fail(fmt::format("game {} has no type '{}'", releaseOf(game_.format), schema.name),
              fmt::format("it was {} in {}; --game chooses the version", isTooNew ? "added" : "removed",
                          releaseOf(isTooNew ? schema.firstFormat : schema.lastFormat + 1)));
  }

  static void requireFields(const Schema& schema, const JsonCursor& value) {
    std::vector<std::string_view> missing;
    std::vector<std::string> unknown = value->keys;
    for (const Field& field : schema.fields) {
      if (!value.find(field.key)) missing.push_back(field.key);
      std::erase(unknown, field.key);
    }
    if (missing.empty()) return;

    std::string hint;
    for (const std::string& key : unknown) {
      if (key == "left" || key == "right" ||
          (missing[0] == "argument" && (key == "input" || key == "value" || key == "noise"))) {
        hint = fmt::format("{} from 26.3; earlier games say {}",
                           key == "left" || key == "right" ? "left and right are the names" : key + " is the name",
                           fmt::join(missing, " and "));
      } else if (const std::vector<std::string> wanted(missing.begin(), missing.end());
                 hint.empty() && !suggest(key, wanted).empty()) {
        hint = fmt::format("there is a field '{}'; {}", key, suggest(key, wanted));
      }
    }
    value.fail(fmt::format("{} is missing the field{} '{}'", schema.name, missing.size() > 1 ? "s" : "",
                           fmt::join(missing, "' and '")),
               hint);
  }

  void read(const Field& field, const JsonCursor& value, SourceNode& node) {
    switch (field.kind) {
      case Field::Kind::Function: return node.operands.push_back(function(value));
      case Field::Kind::Functions:
        for (const JsonCursor& item : value.list()) node.operands.push_back(function(item));
        return;
      case Field::Kind::Literal: return node.numbers.push_back(literal(value));
      case Field::Kind::Number: return node.numbers.push_back(value.number(field.least, field.greatest));
      case Field::Kind::Integer:
        return node.numbers.push_back(
            value.integer(static_cast<int32_t>(field.least), static_cast<int32_t>(field.greatest)));
      case Field::Kind::Numbers:
        for (const JsonCursor& item : value.list()) node.numbers.push_back(item.number());
        return;
      case Field::Kind::Noise:
        if (value.is(Json::Kind::Object)) {
          value.fail("a noise cannot be written in place, because its id is what seeds it",
                     "put it in a file under worldgen/noise, and give its id here");
        }
        node.name = readId(value);
        return;
      case Field::Kind::Rarity:
        if (value.string() != "type_1" && value.string() != "type_2") {
          value.fail(fmt::format("expected 'type_1' or 'type_2', found '{}'", value.string()));
        }
        return node.numbers.push_back(value.string() == "type_1" ? 1 : 2);
      case Field::Kind::Spline: return;
    }
  }

  SourceId spline(const JsonCursor& value, bool isNested) {
    if (value.is(Json::Kind::Number)) return constant(value.single(), value);
    if (isNested && value.is(Json::Kind::Node)) return asSpline(function(value), value);
    if (!value.is(Json::Kind::Object)) {
      value.failExpecting("a spline: a number, or an object with a coordinate and points");
    }
    SourceNode node{
        .type = FunctionType::Spline, .operands = {function(value["coordinate"])}, .location = value.location()};
    for (const JsonCursor& point : value["points"].list()) {
      node.numbers.push_back(point["location"].single());
      node.numbers.push_back(point["derivative"].single());
      node.operands.push_back(spline(point["value"], /*isNested=*/true));
    }
    if (node.numbers.empty()) value["points"].fail("a spline needs at least one point");
    return graph_.add(std::move(node));
  }

  /// A script may give any function as a point's value. The game needs a spline there: the line of slope 1 over it.
  SourceId asSpline(SourceId id, const JsonCursor& value) {
    if (graph_[id].type == FunctionType::Spline) return id;
    return graph_.add({.type = FunctionType::Spline,
                       .operands = {id, constant(0, value)},
                       .numbers = {0, 1},
                       .location = value.location()});
  }

  SourceGraph& graph_;
  const Game& game_;
};

}  // namespace

SourceId readFunction(SourceGraph& graph, const Game& game, const JsonCursor& value) {
  return Reader(graph, game).function(value);
}

}  // namespace tuff::frontend
