#include "base/random.h"

namespace sibila {
namespace {

std::mt19937_64 engine_seeded_by_system() {
  std::random_device device;
  std::seed_seq seed{device(), device(), device(), device(), device(), device(), device(), device()};
  return std::mt19937_64(seed);
}

}  // namespace

std::uint64_t Random::next() {
  if (seeded_) {
    const std::scoped_lock lock(mutex_);
    return (*seeded_)();
  }
  thread_local std::mt19937_64 own = engine_seeded_by_system();
  return own();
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
