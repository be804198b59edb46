// A profile of the kernels, told in terms of the sources.
#pragma once

#include "explain/places.h"
#include "explain/profile.h"
#include "frontend/lower.h"

namespace tuff::explain {

class SourceCosts {
 public:
  /// The graph is ready to be lowered, and must outlive this.
  SourceCosts(const frontend::Game& game, const frontend::Subject& subject, int64_t seed, const EngineOptions& options);

  double secondsPerChunk() const { return seconds_; }
  /// Each of these is a list, with the costliest first.
  Report stages() const;
  Report functions(const std::string& rootName) const;
  Report lines() const;
  /// What became a constant, or proved to be of no use.
  Report folded() const;
  Report pruned(const WorldShape& shape) const;
  std::string graphviz() const;

 private:
  struct Part {
    std::optional<ir::Node> value;
    /// That of its costliest op, or if it has none of its first operand.
    std::optional<Stage> stage;
    Cost costliest;
    double ownSeconds = 0;
    /// With its operands', each shared evenly among its users.
    double totalSeconds = 0;
    bool isDropped = false;
  };

  void gatherCosts(const ir::Graph& function);
  void sumUpwards();
  Report row(frontend::SourceId id, double seconds) const;

  const frontend::CanonicalGraph& graph_;
  Profile profile_;
  std::vector<Part> parts_;
  double seconds_ = 0;
};

}  // namespace tuff::explain
