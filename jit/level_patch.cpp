#include "jit/level_patch.h"

#include "jit/buffer.h"

namespace tuff::jit {
namespace {

/// They take 18 KB in binary64, which leaves the rest of the first cache for the rows.
constexpr int kMaxNodes = 384;
/// From about here, hashing each position's own cell costs less.
constexpr int kNodesPerPosition = 2;

/// From four numbers for each lane, a vector of each. Loading pairs leaves only shuffles within 128 bits.
std::array<Value, 4> loadTransposed(const Array& fours) {
  Function& f = fours.start().function();
  std::array<Value, 4> vectors;
  for (unsigned pair = 0; pair < 4; pair += 2) {
    std::array<std::vector<Value>, 2> halves;
    for (unsigned lane = 0; lane < f.lanes(); ++lane) halves[lane % 2].push_back(fours.from(4 * lane + pair).load(2));
    std::ranges::copy(unzipPairs(halves), &vectors[pair]);
  }
  return vectors;
}

/// The nodes around the hull. Each has three terms on either side of the level: its gradient along x and along the
/// other axis, and the whole product along the level's. They are stored by term, x, the other axis and the side.
class LevelPatch {
 public:
  LevelPatch(const LayerView& layer, const PerlinKind& kind, const Value& level, const LevelHull& hull)
      : f_(level.function()),
        layer_(layer),
        real_(f_.typeOf(kind.type)),
        axes_{0, 3 - kind.levelAxis, kind.levelAxis},
        level_(layer.locate(level, kind.levelAxis)),
        terms_(f_.local(real_, size_t{3} * 2 * kMaxNodes)) {
    for (size_t i = 0; i < 2; ++i) cells_[i] = layer.cellsBetween(hull[i][0], hull[i][1], axes_[i]);
  }

  Value pays(const Value& rows) const {
    const Value most = lesser(countBits(rows) * (kNodesPerPosition * f_.lanes()), kMaxNodes);
    return cells_[0].isUnwrapped && cells_[1].isUnwrapped && nodesAlong(0) * nodesAlong(1) <= toF64(most);
  }
  Value isOneCell() const { return equal(cells_[0].count + cells_[1].count, 2); }

  void fill() const {
    const auto cellAt = [&](size_t i, const Value& step) {
      return (cells_[i].first.to(f_.i64()) + step) && step.like(255);
    };
    const Value offset = level_.weights.offset.lane(0);
    const Value offsets = f_.join(std::array{offset, offset - 1});
    const Value cell = level_.cell.lane(0).to(f_.i64());
    f_.repeat(nodesAlong(0).to(f_.i64()), [&](const Value& x) {
      f_.repeat(nodesAlong(1).to(f_.i64()), [&](const Value& other) {
        const std::array at = inOrder(cellAt(0, x), cellAt(1, other), cell);
        const std::array sides{layer_.gradientOf(at[0], at[1], at[2], 0),
                               layer_.gradientOf(at[0], at[1], at[2], 1 << axes_[2])};
        for (int term = 0; term < 3; ++term) {
          const Value both = f_.join(std::array{sides[0][axes_[term]], sides[1][axes_[term]]});
          termsOf(term, 0).from(x * pitch() + other * 2).store(term == 2 ? both * offsets : both);
        }
      });
    });
  }

  /// It takes passes, since one loop would be too long a chain to overlap rows.
  void sampleRows(const Coordinates& coordinates, const Value& rows, bool isInOneCell,
                  const std::function<void(const Value&, const Value&)>& use) const {
    const auto room = [&](llvm::Type* element) { return f_.local(element, size_t{kMaxRows} * f_.lanes()); };
    const std::array offsets{room(real_), room(real_)};
    const std::array fades{room(real_), room(real_)};
    const Array places = room(f_.i32());
    f_.forEachRow(rows, [&](const Value& row) {
      std::array<Value, 2> steps;
      for (size_t i = 0; i < 2; ++i) {
        const Value position = layer_.unwrappedPosition(coordinates(axes_[i], row), axes_[i]);
        const Value cell = isInOneCell ? cells_[i].first : floor(position);
        const Weights weights = ir::weightsOf((position - cell).to(real_));
        offsets[i].storeRow(row, weights.offset);
        fades[i].storeRow(row, weights.fade);
        steps[i] = cell - cells_[i].first;
      }
      if (!isInOneCell) places.storeRow(row, addExactProduct(steps[0], nodesAlong(1), steps[1]).to(f_.i32()));
    });

    if (isInOneCell) {
      std::array<std::array<Value, 3>, 8> corners;
      for (int corner = 0; corner < 8; ++corner) {
        for (int term = 0; term < 3; ++term)
          corners[corner][term] = termsOf(term, corner & 1)[placeInFace(corner >> 1)].splat(f_.lanes());
      }
      return f_.forEachRow(rows, [&](const Value& row) {
        const auto along = [&](size_t i) { return Weights{offsets[i].loadRow(row), fades[i].loadRow(row)}; };
        const std::array weights = inOrder(along(0), along(1), level_.weights);
        use(row, ir::blendCorners(weights[0], weights[1], weights[2],
                                  [&](int corner, const Value& dx, const Value& dy, const Value& dz) {
                                    return dotOf(corners[corner], dx, axes_[1] == 1 ? dy : dz);
                                  }));
      });
    }
    const Array mixed = f_.local(real_, size_t{4} * kMaxRows * f_.lanes());
    const auto edgesOf = [&](const Value& row, unsigned lane) {
      return mixed.from(row * (4 * f_.lanes())).from(4 * lane);
    };
    f_.forEachRow(rows, [&](const Value& row) {
      for (unsigned lane = 0; lane < f_.lanes(); ++lane) {
        const auto own = [&](const Array& array) { return array.from(row * f_.lanes())[lane]; };
        edgesOf(row, lane).store(mixAlongX(own(places), own(offsets[0]), own(offsets[1]), own(fades[0])));
      }
    });
    f_.forEachRow(rows, [&](const Value& row) {
      const std::array<Value, 4> byPlace = loadTransposed(edgesOf(row, 0));
      std::array<Value, 4> edges;
      for (int edge = 0; edge < 4; ++edge) edges[edge] = byPlace[placeInFace(edge)];
      const std::array fade = inOrder(Value(), fades[1].loadRow(row), level_.weights.fade);
      use(row, ir::mixFace(ir::MixOrder::XYZ, edges.data(), fade[1], fade[2]));
    });
  }

