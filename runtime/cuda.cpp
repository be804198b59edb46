#include "runtime/cuda.h"

#include <dlfcn.h>
#include <map>
#include "runtime/check.h"

namespace tuff::cuda {
namespace {

constexpr const char* kAdvice = "; --backend jit, or a library for this processor, gives the same results";

/// Handles are pointers, a device's address is as wide as one, and each function returns 0 or an error.
class Driver {
 public:
  static const Driver& get() {
    static const Driver driver;
    return driver;
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    require(name, attempt(name, arguments...));
  }

  template <class... Arguments>
  int attempt(const char* name, Arguments... arguments) const {
    int status = callAlone("cuCtxPushCurrent_v2", context_);
    if (status != 0) return status;
    status = callAlone(name, arguments...);
    void* own = nullptr;
    callAlone("cuCtxPopCurrent_v2", &own);
    return status;
  }

 private:
  Driver() : library_(dlopen("libcuda.so.1", RTLD_NOW)) {
    if (library_ == nullptr)
      throw Unavailable(std::string("this needs an NVIDIA GPU, and there is no driver for one (libcuda.so.1)") +
                        kAdvice);
    for (const char* name :
         {"cuInit", "cuDeviceGet", "cuDevicePrimaryCtxRetain", "cuCtxPushCurrent_v2", "cuCtxPopCurrent_v2",
          "cuGetErrorString", "cuModuleLoadData", "cuModuleGetFunction", "cuModuleUnload", "cuMemAlloc_v2",
          "cuMemFree_v2", "cuMemAllocHost_v2", "cuMemFreeHost", "cuStreamCreate", "cuStreamDestroy_v2",
          "cuStreamSynchronize", "cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2", "cuLaunchKernel"}) {
      if ((functions_[name] = dlsym(library_, name)) == nullptr)
        throw Unavailable(std::string("the NVIDIA driver lacks ") + name + kAdvice);
    }
    int device = 0;
    require("cuInit", callAlone("cuInit", 0U));
    require("cuDeviceGet", callAlone("cuDeviceGet", &device, 0));
    require("cuDevicePrimaryCtxRetain", callAlone("cuDevicePrimaryCtxRetain", &context_, device));
  }

  template <class... Arguments>
  int callAlone(const char* name, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(functions_.at(name))(arguments...);
  }

  void require(const char* name, int status) const {
    if (status == 0) return;
    const char* cause = nullptr;
    callAlone("cuGetErrorString", status, &cause);
    throw Unavailable(std::string("cannot use the GPU: ") + (cause != nullptr ? cause : "unknown error") + " (in " +
                      name + ")" + kAdvice);
  }

  void* library_;
  std::map<std::string_view, void*> functions_;
  void* context_ = nullptr;
};

template <class... Arguments>
std::shared_ptr<void> acquire(const char* create, const char* destroy, Arguments... arguments) {
  void* handle = nullptr;
  Driver::get().call(create, &handle, arguments...);
  // A host may keep a handle until after the static driver has gone.
  return {handle, [driver = Driver::get(), destroy](void* held) { driver.attempt(destroy, held); }};
}

}  // namespace

void requireDevice() { Driver::get(); }

Module::Module(const std::string& ptx) : module_(acquire("cuModuleLoadData", "cuModuleUnload", ptx.c_str())) {}

void* Module::kernel(const std::string& name) const {
  void* found = nullptr;
  Driver::get().call("cuModuleGetFunction", &found, module_.get(), name.c_str());
  return found;
}

void Memory::reserve(size_t bytes) {
  if (bytes <= size_) return;
  *this = Memory(place_);
  // Allocating stalls every stream, and boxes of one size differ a little in their cells.
  bytes += bytes / 8;
  start_ = place_ == Place::Device ? acquire("cuMemAlloc_v2", "cuMemFree_v2", bytes)
                                   : acquire("cuMemAllocHost_v2", "cuMemFreeHost", bytes);
  size_ = bytes;
}

Stream::Stream() : stream_(acquire("cuStreamCreate", "cuStreamDestroy_v2", /*CU_STREAM_NON_BLOCKING*/ 1U)) {}

void Stream::upload(DeviceAddress to, const void* from, size_t bytes) const {
  Driver::get().call("cuMemcpyHtoDAsync_v2", to, from, bytes, stream_.get());
}

void Stream::download(void* to, DeviceAddress from, size_t bytes) const {
  Driver::get().call("cuMemcpyDtoHAsync_v2", to, from, bytes, stream_.get());
}

void Stream::launch(void* kernel, int32_t threads, DeviceAddress frame) const {
  void* argument = &frame;
  const unsigned groups = (threads - 1) / kThreadsTogether + 1;
  Driver::get().call("cuLaunchKernel", kernel, groups, 1U, 1U, unsigned{kThreadsTogether}, 1U, 1U,
                     /*sharedMemBytes*/ 0U, stream_.get(), &argument, static_cast<void**>(nullptr));
}

void Stream::finish() const { Driver::get().call("cuStreamSynchronize", stream_.get()); }

}  // namespace tuff::cuda
