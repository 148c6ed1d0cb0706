#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

#include "base/bytes.h"

namespace sibila {

/// A base of Scratch, so that it is there before the base that uses it.
struct ScratchBuffer {
  alignas(std::max_align_t) std::array<char, 1024> inside;
};

/// Memory for what one statement makes on its way, which all ends at once. An ordinary statement needs no
/// more than the part that is inside this object.
class Scratch final : private ScratchBuffer, public std::pmr::monotonic_buffer_resource {
 public:
  Scratch() : monotonic_buffer_resource(inside.data(), inside.size()) {}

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
  void* take(std::size_t size, std::size_t alignment) { return do_allocate(size, alignment); }
};

}  // namespace sibila
