// All that is needed to generate a world, under any seed, besides its compiled functions.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>

#include "runtime/blocks.h"
#include "runtime/chunk.h"
#include "runtime/climate_index.h"
#include "runtime/program.h"
#include "runtime/random.h"

namespace tuff {

/// A place in the world's list of functions.
using FunctionId = size_t;
using SamplerFactory = std::function<std::unique_ptr<Sampler>(FunctionId)>;

/// The rough height of the ground, on columns at multiples of 4.
struct GroundRecipe {
  /// Its results are for a column near the chunk that asks, and for one further away.
  FunctionId function = 0;
  /// Whether they still depend on which chunk that is.
  bool readsChunk = false;
  /// Near is all that an aquifer first surveys, and not just the chunk and its far edges.
  bool isSurveyNear = false;
};

struct AquiferRecipe {
  enum PoolInput : uint8_t { kLowestGround, kIsUnderSea, kOpenLevel, kPoolInputs };
  enum PoolResult : uint8_t { kLevel, kIsMolten };
  /// The level of a pool that holds nothing.
  static constexpr int32_t kDry = -32512;

  /// At the centre of a cell, from the `PoolInput`s to the `PoolResult`s.
  FunctionId pool = 0;
  FunctionId barrier = 0;
  FunctionId density = 0;
  /// No density is lower. NaN if nothing is known.
  double leastDensity = 0;
  /// Whether aquifers end a little above the ground.
  bool hasCeiling = false;
};

struct VeinRecipe {
  /// For `Goal::Solid`: where there may be a vein.
  FunctionId extent = 0;
  /// The chance that a block there is part of it, and that such a block is ore.
  FunctionId density = 0;
  FunctionId richness = 0;
  /// There is ore only where it is below 0.
  FunctionId gap = 0;
  float rawChance = 0;
  BlockId ore = kAir;
  BlockId rawOre = kAir;
  BlockId filler = kAir;
};

struct BiomeRecipe {
  enum class Kind : uint8_t { Checkerboard, MultiNoise, End };
  /// For `Kind::End`, the order of `choices`.
  enum EndBiome : uint8_t { kCentre, kHighlands, kMidlands, kBarrens, kSmallIslands };

  Kind kind = Kind::Checkerboard;
  std::vector<std::string> names;
  /// What each square, entry or `EndBiome` is. A fixed biome is a checkerboard of one.
  std::vector<BiomeId> choices;
  /// A square is 2 to this power cells wide.
  int squareBits = 0;
  std::optional<ClimateIndex> index;
  /// The six climate values at a cell, or for the End one. There is a function for points and one for boxes.
  FunctionId climateAtPoints = 0;
  FunctionId climateInBoxes = 0;
  /// Whether only depth can differ between the cells of a column.
  bool isLayered = false;
};

struct SurfaceRecipe {
  /// What the rule gives besides blocks.
  static constexpr int kNoMatch = -1;
  static constexpr int kClayBand = -2;

  /// The draw of each gradient follows these, and then what each vein gives.
  enum RuleInput : uint8_t {
    kDepth,

    kSecondaryNoise,
    kStoneAbove,
    kStoneBelow,
    kWaterTop,
    kIsSteep,
    kRise,
    kRuleInputs,
  };
  /// `kWaterTop` where there is no fluid above.
  static constexpr int32_t kNoWater = -(1 << 24);
  enum LandmarkInput : uint8_t { kWarmth, kIsFrozen, kLandmarkInputs };
  enum LandmarkResult : uint8_t { kPillarTop, kIcebergRise };

  struct Gradient {
    std::string name;
    /// Only these heights draw.
    int32_t first = 0;
    int32_t end = 0;
  };

  struct Biome {
    enum class Landmark : uint8_t { None, Pillars, Icebergs };

    float warmth = 0;
    bool isFrozen = false;
    Landmark landmark = Landmark::None;
    /// Its places among `rules`, for blocks that are far from the ground and for those that are near it.
    std::array<size_t, 2> rules{};
  };

  /// What is left of the rule once the biome is known, and whether the ground is near.
  struct Rule {
    /// From the inputs to a block or one of the two outcomes above, and to the offset of the clay bands.
    FunctionId function = 0;
    /// By input.
    std::vector<bool> reads;
    /// The rows in which it gives each outcome whatever else holds, unless a vein is there: for blocks that are not
    /// buried, and for those that are.
    std::array<std::map<int, std::vector<RowMask>>, 2> foregone;
    /// Whether it may give air or a fluid.
    bool mayOpen = false;

