#include "ir/analysis.h"

#include <algorithm>

#include "ir/formulas/end_islands.h"
#include "ir/formulas/perlin.h"
#include "ir/number.h"

namespace tuff::ir {
namespace {

constexpr Range kWild{-kInfinity, kInfinity, 1};

Range toRange(const Bounds<Number>& bounds) {
  return bounds.wild.value() != 0 ? kWild : Range{bounds.lo.value(), bounds.hi.value(), 0};
}

Bounds<Number> toBounds(const Node& node) {
  // A constant keeps its value even if it is wild, because min and max read their declared end from it.
  if (const auto constant = node.constant()) return bounds::exactly(Number(node.type, *constant));
  return {{node.type, node.range.lo}, {node.type, node.range.hi}, {Type::Bool, node.range.wild}};
}

std::vector<Bounds<Number>> operandBounds(const Graph& graph, const Node& node) {
  std::vector<Bounds<Number>> operands;
  operands.reserve(node.operands.size());
  for (Id operand : node.operands) operands.push_back(toBounds(graph[operand]));
  return operands;
}

/// Summing the layers' bounds in the layers' own order and rounding bounds their sum.
Range rangeOfPerlin(const Graph& graph, const Node& node) {
  if (!hasOrdinaryCoordinates(graph, node)) return kWild;
  double reach = 0;
  for (const NoiseLayer& layer : graph.tables().stacks[node.attribute].layers) reach = addReach(reach, layer);
  // In binary32 the slack of the bounds on a layer covers the rounding, and this the underflow.
  if (node.type == Type::F32) reach = toF32(reach + 0x1p-120);
  return reach <= bounds::tameLimit(node.type) ? Range{-reach, reach, 0} : kWild;
}

/// The central cone is NaN where the squared distance overflows, which the coordinates' ranges allow.
Range rangeOfIslands(const Graph& graph, const Node& node) {
  constexpr double kNoOverflow = 8 * 32767;
  const auto isNear = [&](Id id) { return graph[id].range.lo >= -kNoOverflow && graph[id].range.hi <= kNoOverflow; };
  return isNear(node.operands[1]) && isNear(node.operands[2]) ? Range{kIslandsLowest, kIslandsHighest, 0} : kWild;
}

/// A mix a + t * (b - a) lies between a and b. With t at most 1 - 2^-13, the two roundings cannot carry the second term
/// past b - a, and rounding the sum cannot carry it past b, which is itself a floating-point number.
Range rangeOfInterpolation(const Interpolation& how, const Node& operand) {
  if (how.order != MixOrder::Stepped) return operand.range;
  return toRange(bounds::withDrift(toBounds(operand), Number(operand.type, how.cell.height)));
}

bool hasOrdinaryPlane(const Graph& graph, const Node& node) {
  return std::ranges::all_of(std::span(node.operands).subspan(1),
                             [&](Id id) { return graph[id].range.lo > -0x1p30 && graph[id].range.hi < 0x1p30; });
}

Range rangeOfSearch(const Descent& descent, const Range& upperBound) {
  // Beyond these the start wraps, and may come out anywhere.
  const bool startsBelowBound = upperBound.lo >= INT32_MIN / 2 && upperBound.hi <= INT32_MAX / 2;
  const double top = startsBelowBound ? searchStart(upperBound.hi, descent.step) : INT32_MAX;
  return {static_cast<double>(descent.bottom), std::max<double>(descent.bottom, top), 0};
}

}  // namespace

Axes axesOf(const Graph& graph, const Node& node) {
  if (node.op == Op::TopSurface) return graph[node.operands[0]].axes | (graph[node.operands[1]].axes & kAxesXZ);
  Axes axes = infoOf(node.op).axes;
  for (Id operand : node.operands) axes |= graph[operand].axes;
  return axes;
}

Range rangeOf(const Graph& graph, const Node& node) {
  const Tables& tables = graph.tables();
  switch (node.op) {
    case Op::Spline:
      return toRange(bounds::ofSpline<Number>(tables.splines[node.attribute], operandBounds(graph, node)));
    case Op::Perlin: return rangeOfPerlin(graph, node);
    case Op::Lookup: return {tables.images[node.attribute]->least, tables.images[node.attribute]->greatest, 0};
    case Op::EndIslands: return rangeOfIslands(graph, node);
    case Op::OuterIslands:
      return graph[node.operands[1]].isTame() && graph[node.operands[2]].isTame()
                 ? Range{kIslandsLowest, kIslandsHighest, 0}
                 : kWild;
      // Each of three corners adds at most 70 * 0.5^4 * sqrt(2) * sqrt(0.5).
    case Op::Simplex: return hasOrdinaryPlane(graph, node) ? Range{-14, 14, 0} : kWild;
    case Op::Interpolated: return rangeOfInterpolation(tables.interpolations[node.attribute], graph[node.operands[0]]);
    case Op::TopSurface: return rangeOfSearch(tables.descents[node.attribute], graph[node.operands[0]].range);
    case Op::Search: return rangeOfSearch(tables.searches[node.attribute].descent, graph[node.operands[1]].range);
    default: break;
  }
  switch (node.kind()) {
    case OpKind::Constant: return toRange(toBounds(node));

    case OpKind::Port: return node.range;
    case OpKind::Marker: return graph[node.operands[0]].range;
    default:
      if (node.type == Type::I32) return {INT32_MIN, INT32_MAX, 0};
      return toRange(bounds::ofPure<Number>(node.op, node.type, operandBounds(graph, node)));
  }
}

double addReach(double reach, const NoiseLayer& layer) {
  const double bound = layer.slopeAxis >= 0 ? kPerlinSlopeBound : layer.smear != 0 ? kSmearedPerlinBound : kPerlinBound;
  return addLayer(reach, bound, abs(layer.amplitude), layer.weight);
}

bool isColumnPerlin(const Graph& stage, const Node& node) {
  const auto isPerColumn = [&](Id id) { return stage[id].op == Op::ColumnInput || stage[id].op == Op::Constant; };
  return node.op == Op::Perlin && isPerColumn(node.operands[1]) && stage[node.operands[2]].op == Op::RowInput &&
         isPerColumn(node.operands[3]) && stage.tables().stacks[node.attribute].layers[0].slopeAxis < 0 &&
         hasOrdinaryCoordinates(stage, node);
}

bool hasOrdinaryCoordinates(const Graph& graph, const Node& perlin) {
  double reach = 0;
  for (Id coordinate : std::span(perlin.operands).subspan(1)) {
    reach = std::max({reach, -graph[coordinate].range.lo, graph[coordinate].range.hi});
  }
  return std::ranges::all_of(graph.tables().stacks[perlin.attribute].layers, [&](const NoiseLayer& layer) {
    return std::ranges::all_of(layer.frequencies,
                               [&](double frequency) { return reach * abs(frequency) <= kOrdinaryCoordinate; });
  });
}

bool readsChunk(const Graph& graph) {
  return std::ranges::any_of(graph.ids(),
                             [&](Id id) { return graph[id].op == Op::ChunkX || graph[id].op == Op::ChunkZ; });
}

std::vector<bool> dependsOn(const Graph& graph, OpKind kind) {
  std::vector<bool> depends(graph.size());
  for (Id id : graph.ids()) {
    depends[id] =
        graph[id].kind() == kind || std::ranges::any_of(graph[id].operands, [&](Id in) { return bool{depends[in]}; });
  }
  return depends;
}

}  // namespace tuff::ir
