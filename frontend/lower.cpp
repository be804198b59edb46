#include "frontend/lower.h"

#include <fmt/format.h>

#include "frontend/input_limits.h"
#include "ir/passes/substitute.h"

namespace tuff::frontend {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

/// The first branch whose threshold exceeds the input, or else the last.
Value selectInterval(Value input, std::span<const double> thresholds, std::span<const Value> branches) {
  Value chosen = branches.back();
  for (size_t i = thresholds.size(); i-- > 0;) chosen = select(input < thresholds[i], branches[i], chosen);
  return chosen;
}

Value clampAsWritten(Value input, double low, double high) {
  return low <= high ? clamp(input, low, high) : select(input < low, low, lesser(input.like(high), input));
}

Value extremum(Op op, Value a, Value b, double declaredEnd) { return Value::apply(op, {a, b, a.like(declaredEnd)}); }

}  // namespace

Value Lowering::lower(std::span<const SourceId> order) {
  values_.resize(source_.size());
  declared_.resize(source_.size());
  for (SourceId id : order) {
    std::vector<Value> operands;
    std::vector<Declared> ranges;
    for (SourceId operand : source_[id].operands) {
      operands.push_back(values_[operand]);
      ranges.push_back(declared_[operand]);
    }
    declared_[id] = declaredRange(source_[id], ranges, noises_);
    values_[id] = lowerNode(source_[id], operands, ranges);
  }
  return values_[order.back()];
}

Value Lowering::lowerNode(const SourceNode& node, std::span<const Value> in, std::span<const Declared> declared) {
  using enum FunctionType;
  const std::vector<double>& numbers = node.numbers;
  ir::Tables& tables = builder_.graph().tables();
  const auto quarter = [&](Op axis) { return scaled(axis, 0.25); };
  switch (node.type) {
    case Reference:
    case BlendDensity: return in[0];
    case Constant: return builder_.constant(numbers[0]);
    case BlendAlpha: return builder_.constant(1);
    case BlendOffset:
    case Beardifier: return builder_.constant(0);
    case Add: return in[0] + in[1];
    case Mul:
      if (declared[0].isLiteral) return in[1] * in[0];
      return declared[1].isLiteral ? in[0] * in[1] : Value::apply(Op::MulOrZero, {in[0], in[1]});
    case Min: return extremum(Op::Min, in[0], in[1], declared[1].lo);
    case Max: return extremum(Op::Max, in[0], in[1], declared[1].hi);
    case BlockX: return block(Op::X);
    case BlockZ: return block(Op::Z);
    case Sqrt: return sqrt(in[0]);
    case At: return sampleAt(node, in);
    case Abs: return abs(in[0]);
    case Square: return Value::apply(Op::Square, {in[0]});
    case Cube: return Value::apply(Op::Square, {in[0]}) * in[0];
    case Invert: return 1 / in[0];
    case HalfNegative: return greater(in[0], in[0] * 0.5);
    case QuarterNegative: return greater(in[0], in[0] * 0.25);
    case Squeeze: return Value::apply(Op::Squeeze, {in[0]});
    case Clamp: return clampAsWritten(in[0], numbers[0], numbers[1]);
    case RangeChoice: return select(in[0] >= numbers[0] && in[0] < numbers[1], in[1], in[2]);
    case IntervalSelect: return selectInterval(in[0], numbers, in.subspan(1));
    case YClampedGradient: {
      const Value t = (block(Op::Y) - numbers[0]) / (numbers[1] - numbers[0]);
      return Value::apply(Op::ClampedMix, {t, t.like(numbers[2]), t.like(numbers[3])});
    }
    case Spline: return spline(numbers, in);
    case FindTopSurface: {
      const ir::Descent descent{static_cast<int32_t>(numbers[0]), static_cast<int32_t>(numbers[1])};
      return builder_.make(Op::TopSurface, Type::F64, {in[1], in[0] > 0}, tables.descents.intern(descent));
    }
    case Noise: return sample(node, scaled(Op::X, numbers[0]), scaled(Op::Y, numbers[1]), scaled(Op::Z, numbers[0]));
    case ShiftedNoise:
      return sample(node, scaled(Op::X, numbers[0]) + in[0], scaled(Op::Y, numbers[1]) + in[1],
                    scaled(Op::Z, numbers[0]) + in[2]);
    case Shift: return sample(node, quarter(Op::X), quarter(Op::Y), quarter(Op::Z)) * 4;
    case ShiftA: return sample(node, quarter(Op::X), builder_.constant(0), quarter(Op::Z)) * 4;
    case ShiftB: return sample(node, quarter(Op::Z), quarter(Op::X), builder_.constant(0)) * 4;
    case WeirdScaledSampler: return sampleByRarity(node, in[0]);
    case OldBlendedNoise: return blendedNoise(numbers);
    case EndIslands:
      return builder_.make(Op::EndIslands, Type::F64, {builder_.constant(1, Type::Bool), block(Op::X), block(Op::Z)},
                           tables.stacks.intern(Noises::endIslands()));
    case Interpolated:
      return builder_.make(Op::Interpolated, Type::F64, in, tables.interpolations.intern(interpolation_));
    case FlatCache: return builder_.make(Op::FlatCache, Type::F64, in);
    case Cache2d:
    case CacheOnce:
    case CacheAllInCell: return builder_.make(Op::Cache, Type::F64, in);
  }
  throw InternalError("unknown function type");
}

