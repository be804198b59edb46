#include "runtime/rule_painter.h"

#include <ranges>
#include <utility>

namespace tuff {
namespace {

using Input = SurfaceRecipe::RuleInput;

/// Few enough for their inputs to stay in the processor's cache.
constexpr size_t kBatchBlocks = 512;

}  // namespace

RulePainter::RulePainter(const WorldRecipe& world, int64_t seed, const SamplerFactory& samplers, BiomeArea& biomes)
    : world_(world),
      recipe_(*world.surface),
      biomes_(biomes),
      samplers_(samplers),

      bands_(layClayBands(recipe_, world.family(seed).named("minecraft:clay_bands"))),
      queues_(recipe_.rules.size()) {
  for (const SurfaceRecipe::Gradient& gradient : recipe_.gradients)
    gradientDraws_.push_back(world.family(seed).named(gradient.name).fork());
  for (const VeinRecipe& vein : recipe_.veins) veins_.emplace_back(world, vein, seed, samplers);
}

void RulePainter::survey(const Box& area) {
  for (Vein& vein : veins_) vein.survey(area);
}

Painting RulePainter::paint(const Box& chunk, PaintedBlocks wanted, const RuleColumns& columns, Canvas& canvas) {
  canvas_ = &canvas;
  painting_ = {};
  asker_ = {chunk.x.origin, 0, chunk.z.origin};
  canvas.gather(/*alsoFluids=*/false, hard_);
  canvas.gather(/*alsoFluids=*/true, filled_);
  findVeins(chunk);
  if (wanted.sight == Sight::Tops) {
    forEachColumn(chunk.x, chunk.z, [&](int32_t x, int32_t z) { paintTop(x, z, columns[columnInChunk(x, z)]); });
  } else {
    paintColumns(chunk, wanted.sight == Sight::Exposed ? wanted.exposed : nullptr, columns);
  }
  for (size_t rule = 0; rule < queues_.size(); ++rule) flush(rule);
  return painting_;
}

void RulePainter::paintColumns(const Box& chunk, const ChunkBits* wanted, const RuleColumns& columns) {
  // The columns that choose among the same cells start two blocks into one.
  const auto partOf = [](const Extent& blocks, int32_t part) {
    return blocks.slice(std::max(0, 4 * part - 2), part == 0 ? 2 : 4);
  };
  forEachColumn({0, chunk.x.size / 4 + 1}, {0, chunk.z.size / 4 + 1}, [&](int32_t across, int32_t along) {
    const Extent xs = partOf(chunk.x, across);
    const Extent zs = partOf(chunk.z, along);
    biomes_.findCandidates(xs.origin, zs.origin, canvas_->words(), candidates_);
    for (bool isNear : {false, true}) holdContest(isNear);
    forEachColumn(xs, zs, [&](int32_t x, int32_t z) { paintColumn(x, z, wanted, columns[columnInChunk(x, z)]); });
  });
}

void RulePainter::findVeins(const Box& chunk) {
  veined_.reset(canvas_->words());
  veinBlocks_.assign(veins_.size(), {});
  for (size_t number = 0; number < veins_.size(); ++number) {
    for (const auto& [at, block] : veins_[number].blocksIn(chunk, hard_)) {
      veinBlocks_[number][at] = block;
      setRow(veined_[columnInChunk(at.x, at.z)], at.y - world_.shape.minY);
    }
  }
}

void RulePainter::holdContest(bool isNear) {
  const size_t words = canvas_->words();
  auto& [rules, mixed, idle, mayOpen] = contests_[isNear ? 1 : 0];
  size_t count = 0;
  for (const BiomeArea::Candidate& candidate : candidates_) {
    const size_t rule = recipe_.biomes[candidate.biome].rules[isNear ? 1 : 0];
    size_t place = 0;
    while (place < count && rules[place].first != rule) ++place;
    if (place == count) {
      rules.resize(std::max(rules.size(), ++count));
      rules[place].first = rule;
      rules[place].second.assign(words, 0);
    }
    std::ranges::transform(rules[place].second, candidate.rows, rules[place].second.begin(), std::bit_or());
  }
  rules.resize(count);
  mayOpen = std::ranges::any_of(std::views::keys(rules), [&](size_t rule) { return recipe_.rules[rule].mayOpen; });

  mixed.assign(words, 0);
  for (size_t word = 0; word < words; ++word) {
    RowMask seen = 0;
    for (const std::vector<RowMask>& rows : std::views::values(rules))
      mixed[word] |= rows[word] & std::exchange(seen, seen | rows[word]);
  }
  for (size_t isBuried = 0; isBuried < idle.size(); ++isBuried) {
    idle[isBuried].assign(words, ~RowMask{0});
    for (const auto& [rule, rows] : rules) {
      const auto& foregone = recipe_.rules[rule].foregone[isBuried];
      const auto alone = foregone.find(SurfaceRecipe::kNoMatch);
      for (size_t word = 0; word < words; ++word)
        idle[isBuried][word] &= ~rows[word] | (alone != foregone.end() ? alone->second[word] : 0);
    }
  }
}

RowMask RulePainter::buriedRows(ConstColumnBits hard, size_t word, int32_t depth) const {
  const int64_t burial = int64_t{recipe_.burial} + std::max(depth, 0);
  if (burial >= kMaxRows) return 0;
  const RowMask below = word > 0 ? hard[word - 1] : 0;
  const RowMask above = word + 1 < hard.size() ? hard[word + 1] : 0;
  RowMask buried = hard[word];
  for (int shift = 1; shift <= burial; ++shift) {
    buried &= (hard[word] >> shift | above << (kMaxRows - shift)) & (hard[word] << shift | below >> (kMaxRows - shift));
  }
  return buried;
}

void RulePainter::replace(int column, size_t word, RowMask rows, BlockId block) {
  canvas_->layer(world_.stone)[column][word] &= ~rows;
  canvas_->layer(block)[column][word] |= rows;
  painting_.hasOpened |= canvas_->kindOf(block) != BlockState::Kind::Hard;
}

void RulePainter::paintTop(int32_t x, int32_t z, const RuleColumn& column) {
  const int index = columnInChunk(x, z);
  const int row = highestRowBelow(world_.shape.height, [&](size_t word) { return hard_[index][word]; });
  if (row < 0 || !hasRow(canvas_->layer(world_.stone)[index], row)) return;
  const int32_t y = world_.shape.minY + row;
  paintByRule({x, z, column, static_cast<size_t>(row / kMaxRows)}, RowMask{1} << row % kMaxRows,
              recipe_.biomes[biomes_.at({x, y, z})].rules[y >= column.ground ? 1 : 0]);
}

void RulePainter::paintColumn(int32_t x, int32_t z, const ChunkBits* wanted, const RuleColumn& column) {
  const int index = columnInChunk(x, z);
  for (size_t word = 0; word < canvas_->words(); ++word) {
    const RowMask stone = canvas_->layer(world_.stone)[index][word] & hard_[index][word];
    // A hole may be anywhere, and is then in sight itself.
    const auto rowsFor = [&](const Contest& contest) {
      return wanted == nullptr || contest.mayOpen ? stone : stone & (*wanted)[index][word];
    };
    if (stone == 0) continue;
    const RowMask isNear = rowsBetween(int64_t{column.ground} - world_.shape.minY, INT32_MAX, word);
    const RowMask near = rowsFor(contests_[1]) & isNear;
    const RowMask far = rowsFor(contests_[0]) & ~isNear;
    if ((near | far) == 0) continue;
    const Stretch stretch{x, z, column, word, buriedRows(hard_[index], word, column.depth)};
    if (near != 0) paintContested(stretch, near, /*isNear=*/true);
    if (far != 0) paintContested(stretch, far, /*isNear=*/false);
  }
}

/// A block's own biome is looked up only where it could make a difference.
void RulePainter::paintContested(const Stretch& stretch, RowMask rows, bool isNear) {
  const auto& [rules, mixed, idle, mayOpen] = contests_[isNear ? 1 : 0];
  const size_t word = stretch.word;
  rows &= veined_[columnInChunk(stretch.x, stretch.z)][word] |
          ~((idle[0][word] & ~stretch.buried) | (idle[1][word] & stretch.buried));
  if (rows == 0) return;
  std::array<size_t, kMaxRows> winners;  // NOLINT(*-member-init): only the mixed rows are written, and read.
  forEachRow(rows & mixed[word], 0, [&](int row) {
    const BiomeId biome =
        biomes_.at({stretch.x, world_.shape.minY + static_cast<int>(word) * kMaxRows + row, stretch.z});
    winners[row] = recipe_.biomes[biome].rules[isNear ? 1 : 0];
  });
  for (const auto& [rule, possible] : rules) {
    RowMask own = rows & possible[word] & ~mixed[word];
    forEachRow(rows & mixed[word], 0, [&](int row) { own |= RowMask{winners[row] == rule} << row; });
    if (own != 0) paintByRule(stretch, own, rule);
  }
}

void RulePainter::paintByRule(const Stretch& stretch, RowMask rows, size_t rule) {
  const int index = columnInChunk(stretch.x, stretch.z);
  for (bool isBuried : {false, true}) {
    const RowMask situated = rows & (isBuried ? stretch.buried : ~stretch.buried) & ~veined_[index][stretch.word];
    if (situated == 0) continue;
    for (const auto& [outcome, sure] : recipe_.rules[rule].foregone[isBuried ? 1 : 0]) {
      const RowMask settled = situated & sure[stretch.word];
      rows &= ~settled;
      if (settled != 0 && outcome != SurfaceRecipe::kNoMatch)
        replace(index, stretch.word, settled, static_cast<BlockId>(outcome));
    }
  }
  forEachRun(rows, [&](int first, int count) {
    gatherRun(stretch, rule, static_cast<int>(stretch.word) * kMaxRows + first, count);
  });
}

/// For a run that is about to be added. Fluid does not end the stone above a block, and only air does.
void RulePainter::describeStone(Batch& batch, int column, int first, int count) const {
  const ConstColumnBits hard = hard_[column];
  const ConstColumnBits filled = filled_[column];
  const int air = lowestRowFrom(first, hard.size(), [&](size_t word) { return ~filled[word]; });
  const int water = highestRowBelow(air, [&](size_t word) { return filled[word] & ~hard[word]; });
  const int gap = highestRowBelow(first, [&](size_t word) { return ~hard[word]; });
  int stoneAbove = air - first;
  for (int word = first / kMaxRows; water > first && word <= water / kMaxRows; ++word)
    stoneAbove -= std::popcount(~hard[word] & rowsBetween(first, air, word));
  for (int i = 0; i < count; ++i) {
    batch.input(Input::kWaterTop)[batch.size() + i] =
        water > first ? world_.shape.minY + water + 1 : SurfaceRecipe::kNoWater;
    batch.input(Input::kStoneAbove)[batch.size() + i] = stoneAbove - i;
    batch.input(Input::kStoneBelow)[batch.size() + i] = first + i - gap;
  }
}

void RulePainter::gatherRun(const Stretch& stretch, size_t rule, int first, int count) {
  auto& [sampler, batch, runs] = queues_[rule];
  const std::vector<bool>& reads = recipe_.rules[rule].reads;
  const int index = columnInChunk(stretch.x, stretch.z);
  if (runs.empty()) {
    batch.reserve(reads.size(), kBatchBlocks);
    painting_.hasReadSlope |= recipe_.rules[rule].readsSlope();
  }
  if (reads[Input::kWaterTop] || reads[Input::kStoneAbove] || reads[Input::kStoneBelow])
    describeStone(batch, index, first, count);

  const auto fill = [&](size_t input, auto valueAt) {
    if (!reads[input]) return;
    double* values = batch.input(input) + batch.size();
    for (int i = 0; i < count; ++i) values[i] = valueAt(Position{stretch.x, world_.shape.minY + first + i, stretch.z});
  };
  fill(Input::kDepth, [&](Position) { return stretch.column.depth; });
  fill(Input::kSecondaryNoise, [&](Position) { return stretch.column.secondaryNoise; });
  fill(Input::kIsSteep, [&](Position) { return stretch.column.isSteep ? 1 : 0; });
  fill(Input::kRise, [&](Position) { return stretch.column.rise; });
  size_t input = Input::kRuleInputs;
  for (size_t i = 0; i < gradientDraws_.size(); ++i) {
    const SurfaceRecipe::Gradient& gradient = recipe_.gradients[i];
    fill(input++, [&](Position at) {
      return at.y >= gradient.first && at.y < gradient.end ? gradientDraws_[i].firstFloatAt(at) : 0;
    });
  }
  for (const std::map<Position, BlockId>& blocks : veinBlocks_) {
    fill(input++, [&](Position at) {
      const auto found = hasRow(veined_[index], at.y - world_.shape.minY) ? blocks.find(at) : blocks.end();
      return found != blocks.end() ? found->second : SurfaceRecipe::kNoMatch;
    });
  }
  for (int row = first; row < first + count; ++row) batch.add({stretch.x, world_.shape.minY + row, stretch.z});
  runs.push_back({index, first, count});
  if (batch.size() + kMaxRows > kBatchBlocks) flush(rule);
}

void RulePainter::flush(size_t rule) {
  auto& [sampler, batch, runs] = queues_[rule];
  if (runs.empty()) return;
  if (!sampler) sampler = samplers_(recipe_.rules[rule].function);
  const Table& results = batch.evaluate(*sampler, asker_);
  size_t next = 0;
  for (const auto& [column, first, count] : runs) {
    // A run seldom has more than two outcomes, though their order is often random.
    std::array<int, kMaxRows> outcomes;  // NOLINT(*-member-init): only the first `count` are written, and read.
    for (int i = 0; i < count; ++i, ++next) {
      outcomes[i] = static_cast<int>(results[0][next]);
      if (outcomes[i] != SurfaceRecipe::kClayBand) continue;
      outcomes[i] = bands_[cellOffset(wrappingSum(world_.shape.minY + first + i, castToInt(results[1][next])),
                                      std::tuple_size_v<ClayBands>)];
    }
    for (RowMask left = firstRows(count); left != 0;) {
      const int outcome = outcomes[std::countr_zero(left)];
      RowMask alike = 0;
      for (int i = 0; i < count; ++i) alike |= RowMask{outcomes[i] == outcome} << i;
      if (outcome != SurfaceRecipe::kNoMatch)
        replace(column, first / kMaxRows, alike << first % kMaxRows, static_cast<BlockId>(outcome));
      left &= ~alike;
    }
  }
  runs.clear();
}

}  // namespace tuff
