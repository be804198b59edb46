#pragma once

#include <map>
#include <vector>

#include "frontend/game.h"
#include "frontend/resources.h"
#include "frontend/source_graph.h"

namespace tuff::frontend {

/// Binds references, reading each file once however often it is named.
class Linker {
 public:
  Linker(SourceGraph& graph, Resources& resources, const Game& game)
      : graph_(graph), resources_(resources), game_(game) {}

  /// The nodes that `roots` reach, each after its operands. Throws `InputError` for an undefined id or a cycle.
  std::vector<SourceId> link(std::span<const SourceId> roots);

 private:
  void bind(SourceNode& reference);
  [[noreturn]] void reportCycle(std::span<const SourceId> order, SourceId last) const;

  SourceGraph& graph_;
  Resources& resources_;
  const Game& game_;
  std::map<std::string, SourceId> functions_;
};

}  // namespace tuff::frontend
