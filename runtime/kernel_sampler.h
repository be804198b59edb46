#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/sampler.h"
#include "runtime/sheet.h"
#include "runtime/volume.h"

namespace tuff {

/// Answers the goal that a program was compiled for, a tile at a time, so its memory does not grow with the area.
class KernelSampler final : public Sampler {
 public:
  /// `program` must outlive the sampler, and may be shared.
  KernelSampler(const Program& program, int64_t seed) : machine_(program, seed) {}
  KernelSampler(const KernelSampler&) = delete;
  KernelSampler& operator=(const KernelSampler&) = delete;

  void points(std::span<const Position> positions, std::span<double> out) override;
  void values(const Box& box, std::span<double> out) override;
  void wantedValues(const Box& box, std::span<const uint64_t> wanted, std::span<double> out) override;
  void evaluate(std::span<const Position> positions, Table& inputs, Table& results) override;
  void solid(const Box& box, std::span<uint64_t> out) override;
  void heights(const Box& box, std::span<int32_t> out) override;

 private:
  void checkValues(const Box& box, std::span<const double> out) const;
  void coverRows(const Extent& rows);
  template <class Visit>
  void forEachVolume(const Box& box, Visit visit);

  void pointsByChunk(std::span<const Position> positions, std::span<double> out);
  Band& bandFor(const Extent& heights);

  Machine machine_;
  Tile tile_{machine_};
  Volume volume_{machine_, tile_};
  Sheet sheet_{machine_};
  /// From the top down, for `heights_`.
  std::vector<Band> bands_;
  std::optional<Extent> heights_;
  /// For points, by their lowest y.
  std::map<int32_t, Band> pointBands_;
  std::vector<double> chunkValues_;
  Table chunks_;
};

}  // namespace tuff
