#include "frontend/rules.h"

#include <fmt/format.h>

#include <ranges>

#include "frontend/biome_source.h"
#include "frontend/input_limits.h"
#include "frontend/noise_file.h"
#include "frontend/resource_id.h"

namespace tuff::frontend {
namespace {

const auto kConditionTypes = [] {
  using enum Condition::Type;
  return std::map<std::string, Condition::Type>{{"minecraft:biome", Biome},
                                                {"minecraft:noise_threshold", Noise},
                                                {"minecraft:vertical_gradient", Gradient},
                                                {"minecraft:y_above", Above},
                                                {"minecraft:water", Water},
                                                {"minecraft:stone_depth", StoneDepth},
                                                {"minecraft:temperature", Cold},
                                                {"minecraft:steep", Steep},
                                                {"larion:somewhat_steep", SomewhatSteep},
                                                {"minecraft:hole", Hole},
                                                {"minecraft:above_preliminary_surface", NearGround}};
}();

class RuleReader {
 public:
  RuleReader(Resources& resources, const Game& game, const World& world, BlockPalette& palette)
      : resources_(resources), game_(game), world_(world), palette_(palette) {}

  Rules read(const JsonCursor& value) {
    rules_.root = rule(value, 0);
    return std::move(rules_);
  }

 private:
  /// Counts a part against the limits, and gives what its id names, if it is one.
  JsonCursor enter(const JsonCursor& value, ResourceKind kind, size_t depth) {
    isPastLimit_ = depth > kMaxNesting || ++parts_ > kMaxRuleParts;
    if (isPastLimit_) {
      value.fail(
          fmt::format("the rule has more than {} parts, or is nested more than {} deep", kMaxRuleParts, kMaxNesting),
          "look for an id that leads back to itself");
    }
    const bool mayBeId = game_.format >= kFormat26_3 && value.is(Json::Kind::String);
    return mayBeId ? enter(JsonCursor(resources_.get(kind, readId(value), value.location())), kind, depth + 1) : value;
  }

  template <class Step>
  void attempt(Step step) try {
    if (!isPastLimit_) step();
  } catch (const InputError& error) {
    std::ranges::copy(error.diagnostics(), std::back_inserter(rules_.faults));
  }

  Rule rule(const JsonCursor& given, size_t depth) {
    Rule result;
    attempt([&] {
      const JsonCursor value = enter(given, kMaterialRules, depth);
      const std::string type = readId(value["type"]);
      if (type == "minecraft:block") {
        result = {.type = Rule::Type::Block, .number = block(value["result_state"])};
      } else if (type == "minecraft:bandlands") {
        result.type = Rule::Type::Bands;
      } else if (type == "minecraft:sequence") {
        for (const JsonCursor& step : value["sequence"].list()) result.steps.push_back(rule(step, depth + 1));
      } else if (type == "minecraft:condition") {
        attempt([&] { result = rule(value["then_run"], depth + 1); });
        if (isPastLimit_) return;
        result.conditions.insert(result.conditions.begin(), condition(value["if_true"], depth + 1));
      } else if (type == "minecraft:ore_vein" && game_.isBinary32) {
        result = vein(value);
      } else {
        refuseUnknownType(value["type"], "rule", {"block", "bandlands", "sequence", "condition"});
      }
    });
    return result;
  }

  BlockId block(const JsonCursor& state) { return palette_.idOf(readBlockState(state, game_), state.location()); }

  Rule vein(const JsonCursor& value) {
    VeinRecipe recipe;
    attemptEach(
        [&] { recipe.rawChance = static_cast<float>(value["raw_ore_chance"].number(0, 1)); },
        [&] { recipe.ore = block(value["ore_block"]); }, [&] { recipe.rawOre = block(value["raw_ore_block"]); },
        [&] { recipe.filler = block(value["filler_block"]); },
        [&] { attemptForEach(std::array{"density", "richness", "filler_gap"}, [&](const char* key) { value[key]; }); });
    rules_.veins.push_back({recipe, value["density"], value["richness"], value["filler_gap"]});
    return {.type = Rule::Type::Vein, .number = static_cast<int>(rules_.veins.size() - 1)};
  }

