#include "jit/target.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace tuff::jit {
namespace {

const llvm::Target& lookUp(const std::string& triple) {
  static std::once_flag initialised;
  std::call_once(initialised, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    llvm::InitializeAllAsmPrinters();
  });
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) throw std::invalid_argument(error);
  return *target;
}

std::unique_ptr<llvm::MCSubtargetInfo> describe(const std::string& triple, const std::string& cpu,
                                                const std::string& features) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(lookUp(triple).createMCSubtargetInfo(triple, cpu, features));
}

/// A processor model also implies system features, which virtual machines hide and kernels never use.
bool kernelsMayUse(llvm::StringRef feature) {
  const auto prefixes = {"sse", "ssse", "avx", "fma", "bmi", "lzcnt", "popcnt", "movbe", "gfni", "xop", "tbm", "sve"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return feature.starts_with(prefix); });
}

}  // namespace

Target Target::forCpu(const std::string& triple, const std::string& cpu, const std::string& features) {
  if (!describe(triple, "", "")->isCPUStringValid(cpu)) {
    throw std::invalid_argument(
        fmt::format("unknown processor '{}'; use a name that clang's -march takes, such as x86-64-v3", cpu));
  }
  Target target{.triple = triple, .cpu = cpu, .features = features};
  if (llvm::Triple(triple).isX86()) {
    const auto processor = describe(triple, cpu, features);
    if (!processor->checkFeatures("+64bit")) {
      throw std::invalid_argument(fmt::format("'{}' is not a 64-bit processor", cpu));
    }
    target.lanes = processor->checkFeatures("+avx512f") ? 8 : processor->checkFeatures("+avx") ? 4 : 2;
    target.hasFloor = processor->checkFeatures("+sse4.1");
    target.hasFma = processor->checkFeatures("+fma");
  }
  return target;
}

Target Target::runnable(const std::string& cpu) {
  const std::string triple = llvm::sys::getProcessTriple();
  const llvm::StringMap<bool> hostFeatures = llvm::sys::getHostCPUFeatures();
  std::vector<std::string> features;
  for (const auto& feature : hostFeatures) {
    features.push_back((feature.getValue() ? "+" : "-") + feature.getKey().str());
  }
  std::ranges::sort(features);
  if (cpu.empty() || cpu == "native") {
    return forCpu(triple, llvm::sys::getHostCPUName().str(), fmt::format("{}", fmt::join(features, ",")));
  }

  Target target = forCpu(triple, cpu);
  const auto processor = describe(triple, cpu, "");
  for (const llvm::SubtargetFeatureKV& feature : processor->getAllProcessorFeatures()) {
    const bool isMissing = hostFeatures.contains(feature.Key) && !hostFeatures.lookup(feature.Key);
    if (isMissing && processor->hasFeature(feature.Value) && kernelsMayUse(feature.Key)) {
      throw std::invalid_argument(
          fmt::format("code for '{}' cannot run on this processor, which lacks {}", cpu, feature.Key));
    }
  }
  return target;
}

std::unique_ptr<llvm::TargetMachine> Target::makeMachine() const {
  llvm::TargetOptions options;
  // Only `fmuladd` may be fused, and kernels use that only where fusing changes no bit.
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
  return std::unique_ptr<llvm::TargetMachine>(lookUp(triple).createTargetMachine(
      triple, cpu, features, options, llvm::Reloc::PIC_, llvm::CodeModel::Small, llvm::CodeGenOptLevel::Less));
}

}  // namespace tuff::jit
