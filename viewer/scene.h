#pragma once

#include "tools/map_writer.h"
#include "tools/session.h"
#include "viewer/inspector.h"
#include "viewer/recent.h"
#include "viewer/watcher.h"

namespace tuff::viewer {

struct LayerChoice {
  /// Terrain is generated block for block, which an overview spares.
  enum class Kind : uint8_t { Terrain, Overview, Height, Biomes, BiomesAtY, Blocks, Function };

  Kind kind = Kind::Terrain;
  int64_t seed = 0;
  /// For terrain, the highest y that is shown.
  std::optional<int32_t> ceiling;
  std::string function;
  std::pair<double, double> range;

  bool operator==(const LayerChoice&) const = default;
};

/// One world as it was loaded. Any thread may use it, and all of it throws `InputError`.
class Scene {
 public:
  explicit Scene(const tools::CommonOptions& options);

  const WorldSource& world() const { return engine_; }
  const explain::Report& summary() const { return summary_; }

  /// The scene must outlive these two.
  std::shared_ptr<const tools::MapSource> layer(const LayerChoice& choice);
  std::shared_ptr<const Engine> function(const std::string& name);

  explain::Report inspect(Position block, int64_t seed);
  std::shared_ptr<const explain::Report> explanation(int64_t seed);

 private:
  struct Layer {
    std::shared_ptr<const Engine> function;
    std::optional<tools::ThreadSamplers> samplers;
    tools::MapSource source;
  };

  tools::MapSource makeSource(const LayerChoice& choice, Layer& layer);

  tools::CommonOptions options_;
  /// For the workspace, and for all below.
  std::recursive_mutex mutex_;
  std::unique_ptr<frontend::Workspace> workspace_;
  frontend::World world_;
  WorldEngine engine_;
  Inspector inspector_;
  explain::Report summary_;
  Recent<std::string, const Engine> functions_{8};
  Recent<LayerChoice, Layer> layers_{4};
  Recent<int64_t, const explain::Report> explanations_{1};
};

/// The worlds of the sources, each loaded when it is asked for, and again after a change.
class Scenes {
 public:
  explicit Scenes(tools::CommonOptions options);

  struct State {
    /// The last that loaded, if any has.
    std::shared_ptr<Scene> scene;
    /// Why the sources do not load now.
    std::string error;
    int64_t revision = -1;
    /// That at which the scene was loaded.
    int64_t loadedAt = -1;
  };

  /// `world` is one of a summary's `worlds`, or empty for that of the options.
  State current(const std::string& world);
  void waitAfter(int64_t revision) { watcher_.waitAfter(revision); }

 private:
  tools::CommonOptions options_;
  Watcher watcher_;
  std::mutex mutex_;
  Recent<std::string, State> states_{3};
};

}  // namespace tuff::viewer