  Condition condition(const JsonCursor& given, size_t depth) {
    const JsonCursor value = enter(given, kMaterialConditions, depth);
    const std::string type = readId(value["type"]);
    if (type == "minecraft:not") {
      Condition inner = condition(value["invert"], depth + 1);
      inner.isInverted = !inner.isInverted;
      return inner;
    }
    if (!kConditionTypes.contains(type)) {
      std::vector<std::string> known{"not"};
      std::ranges::copy(std::views::keys(kConditionTypes), std::back_inserter(known));
      refuseUnknownType(value["type"], "condition", known);
    }
    Condition result{.type = kConditionTypes.at(type), .location = value.location()};
    readFields(value, result);
    return result;
  }

  void readFields(const JsonCursor& value, Condition& condition) {
    using enum Condition::Type;
    const auto whole = [&](std::string_view key) { return value[key].integer(-kCoordinateLimit, kCoordinateLimit); };
    switch (condition.type) {
      case Biome:
        condition.biomes = readBiomeSet(value["biome_is"], resources_, game_);
        for (const std::string& id : condition.biomes) {
          if (resources_.definitionsOf(kBiomes, id).empty())
            rules_.doubts.emplace_back(resources_.describeMissing(kBiomes, id, value["biome_is"].location())).severity =
                Severity::Warning;
        }
        break;
      case Noise:
        return attemptEach(
            [&] {
              condition.name = readId(value["noise"]);
              readNoiseParameters(resources_.get(kNoises, condition.name, value["noise"].location()), game_);
            },
            [&] { condition.least = value["min_threshold"].number(); },
            [&] { condition.greatest = value["max_threshold"].number(); },
            [&] { condition.is3d = game_.format >= kFormat26_2 && value.find("is_3d") && value["is_3d"].boolean(); });
      case Gradient:
        return attemptEach([&] { condition.name = readId(value["random_name"]); },
                           [&] { condition.level = anchor(value["true_at_and_below"]); },
                           [&] { condition.end = anchor(value["false_at_and_above"]); });
      case Above:
      case Water:
        return attemptEach(
            [&] { condition.level = condition.type == Above ? anchor(value["anchor"]) : whole("offset"); },
            [&] { condition.depthFactor = value["surface_depth_multiplier"].integer(-20, 20); },
            [&] { condition.addsStoneAbove = value["add_stone_depth"].boolean(); });
      case StoneDepth:
        return attemptEach([&] { condition.level = whole("offset"); },
                           [&] { condition.depthFactor = value["add_surface_depth"].boolean() ? 1 : 0; },
                           [&] { condition.secondaryRange = whole("secondary_depth_range"); },
                           [&] {
                             condition.isCeiling =
                                 value["surface_type"].choice(std::array<std::string_view, 2>{"floor", "ceiling"}) == 1;
                           });
      default: break;
    }
  }

  int32_t anchor(const JsonCursor& value) const {
    const auto [minY, height, cell, fillsWholeCells] = world_.shape;
    const auto offset = [&](std::string_view key) { return value[key].integer(-2032, 2031); };
    if (value.find("absolute")) return offset("absolute");
    if (value.find("above_bottom")) return minY + offset("above_bottom");
    if (value.find("below_top")) return minY + height - 1 - offset("below_top");
    if (game_.isBinary32 && value.find("relative_to_sea_level"))
      return world_.seaLevel + offset("relative_to_sea_level");
    value.fail("a height needs absolute, above_bottom or below_top");
  }

  Resources& resources_;
  const Game& game_;
  const World& world_;
  BlockPalette& palette_;
  Rules rules_;
  size_t parts_ = 0;
  bool isPastLimit_ = false;
};

}  // namespace

Rules readRules(const JsonCursor& value, Resources& resources, const Game& game, const World& world,
                BlockPalette& palette) {
  return RuleReader(resources, game, world, palette).read(value);
}

}  // namespace tuff::frontend
