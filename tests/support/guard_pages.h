#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <memory_resource>

#include "runtime/table.h"

namespace tuff::test {

/// While it lives, each default allocation touches a page that may not be accessed. Sanitizers cannot see into kernels.
class GuardPages final : public std::pmr::memory_resource {
 public:
  enum class Side : uint8_t { Before, After };

  explicit GuardPages(Side side) : side_(side), previous_(std::pmr::set_default_resource(this)) {}
  ~GuardPages() override { std::pmr::set_default_resource(previous_); }

  size_t allocations() const { return allocations_; }

 private:
  size_t padding(size_t bytes) const { return side_ == Side::Before ? 0 : roundUp(bytes, page_) - bytes; }

  void* do_allocate(size_t bytes, size_t /*alignment*/) override {
    ++allocations_;
    const size_t usable = roundUp(bytes, page_);
    auto* start =
        static_cast<std::byte*>(mmap(nullptr, usable + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(start + page_, usable, PROT_READ | PROT_WRITE);
    return start + page_ + padding(bytes);
  }

  void do_deallocate(void* memory, size_t bytes, size_t /*alignment*/) override {
    munmap(static_cast<std::byte*>(memory) - padding(bytes) - page_, roundUp(bytes, page_) + 2 * page_);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Side side_;
  memory_resource* previous_;
  size_t page_ = sysconf(_SC_PAGESIZE);
  size_t allocations_ = 0;
};

}  // namespace tuff::test
