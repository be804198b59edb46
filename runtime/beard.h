#pragma once

#include "runtime/batch.h"
#include "runtime/recipe.h"

namespace tuff {

/// The terrain's density in a box for which a host has given `beardifier` values. Kernels take it to be 0, so their
/// results are corrected within the box. Without a box it changes nothing.
class Beard {
 public:
  /// `world` must outlive it.
  Beard(const WorldRecipe& world, SamplerFactory samplers) : world_(world), samplers_(std::move(samplers)) {}

  /// The box has steps of 1. Throws `Unavailable`.
  void fit(const Box& box, std::span<const double> beardifier);
  void remove() { box_.reset(); }
  bool reaches(const Box& box) const;

  void correctPoints(std::span<const Position> blocks, std::span<double> values) const;
  void correctValues(const Box& box, std::span<double> values) const;
  void correctSolid(const Box& box, std::span<uint64_t> words) const;

 private:
  void fitPiece(const Box& piece, const Box& box, std::span<const double> beardifier);
  template <class Visit>
  void forEachShared(const Box& box, Visit visit) const;

  const WorldRecipe& world_;
  SamplerFactory samplers_;
  std::unique_ptr<Sampler> parts_;
  std::unique_ptr<Sampler> join_;
  std::optional<Box> box_;
  std::vector<double> density_;
  std::vector<double> partValues_;
  Batch batch_;
};

}  // namespace tuff
