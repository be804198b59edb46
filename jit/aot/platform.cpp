#include "jit/aot/platform.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <optional>

#include "runtime/check.h"

namespace tuff {
std::optional<std::string_view> platformFile(std::string_view path);
}

namespace tuff::jit {

Platform Platform::named(const std::string& name) {
  const llvm::Triple triple(llvm::Triple::normalize(name.empty() ? llvm::sys::getProcessTriple() : name));
  const bool isKnown = triple.getArch() == llvm::Triple::x86_64 || triple.getArch() == llvm::Triple::aarch64;
  if (!isKnown || !triple.isOSLinux() || triple.getEnvironment() != llvm::Triple::GNU)
    throw BadArgument(
        fmt::format("there is no target '{}'; there are x86_64-linux-gnu, aarch64-linux-gnu and cuda", name));
  Platform platform{fmt::format("{}-linux-gnu", triple.isX86() ? "x86_64" : "aarch64")};
  if (!platformFile(platform.triple + "/runtime.o")) {
    throw BadArgument(fmt::format(
        "this Tuff was built without the runtime for {0}; build it again with {0}-g++ installed", platform.triple));
  }
  return platform;
}

std::vector<Target> Platform::targets(const std::string& cpus) const {
  const bool isX86 = llvm::Triple(triple).isX86();
  // Only these can be told apart when the library is opened.
  const auto levels = isX86 ? std::vector<std::string>{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"}
                            : std::vector<std::string>{"generic"};
  llvm::SmallVector<llvm::StringRef> wanted;
  llvm::SplitString(!cpus.empty() ? cpus.c_str() : isX86 ? "x86-64,x86-64-v3,x86-64-v4" : "generic", wanted, ", ");
  std::vector<Target> targets;
  for (const std::string& level : levels) {
    if (std::ranges::count(wanted, level) > 0)
      targets.push_back(Target::forCpu(llvm::Triple::normalize(triple), level));
  }
  if (targets.empty() || targets.size() < wanted.size())
    throw BadArgument(fmt::format("for a library, --cpu is a list with commas from: {}", fmt::join(levels, " ")));
  return targets;
}

std::string_view Platform::part(std::string_view name) const {
  return platformFile(fmt::format("{}/{}", triple, name)).value();
}

}  // namespace tuff::jit
