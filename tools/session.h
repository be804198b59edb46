// What all commands share: loading the sources, and turning the common options into an engine.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <optional>
#include <stdexcept>
#include <string>

#include "engine/engine.h"
#include "engine/world_engine.h"
#include "frontend/workspace.h"

namespace tuff::tools {

/// A command line that makes no sense.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CommonOptions {
  frontend::Sources sources;
  frontend::WorldChoice world;
  std::optional<std::string> function;
  std::string seed = "0";
  Backend backend = Backend::Jit;
  std::string cpu;
  bool optimise = true;
  bool useCache = true;
  /// Takes the place of the user's cache.
  std::optional<jit::KernelCache> sharedCache;
};

/// Without sources or a game it loads the built-in desert.
std::unique_ptr<frontend::Workspace> openWorkspace(const frontend::Sources& sources);
void printWarnings(std::span<const frontend::Diagnostic> warnings);
std::optional<jit::KernelCache> cacheOf(const CommonOptions& options);
EngineOptions engineOptions(const CommonOptions& options, Goal goal);

/// Whether a function may depend on y, once its markers have acted.
bool usesY(const ir::Graph& function);
/// The function that the options select. Prints its warnings.
ir::Graph lowerSelected(frontend::Workspace& workspace, const frontend::World& world, const CommonOptions& options,
                        frontend::View view);
WorldEngine compileWorld(frontend::Workspace& workspace, const CommonOptions& options, Reach reach);

/// Makes each thread a part of its own when it first asks.
template <class Part>
class PerThread {
 public:
  explicit PerThread(std::function<std::unique_ptr<Part>()> make) : parts_(std::move(make)) {}

  Part& local() { return *parts_.local(); }

 private:
  tbb::enumerable_thread_specific<std::unique_ptr<Part>> parts_;
};

struct ThreadSamplers : PerThread<Sampler> {
  using PerThread::PerThread;
  ThreadSamplers(const Engine& engine, int64_t seed)
      : PerThread([&engine, seed] { return engine.makeSampler(seed); }) {}
};
struct ThreadGenerators : PerThread<ChunkSource> {
  ThreadGenerators(const WorldSource& world, int64_t seed, Sight sight = Sight::All)
      : PerThread([&world, seed, sight] {
          std::unique_ptr<ChunkSource> generator = world.makeGenerator(seed);
          generator->limitTo(sight);
          return generator;
        }) {}
};
struct ThreadBiomeFinders : PerThread<BiomeFinder> {
  ThreadBiomeFinders(const WorldSource& world, int64_t seed)
      : PerThread([&world, seed] { return std::make_unique<BiomeFinder>(world, seed); }) {}
};

/// The one function that the options select, of sources or of a compiled library, ready for one kind of query.
class Session {
 public:
  Session(const CommonOptions& options, Query query);

  const frontend::World& world() const { return world_; }
  const std::string& game() const { return game_; }
  /// False only if the function is known to ignore y.
  bool mayUseY() const { return mayUseY_; }
  bool cameFromCache() const { return !engine_ || engine_->cameFromCache(); }
  ThreadSamplers& samplers() { return *samplers_; }

 private:
  frontend::World world_;
  std::string game_;
  bool mayUseY_ = true;
  std::optional<Engine> engine_;
  std::unique_ptr<WorldSource> library_;
  std::optional<ThreadSamplers> samplers_;
};

/// The world that the options select, likewise.
struct WorldSession {
  WorldSession(const CommonOptions& options, Reach reach);

  int64_t seed;
  std::unique_ptr<WorldSource> world;
};

}  // namespace tuff::tools
