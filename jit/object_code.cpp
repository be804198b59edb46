#include "jit/object_code.h"

namespace tuff::jit {

ObjectCode ObjectCode::of(const ir::Schedule& schedule, const Target& target, const std::optional<KernelCache>& cache,
                          const std::string& prefix, Probe* probe) {
  GeneratedCode code(schedule, target, prefix, probe);
  ObjectCode object{code.program(), code.entryPoints(), "", /*cameFromCache=*/true};
  const auto translate = [&] {
    object.cameFromCache = false;
    return std::move(code).translate(Output::Object);
  };
  object.bytes = cache ? cache->obtain(code.fingerprint(), translate) : translate();
  return object;
}

}  // namespace tuff::jit
