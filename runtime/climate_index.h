// Finds the entry of a `multi_noise` source that is nearest to a climate.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tuff {

/// In ten-thousandths. Depth is last, because it alone tends to change down a column.
enum ClimateAxis : uint8_t { kTemperature, kHumidity, kContinentalness, kErosion, kWeirdness, kDepth, kClimateAxes };
using Climate = std::array<int32_t, kClimateAxes>;

/// Beyond this a value counts as this, which keeps squared distances within 64 bits.
constexpr int32_t kFurthestClimate = 1'000'000'000;

inline int32_t quantiseClimate(double value) {
  const float scaled = static_cast<float>(value) * 10000.0F;
  if (std::abs(scaled) < kFurthestClimate) [[likely]]
    return static_cast<int32_t>(scaled);
  return scaled > 0 ? kFurthestClimate : scaled < 0 ? -kFurthestClimate : 0;
}

struct ClimateBox {
  Climate least{};
  Climate greatest{};
  /// A seventh coordinate, in which every climate is at 0.
  int32_t offset = 0;
};

/// The entries are parted by their depths, and each part is a tree of bounding boxes. It is never changed once built.
class ClimateIndex {
 public:
  /// There must be at least one.
  explicit ClimateIndex(std::span<const ClimateBox> entries);
  /// For an archive to fill. Building one takes longer than a compiled world may to open.
  ClimateIndex() = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(nodes_, parts_, isPartedByDepth_);
  }

  /// Whether all entries have the same depths, so that the nearest is the same at any.
  bool ignoresDepth() const { return isPartedByDepth_ && parts_.size() == 1; }

  /// One thread's look-ups, which are quickest when each climate is like the one before.
  class Cursor {
   public:
    explicit Cursor(const ClimateIndex& index) : index_(index), parts_(index.parts_.size()) {}

    /// Of entries that are equally near, the first.
    uint32_t nearest(const Climate& climate);
    /// The same for the last climate at another depth.
    uint32_t nearestAtDepth(int32_t depth);

   private:
    struct Memory {
      /// The part's best for `climate_`, without its own distance in depth, if it is known.
      std::optional<std::pair<int64_t, uint32_t>> best;
      /// A box around the last climate that no entry's edge crosses, and the number of its stretch along each axis.
      ClimateBox room{.least = {1, 1, 1, 1, 1, 1}};
      std::array<uint32_t, kClimateAxes> stretches{};
      /// The first entry that holds the room, if any does.
      std::optional<uint32_t> holder;
    };

    struct KnownRoom {
      size_t part = SIZE_MAX;
      std::array<uint32_t, kClimateAxes> stretches{};
      std::optional<uint32_t> holder;
    };

    void enterRoom(size_t part, const Climate& climate);
    std::pair<int64_t, uint32_t> bestOf(size_t part);

    const ClimateIndex& index_;
    Climate climate_{};
    /// The nearest entry at every depth up to that of `climate_`, if it is one and the same.
    std::optional<uint32_t> settled_;
    std::vector<Memory> parts_;
    /// By a hash of the first two members.
    std::vector<KnownRoom> rooms_{4096};
  };

 private:
  /// A squared distance and an entry, which order as they should be preferred.
  using Match = std::pair<int64_t, uint32_t>;

  struct Node {
    ClimateBox bounds;
    /// The lowest-numbered entry below it.
    uint32_t entry = 0;
    /// Its children, of which an entry has none.
    uint32_t first = 0;
    uint32_t count = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(bounds, entry, first, count);
    }
  };

  struct Part {
    /// The depths that all its entries have, which the tree then leaves out. With too many kinds there is one part,
    /// which has all depths, and a tree that does not.
    int32_t least = 0;
    int32_t greatest = 0;
    uint32_t root = 0;
    /// Along each axis, the first value of each stretch in which no entry starts or ends.
    std::array<std::vector<int32_t>, kClimateAxes> edges;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(least, greatest, root, edges);
    }
  };

  void addPart(std::vector<Node> leaves, int32_t least, int32_t greatest);
  Node join(std::span<Node> leaves);
  void search(const Node& node, const Climate& climate, Match& best) const;

  std::vector<Node> nodes_;
  std::vector<Part> parts_;
  bool isPartedByDepth_ = false;
};

}  // namespace tuff
