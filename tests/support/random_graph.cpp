#include "tests/support/random_graph.h"

#include <algorithm>
#include <limits>

#include "frontend/noises.h"
#include "ir/builder.h"

namespace tuff::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

class GraphGenerator {
 public:
  explicit GraphGenerator(Dice& dice)
      : dice_(dice),
        isAwkward_(dice.oneIn(3)),
        isNarrow_(dice.oneIn(3)),
        interpolation_{{dice.among({4, 4, 8, 16}), dice.among({4, 8, 8, 12, 16})},
                       dice.among({ir::MixOrder::XYZ, ir::MixOrder::YXZ})} {
    if (isNarrow_)
      interpolation_ = {{dice.among({1, 3, 4, 4, 32}), dice.among({1, 5, 8, 8, 100})}, ir::MixOrder::Stepped};
  }

  ir::Graph run() {
    if (dice_.oneIn(12)) return builder_.finish((hashed() * hashed() - hashed()).to(precision()));
    Value result = real(dice_.between(2, 5));

    if (dice_.oneIn(2)) {
      // The usual shape of terrain: a surface, with something carved from it or added to it.
      Value ground = interpolated(gradient() * dice_.real(0.1, 8) + result + noise(1));
      if (isNarrow_) ground = ground.operand(0);
      if (dice_.oneIn(2)) ground = Value::apply(Op::Squeeze, {ground});
      const Value other = real(3).to(precision());
      result = dice_.oneIn(2) ? extremum(dice_.among({Op::Min, Op::Max}), ground, other)
                              : Value::apply(dice_.among({Op::Lesser, Op::Greater}), {ground, other});
      if (dice_.oneIn(2)) result = result + 0;
    }
    return builder_.finish(result.to(precision()));
  }

 private:
  double number() {
    if (isAwkward_ && dice_.oneIn(4)) {
      return dice_.among({kNan, kInfinity, -kInfinity, 1e308, -1e308, 1e300, 3e38, 5e-324, -5e-324, 1e-40, -0.0, 0.0});
    }
    return dice_.oneIn(3) ? dice_.among({0.0, -0.0, 1.0, -1.0, 0.5, 2.0}) : dice_.real(-2, 2);
  }

  Type precision() const { return isNarrow_ ? Type::F32 : Type::F64; }
  Value constant() { return builder_.constant(number()); }
  Value block(Op axis) { return builder_.coordinate(axis).to(Type::F64); }
  ir::Tables& tables() { return builder_.graph().tables(); }

  Value gradient() {
    const Value t = (block(Op::Y) - dice_.between(-80, 40)) / dice_.between(isAwkward_ ? 0 : 1, 200);
    const Value bottom = builder_.constant(dice_.real(0, 2));
    return Value::apply(Op::ClampedMix, {t, bottom, builder_.constant(dice_.real(-2, 0))});
  }

  Value interpolated(Value value) {
    return builder_
        .make(Op::Interpolated, precision(), {value.to(precision())}, tables().interpolations.intern(interpolation_))
        .to(Type::F64);
  }

  Value extremum(Op op, Value a, Value b) {
    const double declared = dice_.oneIn(2) ? number() : op == Op::Min ? -kInfinity : kInfinity;
    return Value::apply(op, {a, b, a.like(declared)});
  }

  Value noise(int depth) {
    NoiseStack stack{.algorithm = dice_.among({RandomAlgorithm::Xoroshiro, RandomAlgorithm::Legacy}),
                     .name = dice_.among({"a", "b"})};
    const double smear = dice_.oneIn(3) ? dice_.real(0.01, 30) : 0;
    const double stretch = dice_.among({1.0, 1.0, 0.3});
    const int layers = dice_.among({1, 1, 2, 3, 16});
    const int slopeAxis = smear == 0 && dice_.oneIn(10) ? dice_.between(0, 2) : -1;
    for (int layer = 0; layer < layers; ++layer) {
      const double frequency = std::ldexp(1, -layer);
      stack.layers.push_back({{frequency, frequency * stretch, frequency},
                              dice_.oneIn(8) ? -0.7 : 1,
                              std::ldexp(1, layer - layers),
                              smear * frequency});
      stack.layers.back().slopeAxis = slopeAxis;
      stack.seeding.push_back({SeedingStep::Action::Draw, 0, layer});
    }
    const double scale =
        isAwkward_ && dice_.oneIn(4) ? dice_.among({1e9, 0x1p77, 0x1p90, 1e200}) : dice_.among({0.01, 0.13, 1.0, 7.3});
    const auto along = [&](Op axis) {
      const Value scaled = dice_.oneIn(axis == Op::Y ? 3 : 12) ? builder_.constant(0) : block(axis) * scale;
      return dice_.oneIn(8) ? scaled + real(depth - 1) : scaled;
    };
    const std::array at{along(Op::X), along(Op::Y), along(Op::Z)};
    return builder_.perlin(stack, at[0], at[1], at[2], precision()).to(Type::F64);
  }

