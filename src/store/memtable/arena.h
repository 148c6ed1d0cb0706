#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/prefetch.h"

namespace sibila::store {

/// Memory that is given out piece by piece, never moves, and is freed all at once. No destructor is run.
class Arena {
 public:
  /// Memory that is set aside for objects that will be read one after another, though others are made
  /// between them. It grows by a quarter of what it has been given, so a small one wastes nothing.
  class Plot {
    friend class Arena;

    char* free_ = nullptr;
    std::uint32_t left_ = 0;
    std::uint32_t next_size_ = 0;
  };

  /// What it takes from the system is added to `total`.
  explicit Arena(std::atomic<std::size_t>& total) : total_(total) {}

  /// The object is followed at once by a copy of `tail`, which tail_of() gives.
  template <typename T>
  T& make(BytesView tail = {}) {
    return construct<T>(allocate(sizeof(T) + tail.size()), tail);
  }

  template <typename T>
  T& make_in(Plot& plot, BytesView tail = {}) {
    return construct<T>(allocate_in(plot, sizeof(T) + tail.size()), tail);
  }

  template <typename T>
  T* make_array(std::size_t count) {
    T* first = reinterpret_cast<T*>(allocate(count * sizeof(T)));
    std::uninitialized_value_construct_n(first, count);
    return first;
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

  /// Asks for its first bytes to be brought into the processor's cache.
  void prefetch(std::size_t most) const {
    for (const Block& block : blocks_) {
      if (block.size > most) return;
      most -= block.size;
      prefetch_bytes(block.bytes.get(), block.size);
    }
  }

 private:
  struct Block {
    std::unique_ptr<char[]> bytes;
    std::size_t size = 0;
  };

  static constexpr std::size_t kAlignment = 8;
  static constexpr std::size_t kSmallestBlock = 512;
  static constexpr std::size_t kLargestBlock = 32 << 10;
  /// A processor does not foresee the writes to as many arenas as a memtable has.
  static constexpr std::size_t kPrefetchedAhead = 256;
  static constexpr std::size_t kLargestPlot = 2 << 10;

  static std::size_t aligned(std::size_t size) { return (size + kAlignment - 1) / kAlignment * kAlignment; }

  template <typename T>
  static T& construct(char* place, BytesView tail) {
    static_assert(alignof(T) <= kAlignment);
    copy_bytes(place + sizeof(T), tail);
    return *new (place) T();
  }

  char* allocate_in(Plot& plot, std::size_t size) {
    size = aligned(size);
    if (size > plot.left_) {
      const bool is_worth_growing = size <= plot.next_size_ / 4;
      const std::size_t given = is_worth_growing ? aligned(plot.next_size_) : size;
      plot.next_size_ = static_cast<std::uint32_t>(std::min(plot.next_size_ + given / 4, kLargestPlot));
      if (!is_worth_growing) return allocate(size);
      plot.free_ = allocate(given);
      plot.left_ = static_cast<std::uint32_t>(given);
    }
    plot.left_ -= static_cast<std::uint32_t>(size);
    return std::exchange(plot.free_, plot.free_ + size);
  }

  char* allocate(std::size_t size) {
    size = aligned(size);
    if (size > free_.size()) {
      if (size > next_block_ / 8) return add_block(size).data();
      free_ = add_block(next_block_);
    }
    char* place = free_.data();
    free_ = free_.subspan(size);
    if (free_.size() > kPrefetchedAhead) __builtin_prefetch(free_.data() + kPrefetchedAhead);
    return place;
  }

  std::span<char> add_block(std::size_t size) {
    next_block_ = std::min(2 * next_block_, kLargestBlock);
    total_.fetch_add(size, std::memory_order_relaxed);
    return {blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size), size).bytes.get(), size};
  }

  std::atomic<std::size_t>& total_;
  std::vector<Block> blocks_;
  std::span<char> free_;
  std::size_t next_block_ = kSmallestBlock;
};

}  // namespace sibila::store
