#include "store/checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace sibila::store {

std::uint64_t checksum(BytesView bytes, std::uint64_t seed) {
  // XXH3's own seed costs more than hashing a page does.
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  return XXH3_64bits(bytes.data(), bytes.size()) ^ seed * kOdd;
}

}  // namespace sibila::store
