#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <type_traits>

#include "base/bytes.h"

namespace sibila {

/// Memory for what one statement makes on its way, which all ends at once. An ordinary statement needs no
/// more than the part that is inside this object.
class Scratch final : public std::pmr::memory_resource {
 public:
  Scratch() {}  // NOLINT(modernize-use-equals-default): that would let `Scratch()` fill it with zeros.
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  /// Ends all that it has given.
  void release() {
    used_ = 0;
    outside_.reset();
  }

  BytesView keep(BytesView bytes) {
    if (bytes.empty()) return {};
    char* kept = static_cast<char*>(take(bytes.size(), 1));
    copy_bytes(kept, bytes);
    return {kept, bytes.size()};
  }

  template <typename T>
    requires std::is_trivially_destructible_v<T>
  std::span<T> make_array(std::size_t size) {
    if (size == 0) return {};
    T* first = static_cast<T*>(take(size * sizeof(T), alignof(T)));
    std::uninitialized_value_construct_n(first, size);
    return {first, size};
  }

  /// An array of what `make` gives for each of `sources`.
  template <typename Sources, typename Make>
  auto map(const Sources& sources, Make make) {
    using Made = decltype(make(*sources.begin()));
    const std::span<Made> made = make_array<Made>(sources.size());
    std::ranges::transform(sources, made.begin(), make);
    return std::span<const Made>(made);
  }

 private:
  /// Unlike allocate(), it is inlined.
  void* take(std::size_t size, std::size_t alignment) {
    const std::size_t start = (used_ + alignment - 1) & ~(alignment - 1);
    if (size > kInside || start + size > kInside || alignment > alignof(std::max_align_t)) [[unlikely]]
      return (outside_ ? *outside_ : outside_.emplace(2 * kInside)).allocate(size, alignment);
    used_ = start + size;
    return inside_.data() + start;
  }

  void* do_allocate(std::size_t size, std::size_t alignment) override { return take(size, alignment); }
  void do_deallocate(void* /*taken*/, std::size_t /*size*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  static constexpr std::size_t kInside = 1024;

  std::size_t used_ = 0;
  std::optional<std::pmr::monotonic_buffer_resource> outside_;
  alignas(std::max_align_t) std::array<char, kInside> inside_;
};

}  // namespace sibila
