#include "runtime/gpu_program.h"

#include <algorithm>
#include <utility>
#include "runtime/check.h"
#include "runtime/table.h"

namespace tuff {
namespace {

/// A launch that would need more of the GPU's memory is halved.
constexpr size_t kLaunchBytes = size_t{96} << 20;

/// What `GpuAxis` points to.
struct AxisPattern {
  AxisPattern(const Extent& blocks, int32_t cellSize, bool partsChunks) : step(blocks.step) {
    std::optional<std::pair<int32_t, int32_t>> last;
    for (int32_t block = 0; block < blocks.size; ++block) {
      const std::pair cell(roundDown(blocks[block], cellSize), partsChunks ? roundDown(blocks[block], kChunkWidth) : 0);
      if (cell != last) {
        if (std::pair(cell.first - cellSize, cell.second) != last) corners.push_back({block});
        cells.push_back({static_cast<int32_t>(corners.size()) - 1, block});
        corners.push_back({block, 1});
      }
      last = cell;
      ++cells.back().count;
      cellOfBlock.push_back(static_cast<int32_t>(cells.size()) - 1);
    }
  }

  size_t count(Lattice::Of places) const {
    return places == Lattice::Of::Blocks  ? cellOfBlock.size()
           : places == Lattice::Of::Cells ? cells.size()
                                          : corners.size();
  }

  int32_t step;
  std::vector<int32_t> cellOfBlock;
  std::vector<GpuCell> cells;
  std::vector<GpuCorner> corners;
};

/// Lays out data that is to be uploaded in one piece, and then room that kernels write.
class Parcel {
 public:
  size_t addRoom(size_t bytes) { return std::exchange(size_, size_ + roundUp(bytes, 256)); }
  template <class Range>
  size_t add(const Range& items) {
    const std::span bytes = std::as_bytes(std::span(items));
    return parts_.emplace_back(addRoom(bytes.size()), bytes).first;
  }
  size_t size() const { return size_; }

  void upload(const cuda::Stream& stream, cuda::Memory& staging, DeviceAddress to) const {
    const size_t filled = parts_.back().first + parts_.back().second.size();
    staging.reserve(filled);
    for (const auto& [offset, bytes] : parts_) std::ranges::copy(bytes, staging.data() + offset);
    if (filled > 0) stream.upload(to, staging.data(), filled);
  }

 private:
  size_t size_ = 0;
  std::vector<std::pair<size_t, std::span<const std::byte>>> parts_;
};

class GpuSampler final : public Sampler {
 public:
  GpuSampler(const GpuProgram& source, int64_t seed) : program_(source.program()), loaded_(source.load()) {
    const std::vector<SeededLayer> layers = seedNoise(program_.noise, seed);
    std::vector<DeviceAddress> images(program_.images.size());
    Parcel parcel;
    parcel.add(layers);
    const size_t list = parcel.add(images);
    for (size_t i = 0; i < images.size(); ++i) images[i] = parcel.add(program_.images[i]->samples);
    tables_.reserve(parcel.size());
    for (DeviceAddress& image : images) image += tables_.address();
    images_ = tables_.address() + list;
    parcel.upload(stream_, sent_, tables_.address());
    stream_.finish();
  }

  int32_t usualWidth() const override { return usualWidthOnGpu(program_.layout.goal); }

  void points(std::span<const Position> positions, std::span<double> out) override {
    check(program_.layout.goal == Goal::Points && out.size() == results() * positions.size(),
          "there are results for each position");
    for (const auto& [x, y, z] : positions)
      check(last_ == Stage::Points || Box{{x}, {y}, {z}}.isValid(), "the position is within the limits");
    samplePoints(positions, out.data(), positions.size());
  }

  void values(const Box& box, std::span<double> out) override { sampleAll(Goal::Values, box, box.y.size, out); }
  void solid(const Box& box, std::span<uint64_t> out) override {
    sampleAll(Goal::Solid, box, box.wordsPerColumn(), out);
  }
  void heights(const Box& box, std::span<int32_t> out) override { sampleAll(Goal::Solid, box, 1, out); }
  void evaluate(std::span<const Position> /*positions*/, Table& /*inputs*/, Table& /*results*/) override {
    throw InternalError("functions on the GPU take no inputs");
  }

 private:
  size_t results() const { return program_.kernels[last_].results; }

  void samplePoints(std::span<const Position> positions, double* out, size_t pitch) {
    if (positions.empty()) return;
    if (const auto* found = launch<double>(positions, {}, 1)) {
      for (size_t number = 0; number < results(); ++number)
        std::copy_n(found + number * positions.size(), positions.size(), out + number * pitch);
      return;
    }
    const size_t half = positions.size() / 2;
    samplePoints(positions.first(half), out, pitch);
    samplePoints(positions.subspan(half), out + half, pitch);
  }

  template <class T>
  void sampleAll(Goal goal, const Box& box, size_t perColumn, std::span<T> out) {
    check(program_.layout.goal == goal && box.isValid() && out.size() == results() * box.columns() * perColumn,
          "the program was compiled for this, and there are results for each column of a valid box");
    samplePart(box, box, perColumn, out.data());
  }

