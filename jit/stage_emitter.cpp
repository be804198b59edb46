#include "jit/stage_emitter.h"

#include <llvm/Analysis/VectorUtils.h>

#include <algorithm>

#include "ir/analysis.h"
#include "jit/interpolation.h"
#include "jit/perlin.h"
#include "jit/row_runs.h"
#include "jit/search.h"
#include "jit/simple_ops.h"
#include "jit/simplex.h"
#include "jit/spline.h"

namespace tuff::jit {
namespace {

using ir::Id;
using ir::Op;

/// LLVM's time grows faster than a function's size.
constexpr size_t kMaxCallsInFunction = 96;

Array slotOf(const FrameView& frame, const double* Frame::* table, int64_t Frame::* pitch, uint64_t slot) {
  return frame(table, frame.pointer().function().f64()).from(frame(pitch) * slot);
}

}  // namespace

StageEmitter::StageEmitter(Linkage& linkage, const ir::Graph& stage, ResultForm form, bool canPrepare)
    : linkage_(linkage),
      stage_(stage),
      plan_(planSteps(stage, canPrepare)),
      form_(form),
      firstBuffer_(linkage.reservedBuffers) {
  for (const Runs& runs : plan_.runs.all) {
    for (Id input : runs.rowInputs) reserveForRows(input, sizeof(RowMask));
  }
  // Beside what is left of a noise in each row, narrowing its inputs there would cost half as much again.
  for (Id id : stage.ids()) {
    if (!prepared_.empty() && stage[id].op == Op::RowInput && stage[id].type == ir::Type::F32)
      reserveForRows(id, kMaxRows * sizeof(float));
  }
}

StageEmitter::StageEmitter(Linkage& linkage, const ir::Graph& stage, size_t firstBuffer, Enclosure enclosure)
    : linkage_(linkage),
      stage_(stage),
      plan_(planSteps(stage, /*usesRuns=*/false)),
      firstBuffer_(firstBuffer),
      enclosure_(std::move(enclosure)) {}

void StageEmitter::emitInParts(const std::string& name, size_t count, const FrameView& frame, const Value& rows,
                               const std::function<void(size_t, const FrameView&, const Value&)>& emit) const {
  for (size_t first = 0; first < count; first += kMaxCallsInFunction) {
    const auto emitPart = [&](Function&, const FrameView& partFrame, const Value& partRows) {
      for (size_t i = first; i < std::min(count, first + kMaxCallsInFunction); ++i) emit(i, partFrame, partRows);
    };
    if (count <= kMaxCallsInFunction) return emitPart(rows.function(), frame, rows);
    rows.function().call(defineEntry(linkage_.unit, name + ".part", false, emitPart),
                         std::array{frame.pointer(), rows});
  }
}

llvm::Function* StageEmitter::emitRun(const std::string& name) {
  size_t& scratch = linkage_.program.scratchBytes;
  scratch = std::max(scratch, (firstBuffer_ + plan_.bufferCount) * bufferBytes(linkage_.unit.lanes));
  const auto emitStep = [&](size_t number, const FrameView& frame, const Value& rows) {
    const Step& step = plan_.steps[number];

    const auto body = [&](Function&, const FrameView& loopFrame, const Value& loopRows) {
      emitLoop(step, loopFrame, loopRows);
    };
    if (step.routine) {
      emitRoutine(*step.routine, frame, rows);
    } else {
      rows.function().call(defineEntry(linkage_.unit, name + ".loop", false, body), std::array{frame.pointer(), rows});
    }
    emitMark(&step, frame, rows);
  };
  return defineEntry(linkage_.unit, name, /*exported=*/!enclosure_,
                     [&](Function&, const FrameView& frame, const Value& rows) {
                       emitMark(nullptr, frame, rows);
                       emitInParts(name, plan_.steps.size(), frame, rows, emitStep);
                     });
}

void StageEmitter::emitMark(const Step* step, const FrameView& frame, const Value& rows) const {
  Probe* probe = linkage_.probe;
  if (probe == nullptr || enclosure_) return;
  if (step != nullptr) probe->sites.push_back({&stage_, step->routine ? std::vector{*step->routine} : step->nodes});
  const bool isGuarded = step != nullptr && step->routine && stage_[*step->routine].kind() == ir::OpKind::Guarded;
  const std::optional<Buffer> guard = isGuarded ? guardOf(stage_[*step->routine], frame) : std::nullopt;

  Function& f = rows.function();
  const auto address = [&](auto* pointer) {
    return f.builder().CreateIntToPtr(f.integer(std::bit_cast<uint64_t>(pointer)).get(), f.pointer());
  };
  const auto mark =
      +[](Probe* self, size_t site, RowMask marked, const uint8_t* lanes) { self->mark(site, marked, lanes); };
  f.builder().CreateCall(
      llvm::FunctionType::get(f.builder().getVoidTy(), {f.pointer(), f.i64(), f.i64(), f.pointer()}, false),
      address(mark),
      {address(probe), f.integer(step != nullptr ? probe->sites.size() - 1 : 0).get(), rows.get(),
       guard ? guard->start().get() : llvm::Constant::getNullValue(f.pointer())});
}

void StageEmitter::reserveForRows(Id id, size_t bytes) {
  if (prepared_.try_emplace(id, rowNoiseBytes_).second) rowNoiseBytes_ += bytes;
}

Array StageEmitter::preparedFor(Id id, const FrameView& frame) const {
  return frame(&Frame::rowNoise, frame.pointer().function().byte()).from(static_cast<int64_t>(prepared_.at(id)));
}

void StageEmitter::emitPrepare(const std::string& name) {
  const std::vector<std::pair<Id, size_t>> all(prepared_.begin(), prepared_.end());
  const auto emitOne = [&](size_t number, const FrameView& frame, const Value& rows) {
    const ir::Node& node = stage_[all[number].first];
    const Array out = preparedFor(all[number].first, frame);
    const Array in = slotOf(frame, &Frame::rows, &Frame::rowPitch,
                            (node.op == Op::Perlin ? stage_[node.operands[2]] : node).attribute);
    if (node.op == Op::Perlin)
      return emitRowNoise(layersOf(node, frame), stackOf(node).layers.size(), kindOf(stage_, node), in, out.start(),
                          rows);
    rows.function().callRoutine(
        node.type == ir::Type::I32 ? "find_runs" : "narrow_rows", {in.start(), out.start(), rows}, [&](Function& f) {
          const Array values(f.parameter(0), f.f64());
          if (node.type == ir::Type::I32) {
            const RunWatcher watcher(f.parameter(2), std::array{values.load(1)});
            f.forEachRow(f.parameter(2),
                         [&](const Value& row) { watcher.show(row, std::array{values.from(row).load(1)}); });
            return Array(f.parameter(1), f.i64()).store(watcher.starts());
          }
          f.forEachRow(f.parameter(2),
                       [&](const Value& row) { Array(f.parameter(1), f.f32()).from(row).store(toF32(values[row])); });
        });
  };
  defineEntry(linkage_.unit, name, /*exported=*/true, [&](Function&, const FrameView& frame, const Value& rows) {
    emitInParts(name, all.size(), frame, rows, emitOne);
  });
}

void StageEmitter::emitLoop(const Step& step, const FrameView& frame, const Value& rows) const {
  Function& f = rows.function();
  const auto resultSlot = [&](size_t number) {
    return frame(&Frame::results, f.f64()).from(frame(&Frame::resultPitch) * number);
  };
  std::map<size_t, Variable> masks;
  if (form_ == ResultForm::RowMasks) {
    for (size_t number : step.results) masks.emplace(number, f.constant(0, f.i64()));
  }

  const auto storeResult = [&](size_t number, const Value& row, const Value& value) {
    if (enclosure_) return frame.buffer(enclosure_->result, ir::Type::Bool).store(row, value);
    if (form_ == ResultForm::RowMasks) {
      const Variable& mask = masks.at(number);
      return mask.set(*mask || select(value, shiftLeft(f.integer(1), row), 0));
    }
    resultSlot(number)
        .from(row * frame(&Frame::resultRowPitch))
        .store(form_ == ResultForm::FinalReals ? finalValue(stage_[stage_.results[number]], value) : toF64(value));
  };
  std::optional<RunWatcher> watcher;
  const auto keysOf = [&](auto valueOfKey) {
    std::vector<Value> keys;
    for (Id key : plan_.runs.all[step.watchedRuns.value()].keys) keys.push_back(valueOfKey(key));
    return keys;
  };
  if (step.watchedRuns)
    watcher.emplace(rows, keysOf([&](Id key) { return f.constant(0, f.typeOf(stage_[key].type)); }));
  const auto emitRows = [&](std::span<const Value> some) {
    std::vector<RowValues> values(some.size());
    for (Id id : step.nodes) {
      for (size_t i = 0; i < some.size(); ++i) emitNode(id, frame, some[i], values[i]);
    }
    for (size_t i = 0; i < some.size(); ++i) {
      for (size_t number : step.results)
        storeResult(number, some[i], valueOf(stage_.results[number], frame, some[i], values[i]));
      if (watcher) watcher->show(some[i], keysOf([&](Id key) { return valueOf(key, frame, some[i], values[i]); }));
    }
  };
  if (const std::optional<size_t> number = step.visitedRuns) {
    const Value starts = startsOf(*number, frame);
    f.forRowsTogether(plan_.runs.all[*number].keys.empty() ? startsAround(starts, rows) : starts, 1, emitRows);
  } else {
    f.forRowsTogether(rows, plan_.rowsTogether, emitRows);
  }
  if (const std::optional<size_t> number = step.watchedRuns; number && watcher)
    foundStarts(*number, frame).store(watcher->starts() || startsWithin(preparedStarts(*number, frame), rows));
  for (const auto& [number, mask] : masks) resultSlot(number).store(*mask);
}

Value StageEmitter::preparedStarts(size_t number, const FrameView& frame) const {
  Value starts = frame.pointer().function().integer(0);
  for (Id input : plan_.runs.all[number].rowInputs)
    starts = starts || preparedFor(input, frame).fixed().field(0, starts.type())[0];
  return starts;
}

Array StageEmitter::foundStarts(size_t number, const FrameView& frame) const {
  return Array(frame.buffer(firstBuffer_, ir::Type::F64).start(), frame.pointer().function().i64())
      .from(static_cast<int64_t>(number));
}

Value StageEmitter::startsOf(size_t number, const FrameView& frame) const {
  // No loop reads the starts that it writes.
  return plan_.runs.all[number].keys.empty() ? preparedStarts(number, frame) : foundStarts(number, frame).fixed()[0];
}

Value StageEmitter::placeOf(Id id, const FrameView& frame, const Value& row) const {
  const std::optional<size_t> runs = plan_.runs.numberOf[id];
  return runs ? runOf(startsOf(*runs, frame), row) : row;
}

void StageEmitter::emitNode(Id id, const FrameView& frame, const Value& row, RowValues& values) const {
  std::vector<Value> operands;
  for (Id operand : stage_[id].operands) operands.push_back(valueOf(operand, frame, row, values));
  if (!operands.empty()) values[id] = applyPure(stage_, stage_[id], operands);
  if (plan_.bufferOf[id] != StepPlan::kNoBuffer)
    bufferOf(id, frame).store(placeOf(id, frame, row), valueOf(id, frame, row, values));
}

Value StageEmitter::valueOf(Id id, const FrameView& frame, const Value& row, RowValues& values) const {
  const auto [entry, isNew] = values.try_emplace(id);
  if (!isNew) return entry->second;
  return entry->second =
             isLeaf(stage_[id]) ? loadLeaf(id, frame, row) : bufferOf(id, frame).load(placeOf(id, frame, row));
}

Value StageEmitter::loadLeaf(Id id, const FrameView& frame, const Value& row) const {
  const ir::Node& leaf = stage_[id];
  Function& f = row.function();
  llvm::Type* type = f.typeOf(leaf.type);
  const auto column = [&] { return slotOf(frame, &Frame::columns, &Frame::columnPitch, leaf.attribute); };
  switch (leaf.op) {
    case Op::Constant: return f.constant(std::bit_cast<double>(leaf.attribute), type);
    case Op::Seed: return seedWord(layersOf(leaf, frame));
    case Op::PointInput: {
      const Value positions = frame(&Frame::positions, type).from(row * (3 * f.lanes())).load(3 * f.lanes());
      return {f,
              f.builder().CreateShuffleVector(positions.get(), llvm::createStrideMask(leaf.attribute, 3, f.lanes()))};
    }
    case Op::LaneInput:
      return enclosure_ ? frame.buffer(enclosure_->inputs[leaf.attribute], leaf.type).load(row)
                        : column().loadRow(row).to(type);
    case Op::ColumnInput: return column().load(f.lanes()).to(type);
    case Op::RowInput:
      if (leaf.type == ir::Type::F32 && prepared_.contains(id))
        return preparedFor(id, frame).fixed().field(0, type)[row].splat(f.lanes());
      return slotOf(frame, &Frame::rows, &Frame::rowPitch, leaf.attribute)[row].splat(f.lanes()).to(type);
    case Op::MixedInput: return loadInterpolated(frame, linkage_.interpolation, leaf, row);
    case Op::CornerInput:
      return cornerRow(frame, f.integer(leaf.attribute / 8), row, static_cast<int>(leaf.attribute % 8))
          .load(f.lanes())
          .to(type);
    default: throw InternalError("not a leaf of a stage");
  }
}

void StageEmitter::emitRoutine(Id id, const FrameView& frame, const Value& rows) {
  const ir::Node& node = stage_[id];
  const Buffer out = bufferOf(id, frame);
  switch (node.op) {
    case Op::Perlin: return emitPerlinCall(id, frame, rows);
    case Op::Lookup: return emitLookup(id, frame, rows);
    case Op::Search: return emitSearchCall(id, frame, rows);
    case Op::Spline: {
      std::vector<size_t> operands;
      for (Id operand : node.operands) operands.push_back(bufferNumber(operand));
      return emitSpline(frame, stage_.tables().splines[node.attribute], operands, out, rows);
    }
    case Op::EndIslands:
    case Op::OuterIslands:
    case Op::Simplex: {
      const std::optional<Buffer> guard = guardOf(node, frame);
      return emitSimplex(layersOf(node, frame), node.op, bufferOf(node.operands[1], frame),
                         bufferOf(node.operands[2], frame), out, rows, guard ? guard->rowsWithAny(rows) : rows);
    }
    default: throw InternalError("not a routine of a stage");
  }
}

void StageEmitter::emitPerlinCall(Id id, const FrameView& frame, const Value& rows) {
  const ir::Node& node = stage_[id];
  const PerlinCall call{.layers = layersOf(node, frame),
                        .count = stackOf(node).layers.size(),
                        .kind = kindOf(stage_, node),
                        .guard = guardOf(node, frame),
                        .out = bufferOf(id, frame),
                        .rows = rows};
  if (!isColumnPerlin(stage_, node)) {
    const auto coordinate = [&](size_t axis) { return bufferOf(node.operands[1 + axis], frame); };
    return emitPerlin(call, {coordinate(0), coordinate(1), coordinate(2)});
  }
  Function& f = rows.function();
  const Value x = loadLeaf(node.operands[1], frame, f.integer(0));
  const Value z = loadLeaf(node.operands[3], frame, f.integer(0));
  reserveForRows(id, rowNoiseBytes(call.count));
  emitColumnPerlin(call, x, z, preparedFor(id, frame).start());
}

void StageEmitter::emitLookup(Id id, const FrameView& frame, const Value& rows) const {
  const std::shared_ptr<Image>& image = stage_.tables().images[stage_[id].attribute];
  const int64_t number = linkage_.imageOf(stage_, stage_[id]);
  Function& caller = rows.function();
  const Value size = caller.integer(image->samples.size()).to(caller.i32());
  caller.callRoutine(
      "lookup",
      {frame(&Frame::images, caller.pointer())[number], size, bufferOf(stage_[id].operands[0], frame).start(),
       bufferOf(id, frame).start(), rows},
      [](Function& f) {
        f.forEachRow(f.parameter(4), [&](const Value& row) {
          const Value places = Array(f.parameter(2), f.i32()).loadRow(row);
          Array(f.parameter(3), f.f32()).storeRow(row, lookUp({f.parameter(0), f.f32()}, f.parameter(1), places));
        });
      });
}

void StageEmitter::emitSearchCall(Id id, const FrameView& frame, const Value& rows) {
  const ir::Node& node = stage_[id];
  const ir::Search& search = stage_.tables().searches[node.attribute];
  const size_t y = firstBuffer_ + plan_.bufferCount;
  const size_t stops = y + 1;
  const size_t descending = y + 2;
  Enclosure enclosure{.inputs = {y}, .result = stops};
  for (Id captured : std::span(node.operands).subspan(2)) enclosure.inputs.push_back(bufferNumber(captured));
  llvm::Function* test = StageEmitter(linkage_, search.test, descending + 1, enclosure).emitRun("search_test");

  llvm::Function* descend =
      defineEntry(linkage_.unit, "search", false, [&](Function& f, const FrameView& inner, const Value& innerRows) {
        emitSearch({.descent = search.descent,
                    .guard = guardOf(node, inner),
                    .upperBound = bufferOf(node.operands[1], inner),
                    .test = [&](const Value& active) { f.call(test, std::array{inner.pointer(), active}); },
                    .y = inner.buffer(y, ir::Type::I32),
                    .stops = inner.buffer(stops, ir::Type::Bool),
                    .descending = inner.buffer(descending, ir::Type::Bool),
                    .out = bufferOf(id, inner)},
                   innerRows);
      });
  rows.function().call(descend, std::array{frame.pointer(), rows});
}

std::optional<Buffer> StageEmitter::guardOf(const ir::Node& node, const FrameView& frame) const {
  return hasGuard(stage_, node) ? std::optional(bufferOf(node.operands[0], frame)) : std::nullopt;
}

Value StageEmitter::layersOf(const ir::Node& node, const FrameView& frame) const {
  return linkage_.layersOf(stage_, node, frame(&Frame::layers, frame.pointer().function().byte()));
}

}  // namespace tuff::jit
