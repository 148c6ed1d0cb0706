#pragma once

#include <cstdint>
#include <mutex>
#include <random>

#include "base/bytes.h"

namespace sibila {

/// Randomness for ids and tokens, never for secrets. Safe to share between threads.
class Random {
 public:
  /// Seeded by the operating system.
  Random();
  /// The same sequence for the same seed.
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next();
  /// The sixteen bytes of a version 4 UUID.
  Bytes uuid();

 private:
  std::mutex mutex_;
  std::mt19937_64 engine_;
};

Random& system_random();

}  // namespace sibila
