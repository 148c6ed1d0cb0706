#include "base/random.h"

namespace sibila {

Random::Random() {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device(), device(), device(), device(), device()};
  engine_.seed(seed);
}

std::uint64_t Random::next() {
  const std::scoped_lock lock(mutex_);
  return engine_();
}

Bytes Random::uuid() {
  Bytes bytes;
  append_big_endian<std::uint64_t>(bytes, (next() & ~0xF000ULL) | 0x4000U);
  append_big_endian<std::uint64_t>(bytes, (next() >> 2) | (1ULL << 63));
  return bytes;
}

Random& system_random() {
  static Random random;
  return random;
}

}  // namespace sibila