  Value spline(int depth) {
    const auto single = [&] {
      return isAwkward_ && dice_.oneIn(12) ? dice_.among({3e38F, -3e38F, -0.0F})
                                           : static_cast<float>(dice_.between(-8, 8)) / 5;
    };
    std::vector<ir::SplinePoint> points(dice_.between(1, 5));
    std::vector<Value> values;
    for (ir::SplinePoint& point : points) {
      point = {single(), dice_.oneIn(2) ? 0 : single()};
      values.push_back(dice_.oneIn(3) ? real(depth - 2).to(Type::F32) : builder_.constant(single(), Type::F32));
    }
    if (!dice_.oneIn(4)) std::ranges::stable_sort(points, {}, &ir::SplinePoint::location);
    return builder_.spline(real(depth - 1).to(Type::F32), points, values).to(Type::F64);
  }

  Value search(int depth) {
    // A NaN bound starts the search at 0.
    const Value bound = clamp(real(depth - 2) * 40, -50, 90);
    const ir::Descent descent{dice_.between(-40, 10), dice_.among({8, 16, 27})};
    ++searches_;
    return builder_.make(Op::TopSurface, Type::F64, {bound, truth(depth - 1)}, tables().descents.intern(descent)) / 64;
  }

  Value truth(int depth) {
    if (depth > 1 && dice_.oneIn(4)) {
      const Value a = truth(depth - 1);
      return dice_.oneIn(3) ? !a : Value::apply(dice_.among({Op::And, Op::Or}), {a, truth(depth - 1)});
    }
    const Value a = real(depth - 1);
    return Value::apply(dice_.among({Op::Less, Op::Less, Op::LessEqual, Op::Equal}),
                        {a, dice_.oneIn(2) ? constant() : real(depth - 1)});
  }

  Value leaf() {
    if (dice_.oneIn(40)) return (block(Op::X) - block(dice_.among({Op::ChunkX, Op::ChunkZ}))) / 16;
    switch (dice_.between(0, 6)) {
      case 0: return constant();
      case 1: return gradient();
      case 2: return clamp(block(dice_.among({Op::X, Op::Y, Op::Z})) / 16, -2, 2);
      case 3: return made_.empty() ? constant() : dice_.among(made_);
      default: return dice_.oneIn(40) ? islands() : dice_.oneIn(8) ? hashed() : noise(0);
    }
  }

  /// As the library's noises do: hashes a cell, and mixes in the place within it.
  Value hashed() {
    const auto integer = [&] { return builder_.constant(static_cast<int32_t>(dice_.seed()), Type::I32); };
    const Type type = dice_.among({Type::F32, Type::F64});
    Value hash = builder_.make(Op::Seed, Type::I32, {}, tables().stacks.intern(frontend::Noises::endIslands()));
    Value within = builder_.constant(1, type);
    const bool isWarped = dice_.oneIn(3);
    for (Op axis : {Op::X, Op::Z, Op::Y}) {
      if (dice_.oneIn(axis == Op::Y ? 2 : 8)) continue;
      Value scaled = block(axis) * dice_.among({0.01, 0.13, 1.0, -7.3, 0x1.fffff8p-2, 0x1.47ap-17});
      if (dice_.oneIn(6)) scaled = scaled + leaf();
      Value cell = builder_.make(Op::Word, Type::I32, {scaled});
      Value place = Value::apply(Op::Fraction, {scaled}).to(type);
      if (isWarped) {
        place = place + leaf().to(type);
        cell = Value::apply(Op::IntAdd, {cell, builder_.make(Op::Word, Type::I32, {floor(place)})});
        place = Value::apply(Op::Fraction, {place});
      }
      hash = Value::apply(Op::Xor,
                          {hash, Value::apply(Op::IntAdd, {Value::apply(Op::IntMul, {cell, integer()}), integer()})});
      within = within * place;
    }
    for (int mixes = dice_.among({1, 12}); mixes > 0; --mixes) hash = Value::apply(Op::IntMul, {hash, integer()});
    const auto image = std::make_shared<Image>(Image{{0.5F, -1, 0.25F, 2, 0}, -1, 2});
    const Value drawn = dice_.oneIn(3)
                            ? builder_
                                  .make(Op::Lookup, Type::F32,
                                        {Value::apply(Op::ShiftRight, {hash, hash.like(dice_.among({0, 29, 61}))})},
                                        tables().images.intern(image))
                                  .to(type)
                            : hash.to(type) * 0x1p-30;
    const Value product =
        type == Type::F32 ? Value::apply(Op::MulAdd, {drawn, within, leaf().to(type)}) : drawn * within;
    return Value::apply(Op::Bounded, {product, within.like(-0.5), within.like(0.75)}).to(Type::F64);
  }

