#include "counting_new.h"

#include <atomic>
#include <cstdlib>
#include <new>

namespace sibila {
namespace {

std::atomic<std::uint64_t> allocations = 0;
thread_local bool is_counted = true;

void* counted(void* memory) {
  if (memory == nullptr) std::abort();
  if (is_counted) ++allocations;
  return memory;
}

}  // namespace

std::uint64_t allocation_count() {
  return allocations;
}

void leave_this_thread_uncounted() {
  is_counted = false;
}

}  // namespace sibila

// The other forms call these, and the standard operator delete calls free().
// NOLINTBEGIN(misc-new-delete-overloads,cert-dcl54-cpp)
void* operator new(std::size_t size) {
  return sibila::counted(std::malloc(size));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  return sibila::counted(std::aligned_alloc(static_cast<std::size_t>(alignment), size));
}
// NOLINTEND(misc-new-delete-overloads,cert-dcl54-cpp)
