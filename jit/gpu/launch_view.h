#pragma once

#include "jit/function.h"
#include "runtime/gpu_frame.h"

namespace tuff::jit {

/// A box of a launch, and a place in it along each axis. All are 32-bit scalars.
struct Site {
  Value box;
  std::array<Value, 3> at;
};

/// Reads a `GpuFrame`, and what it points to.
class LaunchView {
 public:
  /// Defines a kernel whose `body` runs in each of the stage's threads. With `goesUp`, their order is a sampler's.
  static void defineKernel(const Unit& unit, const std::string& name, Stage stage, const Layout& layout, bool goesUp,
                           const std::function<void(const LaunchView&, const Value& thread, const Site&)>& body);

  Array layers() const { return array(offsetof(GpuFrame, layers), f_.byte()); }
  Array image(int64_t number) const;

  Value blocks(size_t axis) const { return integer(axisOffset(axis) + offsetof(GpuAxis, blocks)); }
  Value coordinate(const Value& box, size_t axis, const Value& block) const;
  Value cellOf(size_t axis, const Value& block) const;
  /// These two take the offset of a member.
  Value ofCell(size_t axis, const Value& cell, size_t member) const;
  Value ofCorner(size_t axis, const Value& corner, size_t member) const;

  Value size(Stage stage, size_t axis) const;
  /// A stage's result at a site, as a vector. Places along the axes that the stage lacks are ignored.
  Value read(Stage stage, uint64_t slot, const Site& site) const;
  /// To be written by the stage's own threads.
  Array results(Stage stage, uint64_t slot, llvm::Type* element) const;

 private:
  LaunchView(Function& f, const Layout& layout)
      : f_(f), layout_(layout), frame_(Array(f.parameter(0), f.byte()).fixed()) {}

  static size_t axisOffset(size_t axis) { return offsetof(GpuFrame, axes) + axis * sizeof(GpuAxis); }
  static size_t tableOffset(Stage stage) {
    return offsetof(GpuFrame, tables) + static_cast<size_t>(stage) * sizeof(GpuTable);
  }
  Value integer(size_t offset) const { return frame_.field(offset, f_.i32())[0]; }
  Value threads(Stage stage) const { return integer(tableOffset(stage) + offsetof(GpuTable, threads)); }
  Value address(size_t offset) const { return frame_.field(offset, frame_.start().type())[0]; }
  Array array(size_t offset, llvm::Type* element) const { return Array(address(offset), element).fixed(); }

  Function& f_;
  const Layout& layout_;
  Array frame_;
};

}  // namespace tuff::jit