  Value islands() {
    return builder_.make(dice_.among({Op::EndIslands, Op::OuterIslands, Op::Simplex}), Type::F64,
                         {builder_.constant(1, Type::Bool), block(Op::X), block(Op::Z)},
                         tables().stacks.intern(frontend::Noises::endIslands()));
  }

  /// In either precision.
  Value arithmetic(int depth) {
    const Type type = dice_.oneIn(6) ? Type::F32 : Type::F64;
    const auto next = [&] { return real(depth - 1).to(type); };
    const Value a = next();
    switch (dice_.between(0, 9)) {
      case 0: return Value::apply(dice_.among({Op::Neg, Op::Abs, Op::Square, Op::Floor, Op::Squeeze}), {a});
      case 6: return Value::apply(Op::AddRepeated, {a, next(), floor(clamp(next() * 9, -2, 20))});
      case 5: return sqrt(isAwkward_ ? a : abs(a));
      case 1: return Value::apply(Op::ClampedMix, {a, next(), next()});
      case 2:
      case 3: return extremum(dice_.among({Op::Min, Op::Max}), a, next());
      case 4: return isAwkward_ ? a / next() : a / (abs(next()) + 0.5);
      default:
        return Value::apply(dice_.among({Op::Add, Op::Sub, Op::Mul, Op::MulOrZero, Op::Lesser, Op::Greater}),
                            {a, next()});
    }
  }

  Value fresh(int depth) {
    switch (dice_.between(0, 11)) {
      case 0:
      case 1: return Value::apply(Op::Select, {truth(depth), real(depth - 1), real(depth - 1)});
      case 2: return spline(depth);
      case 3: return interpolated(real(depth - 1));
      case 4:
        return builder_.make(dice_.among({isNarrow_ ? Op::Cache : Op::FlatCache, Op::Cache}), Type::F64,
                             {real(depth - 1)});
      case 5: return searches_ < 2 && dice_.oneIn(2) ? search(depth) : noise(depth);
      default: return arithmetic(depth).to(Type::F64);
    }
  }

  Value real(int depth) { return made_.emplace_back(depth <= 0 || dice_.oneIn(7) ? leaf() : fresh(depth)); }

  Dice& dice_;
  bool isAwkward_;
  /// Noise, interpolation and the result are then binary32.
  bool isNarrow_;
  ir::Interpolation interpolation_;
  ir::Builder builder_{ir::Graph(), ir::Folding::Off};
  std::vector<Value> made_;
  int searches_ = 0;
};

}  // namespace

ir::Graph randomGraph(Dice& dice) { return GraphGenerator(dice).run(); }

Box randomBox(Dice& dice) {
  const auto across = [&](int32_t size) {
    const int32_t origin = dice.coordinate();
    return Extent{dice.oneIn(2) ? roundDown(origin, 16) : origin, size, dice.among({1, 1, 1, 2, 3, 4, 16, 37})};
  };
  const Extent y{dice.between(-120, 20), dice.among({1, 7, 64, 65, 131}), dice.among({1, 1, 1, 2, 9, 20})};
  // Now and then a box is thin, and longer than a tile.
  const int32_t width = dice.among({1, 3, 4, 8, 9, 70});
  const Extent x = across(width);
  const Extent z = across(width == 70 ? 1 : dice.among({1, 2, 5, 8}));
  return dice.oneIn(2) ? Box{x, y, z} : Box{z, y, x};
}

}  // namespace tuff::test