    bool readsSlope() const { return reads[kIsSteep] || reads[kRise]; }
  };

  std::vector<Rule> rules;
  /// For a column: the noise that gives `kDepth`, and `kSecondaryNoise`.
  FunctionId columnNoise = 0;
  /// From the `LandmarkInput`s at sea level to the `LandmarkResult`s, which are NaN where there is none.
  std::optional<FunctionId> landmarks;
  /// For `Goal::Values` at y = 0: the ground that rules are near to. Without it, that is mixed from the rough ground.
  std::optional<FunctionId> ground;
  bool readsGround = false;

  /// A block is buried if it has this many hard blocks, plus the surface depth, right above it and right below it.
  int32_t burial = 0;
  std::vector<Gradient> gradients;
  std::vector<VeinRecipe> veins;
  std::vector<Biome> biomes;

  enum Clay : uint8_t { kPlain, kOrange, kYellow, kBrown, kRed, kWhite, kLightGrey, kClays };
  std::array<BlockId, kClays> clays{};
  BlockId snow = kAir;
  BlockId ice = kAir;
};

/// The ways to sample a function.
enum class Query : uint8_t { Points, ChunkPoints, Values, Solid };

/// Interpolation reaches beyond a block, so only the point view can go to the ends of the integers.
constexpr int64_t limitOf(Query query) { return query == Query::Points ? int64_t{1} << 31 : kCoordinateLimit; }
constexpr Goal goalOf(Query query) {
  return query == Query::Solid ? Goal::Solid : query == Query::Values ? Goal::Values : Goal::Points;
}

/// An id may leave out the game's namespace.
inline bool namesOneFunction(const std::string& a, const std::string& b) {
  return a == b || "minecraft:" + a == b || a == "minecraft:" + b;
}

/// A function that hosts may sample by name.
struct SampledRecipe {
  std::string name;
  /// By `Query`.
  std::array<FunctionId, 4> functions{};

  FunctionId operator[](Query query) const { return functions[static_cast<size_t>(query)]; }
};

/// The terrain's density, cut in two where a host's `beardifier` comes in.
struct BeardRecipe {
  /// For `Goal::Values`: the `partCount` values that do not depend on it.
  FunctionId parts = 0;
  size_t partCount = 0;
  /// Its inputs are the beardifier and then the parts.
  FunctionId join = 0;
};

/// How much of a world there is. Each has its solid blocks, and the surface includes the two before it.
enum class Reach : uint8_t { Solid, Biomes, Noise, Surface };

constexpr bool hasBiomes(Reach reach) { return reach == Reach::Biomes || reach == Reach::Surface; }
constexpr bool hasFluids(Reach reach) { return reach == Reach::Noise || reach == Reach::Surface; }

/// What one needs to know of a world to use its chunks.
struct WorldFacts {
  Reach reach = Reach::Solid;
  WorldShape shape;
  int32_t seaLevel = 0;
  /// The first is air.
  std::vector<BlockState> blocks;
  BlockId stone = kAir;
  BlockId fluid = kAir;
  std::string game;
};

/// How they are made.
struct WorldSteps {
  RandomAlgorithm algorithm = RandomAlgorithm::Xoroshiro;
  BlockId lava = kAir;

  /// For `Goal::Solid`.
  FunctionId solid = 0;
  std::optional<GroundRecipe> ground;
  std::optional<AquiferRecipe> aquifers;
  std::vector<VeinRecipe> veins;
  /// These two are for the surface stage.
  std::optional<BiomeRecipe> biomes;
  std::optional<SurfaceRecipe> surface;

  /// These two are only in a world for hosts. The first function is the terrain's density.
  std::vector<SampledRecipe> sampled;
  /// Absent if the beardifier is read at other positions than the block's own.
  std::optional<BeardRecipe> beard;

  /// Whether a function is asked for in bulk, and so suits a GPU. The rest take turns with the runtime, a few blocks at
  /// a time.
  bool isBulk(FunctionId id) const {
    return id == solid || std::ranges::any_of(sampled, [&](const SampledRecipe& function) {
             return std::ranges::count(function.functions, id) > 0;
           });
  }
  RandomFamily family(int64_t seed) const { return Random(algorithm, static_cast<uint64_t>(seed)).fork(); }
};

struct WorldRecipe : WorldFacts, WorldSteps {};

}  // namespace tuff
