// The little that Tuff needs of NVIDIA's driver, which is loaded when it is first asked for. All of it throws
// `Unavailable`. It uses the first device, and leaves a thread's current context as it was.
#pragma once

#include <bit>
#include "runtime/gpu_frame.h"

namespace tuff::cuda {

/// Returns if there is a GPU.
void requireDevice();

class Module {
 public:
  explicit Module(const std::string& ptx);
  void* kernel(const std::string& name) const;

 private:
  std::shared_ptr<void> module_;
};

/// Memory that only grows, and loses its contents when it does.
class Memory {
 public:
  enum class Place : uint8_t { Device, PinnedOnHost };

  explicit Memory(Place place) : place_(place) {}

  void reserve(size_t bytes);
  DeviceAddress address() const { return std::bit_cast<DeviceAddress>(start_.get()); }
  std::byte* data() const { return static_cast<std::byte*>(start_.get()); }

 private:
  Place place_;
  size_t size_ = 0;
  std::shared_ptr<void> start_;
};

/// Work that is done in order, and beside that of other streams.
class Stream {
 public:
  Stream();

  /// The memory on the host must stay until `finish`.
  void upload(DeviceAddress to, const void* from, size_t bytes) const;
  void download(void* to, DeviceAddress from, size_t bytes) const;
  void launch(void* kernel, int32_t threads, DeviceAddress frame) const;
  void finish() const;

 private:
  std::shared_ptr<void> stream_;
};

}  // namespace tuff::cuda
