#include "runtime/boundary.h"
#include "runtime/handles.h"
#include "runtime/stored_world.h"

namespace tuff {
namespace {

class NameList {
 public:
  template <class Items, class NameOf>
  NameList(const Items& items, NameOf nameOf) {
    for (const auto& item : items) names_.emplace_back(std::invoke(nameOf, item));
    for (const std::string& name : names_) pointers_.push_back(name.c_str());
  }

  tuff_names view() const { return {pointers_.data(), pointers_.size()}; }

 private:
  std::vector<std::string> names_;
  std::vector<const char*> pointers_;
};

class WorldHandle final : public tuff_world {
 public:
  WorldHandle(std::shared_ptr<const RecipeWorld> world, std::string messages)
      : world_(std::move(world)), messages_(std::move(messages)) {}

  void close() noexcept override { delete this; }
  const tuff_info* describe() const noexcept override { return &info_; }
  tuff_status prepare(tuff_error* error) const noexcept override {
    return guarded(error, [&] { world_->prepareForChunks(/*includesRules=*/true); });
  }
  tuff_status seed(int64_t seed, tuff_sampler** sampler, tuff_error* error) const noexcept override {
    return guarded(error, [&] {
      required(sampler, "sampler") = nullptr;
      *sampler = makeSamplerHandle(world_, seed);
    });
  }

 private:
  std::shared_ptr<const RecipeWorld> world_;
  std::string messages_;
  const WorldRecipe& recipe_ = world_->recipe();
  std::string processor_ = world_->processor();
  NameList blocks_{recipe_.blocks, &BlockState::describe};
  NameList biomes_{world_->biomeNames(), std::identity()};
  NameList functions_{recipe_.sampled, &SampledRecipe::name};
  tuff_info info_{.api_version = TUFF_API_VERSION,
                  .last_stage = stageOf(recipe_.reach),
                  .min_y = recipe_.shape.minY,
                  .height = recipe_.shape.height,
                  .filled_height = recipe_.shape.filledRows().size,
                  .cell_width = recipe_.shape.cell.width,
                  .cell_height = recipe_.shape.cell.height,
                  .sea_level = recipe_.seaLevel,
                  .default_block = recipe_.stone,
                  .default_fluid = recipe_.fluid,
                  .blocks = blocks_.view(),
                  .biomes = biomes_.view(),
                  .functions = functions_.view(),
                  .game = recipe_.game.c_str(),
                  .tuff_version = TUFF_VERSION,
                  .processor = processor_.c_str(),
                  .messages = messages_.c_str()};
};

}  // namespace

tuff_world* makeWorldHandle(std::shared_ptr<const RecipeWorld> world, std::string messages) {
  return new WorldHandle(std::move(world), std::move(messages));
}

Reach reachOf(tuff_stage stage) {
  for (Reach reach : {Reach::Solid, Reach::Noise, Reach::Surface}) {
    if (stageOf(reach) == stage) return reach;
  }
  throw BadArgument("there is no stage " + std::to_string(stage));
}

}  // namespace tuff

tuff_status tuff_open_stored(const char* stored, size_t size, const tuff::Kernel::Entry* entries, tuff_world** world,
                             tuff_error* error) noexcept {
  return tuff::guarded(error, [&] {
    tuff::required(world, "world") = nullptr;
    *world = tuff::makeWorldHandle(tuff::openStoredWorld({stored, size}, entries), "");
  });
}
