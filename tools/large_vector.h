#pragma once

#include <sys/mman.h>

#include <memory>
#include <vector>

namespace tuff::tools {

/// Leaves elements unset, and asks for huge pages. Zeroing a large result and faulting it in a page at a time would
/// cost a tenth as much as sampling it.
template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    constexpr size_t kHugePage = size_t{2} << 20;
    T* elements = std::allocator<T>().allocate(count);
    void* start = elements;
    size_t bytes = count * sizeof(T);
    if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
      madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
    }
    return elements;
  }
  void deallocate(T* elements, size_t count) { std::allocator<T>().deallocate(elements, count); }
  void construct(T* element) { new (element) T; }
  bool operator==(const LargeAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace tuff::tools