  template <class T>
  void samplePart(const Box& whole, const Box& part, size_t perColumn, T* out) {
    const Position origin{part.x.origin, part.y.origin, part.z.origin};
    if (const T* found = launch<T>({&origin, 1}, part, perColumn)) {
      const size_t length = part.x.size * perColumn;
      for (size_t number = 0; number < results(); ++number) {
        for (int32_t z = 0; z < part.z.size; ++z, found += length)
          std::copy_n(found, length, out + (number * whole.z.size + z) * whole.x.size * perColumn);
      }
      return;
    }
    const bool cutsX = part.x.size > part.z.size;
    const Extent& longer = cutsX ? part.x : part.z;
    const int32_t half = longer.size / 2;
    Box piece = part;
    (cutsX ? piece.x : piece.z) = longer.slice(0, half);
    samplePart(whole, piece, perColumn, out);
    (cutsX ? piece.x : piece.z) = longer.slice(half, longer.size);
    samplePart(whole, piece, perColumn, out + half * perColumn * (cutsX ? 1 : whole.x.size));
  }

  /// The results for boxes like `shape` at each origin, or null if they should be asked for in halves.
  template <class T>
  const T* launch(std::span<const Position> origins, const Box& shape, size_t perColumn) {
    const Layout& layout = program_.layout;
    const std::array patterns{AxisPattern(shape.x, layout.cell.width, layout.readsChunk),
                              AxisPattern(shape.y, layout.cell.height, false),
                              AxisPattern(shape.z, layout.cell.width, layout.readsChunk)};
    GpuFrame frame{.layers = tables_.address(), .images = images_};
    Parcel parcel;
    parcel.add(std::span(&frame, 1));
    std::vector<DeviceAddress*> offsets{&(frame.origins = parcel.add(origins))};
    for (size_t axis = 0; axis < 3; ++axis) {
      const AxisPattern& pattern = patterns[axis];
      GpuAxis& own =
          frame.axes[axis] = {parcel.add(pattern.cellOfBlock), parcel.add(pattern.cells), parcel.add(pattern.corners),
                              pattern.step, static_cast<int32_t>(pattern.cellOfBlock.size())};
      offsets.insert(offsets.end(), {&own.cellOfBlock, &own.cells, &own.corners});
    }
    size_t mostThreads = 0;
    for (size_t number = 0; number < kStageCount; ++number) {
      const auto stage = static_cast<Stage>(number);
      if (loaded_.kernels[stage] == nullptr) continue;
      GpuTable& table = frame.tables[stage];
      const Lattice lattice = latticeOf(stage, layout);
      size_t threads = origins.size();
      for (size_t axis = 0; axis < 3; ++axis) {
        const size_t size = stage == last_ && axis == 1 ? perColumn
                            : lattice.axes[axis]        ? patterns[axis].count(lattice.places)
                                                        : 1;
        table.sizes[axis] = static_cast<int32_t>(size);
        threads *= size;
      }
      mostThreads = std::max(mostThreads, threads);
      table.threads = static_cast<int32_t>(threads);
      offsets.push_back(&(table.values = parcel.addRoom(threads * program_.kernels[stage].results * sizeof(double))));
    }
    if (parcel.size() > kLaunchBytes && origins.size() * shape.columns() > 1) return nullptr;
    if (mostThreads > INT32_MAX - kThreadsTogether)
      throw BadArgument("the box is too high for the GPU; sample it in pieces");

    const size_t bytes = frame.tables[last_].threads * results() * sizeof(T);
    work_.reserve(parcel.size());
    received_.reserve(bytes);
    for (DeviceAddress* offset : offsets) *offset += work_.address();
    parcel.upload(stream_, sent_, work_.address());
    for (size_t number = 0; number < kStageCount; ++number) {
      const auto stage = static_cast<Stage>(number);
      void* kernel = stage == last_ && std::is_same_v<T, int32_t> ? loaded_.heights : loaded_.kernels[stage];
      if (kernel != nullptr) stream_.launch(kernel, frame.tables[stage].threads, work_.address());
    }
    stream_.download(received_.data(), frame.tables[last_].values, bytes);
    stream_.finish();
    return reinterpret_cast<const T*>(received_.data());
  }

  const Program& program_;
  const GpuProgram::Loaded& loaded_;
  Stage last_ = program_.kernels[Stage::Points].results > 0 ? Stage::Points : Stage::Blocks;
  cuda::Memory tables_{cuda::Memory::Place::Device};
  cuda::Memory work_{cuda::Memory::Place::Device};
  cuda::Memory sent_{cuda::Memory::Place::PinnedOnHost};
  cuda::Memory received_{cuda::Memory::Place::PinnedOnHost};
  DeviceAddress images_ = 0;
  cuda::Stream stream_;
};

}  // namespace

const GpuProgram::Loaded& GpuProgram::load() const {
  const std::scoped_lock lock(mutex_);
  if (loaded_) return *loaded_;
  Loaded loaded{cuda::Module(code_.ptx)};
  for (size_t number = 0; number < kStageCount; ++number) {
    const auto stage = static_cast<Stage>(number);
    if (program().kernels[stage].results > 0) loaded.kernels[stage] = loaded.module.kernel(gpuKernelOf(stage));
  }
  if (program().layout.goal == Goal::Solid) loaded.heights = loaded.module.kernel(kHeightsKernel);
  return loaded_.emplace(std::move(loaded));
}

std::unique_ptr<Sampler> GpuProgram::makeSampler(int64_t seed) const {
  return std::make_unique<GpuSampler>(*this, seed);
}

}  // namespace tuff
