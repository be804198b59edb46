#include <algorithm>

#include "ir/bounds.h"

#include <fmt/format.h>

#include "ir/formulas/perlin.h"
#include "ir/number.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"

namespace tuff::test {
namespace {

using ir::Number;
using ir::Type;

/// The greatest value that any choice of gradients gives at x, y, z in a cell, with `dy` as the y offset.
double perlinEnvelope(const std::array<double, 3>& at, double dy) {
  std::array<double, 8> best{};
  for (int corner = 0; corner < 8; ++corner) {
    for (const auto& [gx, gy, gz] : kGradients) {
      best[corner] = std::max(
          best[corner], gx * (at[0] - (corner & 1)) + gy * (dy - ((corner >> 1) & 1)) + gz * (at[2] - (corner >> 2)));
    }
  }
  const auto fade = [](double t) { return ir::weightsOf(t).fade; };
  return ir::mixCorners(ir::MixOrder::XYZ, best, fade(at[0]), fade(at[1]), fade(at[2]));
}

/// Along an axis a corner's best dot product has a slope of at most 1, and so differs from its neighbour's by at most
/// 1 too, since the gradients are symmetric. The fade's slope is at most 15/8.
template <class Envelope>
bool isProvenBelow(double bound, Envelope envelope, std::array<double, 3> centre = {0.5, 0.5, 0.5},
                   double radius = 0.5) {
  constexpr double kSlope = 3 * (1 + 15.0 / 8);
  constexpr double kRoundingMargin = 1e-5;
  const double value = envelope(centre) + kRoundingMargin;
  if (value + kSlope * radius < bound) return true;
  if (value >= bound) return false;
  for (int octant = 0; octant < 8; ++octant) {
    std::array<double, 3> inner = centre;
    for (int axis = 0; axis < 3; ++axis) inner[axis] += ((octant >> axis) & 1) != 0 ? radius / 2 : -radius / 2;
    if (!isProvenBelow(bound, envelope, inner, radius / 2)) return false;
  }
  return true;
}

TEST(PerlinBound, IsProvenAndTight) {
  const auto envelope = [](const std::array<double, 3>& at) { return perlinEnvelope(at, at[1]); };
  EXPECT_TRUE(isProvenBelow(ir::kPerlinBound, envelope));
  EXPECT_FALSE(isProvenBelow(1.03, envelope));
}

TEST(PerlinBound, IsProvenAndTightWithASmear) {
  // A smeared offset is in [-1.1e-7, 1]. The envelope is convex in it and linear in the y fade, so both are extreme at
  // their ends. By symmetry it is enough to weight the near side and put the offset at the far one.
  const auto envelope = [](const std::array<double, 3>& at) {
    return std::max(perlinEnvelope({at[0], 0, at[2]}, 1 + 2e-7), perlinEnvelope({at[0], 0, at[2]}, 0));
  };
  EXPECT_TRUE(isProvenBelow(ir::kSmearedPerlinBound, envelope));
  EXPECT_FALSE(isProvenBelow(1.5, envelope));
}

/// An interval of any width and magnitude, and a value in it that is often at an end.
std::pair<ir::Bounds<Number>, double> randomInterval(Dice& dice, Type type) {
  const double scale = dice.among({1.0, 1.0, 1.0, 1e-3, 1e6, 1e-310, 1e-42, 1e30, 1e200});
  const double centre = dice.oneIn(5) ? dice.among({0.0, 1.0, -1.0}) : dice.real(-2, 2) * scale;
  const double radius = dice.among({0.0, 1e-16, 1e-7, 0.1, 2.0}) * scale;
  const Number lo(type, centre - radius);
  const Number hi(type, centre + radius);
  const double inside =
      std::clamp(Number(type, centre + dice.real(-1.5, 1.5) * radius).value(), lo.value(), hi.value());
  return {ir::bounds::between(lo, hi, lo.truth(false)), inside};
}

testing::AssertionResult encloses(const ir::Bounds<Number>& bounds, double value) {
  if (bounds.wild.value() != 0 || (bounds.lo.value() <= value && value <= bounds.hi.value())) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << fmt::format("{} is not in [{}, {}]", value, bounds.lo.value(),
                                                    bounds.hi.value());
}

TEST(IntervalRules, EncloseEveryRoundedResult) {
  Dice dice(1);
  for (const ir::OpInfo& info : ir::kOps) {
    // An integer's range is always that of its type.
    if (info.kind != ir::OpKind::Pure || info.signature[0] == 'i' ||
        (info.signature[1] != 'r' && info.signature[1] != 'f'))
      continue;
    int tame = 0;
    for (int round = 0; round < rounds(20000); ++round) {
      const Type type = info.signature[1] == 'f' ? Type::F32 : dice.among({Type::F32, Type::F64});
      std::vector<ir::Bounds<Number>> bounds;
      std::vector<double> values;
      for (size_t i = 1; i < info.signature.size(); ++i) {
        const auto [interval, value] = randomInterval(dice, type);
        const bool isDeclaredEnd = (i == 3 && info.op != ir::Op::ClampedMix && info.op != ir::Op::MulAdd) ||
                                   (i == 2 && info.op == ir::Op::Bounded);
        bounds.push_back(isDeclaredEnd ? ir::bounds::exactly(Number(type, value)) : interval);
        values.push_back(value);
      }
      if (info.op == ir::Op::Bounded && values[1] > values[2]) {
        std::swap(values[1], values[2]);
        std::swap(bounds[1], bounds[2]);
      }
      const ir::Bounds<Number> result = ir::bounds::ofPure<Number>(info.op, type, bounds);
      tame += result.wild.value() == 0 ? 1 : 0;
      ASSERT_TRUE(encloses(result, ir::evaluate(info.op, ir::resultType(info.op, type), values)))
          << info.name << fmt::format(" of {}", fmt::join(values, ", "));
    }
    EXPECT_GT(tame, 5000) << info.name;
  }
}

TEST(IntervalRules, EncloseSplines) {
  Dice dice(2);
  int tame = 0;
  for (int round = 0; round < rounds(60000); ++round) {
    const auto number = [&] {
      return static_cast<float>(dice.oneIn(3) ? dice.between(-1, 1)
                                              : dice.real(-2, 2) * dice.among({1.0, 1.0, 1e-6, 1e6}));
    };
    std::vector<ir::SplinePoint> points(dice.between(1, 4));
    for (ir::SplinePoint& point : points) {
      point = {number(), number(), dice.oneIn(3) ? ir::SplineValue{1} : ir::SplineValue{0, number()}};
    }
    const ir::Spline spline = ir::piecesOf(points);
    const auto [coordinates, coordinate] = randomInterval(dice, Type::F32);
    const auto [values, value] = randomInterval(dice, Type::F32);
    const ir::Bounds<Number> result = ir::bounds::ofSpline<Number>(spline, std::array{coordinates, values});
    tame += result.wild.value() == 0 ? 1 : 0;
    ASSERT_TRUE(encloses(result, ir::evaluate(spline, std::array{coordinate, value}))) << "round " << round;
  }
  EXPECT_GT(tame, 20000);
}

TEST(IntervalRules, InterpolationStaysBetweenItsCorners) {
  Dice dice(3);
  for (int round = 0; round < rounds(100000); ++round) {
    const double a = randomInterval(dice, Type::F64).second;
    const double b = dice.oneIn(2) ? std::nextafter(a, 1) : randomInterval(dice, Type::F64).second;
    const int32_t size = dice.among({4, 8, 12, 16});
    const double mixed = ir::mix(dice.between(0, size - 1) / static_cast<double>(size), a, b);
    ASSERT_TRUE(std::min(a, b) <= mixed && mixed <= std::max(a, b)) << a << ' ' << b;
  }
}

TEST(IntervalRules, ARunningSumStaysWithinItsMargin) {
  Dice dice(4);
  int overshoots = 0;
  for (int round = 0; round < rounds(20000); ++round) {
    const CellShape cell{dice.among({1, 3, 4, 4096}), dice.among({1, 8, 12, 100, 4096})};
    const auto base = static_cast<float>(dice.real(-2, 2) * dice.among({1e-42, 1.0, 1e30}));
    const double spread = dice.among({2.0, 1e-7 * cell.height, 1e-7});
    std::array<float, 8> corners{};
    for (float& corner : corners) corner = static_cast<float>(base * (1 + dice.real(-spread, spread)));
    const auto offset = [&](int32_t size) { return static_cast<float>(dice.oneIn(2) ? 0 : dice.between(0, size - 1)); };
    const float x = offset(cell.width);
    const ir::Ramp<float> ramp = ir::rampOf(corners, x, offset(cell.width), cell);
    const float value = ir::addRepeatedly(ramp.startAt(0), ramp.step, static_cast<float>(cell.height - 1));
    const auto [least, greatest] = std::ranges::minmax(corners);
    const auto bounds = ir::bounds::withDrift<ir::Number>({{Type::F32, least}, {Type::F32, greatest}, {Type::Bool, 0}},
                                                          {Type::F32, 1.0 * cell.height});
    ASSERT_TRUE(bounds.lo.value() <= value && value <= bounds.hi.value()) << "round " << round;
    overshoots += value < least || value > greatest ? 1 : 0;
  }
  EXPECT_GT(overshoots, 0);
}

}  // namespace
}  // namespace tuff::test
