#include "frontend/source_graph.h"

namespace tuff::frontend {
namespace {

ir::Axes ownAxes(const SourceNode& node) {
  using enum FunctionType;
  switch (node.type) {
    case Noise:
    case ShiftedNoise: return (node.numbers[0] != 0 ? ir::kAxesXZ : 0) | (node.numbers[1] != 0 ? ir::kAxisY : 0);
    case Term: return ir::infoOf(static_cast<ir::Op>(node.numbers[kTermOp])).axes;
    case BlockX: return ir::kAxisX;
    case YClampedGradient: return ir::kAxisY;
    case BlockZ: return ir::kAxisZ;
    case Gradient: return 1 << static_cast<int>(node.numbers[0]);
    case ShiftA:
    case ShiftB:
    case EndIslands:
    case EndOuterIslands:
    case BlendAlpha:
    case BlendOffset: return ir::kAxesXZ;
    case Shift:
    case WeirdScaledSampler:
    case OldBlendedNoise:
    case DistanceToPoint:
    case Beardifier: return ir::kAxesXYZ;
    default: return 0;
  }
}

}  // namespace

ir::Axes axesOf(const SourceNode& node, std::span<const ir::Axes> operands) {
  using enum FunctionType;
  ir::Axes axes = ownAxes(node);
  if (node.type == At || node.type == Warp) {
    for (int axis = 0; axis < 3; ++axis) axes |= (operands[0] >> axis & 1) != 0 ? operands[1 + axis] : 0;
    return axes;
  }
  for (ir::Axes operand : operands) axes |= operand;
  if (node.type == Slice) return axes & ~(1 << static_cast<int>(node.numbers[0]));
  return node.type == FindTopSurface || node.type == FlatCache ? axes & ir::kAxesXZ : axes;
}

bool readsY(const SourceNode& node) {
  return (ownAxes(node) & ir::kAxisY) != 0 && node.type != FunctionType::Beardifier;
}

}  // namespace tuff::frontend
