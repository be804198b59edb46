#include "jit/gpu/launch_view.h"

#include <llvm/IR/IntrinsicsNVPTX.h>

namespace tuff::jit {

void LaunchView::defineKernel(const Unit& unit, const std::string& name, Stage stage, const Layout& layout, bool goesUp,
                              const std::function<void(const LaunchView&, const Value&, const Site&)>& body) {
  constexpr unsigned kGlobalMemory = 1;
  llvm::Type* frame = llvm::PointerType::get(unit.module.getContext(), kGlobalMemory);
  Function::define(unit, name, frame, /*exported=*/true, [&](Function& f) {
    const auto special = [&](llvm::Intrinsic::ID id) { return Value(f, f.builder().CreateIntrinsic(id, {}, {})); };
    const Value first = special(llvm::Intrinsic::nvvm_read_ptx_sreg_ctaid_x) * kThreadsTogether;
    const Value thread = first + special(llvm::Intrinsic::nvvm_read_ptx_sreg_tid_x);
    const LaunchView launch(f, layout);
    f.when(thread < launch.threads(stage), [&] {
      Site site{thread};
      // Threads that run together then tend to share a height, and so their branches.
      for (size_t axis : goesUp ? std::array<size_t, 3>{1, 0, 2} : std::array<size_t, 3>{0, 2, 1}) {
        const Value size = launch.size(stage, axis);
        const Value rest = site.box / size;
        site.at[axis] = site.box - rest * size;
        site.box = rest;
      }
      body(launch, thread, site);
    });
  })->setCallingConv(llvm::CallingConv::PTX_Kernel);
}

Array LaunchView::image(int64_t number) const {
  return Array(array(offsetof(GpuFrame, images), frame_.start().type())[number], f_.f32()).fixed();
}

Value LaunchView::coordinate(const Value& box, size_t axis, const Value& block) const {
  const Value origin = array(offsetof(GpuFrame, origins), f_.i32())[box * 3 + axis];
  return origin + block * integer(axisOffset(axis) + offsetof(GpuAxis, step));
}

Value LaunchView::cellOf(size_t axis, const Value& block) const {
  return array(axisOffset(axis) + offsetof(GpuAxis, cellOfBlock), f_.i32())[block];
}

Value LaunchView::ofCell(size_t axis, const Value& cell, size_t member) const {
  return array(axisOffset(axis) + offsetof(GpuAxis, cells), f_.byte())
      .from(cell.to(f_.i64()) * sizeof(GpuCell))
      .field(member, f_.i32())[0];
}

Value LaunchView::ofCorner(size_t axis, const Value& corner, size_t member) const {
  return array(axisOffset(axis) + offsetof(GpuAxis, corners), f_.byte())
      .from(corner.to(f_.i64()) * sizeof(GpuCorner))
      .field(member, f_.i32())[0];
}

Value LaunchView::size(Stage stage, size_t axis) const {
  if (!latticeOf(stage, layout_).axes[axis]) return f_.integer(1).to(f_.i32());
  return integer(tableOffset(stage) + offsetof(GpuTable, sizes) + axis * sizeof(int32_t));
}

Value LaunchView::read(Stage stage, uint64_t slot, const Site& site) const {
  Value thread = site.box;
  for (size_t axis : {1, 2, 0}) {
    if (latticeOf(stage, layout_).axes[axis]) thread = thread * size(stage, axis) + site.at[axis];
  }
  return results(stage, slot, f_.f64()).fixed().from(thread).load(1);
}

Array LaunchView::results(Stage stage, uint64_t slot, llvm::Type* element) const {
  return Array(address(tableOffset(stage) + offsetof(GpuTable, values)), element)
      .from(threads(stage).to(f_.i64()) * slot);
}

}  // namespace tuff::jit
