#include "jit/gpu/kernels.h"

#include "jit/gpu/thread_code.h"
#include "jit/simple_ops.h"

namespace tuff::jit {
namespace {

Value offsetWithin(const Value& coordinate, int32_t size) {
  const Value remainder = coordinate - coordinate / size * size;
  return select(remainder < 0, remainder + size, remainder);
}

Value startOf(const Value& coordinate, int32_t size) { return coordinate - offsetWithin(coordinate, size); }

/// The code of one thread, which reads the tables of earlier stages.
class GpuThread {
 public:
  GpuThread(Linkage& linkage, const ir::Schedule& schedule, const LaunchView& launch)
      : linkage_(linkage), schedule_(schedule), layout_(schedule.layout), launch_(launch) {}

  std::vector<Value> resultsAt(Stage stage, const Site& site) {
    if (ir::isFlat(stage)) return flatResults(stage, site);
    if (ir::isCellStage(stage)) return cellResults(stage, site);
    const bool isOfCorners = stage == Stage::Corners;
    return evaluate(stage, [&](const ir::Node& port) {
      if (port.op == ir::Op::MixedInput) return interpolated(port, site);
      return launch_.read(port.op == ir::Op::RowInput ? (isOfCorners ? Stage::CornerRows : Stage::BlockRows)
                                                      : (isOfCorners ? Stage::CornerColumns : Stage::BlockColumns),
                          port.attribute, site);
    });
  }

  /// A scalar. `test` is the stage that has judged the cells, if any has.
  Value isSolid(const Site& block, std::optional<Stage> test) {
    const auto evaluated = [&] { return resultsAt(Stage::Blocks, block)[0].lane(0); };
    if (!test) return evaluated();
    const Site cell = cellAround(block);
    const Variable solid(launch_.read(*test, kSurelySolid, cell).lane(0) > 0);
    block.box.function().when(launch_.read(*test, kPossiblySolid, cell).lane(0) > 0 && !*solid,
                              [&] { solid.set(evaluated()); });
    return *solid;
  }

 private:
  std::vector<Value> evaluate(Stage stage, const PortReader& read) {
    return evaluateInThread(linkage_, launch_, schedule_.stages[stage], read);
  }

  int32_t cellSize(size_t axis) const { return axis == 1 ? layout_.cell.height : layout_.cell.width; }

  Site cellAround(Site block) const {
    for (size_t axis = 0; axis < 3; ++axis) block.at[axis] = launch_.cellOf(axis, block.at[axis]);
    return block;
  }

  Value cornerOf(Site cell, uint64_t slot, uint64_t corner) const {
    for (size_t axis = 0; axis < 3; ++axis)
      cell.at[axis] = launch_.ofCell(axis, cell.at[axis], offsetof(GpuCell, corner)) + (corner >> axis & 1);
    return launch_.read(Stage::Corners, slot, cell);
  }

  std::vector<Value> flatResults(Stage stage, const Site& site) {
    const bool isOfCorners = latticeOf(stage, layout_).places == Lattice::Of::Corners;
    std::array<Value, kFirstFreeSlot> inputs;
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto ofCorner = [&](size_t member) { return launch_.ofCorner(axis, site.at[axis], member); };
      const Value block =
          launch_.coordinate(site.box, axis, isOfCorners ? ofCorner(offsetof(GpuCorner, block)) : site.at[axis]);
      inputs[axis] =
          isOfCorners ? startOf(block, cellSize(axis)) + ofCorner(offsetof(GpuCorner, isFar)) * cellSize(axis) : block;
      if (axis != 1) inputs[axis == 0 ? kSlotChunkX : kSlotChunkZ] = startOf(block, kChunkWidth);
    }
    if (stage == Stage::BlockRows && layout_.isSheet) inputs[kSlotY] = inputs[kSlotZ];

    // Each block repeats the work of its quart, which costs less than another kernel would.
    std::vector<Value> held;
    if (stage == Stage::BlockColumns) {
      held = evaluate(Stage::QuartColumns,
                      [&](const ir::Node& port) { return startOf(inputs.at(port.attribute), kQuartWidth).splat(1); });
    }
    return evaluate(stage, [&](const ir::Node& port) {
      return port.attribute < kFirstFreeSlot ? inputs[port.attribute].splat(1)
                                             : held.at(port.attribute - kFirstFreeSlot);
    });
  }

  Value interpolated(const ir::Node& port, const Site& block) const {
    llvm::Type* real = block.box.function().typeOf(port.type);
    const Site cell = cellAround(block);
    std::array<Value, 8> corners;
    for (size_t corner = 0; corner < 8; ++corner) corners[corner] = cornerOf(cell, port.attribute, corner).to(real);
    std::array<Value, 3> offsets;
    for (size_t axis = 0; axis < 3; ++axis)
      offsets[axis] =
          offsetWithin(launch_.coordinate(block.box, axis, block.at[axis]), cellSize(axis)).to(real).splat(1);
    return ir::interpolate(schedule_.order, layout_.cell, corners, offsets[0], offsets[1], offsets[2]);
  }

  std::vector<Value> cellResults(Stage stage, const Site& cell) {
    std::map<std::pair<ir::Op, uint64_t>, std::array<Value, 2>> hulls;
    return evaluate(stage, [&](const ir::Node& port) {
      if (port.op == ir::Op::CornerInput) return cornerOf(cell, port.attribute / 8, port.attribute % 8);
      const auto [hull, isNew] = hulls.try_emplace({port.op, port.attribute / 2});
      if (isNew)
        hull->second =
            hullOf((port.op == ir::Op::RowInput ? layout_.rowHulls : layout_.columnHulls)[port.attribute / 2], cell);
      return hull->second[port.attribute % 2];
    });
  }

