#include "jit/codegen.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Target/TargetMachine.h>

#include "jit/gpu/kernels.h"
#include "jit/interpolation.h"
#include "jit/optimiser.h"
#include "jit/stage_emitter.h"

namespace tuff::jit {
namespace {

ResultForm formOf(Stage stage, Goal goal) {
  if (ir::isCellStage(stage) || (ir::isBlockStage(stage) && goal == Goal::Solid)) return ResultForm::RowMasks;
  return ir::isBlockStage(stage) || stage == Stage::Points ? ResultForm::FinalReals : ResultForm::Reals;
}

/// Slots are numbered as they are first read, so a stage that is part of another tends to read only the first few.
size_t countSlots(const ir::Graph& stage, ir::Op port) {
  size_t count = 0;
  for (ir::Id id : stage.ids()) {
    if (stage[id].op == port) count = std::max<size_t>(count, stage[id].attribute + 1);
  }
  return count;
}

}  // namespace

GeneratedCode::GeneratedCode(const ir::Schedule& schedule, const Target& target, const std::string& prefix,
                             Probe* probe)
    : target_(target),
      program_{.layout = schedule.layout,
               .lanes = std::min(kMaxLanes,
                                 target.lanes * (schedule.precision == ir::Type::F32 && !target.isGpu() ? 2 : 1))},
      machine_(target.makeMachine()),
      context_(std::make_unique<llvm::LLVMContext>()),
      module_(std::make_unique<llvm::Module>("tuff", *context_)) {
  module_->setTargetTriple(target.triple);
  module_->setDataLayout(machine_->createDataLayout());
  const ir::Graph& corners = schedule.stages[Stage::Corners];
  Linkage linkage{.unit = {*module_, target_, static_cast<unsigned>(program_.lanes)},
                  .program = program_,
                  .interpolation = {schedule.layout.cell, schedule.order},
                  .reservedBuffers = faceBuffer(corners.results.size()),
                  .probe = probe};
  if (target.isGpu()) {
    defineGpuKernels(linkage, schedule);
    return;
  }
  for (Stage stage : ir::allStages()) {
    const ir::Graph& graph = schedule.stages[stage];
    if (graph.results.empty()) continue;
    Kernel& kernel = program_.kernels[stage];
    const auto entry = [&](Kernel::Entry Kernel::* member, std::string_view suffix) {
      return entries_.emplace_back(EntryPoint{fmt::format("{}_{}{}", prefix, ir::nameOf(stage), suffix), stage, member})
          .symbol;
    };
    StageEmitter emitter(linkage, graph, formOf(stage, schedule.layout.goal),
                         ir::isBlockStage(stage) || ir::isCornerStage(stage));
    emitter.emitRun(entry(&Kernel::run, ""));
    kernel.results = graph.results.size();
    kernel.columnSlots = countSlots(graph, ir::Op::ColumnInput);
    kernel.rowNoiseBytes = emitter.rowNoiseSize();
    if (kernel.rowNoiseBytes > 0) emitter.emitPrepare(entry(&Kernel::prepare, "_prepare"));
    if (const size_t slots = countSlots(graph, ir::Op::MixedInput); slots > 0) {
      defineFaceKernel(linkage.unit, entry(&Kernel::mixFaces, "_faces"), linkage.interpolation,
                       corners[corners.results[0]].type, slots);
    }
  }
}

GeneratedCode::~GeneratedCode() = default;

std::string GeneratedCode::fingerprint() const {
  std::string material = fmt::format("{} {} {} {} {}\n", TUFF_VERSION, LLVM_VERSION_STRING, kOptimiserPipeline,
                                     target_.cpu, target_.features);
  llvm::raw_string_ostream stream(material);
  llvm::WriteBitcodeToFile(*module_, stream);
  return llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(material)), /*LowerCase=*/true);
}

std::string GeneratedCode::translate(Output output) && {
  return emit(*module_, *machine_, target_.isGpu() && output == Output::Object ? Output::Assembly : output);
}

std::string emit(llvm::Module& module, llvm::TargetMachine& machine, Output output) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (llvm::verifyModule(module, &stream)) throw InternalError("invalid LLVM IR: " + std::string(bytes));
  optimise(module, machine);
  if (output == Output::LlvmIr) {
    module.print(stream, nullptr);
  } else {
    llvm::legacy::PassManager passes;
    const auto type =
        output == Output::Object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
    check(!machine.addPassesToEmitFile(passes, stream, nullptr, type), "the target can emit code");
    passes.run(module);
  }
  return std::string(bytes);
}

}  // namespace tuff::jit
