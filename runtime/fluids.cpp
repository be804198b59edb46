#include "runtime/fluids.h"

namespace tuff {
namespace {

constexpr int32_t kCellHeight = AquiferGrid::kCellHeight;
constexpr int kCandidates = AquiferGrid::kCandidates;

/// For eight rows, a squared distance above a candidate's number. That counts down, since the later wins a tie.
using Keys = int16_t __attribute__((vector_size(16)));
constexpr int kKeyRows = 8;
constexpr int kNumberBits = 4;
constexpr int kLastNumber = (1 << kNumberBits) - 1;

/// Leaves the lesser in `kept`, and returns the greater.
Keys keepLesser(Keys& kept, Keys other) {
  const Keys greater = kept > other ? kept : other;
  kept = kept < other ? kept : other;
  return greater;
}

/// 1 for two cells that are equally near, and 0 or less for two whose pools do not meet here.
double likeness(int nearerKey, int furtherKey) {
  return 1 - ((furtherKey >> kNumberBits) - (nearerKey >> kNumberBits)) / 25.0;
}

}  // namespace

double Fluids::Doubt::lift(double noise) const {
  double greatest = 0;
  for (size_t pair = 0; pair < weights.size(); ++pair) {
    if (weights[pair] > 0) greatest = std::max(greatest, weights[pair] * pressures[pair].with(noise));
  }
  return greatest;
}

Fluids::Fluids(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, const Ground* ground,
               const Beard* beard)
    : world_(world), open_(world), ground_(ground), beard_(beard) {
  if (!world.aquifers) return;
  grid_.emplace(world, *world.aquifers, seed, samplers, *ground);
  barrier_ = samplers(world.aquifers->barrier);
  density_ = samplers(world.aquifers->density);
}

void Fluids::cutQuarters(const Box& piece) {
  const auto halves = [](const Extent& blocks) {
    const int32_t before = std::min(blocks.size, kChunkWidth - cellOffset(blocks.origin - 5, kChunkWidth));
    return std::array{blocks.slice(0, before), blocks.slice(before, blocks.size)};
  };
  const size_t words = stone_->words();
  quarters_.resize(4);
  auto quarter = quarters_.begin();
  for (const Extent& zs : halves(piece.z)) {
    for (const Extent& xs : halves(piece.x)) {
      quarter->xs = xs;
      quarter->zs = zs;
      for (std::vector<RowMask>* rows : {&quarter->open, &quarter->sea, &quarter->lava}) rows->assign(words, 0);
      forEachColumn(xs, zs, [&](int32_t x, int32_t z) {
        const ConstColumnBits stone = (*stone_)[columnInChunk(x, z)];
        for (size_t word = 0; word < words; ++word) quarter->open[word] |= ~stone[word];
      });
      ++quarter;
    }
  }
}

/// Calls `visit(quarter, neighbourhood, its lowest y, its rows that are open and between the two heights)`.
template <class Visit>
void Fluids::forEachNeighbourhood(int32_t firstY, int32_t endY, Visit visit) {
  for (int32_t y = roundDown(firstY + 1, kCellHeight) - 1; y < endY; y += kCellHeight) {
    const RowMask wanted = rowsBetween(firstY - y, std::min(endY - y, kCellHeight), 0);
    for (Quarter& quarter : quarters_) {
      const RowMask rows = wanted & rowsFrom(quarter.open, y - world_.shape.minY);
      if (rows != 0) visit(quarter, AquiferGrid::neighbourhoodOf({quarter.xs.origin, y, quarter.zs.origin}), y, rows);
    }
  }
}

void Fluids::fillRow(Quarter& quarter, int32_t y, Liquid liquid) const {
  if (liquid != Liquid::None) setRow(liquid == Liquid::Sea ? quarter.sea : quarter.lava, y - world_.shape.minY);
}

void Fluids::put(Position at, Liquid liquid, bool isBarrier) {
  if (!isBarrier && liquid == Liquid::None) return;
  setRow((isBarrier               ? *stone_
          : liquid == Liquid::Sea ? sea_
                                  : lava_)[columnInChunk(at.x, at.z)],
         at.y - world_.shape.minY);
}

void Fluids::fill(const Box& piece, Canvas& canvas) {
  stone_ = &canvas.layer(world_.stone);
  sea_.reset(canvas.words());
  lava_.reset(canvas.words());
  cutQuarters(piece);

  const int32_t top = piece.y[piece.y.size];
  const int32_t firstY = std::clamp(open_.lavaTop(), piece.y.origin, top);
  int32_t endY = grid_ ? top : firstY;
  if (grid_ && world_.aquifers->hasCeiling) {
    const int64_t ceiling =
        (floorDivide(wrappingSum(ground_->highestNearby(), 20), kCellHeight) + int64_t{1}) * kCellHeight + 10;
    endY = static_cast<int32_t>(std::clamp<int64_t>(static_cast<int32_t>(ceiling) + int64_t{1}, firstY, top));
  }
  for (int32_t y = piece.y.origin; y < std::min(top, world_.seaLevel); ++y) {
    if (y >= firstY && y < endY) continue;
    for (Quarter& quarter : quarters_) fillRow(quarter, y, open_.at(y));
  }
  if (firstY < endY) {
    leastDensity_ = beard_ != nullptr && beard_->reaches(piece) ? std::nan("") : world_.aquifers->leastDensity;
    grid_->enter(piece);
    forEachNeighbourhood(firstY, endY,
                         [&](Quarter&, Position neighbourhood, int32_t, RowMask) { grid_->want(neighbourhood); });
    grid_->decide();
    forEachNeighbourhood(firstY, endY, std::bind_front(&Fluids::fillNeighbourhood, this));
    settleDoubts();
  }

  // The layers may be one and the same, so all that is open is known before any is written.
  ChunkBits& sea = canvas.layer(world_.fluid);
  ChunkBits& lava = canvas.layer(world_.lava);
  for (const Quarter& quarter : quarters_) {
    forEachColumn(quarter.xs, quarter.zs, [&](int32_t x, int32_t z) {
      const int column = columnInChunk(x, z);
      for (size_t word = 0; word < quarter.open.size(); ++word) {
        const RowMask open = ~(*stone_)[column][word];
        sea[column][word] |= sea_[column][word] | (quarter.sea[word] & open);
        lava[column][word] |= lava_[column][word] | (quarter.lava[word] & open);
      }
    });
  }
}

/// Most rows are calm: all the pools agree on them, and no two press on them.
void Fluids::fillNeighbourhood(Quarter& quarter, Position neighbourhood, int32_t firstY, RowMask rows) {
  Candidates cells{};
  std::array<Pool, kCandidates> distinct;
  size_t count = 0;
  for (int number = 0; number < kCandidates; ++number) {
    cells[number] = &grid_->candidate(neighbourhood, number);
    distinct[count] = cells[number]->pool;
    if (std::ranges::find(distinct, distinct[count]) == &distinct[count]) ++count;
  }
  RowMask restless = 0;
  forEachRow(rows, firstY, [&](int32_t y) {
    bool isCalm = true;
    for (size_t a = 1; isCalm && a < count; ++a) {
      isCalm = distinct[a].at(y) == distinct[0].at(y);
      for (size_t b = 0; isCalm && b < a; ++b)
        isCalm = !pressureBetween(open_, distinct[a], distinct[b], y).mayBePositive();
    }
    if (isCalm) return fillRow(quarter, y, distinct[0].at(y));
    restless |= RowMask{1} << (y - firstY);
  });
  for (int first = 0; first < kCellHeight; first += kKeyRows) {
    if (const RowMask some = restless >> first & firstRows(kKeyRows)) fillBlocks(quarter, cells, firstY + first, some);
  }
}

void Fluids::fillBlocks(const Quarter& quarter, const Candidates& cells, int32_t firstY, RowMask rows) {
  std::array<Keys, kCandidates> upwards{};
  for (int number = 0; number < kCandidates; ++number) {
    const Keys rise = Keys{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<int16_t>(firstY - cells[number]->centre.y);
    upwards[number] = (rise * rise) << kNumberBits | static_cast<int16_t>(kLastNumber - number);
  }
  forEachColumn(quarter.xs, quarter.zs, [&](int32_t x, int32_t z) {
    const RowMask open = rows & ~rowsFrom((*stone_)[columnInChunk(x, z)], firstY - world_.shape.minY);
    if (open == 0) return;
    std::array<Keys, 3> nearest{};
    nearest.fill(Keys{} + INT16_MAX);
    for (int number = 0; number < kCandidates; ++number) {
      const int32_t east = x - cells[number]->centre.x;
      const int32_t south = z - cells[number]->centre.z;
      Keys key = upwards[number] + static_cast<int16_t>((east * east + south * south) << kNumberBits);
      for (Keys& kept : nearest) key = keepLesser(kept, key);
    }
    forEachRow(open, 0, [&](int row) {
      fillBlock({x, firstY + row, z}, cells, {nearest[0][row], nearest[1][row], nearest[2][row]});
    });
  });
}

void Fluids::fillBlock(Position at, const Candidates& cells, const std::array<int, 3>& nearest) {
  const auto poolOf = [&](int rank) { return cells[kLastNumber - (nearest[rank] & kLastNumber)]->pool; };
  const Pool own = poolOf(0);
  const Liquid liquid = own.at(at.y);
  const bool isAlone =
      (nearest[1] >> kNumberBits) - (nearest[0] >> kNumberBits) >= 25 || (own == poolOf(1) && own == poolOf(2));
  if (isAlone || (open_.isWater(liquid) && open_.at(at.y - 1) == Liquid::Lava)) return put(at, liquid, false);

  const double first = likeness(nearest[0], nearest[1]);
  Doubt doubt{at, liquid, {first, first * likeness(nearest[0], nearest[2]), first * likeness(nearest[1], nearest[2])}};
  bool takesNoise = false;
  for (int pair = 0; pair < 3; ++pair) {
    if (doubt.weights[pair] > 0)
      doubt.pressures[pair] = pressureBetween(open_, poolOf(pair / 2), poolOf(pair == 0 ? 1 : 2), at.y);
    takesNoise |= doubt.pressures[pair].takesNoise;
  }
  // The density is not above 0 here, and not below its range.
  const double lift = doubt.lift(0);
  if (!takesNoise && (lift <= 0 || leastDensity_ + lift > 0)) return put(at, liquid, lift > 0);
  doubts_.push_back(doubt);
}

void Fluids::settleDoubts() {
  std::vector<Position> positions;
  for (const Doubt& doubt : doubts_) positions.push_back(doubt.at);
  std::vector<double> values(positions.size());
  barrier_->points(positions, values);

  std::vector<std::pair<const Doubt*, double>> left;
  positions.clear();
  for (size_t i = 0; i < doubts_.size(); ++i) {
    const double lift = doubts_[i].lift(values[i]);
    if (lift <= 0 || leastDensity_ + lift > 0) {
      put(doubts_[i].at, doubts_[i].liquid, lift > 0);
    } else {
      left.emplace_back(&doubts_[i], lift);
      positions.push_back(doubts_[i].at);
    }
  }
  values.resize(positions.size());
  density_->points(positions, values);
  if (beard_ != nullptr) beard_->correctPoints(positions, values);
  for (size_t i = 0; i < left.size(); ++i) put(positions[i], left[i].first->liquid, values[i] + left[i].second > 0);
  doubts_.clear();
}

}  // namespace tuff
