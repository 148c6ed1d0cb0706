#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "base/bytes.h"

namespace sibila::store {

/// Memory that is given out piece by piece, never moves, and is freed all at once. No destructor is run.
class Arena {
 public:
  /// What it takes from the system is added to `total`.
  explicit Arena(std::atomic<std::size_t>& total) : total_(total) {}

  /// The object is followed at once by a copy of `tail`, which tail_of() gives.
  template <typename T>
  T& make(BytesView tail = {}) {
    static_assert(alignof(T) <= kAlignment);
    char* place = allocate(sizeof(T) + tail.size());
    copy_bytes(place + sizeof(T), tail);
    return *new (place) T();
  }

  template <typename T>
  static BytesView tail_of(const T& object, std::size_t size) {
    return {reinterpret_cast<const char*>(&object + 1), size};
  }

  template <typename T>
  std::span<const T> copy(std::span<const T> items) {
    if (items.empty()) return {};
    T* first = reinterpret_cast<T*>(allocate(items.size_bytes()));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }

  BytesView copy(BytesView bytes) { return BytesView(copy(std::span(bytes))); }

 private:
  static constexpr std::size_t kAlignment = 8;
  static constexpr std::size_t kSmallestBlock = 512;
  static constexpr std::size_t kLargestBlock = 32 << 10;

  char* allocate(std::size_t size) {
    size = (size + kAlignment - 1) / kAlignment * kAlignment;
    if (size > free_.size()) {
      if (size > next_block_ / 8) return add_block(size).data();
      free_ = add_block(next_block_);
    }
    char* place = free_.data();
    free_ = free_.subspan(size);
    return place;
  }

  std::span<char> add_block(std::size_t size) {
    next_block_ = std::min(2 * next_block_, kLargestBlock);
    total_.fetch_add(size, std::memory_order_relaxed);
    return {blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get(), size};
  }

  std::atomic<std::size_t>& total_;
  std::vector<std::unique_ptr<char[]>> blocks_;
  std::span<char> free_;
  std::size_t next_block_ = kSmallestBlock;
};

}  // namespace sibila::store
