#pragma once

#include <map>
#include "ir/graph.h"
#include "jit/function.h"
#include "jit/probe.h"

namespace tuff::jit {

/// What the stages of one program share while they are emitted.
struct Linkage {
  Unit unit;
  /// Gains the noise stacks, the images and the scratch memory that the stages need.
  Program& program;
  ir::Interpolation interpolation;
  /// The first buffers, which keep their contents between kernels.
  size_t reservedBuffers = 0;
  Probe* probe = nullptr;
  /// By stack, the place of its first layer in `Frame::layers`.
  std::map<uint64_t, size_t> firstLayers;
  size_t layerCount = 0;

  /// Those of a node, among all the program's.
  Value layersOf(const ir::Graph& stage, const ir::Node& node, const Array& all);
  int64_t imageOf(const ir::Graph& stage, const ir::Node& node);
};

}  // namespace tuff::jit