/// A scale of 0 gives a zero of the coordinate's sign, which noise cannot tell from +0. Dropping it drops an axis.
Value Lowering::scaled(Op axis, double scale) { return scale == 0 ? builder_.constant(0) : block(axis) * scale; }

Value Lowering::sample(const SourceNode& node, Value x, Value y, Value z) {
  const NormalNoise& noise = noises_.normal(node.name, node.location);
  constexpr double kStretch = NormalNoise::kStretch;
  const Value first = builder_.perlin(noise.halves[0], x, y, z);
  return (first + builder_.perlin(noise.halves[1], x * kStretch, y * kStretch, z * kStretch)) * noise.scale;
}

Value Lowering::sampleAt(const SourceNode& node, std::span<const Value> in) {
  // Each use copies its argument, so nested ones can multiply.
  if (builder_.graph().size() > kMaxNodes) {
    throw InputError(node.location, fmt::format("sampling at other coordinates makes more than {} nodes", kMaxNodes));
  }
  if (const std::optional<Value> moved = ir::substituteCoordinates(builder_, in[0], {in[1], in[2], in[3]})) {
    return *moved;
  }
  throw InputError(node.location,
                   "find_top_surface and end_islands exist only on the block grid, and cannot be sampled elsewhere");
}

/// A branch for each rarity keeps the coordinates of each regular, and guards leave only one to be evaluated.
Value Lowering::sampleByRarity(const SourceNode& node, Value rarity) {
  const bool isFirstType = node.numbers[0] == 1;
  const auto thresholds = isFirstType ? std::vector{-0.5, 0.0, 0.5} : std::vector{-0.75, -0.5, 0.5, 0.75};
  std::vector<Value> branches;
  for (double size : isFirstType ? std::vector{0.75, 1.0, 1.5, 2.0} : std::vector{0.5, 0.75, 1.0, 2.0, 3.0}) {
    branches.push_back(size * abs(sample(node, block(Op::X) / size, block(Op::Y) / size, block(Op::Z) / size)));
  }
  return selectInterval(rarity, thresholds, branches);
}

Value Lowering::blendedNoise(std::span<const double> numbers) {
  using Part = Noises::BlendedPart;
  const double xzFactor = numbers[2];
  const double yFactor = numbers[3];
  const double smear = kBlendedBaseScale * numbers[1] * numbers[4];
  const Value x = scaled(Op::X, kBlendedBaseScale * numbers[0]);
  const Value y = scaled(Op::Y, kBlendedBaseScale * numbers[1]);
  const Value z = scaled(Op::Z, kBlendedBaseScale * numbers[0]);

  const Value selector =
      builder_.perlin(noises_.blended(Part::Selector, smear / yFactor), x / xzFactor, y / yFactor, z / xzFactor);
  const Value t = (selector / 10 + 1) / 2;
  const Value low = select(t >= 1, 0, builder_.perlin(noises_.blended(Part::Low, smear), x, y, z));
  const Value high = select(t <= 0, 0, builder_.perlin(noises_.blended(Part::High, smear), x, y, z));
  return Value::apply(Op::ClampedMix, {t, low / 512, high / 512}) / 128;
}

Value Lowering::spline(std::span<const double> numbers, std::span<const Value> in) {
  // A nested spline is binary32 already, and a constant was read as one.
  const auto narrow = [&](Value value) {
    if (const auto constant = value.node().constant()) return builder_.constant(*constant, Type::F32);
    return value.node().op == Op::Convert && value.operand(0).type() == Type::F32 ? value.operand(0)
                                                                                  : value.to(Type::F32);
  };
  std::vector<ir::SplinePoint> points;
  std::vector<Value> values;
  for (size_t i = 0; i + 1 < in.size(); ++i) {
    points.push_back({ir::toF32(numbers[2 * i]), ir::toF32(numbers[2 * i + 1])});
    values.push_back(narrow(in[i + 1]));
  }
  return builder_.spline(narrow(in[0]), points, values).to(Type::F64);
}

}  // namespace tuff::frontend
