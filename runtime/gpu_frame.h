// The contract between kernels for a GPU and the runtime that launches them.
//
// A launch has some boxes of one shape, which differ in their origins: one for a grid, or a block for each point.
// Each stage that has work is a kernel with a thread for each of its places, and writes a table for the later ones.
#pragma once

#include <string>
#include <string_view>
#include "runtime/axis_cells.h"
#include "runtime/program.h"

namespace tuff {

using DeviceAddress = uint64_t;

constexpr int kThreadsTogether = 128;
/// What `tuff_info::processor` says.
constexpr std::string_view kGpuName = "cuda";

/// A kernel's name is its stage's number after this. `Stage::Blocks` has one more, for heights.
inline std::string gpuKernelOf(Stage stage) { return "stage_" + std::to_string(static_cast<int>(stage)); }
constexpr const char* kHeightsKernel = "heights";

/// Enough columns each way to keep a large GPU busy.
constexpr int32_t usualWidthOnGpu(Goal goal) { return goal == Goal::Solid ? 512 : 128; }

/// The corner after the one that it names is the cell's far one.
using GpuCell = AxisCells::Run;

/// The start of the cell that a block is in, or with `isFar` that of the next cell. The block's chunk is asking.
struct GpuCorner {
  int32_t block = 0;
  int32_t isFar = 0;
};

struct GpuAxis {
  DeviceAddress cellOfBlock = 0;
  DeviceAddress cells = 0;
  DeviceAddress corners = 0;
  int32_t step = 1;
  int32_t blocks = 1;
};

/// A double for each thread, in a slot for each result. Threads go by box, y, z and x. The last stage instead writes
/// what a `Sampler` gives, and for solid blocks has a thread for each word of a column, or for each column.
struct GpuTable {
  DeviceAddress values = 0;
  std::array<int32_t, 3> sizes{1, 1, 1};
  int32_t threads = 0;
};

/// Each kernel's one argument is the address of this.
struct GpuFrame {
  DeviceAddress layers = 0;
  DeviceAddress images = 0;
  DeviceAddress origins = 0;
  std::array<GpuAxis, 3> axes;
  PerStage<GpuTable> tables{};
};

/// What a stage has a thread for, along each of the axes that it has.
struct Lattice {
  enum class Of : uint8_t { Blocks, Corners, Cells };

  Of places = Of::Blocks;
  std::array<bool, 3> axes{true, true, true};
};

constexpr Lattice latticeOf(Stage stage, const Layout& layout) {
  using enum Lattice::Of;
  switch (stage) {
    case Stage::CornerColumns: return {Corners, {true, false, true}};
    case Stage::CornerRows: return {Corners, {false, true, false}};
    case Stage::Corners: return {Corners};
    case Stage::BlockColumns: return {Blocks, {true, false, !layout.isSheet}};
    case Stage::BlockRows: return {Blocks, {false, !layout.isSheet, layout.isSheet}};
    case Stage::CoarseCells:
    case Stage::FineCells: return {Cells};
    default: return {Blocks};
  }
}

}  // namespace tuff
