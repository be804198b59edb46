#pragma once

#include "explain/places.h"
#include "frontend/workspace.h"

namespace tuff::viewer {

/// The parts of a world that a person can point at: router fields, functions with ids, and a script's noises.
class Inspector {
 public:
  /// The first two must outlive it. `shown` is the density. Throws `InputError`, as does all that lowers.
  Inspector(frontend::Workspace& workspace, const frontend::World& world, frontend::SourceId shown,
            const std::string& shownName);

  std::vector<std::string> names() const;
  ir::Graph lower(const std::string& name) const;
  /// The value of each at a block, and each spline that counts there, with its curve.
  explain::Report inspect(Position block, int64_t seed);

 private:
  explain::Report describeSpline(frontend::SourceId id, const std::function<double(frontend::SourceId)>& valueOf,
                                 std::set<frontend::SourceId>& pending) const;

  frontend::Workspace& workspace_;
  const frontend::World& world_;
  frontend::CanonicalGraph graph_;
  std::vector<std::pair<std::string, frontend::SourceId>> named_;
  /// By node, the place among the results of `all_`.
  std::map<frontend::SourceId, size_t> places_;
  std::optional<ir::Graph> all_;
};

}  // namespace tuff::viewer
