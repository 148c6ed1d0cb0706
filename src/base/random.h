#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <random>

#include "base/bytes.h"

namespace sibila {

/// Randomness for ids and tokens, never for secrets. Safe to share between threads.
class Random {
 public:
  /// Each thread has a sequence of its own, which the operating system seeds.
  Random() = default;
  /// The same sequence for the same seed.
  explicit Random(std::uint64_t seed) : seeded_(seed) {}

  std::uint64_t next();
  /// The sixteen bytes of a version 4 UUID.
  Bytes uuid();

 private:
  std::mutex mutex_;
  std::optional<std::mt19937_64> seeded_;
};

Random& system_random();

}  // namespace sibila