  /// As a `Hull` gives it, over the blocks of a cell.
  std::array<Value, 2> hullOf(HullSource source, const Site& cell) const {
    const Lattice lattice = latticeOf(source.stage, layout_);
    check(lattice.places == Lattice::Of::Blocks, "the last test of cells needs no hull of corners");
    Function& f = cell.box.function();
    const Variable least(f.constant(ir::kInfinity, f.f64()));
    const Variable greatest(-*least);
    const std::function<void(Site, size_t)> visit = [&](Site site, size_t axis) {
      if (axis == 3) {
        // A NaN takes both places, and nothing displaces it.
        const Value value = launch_.read(source.stage, source.slot, site);
        const Value isNan = !equal(value, value);
        least.set(select(isNan || value < *least, value, *least));
        return greatest.set(select(isNan || value > *greatest, value, *greatest));
      }
      if (!lattice.axes[axis]) return visit(site, axis + 1);
      const Value first = launch_.ofCell(axis, cell.at[axis], offsetof(GpuCell, first));
      f.repeat(launch_.ofCell(axis, cell.at[axis], offsetof(GpuCell, count)), [&](const Value& block) {
        site.at[axis] = first + block;
        visit(site, axis + 1);
      });
    };
    visit(cell, 0);
    return {*least, *greatest};
  }

  Linkage& linkage_;
  const ir::Schedule& schedule_;
  const Layout& layout_;
  const LaunchView& launch_;
};

void defineTableKernel(Linkage& linkage, const ir::Schedule& schedule, Stage stage) {
  const ir::Graph& graph = schedule.stages[stage];
  // Only the base of a function needs the last result of a test.
  const size_t count = linkage.program.kernels[stage].results =
      ir::isCellStage(stage) ? size_t{kOnlyBase} : graph.results.size();
  const bool isLast = stage == Stage::Points || stage == Stage::Blocks;
  LaunchView::defineKernel(
      linkage.unit, gpuKernelOf(stage), stage, schedule.layout, isLast,
      [&](const LaunchView& launch, const Value& thread, const Site& site) {
        const std::vector<Value> results = GpuThread(linkage, schedule, launch).resultsAt(stage, site);
        for (size_t slot = 0; slot < count; ++slot) {
          const Value value = isLast ? finalValue(graph[graph.results[slot]], results[slot]) : toF64(results[slot]);
          launch.results(stage, slot, thread.function().f64()).from(thread).store(value);
        }
      });
}

void defineSolidKernels(Linkage& linkage, const ir::Schedule& schedule, std::optional<Stage> test) {
  linkage.program.kernels[Stage::Blocks].results = 1;
  const auto isSolid = [&](const LaunchView& launch, Site site, const Value& row) {
    site.at[1] = row;
    return GpuThread(linkage, schedule, launch).isSolid(site, test);
  };
  LaunchView::defineKernel(linkage.unit, gpuKernelOf(Stage::Blocks), Stage::Blocks, schedule.layout, /*goesUp=*/false,
                           [&](const LaunchView& launch, const Value& thread, const Site& site) {
                             Function& f = thread.function();
                             const Value first = site.at[1] * kMaxRows;
                             const Variable word(f.integer(0));
                             f.repeat(lesser(launch.blocks(1) - first, kMaxRows), [&](const Value& bit) {
                               const Value solid = isSolid(launch, site, first + bit).to(f.i64());
                               word.set(*word || shiftLeft(solid, bit.to(f.i64())));
                             });
                             const Value column = site.at[2] * launch.blocks(0) + site.at[0];
                             launch.results(Stage::Blocks, 0, f.i64())
                                 .from(column * launch.size(Stage::Blocks, 1) + site.at[1])
                                 .store(*word);
                           });
  LaunchView::defineKernel(linkage.unit, kHeightsKernel, Stage::Blocks, schedule.layout, /*goesUp=*/false,
                           [&](const LaunchView& launch, const Value& thread, const Site& site) {
                             Function& f = thread.function();
                             const Variable row(launch.blocks(1));
                             const Variable found(thread < 0);
                             f.loop([&] {
                               row.set(*row - 1);
                               found.set(isSolid(launch, site, *row));
                               return !*found && *row > 0;
                             });
                             launch.results(Stage::Blocks, 0, f.i32())
                                 .from(thread)
                                 .store(select(*found, launch.coordinate(site.box, 1, *row), kNoHeight));
                           });
}

}  // namespace

void defineGpuKernels(Linkage& linkage, const ir::Schedule& schedule) {
  check(schedule.layout.inputs == 0, "functions on the GPU take no inputs");
  const auto has = [&](Stage stage) { return !schedule.stages[stage].results.empty(); };
  for (Stage stage : {Stage::CornerColumns, Stage::CornerRows, Stage::Corners, Stage::BlockColumns, Stage::BlockRows}) {
    if (has(stage)) defineTableKernel(linkage, schedule, stage);
  }
  if (schedule.layout.goal != Goal::Solid)
    return defineTableKernel(linkage, schedule, has(Stage::Points) ? Stage::Points : Stage::Blocks);
  const Stage test = has(Stage::Corners) ? Stage::FineCells : Stage::CoarseCells;
  if (has(test)) defineTableKernel(linkage, schedule, test);
  defineSolidKernels(linkage, schedule, has(test) ? std::optional(test) : std::nullopt);
}

}  // namespace tuff::jit
