#include "jit/object_code.h"

namespace tuff::jit {

ObjectCode ObjectCode::of(const ir::Schedule& schedule, const Target& target, const std::optional<KernelCache>& cache,
                          const std::string& prefix, Probe* probe) {
  GeneratedCode code(schedule, target, prefix, probe);
  const std::string fingerprint = cache ? code.fingerprint() : "";
  const std::optional<std::string> cached = cache ? cache->find(fingerprint) : std::nullopt;
  ObjectCode object{code.program(), code.entryPoints(), cached.value_or(""), cached.has_value()};
  if (cached) return object;
  object.bytes = std::move(code).translate(Output::Object);
  if (cache) cache->store(fingerprint, object.bytes);
  return object;
}

}  // namespace tuff::jit
