#include "frontend/lower.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/drift.h"
#include "frontend/input_limits.h"
#include "ir/passes/derivative.h"

namespace tuff::frontend {

using ir::Op;
using ir::Type;
using ir::Value;

namespace {

Value partOf(Value coordinate, CoordinatePart part) {
  if (part == CoordinatePart::Whole) return coordinate;
  const auto [steady, drift, factor] = separateDrift(coordinate);
  return part == CoordinatePart::Steady ? steady : part == CoordinatePart::Drift ? drift : factor;
}

}  // namespace

std::unique_ptr<Lowering> Lowering::forGame(const Game& game, const Subject& subject) {
  return game.isBinary32 ? makeBinary32Lowering(subject) : makeBinary64Lowering(subject);
}

Lowering::Lowering(const Subject& subject, Type type, decltype(declaredRange)* declare)
    : subject_(subject),
      type_(type),
      declared_(deriveAll<Declared>(subject.graph, [&](const SourceNode& node, std::span<const Declared> operands) {
        return declare(node, operands, subject.noises);
      })) {}

uint64_t Lowering::numberOf(const Place& place) {
  std::vector<int64_t> key{static_cast<int64_t>(place.mode)};
  for (Value coordinate : place.at) key.push_back(coordinate.id());
  for (const Span& span : place.box)
    key.insert(key.end(), {span.first.id(), span.end.id(), span.isSingle.id(), span.step, span.grain});
  return places_.intern(place, std::move(key));
}

Value Lowering::lower(SourceId root, const Place& place) {
  // Graphs can be very deep, so this keeps its own stack.
  const Task goal{root, numberOf(placeOfRoot(root, place))};
  pending_ = {goal};
  while (!pending_.empty()) {
    if (values_.contains(pending_.back())) {
      pending_.pop_back();
    } else {
      attempt(pending_.back());
    }
  }
  return values_.at(goal);
}

void Lowering::attempt(Task task) {
  const SourceNode& node = subject_.graph.nodes[task.first];
  // Each place copies what is asked there, so nested ones can multiply.
  constexpr size_t kUsualGrowth = 64;
  if (builder_.graph().size() + values_.size() > kMaxNodes + kUsualGrowth * subject_.graph.nodes.size()) {
    throw InputError(node.location, fmt::format("sampling at other coordinates makes more than {} nodes", kMaxNodes),
                     "nest fewer of interpolated, slice, df.at and warps");
  }
  const Place& place = places_[task.second];
  const size_t waiting = pending_.size();
  std::vector<Value> in(node.operands.size());
  for (size_t i = 0; i < in.size() && node.type != FunctionType::Derivative; ++i) {
    if (const std::optional<Place> below = placeOfOperand(task.first, i, place))
      in[i] = elsewhere(node.operands[i], *below);
  }
  if (pending_.size() > waiting) return;
  builder_.setOrigin(task.first);
  const Value value = lowerAny(task.first, place, in);
  if (pending_.size() == waiting) values_[task] = value;
}

Value Lowering::lowerAny(SourceId id, const Place& place, Operands in) {
  const SourceNode& node = subject_.graph.nodes[id];
  switch (node.type) {
    case FunctionType::Term: return term(node, place, in);
    case FunctionType::Library: return in[0].to(type_);
    case FunctionType::Derivative: return derivative(id, place);
    case FunctionType::Beardifier:
      if (!subject_.question.takesBeardifier) return constant(0);
      return input(place.mode == Mode::Volume && isOwnBlock(place) ? 0 : 1).to(type_);
    default: return lowerNode(id, place, in);
  }
}

Value Lowering::term(const SourceNode& node, const Place& place, Operands in) {
  const auto op = static_cast<Op>(node.numbers[kTermOp]);
  const auto type = static_cast<Type>(node.numbers[kTermType]);
  ir::Tables& tables = builder_.graph().tables();
  switch (op) {
    case Op::Constant: return builder_.constant(node.numbers[kTermConstant], type);
    case Op::X:
    case Op::Y:
    case Op::Z:
      return partOf(place.at[static_cast<size_t>(op) - static_cast<size_t>(Op::X)],
                    static_cast<CoordinatePart>(node.numbers[kTermConstant]));
    case Op::Cache: return builder_.make(op, type, in, kDriftMark);
    case Op::Convert: return in[0].to(type);
    case Op::Seed:
      return builder_.make(op, type, {}, tables.stacks.intern({.name = node.name, .seeding = {{}}, .layers = {{}}}));
    case Op::Lookup: return builder_.make(op, type, in, tables.images.intern(subject_.noises.image(node.name)));
    default: return builder_.make(op, type, in);
  }
}

Value Lowering::derivative(SourceId id, const Place& place) {
  const SourceNode& node = subject_.graph.nodes[id];
  Place bare{Mode::Bare, place.at};
  // A marker of its own tells this coordinate from any other that has the same value.
  Value& variable = bare.at[static_cast<size_t>(node.numbers[0])];
  variable = builder_.make(Op::Cache, Type::F64, {variable}, kDriftMark + 1 + static_cast<uint64_t>(node.numbers[0]));
  const std::optional<Value> slope = ir::differentiate(builder_, elsewhere(node.operands[0], bare), variable);
  if (!slope)
    throw InputError(node.location, "the game's noise has no second derivative here",
                     "use a noise of tuff.noise, or take a difference with df.at");
  return *slope;
}

Value Lowering::elsewhere(SourceId id, const Place& place) {
  const Task task{id, numberOf(place)};
  if (const auto known = values_.find(task); known != values_.end()) return known->second;
  pending_.push_back(task);
  return constant(0);
}

bool Lowering::isOwnBlock(const Place& place) {
  return std::ranges::equal(place.at, ownBlock(place.mode).at, {}, &Value::id, &Value::id);
}

Value Lowering::lowerCommon(const SourceNode& node, Operands in) {
  using enum FunctionType;
  const std::vector<double>& numbers = node.numbers;
  switch (node.type) {
    case Reference:
    case BlendDensity: return in[0];
    case Constant: return constant(numbers[0]);
    case BlendAlpha: return constant(1);
    case BlendOffset: return constant(0);
    case Add: return in[0] + in[1];
    case Sqrt: return sqrt(in[0]);
    case Abs: return abs(in[0]);
    case Square: return Value::apply(Op::Square, {in[0]});
    case Cube: return Value::apply(Op::Square, {in[0]}) * in[0];
    case Invert: return 1 / in[0];
    case HalfNegative: return greater(in[0], in[0] * 0.5);
    case QuarterNegative: return greater(in[0], in[0] * 0.25);
    case Squeeze: return Value::apply(Op::Squeeze, {in[0]});
    case Clamp: {
      // The game takes Java's minimum with the upper end, which only -0 can tell from a comparison.
      if (numbers[0] <= numbers[1] && !constant(numbers[1]).is(-0.0)) return clamp(in[0], numbers[0], numbers[1]);
      const Value noShortcut = constant(-std::numeric_limits<double>::infinity());
      return select(in[0] < numbers[0], numbers[0], Value::apply(Op::Min, {in[0], constant(numbers[1]), noShortcut}));
    }
    case RangeChoice: return select(in[0] >= numbers[0] && in[0] < numbers[1], in[1], in[2]);
    case IntervalSelect: return selectInterval(in[0], numbers, in.subspan(1));
    case Spline: return spline(numbers, in);
    case Cache2d:
    case CacheOnce:
    case CacheAllInCell: return builder_.make(Op::Cache, type_, in);
    default: throw InternalError("not a function type of this game");
  }
}

/// The first branch whose threshold exceeds the input, or else the last.
Value Lowering::selectInterval(Value input, std::span<const double> thresholds, Operands branches) {
  Value chosen = branches.back();
  for (size_t i = thresholds.size(); i-- > 0;) chosen = select(input < thresholds[i], branches[i], chosen);
  return chosen;
}

Value Lowering::search(const SourceNode& node, const Place& place, Value upperBound, Value density) {
  // The search moves y, and would move these with it.
  if (((place.at[0].node().axes | place.at[2].node().axes) & ir::kAxisY) != 0) {
    throw InputError(node.location, "find_top_surface cannot be sampled at an x or z that depends on y");
  }
  const ir::Descent descent{static_cast<int32_t>(node.numbers[0]), static_cast<int32_t>(node.numbers[1])};
  return builder_
      .make(Op::TopSurface, Type::F64, {upperBound, density > 0}, builder_.graph().tables().descents.intern(descent))
      .to(type_);
}

Value Lowering::islands(Op op, const Place& place) {
  const uint64_t lattice = builder_.graph().tables().stacks.intern(Noises::endIslands());
  const auto block = [](Value at) {
    return at.node().op == Op::Convert && at.operand(0).type() == Type::I32 ? at : saturateToInt(floor(at));
  };
  return builder_.make(op, Type::F64, {place.at[0].truth(true), block(place.at[0]), block(place.at[2])}, lattice)
      .to(type_);
}

Value Lowering::spline(std::span<const double> numbers, Operands in) {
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
  return builder_.spline(narrow(in[0]), points, values).to(type_);
}

}  // namespace tuff::frontend
