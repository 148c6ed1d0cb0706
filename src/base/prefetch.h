#pragma once

#include <cstddef>

namespace sibila {

/// Only a hint, so the memory need not exist.
inline void prefetch_bytes(const void* start, std::size_t size) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < size; at += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(start) + at);
}

}  // namespace sibila
