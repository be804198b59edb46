#pragma once

#include <vector>

#include "runtime/program.h"
#include "runtime/table.h"

namespace tuff {

/// A program, the noise tables of one seed, and one thread's scratch memory.
class Machine {
 public:
  /// `program` must outlive the machine.
  Machine(const Program& program, int64_t seed);

  const Layout& layout() const { return program_.layout; }
  size_t lanes() const { return program_.lanes; }
  const Kernel& kernel(Stage stage) const { return program_.kernels[stage]; }
  bool has(Stage stage) const { return kernel(stage).run != nullptr; }

  /// A frame with the fields that every kernel reads.
  Frame frame();

  /// Runs a flat stage, if the program has it, on the first `count` positions of `inputs`.
  void runFlat(Stage stage, Table& inputs, size_t count, Table& results);

  /// Runs `Stage::Points` on as many positions as one call takes. Each result's values are `pitch` apart in `out`.
  void runPoints(std::span<const Position> positions, Table& inputs, size_t first, double* out, size_t pitch);
  size_t pointsInCall() const { return kMaxRows * lanes(); }

 private:
  const Program& program_;
  std::vector<SeededLayer> layers_;
  std::vector<const float*> images_;
  Storage scratch_;
  /// For positions that end in part of a vector.
  std::pmr::vector<Position> padded_;
  Table paddedResults_;
};

}  // namespace tuff
