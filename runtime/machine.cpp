#include "runtime/machine.h"

#include <algorithm>

namespace tuff {

Machine::Machine(const Program& program, int64_t seed) : program_(program), layers_(seedNoise(program.noise, seed)) {
  scratch_.reserve(program.scratchBytes);
  for (const std::shared_ptr<Image>& image : program.images) images_.push_back(image->samples.data());
}

Frame Machine::frame() { return {.layers = layers_.data(), .images = images_.data(), .scratch = scratch_.data()}; }

void Machine::runFlat(Stage stage, Table& inputs, size_t count, Table& results) {
  if (!has(stage)) return;
  // Spare lanes repeat the last position, so that they take no branch of their own.
  const size_t padded = roundUp(count, lanes());
  const size_t slots = kFirstFreeSlot + (stage == Stage::BlockColumns ? kernel(Stage::QuartColumns).results : 0);
  for (size_t slot = 0; slot < slots; ++slot) {
    std::fill(inputs[slot] + count, inputs[slot] + padded, inputs[slot][count - 1]);
  }

  results.reshape(kernel(stage).results, count);
  Frame frame = this->frame();
  frame.columnPitch = inputs.pitch();
  frame.resultPitch = results.pitch();
  frame.resultRowPitch = static_cast<int64_t>(lanes());
  for (size_t first = 0; first < padded; first += kMaxRows * lanes()) {
    frame.columns = inputs[0] + first;
    frame.results = results[0] + first;
    kernel(stage).run(&frame, firstRows((padded - first) / lanes()));
  }
}

void Machine::runPoints(std::span<const Position> positions, Table& inputs, size_t first, double* out, size_t pitch) {
  const size_t count = positions.size();
  const size_t padded = roundUp(count, lanes());
  const size_t results = kernel(Stage::Points).results;
  Frame frame = this->frame();
  frame.positions = positions.data();
  frame.columns = inputs.at(first);
  frame.columnPitch = inputs.pitch();
  frame.results = out;
  frame.resultPitch = static_cast<int64_t>(pitch);
  frame.resultRowPitch = static_cast<int64_t>(lanes());
  if (padded == count) return kernel(Stage::Points).run(&frame, firstRows(count / lanes()));

  padded_.assign(positions.begin(), positions.end());
  padded_.resize(padded, positions.back());
  for (size_t slot = layout().readsChunk ? kSlotChunkX : kFirstFreeSlot; slot < kFirstFreeSlot + layout().inputs;
       ++slot)
    std::fill_n(inputs[slot] + first + count, padded - count, inputs[slot][first + count - 1]);
  paddedResults_.reshape(results, padded);
  frame.positions = padded_.data();
  frame.results = paddedResults_[0];
  frame.resultPitch = paddedResults_.pitch();
  kernel(Stage::Points).run(&frame, firstRows(padded / lanes()));
  for (size_t number = 0; number < results; ++number) std::copy_n(paddedResults_[number], count, out + number * pitch);
}

}  // namespace tuff
