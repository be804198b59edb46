#pragma once

#include <span>
#include <vector>

#include "frontend/declared_range.h"
#include "ir/builder.h"

namespace tuff::frontend {

/// Lowers source nodes to IR. References vanish, and the IR's hash-consing merges whatever is equal in structure,
/// wherever and in whichever language it was written.
class Lowering {
 public:
  Lowering(const SourceGraph& source, Noises& noises, ir::Interpolation interpolation)
      : source_(source), noises_(noises), interpolation_(interpolation) {}

  /// Lowers the nodes of `Linker::link`, and returns the value of the last.
  ir::Value lower(std::span<const SourceId> order);
  ir::Builder& builder() { return builder_; }

 private:
  ir::Value lowerNode(const SourceNode& node, std::span<const ir::Value> in, std::span<const Declared> declared);
  ir::Value block(ir::Op axis) { return builder_.coordinate(axis).to(ir::Type::F64); }
  ir::Value scaled(ir::Op axis, double scale);
  ir::Value sample(const SourceNode& node, ir::Value x, ir::Value y, ir::Value z);
  ir::Value sampleAt(const SourceNode& node, std::span<const ir::Value> in);
  ir::Value sampleByRarity(const SourceNode& node, ir::Value rarity);
  ir::Value blendedNoise(std::span<const double> numbers);
  ir::Value spline(std::span<const double> numbers, std::span<const ir::Value> in);

  const SourceGraph& source_;
  Noises& noises_;
  ir::Interpolation interpolation_;
  ir::Builder builder_{ir::Graph(), ir::Folding::Off};
  std::vector<ir::Value> values_;
  std::vector<Declared> declared_;
};

}  // namespace tuff::frontend
