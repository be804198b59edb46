#include <cmath>
#include <numeric>

#include "mesh/mesh.h"
#include "mesh/occupancy.h"

namespace tuff::mesh {
namespace {

/// Each cell of eight blocks that the surface crosses has one vertex, at the mean of the crossings on its edges.
class SurfaceNet {
 public:
  SurfaceNet(const Region& region, const Box& part, const Field& field, std::vector<double>& values)
      : field_(field),
        solid_(region, part),
        box_(solid_.box()),
        values_(values),
        known_(size_t{2} * box_.x.size * box_.y.size, -1) {
    values_.resize(box_.volume());
    field.sample(box_, values_);
    forEachColumn({0, box_.x.size}, {0, box_.z.size}, [&](int32_t x, int32_t z) {
      double* column = &values_[indexOf({x, 0, z})];
      const auto [first, end] = solid_.rowsOf(x, z, field.top);
      std::fill(column, column + first, std::nan(""));
      std::fill(column + end, column + box_.y.size, std::nan(""));
      solid_.fill(x, z, column);
    });
  }

  Piece build() && {
    // Growing would touch twice the memory. There are about as many vertices as squares.
    const size_t squares = solid_.countChanges();
    piece_.vertices.reserve(squares);
    piece_.levels[0].reserve(6 * squares);
    for (int32_t z = 0; z + 1 < box_.z.size; ++z) {
      firstOfLine_[z % 2] = std::ssize(piece_.vertices);
      solid_.forEachChange(z, [&](const Place& place, auto axis) {
        addQuad<axis>(piece_, solid_.has(place), [&](const Place& step) {
          Place cell = place;
          for (int other = 0; other < 3; ++other) cell[other] += other == axis ? 0 : step[other] - 1;
          return vertexOf(cell);
        });
      });
    }
    return std::move(piece_);
  }

 private:
  size_t indexOf(const Place& place) const {
    return (static_cast<size_t>(place[2]) * box_.x.size + place[0]) * box_.y.size + place[1];
  }

  /// Two lines of cells are remembered. What an earlier line left has a lower number than any of this one's.
  uint32_t vertexOf(const Place& cell) {
    int32_t& known = known_[indexOf({cell[0], cell[1], cell[2] % 2})];
    if (known < firstOfLine_[cell[2] % 2]) {
      known = static_cast<int32_t>(piece_.vertices.size());
      piece_.vertices.push_back(makeVertex(cell));
    }
    return known;
  }

  /// A corner has a bit for each axis. Where one is no number, as outside a closed region, only their signs count.
  Vertex makeVertex(const Place& cell) const {
    const auto placeOf = [&](int corner) {
      return Place{cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1), cell[2] + (corner >> 2)};
    };
    std::array<double, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) corners[corner] = values_[indexOf(placeOf(corner))];
    if (!std::isfinite(64 * std::inner_product(corners.begin(), corners.end(), corners.begin(), 0.0)))
      std::ranges::transform(corners, corners.begin(), [](double value) { return value > 0 ? 1.0 : -1.0; });

    unsigned solid = 0;
    for (int corner = 0; corner < 8; ++corner) solid |= unsigned{corners[corner] > 0} << corner;
    std::array<double, 3> sum{};
    std::array<double, 3> fall{};
    int crossings = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Which edges are crossed is too random for branches.
      for (int edge = 0; edge < 4; ++edge) {
        const int corner = edge + (edge & -(1 << axis));
        const double near = corners[corner];
        const double drop = near - corners[corner | 1 << axis];
        const int isCrossed = static_cast<int>((solid >> corner ^ solid >> (corner | 1 << axis)) & 1);
        fall[axis] += drop;
        crossings += isCrossed;
        const std::array divisors{1.0, drop};
        for (int other = 0; other < 3; ++other)
          sum[other] += other == axis ? isCrossed * near / divisors[isCrossed] : isCrossed & corner >> other;
      }
    }
    const double length = std::sqrt(fall[0] * fall[0] + fall[1] * fall[1] + fall[2] * fall[2]);
    // The highest solid corner is the one that shows.
    const int shown = std::bit_width((solid & 0b11001100) != 0 ? solid & 0b11001100 : solid) - 1;
    Vertex vertex{solid_.cornerOf(cell), {0, 1, 0}, field_.tintAt(solid_.blockAt(placeOf(shown)))};
    for (int axis = 0; axis < 3; ++axis) {
      vertex.position[axis] += static_cast<float>(0.5 + sum[axis] / crossings);
      if (length > 1e-150) vertex.normal[axis] = static_cast<float>(fall[axis] / length);
    }
    return vertex;
  }

  const Field& field_;
  Occupancy solid_;
  const Box& box_;
  std::vector<double>& values_;
  std::vector<int32_t> known_;
  std::array<ptrdiff_t, 2> firstOfLine_{};
  Piece piece_{.hasNormals = true};
};

}  // namespace

Piece smoothGround(const Region& region, const Box& part, const Field& field, std::vector<double>& scratch) {
  return SurfaceNet(region, part, field, scratch).build();
}

}  // namespace tuff::mesh
