// Replays how games up to 26.2 fill a chunk's terrain, a position at a time, and counts what they do. It computes no
// value: those that decide a branch come from Tuff's own kernels.
#pragma once

#include <stdexcept>

#include "engine/engine.h"
#include "frontend/lower.h"

namespace tuff::explain {

/// The reason why a function cannot be replayed.
struct Unmodelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What happened at one node, for each chunk. Samples are those of one octave, taken by the node or below it.
struct Tally {
  double asks = 0;
  double samples = 0;
  /// The samples of asks at the same position as the one before, and at the same x and z.
  double repeated = 0;
  double repeatedInColumn = 0;
  double newColumns = 0;
  double blockAsks = 0;
  /// For a marker: the asks that it answered itself, and the samples that filling it beforehand took.
  double hits = 0;
  double fillSamples = 0;
};

struct Replay {
  double samples = 0;
  std::vector<Tally> tallies;
};

/// A marker that a game has, which is not how Tuff holds a modded type.
bool isMarker(const frontend::SourceNode& node);

class GameModel {
 public:
  static constexpr int kFlatColumns = 25;

  /// The graph has no references, and its first root is replayed. Throws `Unmodelled`.
  GameModel(const frontend::Subject& subject, int64_t seed, const EngineOptions& options);

  /// Each edit leaves branches as they were decided before it.
  /// The node becomes the marker, and what it was becomes a new node.
  void wrap(frontend::SourceId id, frontend::FunctionType marker);
  void unwrap(frontend::SourceId marker) { steps_[marker].type = frontend::FunctionType::Reference; }

  /// Throws `Unmodelled`.
  Replay replay() const;
  size_t chunks() const { return chunks_->size(); }
  size_t cornersInChunk() const { return chunks_->front()[kCorners].box.volume(); }

 private:
  enum Grid : uint8_t { kBlocks, kCorners, kColumns };
  static constexpr size_t kNoSlot = SIZE_MAX;

  struct Step {
    frontend::FunctionType type = frontend::FunctionType::Constant;
    std::vector<frontend::SourceId> operands;
    std::vector<double> numbers;
    int64_t samples = 0;
    /// Whether there is any noise or marker in it. The rest is not visited.
    bool counts = false;
    /// The place among the samples of the value that it decides by. A search has its result in the next.
    size_t slot = kNoSlot;
    /// The end of the declared range that lets `min` or `max` skip its second operand.
    double shortcut = 0;
  };

  struct Samples {
    Box box;
    std::vector<double> values;
  };
  using ChunkSamples = std::array<Samples, 3>;

  class Walk;

  void describeSteps(const frontend::Subject& subject);
  void addDecider(frontend::SourceId id, frontend::Lowering& lowering, std::vector<ir::Value>& deciders);

  std::vector<Step> steps_;
  frontend::SourceId root_;
  CellShape cell_;
  std::shared_ptr<const std::vector<ChunkSamples>> chunks_;
};

/// Which nodes the roots reach without going below a node that `stops`.
std::vector<bool> reachedFrom(const frontend::CanonicalGraph& graph, std::span<const frontend::SourceId> roots,
                              const std::function<bool(frontend::FunctionType)>& stops);

}  // namespace tuff::explain
