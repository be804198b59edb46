#include <cmath>
#include <numeric>

#include "mesh/mesh.h"
#include "mesh/occupancy.h"

namespace tuff::mesh {
namespace {

/// Cells are shaped four at a time, one in each lane.
constexpr size_t kLanes = 4;
using Reals = float __attribute__((vector_size(4 * kLanes)));
using Integers = int32_t __attribute__((vector_size(4 * kLanes)));

struct Crossing {
  /// The mean of the crossings on a cell's edges.
  std::array<Reals, 3> place{};
  /// The way that the values fall, at any length.
  std::array<Reals, 3> fall{};
};

/// A corner's number has a bit for each axis, and `solid` a bit for each corner. Where a value is too large or no
/// number, as outside a closed region, only the signs count.
Crossing crossingOf(std::array<Reals, 8> corners, Integers solid) {
  Reals size{};
  for (const Reals& value : corners) size += value * value;
  const Reals one = Reals{} + 1;
  for (int corner = 0; corner < 8; ++corner) {
    const Integers isSolid = (solid & 1 << corner) != 0;
    // Narrowing may have left nothing of a value above 0.
    corners[corner] = size < 1e36F ? corners[corner] + (isSolid ? one * 1e-30F : 0) : isSolid ? one : -one;
  }
  Crossing crossing;
  Reals count{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int corner = 0; corner < 8; ++corner) {
      if ((corner >> axis & 1) != 0) continue;
      const Reals near = corners[corner];
      const Reals far = corners[corner | 1 << axis];
      const Integers isCrossed = (near > 0) ^ (far > 0);
      crossing.fall[axis] += near - far;
      count += isCrossed ? one : 0;
      for (int other = 0; other < 3; ++other) {
        if (other == axis || (corner >> other & 1) != 0)
          crossing.place[other] += isCrossed ? other == axis ? near / (near - far) : one : 0;
      }
    }
  }
  for (Reals& along : crossing.place) along /= count;
  return crossing;
}

/// Each cell of eight blocks that the surface crosses has one vertex.
class SurfaceNet {
 public:
  SurfaceNet(const Region& region, const Box& part, const Field& field, const BlockStore* store,
             std::vector<double>& scratch)
      : field_(field), solid_(region, part), box_(solid_.box()), known_(size_t{2} * box_.x.size * box_.y.size, -1) {
    // Parts differ in height, and room that is never written costs nothing.
    scratch.reserve(box_.columns() * (region.blocks.y.size + 2));
    scratch.resize(std::max(scratch.size(), box_.volume()));
    values_ = std::span(scratch).first(box_.volume());
    const bool isKnown = store != nullptr && store->findSolid(solid_);
    field.sample(box_, isKnown ? solid_.findShores() : std::vector(box_.columns() * box_.wordsPerColumn(), ~RowMask{0}),
                 values_);
    forEachColumn({0, box_.x.size}, {0, box_.z.size}, [&](int32_t x, int32_t z) {
      double* column = &values_[indexOf({x, 0, z})];
      const auto [first, end] = solid_.rowsOf(x, z, field.top);
      std::fill(column, column + first, std::nan(""));
      std::fill(column + end, column + box_.y.size, std::nan(""));
      if (!isKnown) solid_.fill(x, z, column);
    });
  }

  Piece build() && {
    // Growing would touch twice the memory. There are about as many vertices as squares.
    const size_t squares = solid_.countChanges();
    piece_.vertices.reserve(squares);
    piece_.levels[0].reserve(6 * squares);
    for (int32_t z = 0; z + 1 < box_.z.size; ++z) {
      firstOfLine_[z % 2] = std::ssize(piece_.vertices);
      solid_.forEachChange(z, nullptr, [&](const Place& place, auto axis) {
        addQuad<axis>(piece_, solid_.has(place), [&](const Place& step) {
          Place cell = place;
          for (int other = 0; other < 3; ++other) cell[other] += other == axis ? 0 : step[other] - 1;
          return vertexOf(cell[0], cell[1], cell[2]);
        });
      });
      makeVertices();
    }
    return std::move(piece_);
  }

