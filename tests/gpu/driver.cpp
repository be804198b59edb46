// Stands in for NVIDIA's driver. A stream does nothing until it is waited for, which shows up any wait that is missing.
#include <cstring>
#include <mutex>
#include <utility>

#include "tests/gpu/ptx.h"

namespace {

using tuff::test::PtxFunction;
using tuff::test::PtxModule;
using Queue = std::vector<std::function<void()>>;

std::mutex mutex;
tuff::test::DeviceMemory memory;
thread_local int contexts = 0;
thread_local std::string lastFault;

template <class Work>
int serve(Work work) try {
  const std::scoped_lock lock(mutex);
  if (contexts != 1) throw std::logic_error("no current context");
  work();
  return 0;
} catch (const std::exception& fault) {
  lastFault = std::string("the simulated GPU refuses ") + fault.what();
  return 1;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

int cuInit(unsigned flags) { return flags == 0 ? 0 : 1; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal; }
int cuDevicePrimaryCtxRetain(void** context, int /*device*/) {
  *context = &memory;
  return 0;
}
int cuCtxPushCurrent_v2(void* context) {
  contexts += context == &memory ? 1 : 0;
  return 0;
}
int cuCtxPopCurrent_v2(void** /*context*/) { return contexts-- > 0 ? 0 : 1; }
int cuGetErrorString(int /*error*/, const char** text) {
  *text = lastFault.c_str();
  return 0;
}

int cuModuleLoadData(PtxModule** module, const char* text) {
  return serve([&] { *module = new PtxModule(text, memory); });
}
int cuModuleGetFunction(PtxFunction** function, PtxModule* module, const char* name) {
  return serve([&] { *function = &module->functions.at(name); });
}
int cuModuleUnload(PtxModule* module) {
  return serve([&] { delete module; });
}

int cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return serve([&] { *address = memory.allocate(bytes); });
}
int cuMemFree_v2(uint64_t address) {
  return serve([&] { memory.release(address); });
}
int cuMemAllocHost_v2(std::byte** start, size_t bytes) {
  return serve([&] { *start = new std::byte[bytes]; });
}
int cuMemFreeHost(const std::byte* start) {
  return serve([&] { delete[] start; });
}

int cuStreamCreate(Queue** stream, unsigned /*flags*/) {
  return serve([&] { *stream = new Queue; });
}
int cuStreamDestroy_v2(Queue* stream) {
  return serve([&] { delete stream; });
}
int cuStreamSynchronize(Queue* stream) {
  return serve([&] {
    for (const auto& step : std::exchange(*stream, {})) step();
  });
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void* from, size_t bytes, Queue* stream) {
  return serve([&] { stream->emplace_back([=] { std::memcpy(memory.at(to, bytes), from, bytes); }); });
}
int cuMemcpyDtoHAsync_v2(void* to, uint64_t from, size_t bytes, Queue* stream) {
  return serve([&] { stream->emplace_back([=] { std::memcpy(to, memory.at(from, bytes), bytes); }); });
}
int cuLaunchKernel(PtxFunction* kernel, unsigned groups, unsigned groupsY, unsigned groupsZ, unsigned threads,
                   unsigned threadsY, unsigned threadsZ, unsigned sharedBytes, Queue* stream,
                   const uint64_t* const* arguments, void** extra) {
  return serve([&] {
    if (groups == 0 || threads > 256 || groupsY * groupsZ * threadsY * threadsZ != 1 || sharedBytes != 0 ||
        extra != nullptr)
      throw std::invalid_argument("the shape of a launch");
    stream->emplace_back([=, argument = *arguments[0]] { kernel->launch(groups, threads, argument); });
  });
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