 private:
  using Weights = ir::AxisWeights<Value>;

  static Value dotOf(const std::array<Value, 3>& terms, const Value& dx, const Value& dOther) {
    return addExactProduct(terms[0], dx, addExactProduct(terms[1], dOther, terms[2]));
  }

  /// One position's values on the four edges along x, in the order of the patch.
  Value mixAlongX(const Value& node, const Value& dx, const Value& dOther, const Value& fade) const {
    const Value offsets = dOther - f_.join(std::array{dx.like(0), dx.like(0), dx.like(1), dx.like(1)});
    const auto dots = [&](int side, const Value& offset) {
      const auto face = [&](int term) { return termsOf(term, side).from(node.to(f_.i64()) * 2).load(4); };
      return dotOf({face(0), face(1), face(2)}, offset, offsets);
    };
    const Value near = dots(0, dx.splat(4));
    return ir::mix(fade, near, dots(1, dx.splat(4) - 1));
  }

  /// An edge along x has a bit for y and then one for z.
  int placeInFace(int edge) const { return axes_[2] == 1 ? edge : edge % 2 * 2 + edge / 2; }
  template <class T>
  std::array<T, 3> inOrder(const T& x, const T& other, const T& level) const {
    return axes_[2] == 1 ? std::array{x, level, other} : std::array{x, other, level};
  }
  Value nodesAlong(size_t i) const { return cells_[i].count + 1; }
  Value pitch() const { return nodesAlong(1).to(f_.i64()) * 2; }
  Array termsOf(int term, int sideOfX) const {
    return (sideOfX == 0 ? terms_ : terms_.from(pitch())).from(term * 2 * kMaxNodes);
  }

  Function& f_;
  const LayerView& layer_;
  llvm::Type* real_;
  /// x, the other axis and the level's.
  std::array<int, 3> axes_;
  LocatedAxis level_;
  std::array<CellRange, 2> cells_;
  Array terms_;
};

}  // namespace

LevelHull hullOnLevel(const PerlinKind& kind, const Coordinates& coordinates, const Value& rows) {
  const auto along = [&](int axis) {
    const LaneHull hull(rows, std::bind_front(coordinates, axis));
    std::array ends{hull.least.lane(0), hull.greatest.lane(0)};
    for (unsigned lane = 1; lane < rows.function().lanes(); ++lane)
      ends = {lesser(ends[0], hull.least.lane(lane)), greater(ends[1], hull.greatest.lane(lane))};
    return ends;
  };
  return {along(0), along(3 - kind.levelAxis)};
}

void sampleOnLevel(const LayerView& layer, const PerlinKind& kind, const Coordinates& coordinates,
                   const LevelHull& hull, const Value& rows, const std::function<void(const Value&, const Value&)>& use,
                   const std::function<void()>& otherwise) {
  Function& f = rows.function();
  const LevelPatch patch(layer, kind, coordinates(kind.levelAxis, lowestSetBit(rows)), hull);
  const auto sample = [&] {
    patch.fill();
    f.when(
        patch.isOneCell(), [&] { patch.sampleRows(coordinates, rows, /*isInOneCell=*/true, use); },
        [&] { patch.sampleRows(coordinates, rows, /*isInOneCell=*/false, use); });
  };
  f.when(patch.pays(rows), sample, otherwise);
}

}  // namespace tuff::jit
