#pragma once

#include <functional>

#include "frontend/json.h"
#include "frontend/schema.h"

namespace tuff::frontend {

/// Builds a function of a type that is not vanilla's from its object, or gives nothing if the type is unknown.
using CustomReader = std::function<std::optional<SourceId>(const std::string& type, const JsonCursor& object)>;

/// Adds to a graph the functions that values spell out. References are left unlinked.
class FunctionReader {
 public:
  FunctionReader(SourceGraph& graph, const Game& game, CustomReader readCustom)
      : graph_(graph), game_(game), readCustom_(std::move(readCustom)) {}

  /// A fault in JSON becomes an `Invalid` node. One in a script's table throws `InputError`.
  SourceId read(const JsonCursor& value);

 private:
  SourceId finish(SourceNode node, const Faults& faults, const JsonCursor& value);
  SourceId function(const JsonCursor& value);
  SourceId object(const JsonCursor& value);
  SourceId spline(const JsonCursor& value, bool isNested);
  SourceId constant(double number, const JsonCursor& value) {
    return graph_.add({.numbers = {number}, .location = value.location()});
  }
  double literal(const JsonCursor& value) const { return game_.isBinary32 ? value.single() : value.number(); }
  void readField(const Field& field, const JsonCursor& value, SourceNode& node);
  void checkNode(const SourceNode& node, const JsonCursor& value) const;
  void checkClampInput(const SourceNode& node, const JsonCursor& value) const;
  const Schema& schemaFor(const std::string& type, const JsonCursor& object) const;
  bool offers(const Schema& schema, const JsonCursor& object) const;

  SourceGraph& graph_;
  const Game& game_;
  CustomReader readCustom_;
};

}  // namespace tuff::frontend