 private:
  size_t indexOf(const Place& place) const {
    return (static_cast<size_t>(place[2]) * box_.x.size + place[0]) * box_.y.size + place[1];
  }

  /// Two lines of cells are remembered. What an earlier line left has a lower number than any of this one's.
  uint32_t vertexOf(int32_t x, int32_t y, int32_t z) {
    int32_t& known = known_[indexOf({x, y, z & 1})];
    if (known < firstOfLine_[z & 1]) {
      known = static_cast<int32_t>(piece_.vertices.size() + newCells_.size());
      newCells_.emplace_back() = {x, y, z};
    }
    return known;
  }

  static Place stepTo(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

  /// Each step has a loop of its own, so that the processor can overlap cells.
  void makeVertices() {
    const size_t groups = (newCells_.size() + kLanes - 1) / kLanes;
    corners_.resize(groups);
    solidCorners_.assign(groups, Integers{});
    for (size_t i = 0; i < newCells_.size(); ++i) {
      const double* lowest = &values_[indexOf(newCells_[i])];
      int32_t solid = 0;
      for (int corner = 0; corner < 8; ++corner) {
        const double value = lowest[indexOf(stepTo(corner))];
        corners_[i / kLanes][corner][i % kLanes] = static_cast<float>(value);
        solid |= int32_t{value > 0} << corner;
      }
      solidCorners_[i / kLanes][i % kLanes] = solid;
    }
    crossings_.resize(groups);
    std::ranges::transform(corners_, solidCorners_, crossings_.begin(), crossingOf);

    const size_t first = piece_.vertices.size();
    piece_.vertices.resize(first + newCells_.size());
    for (size_t i = 0; i < newCells_.size(); ++i)
      shape(piece_.vertices[first + i], newCells_[i], crossings_[i / kLanes], i % kLanes);
    for (size_t i = 0; i < newCells_.size(); ++i)
      piece_.vertices[first + i].tint = tintOf(newCells_[i], solidCorners_[i / kLanes][i % kLanes]);
    newCells_.clear();
  }

  void shape(Vertex& vertex, const Place& cell, const Crossing& crossing, size_t lane) const {
    const auto& [place, fall] = crossing;
    const float length =
        std::sqrt(fall[0][lane] * fall[0][lane] + fall[1][lane] * fall[1][lane] + fall[2][lane] * fall[2][lane]);
    const Vector origin = solid_.cornerOf(cell);
    for (int axis = 0; axis < 3; ++axis) {
      vertex.position[axis] = origin[axis] + (0.5F + place[axis][lane]);
      vertex.normal[axis] = length > 1e-18F ? fall[axis][lane] / length : axis == 1 ? 1.0F : 0.0F;
    }
  }

  /// That of the highest solid corner that has an edge to an open one.
  Tint tintOf(const Place& cell, unsigned solid) const {
    constexpr unsigned kUpper = 0b11001100;
    const auto across = [open = ~solid](int shift, unsigned near) {
      return (open & near) << shift | (open >> shift & near);
    };
    const unsigned shown = solid & (across(1, 0b01010101) | across(2, 0b00110011) | across(4, 0b00001111));
    const Place step = stepTo(static_cast<int>(std::bit_width(shown | (shown & kUpper) << 8) - 1) & 7);
    return field_.tintAt(solid_.blockAt({cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]}));
  }

  const Field& field_;
  Occupancy solid_;
  const Box& box_;
  std::span<double> values_;
  std::vector<int32_t> known_;
  /// Those of this line whose vertices have numbers, and are yet to be made.
  std::vector<Place> newCells_;
  std::vector<std::array<Reals, 8>> corners_;
  std::vector<Integers> solidCorners_;
  std::vector<Crossing> crossings_;
  std::array<ptrdiff_t, 2> firstOfLine_{};
  Piece piece_{.hasNormals = true};
};

}  // namespace

Piece smoothGround(const Region& region, const Box& part, const Field& field, const BlockStore* store,
                   std::vector<double>& scratch) {
  return SurfaceNet(region, part, field, store, scratch).build();
}

}  // namespace tuff::mesh
