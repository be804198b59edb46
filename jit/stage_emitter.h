#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "ir/graph.h"
#include "jit/buffer.h"
#include "jit/linkage.h"
#include "jit/steps.h"

namespace tuff::jit {

enum class ResultForm : uint8_t {
  Reals,
  /// The same, with a single NaN.
  FinalReals,
  /// A `RowMask` for each lane.
  RowMasks,
};

/// Emits the functions of one stage, which all have the signature of `Kernel::Entry`.
class StageEmitter {
 public:
  StageEmitter(Linkage& linkage, const ir::Graph& stage, ResultForm form, bool canPrepare);

  llvm::Function* emitRun(const std::string& name);
  /// These two are for after `emitRun`.
  size_t rowNoiseSize() const { return rowNoiseBytes_; }
  void emitPrepare(const std::string& name);

 private:
  /// The test of a search takes its inputs from buffers of the stage around it, and leaves its result in another.
  struct Enclosure {
    std::vector<size_t> inputs;
    size_t result = 0;
  };

  using RowValues = std::unordered_map<ir::Id, Value>;

  StageEmitter(Linkage& linkage, const ir::Graph& stage, size_t firstBuffer, Enclosure enclosure);

  void emitInParts(const std::string& name, size_t count, const FrameView& frame, const Value& rows,
                   const std::function<void(size_t, const FrameView&, const Value&)>& emit) const;

  /// Tells the probe, if there is one, that a step has ended, or without any that the stage begins.
  void emitMark(const Step* step, const FrameView& frame, const Value& rows) const;
  void emitLoop(const Step& step, const FrameView& frame, const Value& rows) const;
  void emitNode(ir::Id id, const FrameView& frame, const Value& row, RowValues& values) const;
  /// Loads it if the loop has not met it yet.
  Value valueOf(ir::Id id, const FrameView& frame, const Value& row, RowValues& values) const;
  /// Sets aside so much of `Frame::rowNoise` for a node.
  void reserveForRows(ir::Id id, size_t bytes);
  Array preparedFor(ir::Id id, const FrameView& frame) const;
  /// The first rows of the runs of that number.
  Value startsOf(size_t number, const FrameView& frame) const;
  /// Those that their row inputs start.
  Value preparedStarts(size_t number, const FrameView& frame) const;
  /// Where the loop that watches their keys leaves all of them.
  Array foundStarts(size_t number, const FrameView& frame) const;
  /// Where a node's buffer holds its value for a row.
  Value placeOf(ir::Id id, const FrameView& frame, const Value& row) const;
  Value loadLeaf(ir::Id id, const FrameView& frame, const Value& row) const;
  void emitRoutine(ir::Id id, const FrameView& frame, const Value& rows);
  void emitPerlinCall(ir::Id id, const FrameView& frame, const Value& rows);
  void emitLookup(ir::Id id, const FrameView& frame, const Value& rows) const;
  void emitSearchCall(ir::Id id, const FrameView& frame, const Value& rows);

  size_t bufferNumber(ir::Id id) const { return firstBuffer_ + plan_.bufferOf[id]; }
  Buffer bufferOf(ir::Id id, const FrameView& frame) const { return frame.buffer(bufferNumber(id), stage_[id].type); }
  std::optional<Buffer> guardOf(const ir::Node& node, const FrameView& frame) const;
  Value layersOf(const ir::Node& node, const FrameView& frame) const;
  const NoiseStack& stackOf(const ir::Node& node) const { return stage_.tables().stacks[node.attribute]; }

  Linkage& linkage_;
  const ir::Graph& stage_;
  StepPlan plan_;
  ResultForm form_ = ResultForm::Reals;
  size_t firstBuffer_;
  std::optional<Enclosure> enclosure_;
  /// Where each column Perlin node has its row noise, each integer row input its runs, and each in binary32 its values.
  std::map<ir::Id, size_t> prepared_;
  size_t rowNoiseBytes_ = 0;
};

}  // namespace tuff::jit
