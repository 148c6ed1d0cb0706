#include "ring/token.h"

#include <array>
#include <bit>

#include "ring/partition_key.h"

namespace sibila::ring {
namespace {

constexpr std::size_t kBlockSize = 16;
constexpr std::uint64_t kFirstMultiplier = 0x87C37B91114253D5;
constexpr std::uint64_t kSecondMultiplier = 0x4CF5AD432745937F;

std::uint64_t load_little_endian(const char* from) {
  return std::byteswap(load_big_endian<std::uint64_t>(from));
}

std::uint64_t scramble_first(std::uint64_t word) {
  return std::rotl(word * kFirstMultiplier, 31) * kSecondMultiplier;
}

std::uint64_t scramble_second(std::uint64_t word) {
  return std::rotl(word * kSecondMultiplier, 33) * kFirstMultiplier;
}

std::uint64_t avalanche(std::uint64_t hash) {
  hash = (hash ^ hash >> 33) * 0xFF51AFD7ED558CCD;
  hash = (hash ^ hash >> 33) * 0xC4CEB9FE1A85EC53;
  return hash ^ hash >> 33;
}

/// Cassandra sign-extends each of the last bytes, unlike the published algorithm. So a byte is inverted once
/// for each negative one below it.
std::uint64_t with_signs_extended(std::uint64_t word) {
  constexpr std::uint64_t kLowBits = 0x0101010101010101;
  const std::uint64_t negatives_below = (word >> 7 & kLowBits) * (kLowBits << 8);
  return word ^ (negatives_below & kLowBits) * 0xFF;
}

/// The first half of MurmurHash3 x64 128 with seed 0.
std::uint64_t murmur3(BytesView bytes) {
  const std::uint64_t size = bytes.size();
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  for (; bytes.size() >= kBlockSize; bytes.remove_prefix(kBlockSize)) {
    first ^= scramble_first(load_little_endian(bytes.data()));
    first = (std::rotl(first, 27) + second) * 5 + 0x52DCE729;
    second ^= scramble_second(load_little_endian(bytes.data() + 8));
    second = (std::rotl(second, 31) + first) * 5 + 0x38495AB5;
  }

  std::array<char, kBlockSize> tail{};
  copy_bytes(tail.data(), bytes);
  first ^= scramble_first(with_signs_extended(load_little_endian(tail.data()))) ^ size;
  second ^= scramble_second(with_signs_extended(load_little_endian(tail.data() + 8))) ^ size;

  first += second;
  second += first;
  return avalanche(first) + avalanche(second);
}

template <typename Value>
Bytes compose(std::span<const Value> values) {
  Bytes key;
  compose_partition_key(values, key);
  return key;
}

}  // namespace

Token token_of(BytesView partition_key) {
  if (partition_key.empty()) return kMinToken;
  const auto token = static_cast<Token>(murmur3(partition_key));
  return token == kMinToken ? kMaxToken : token;
}

Bytes compose_partition_key(std::span<const BytesView> values) {
  return compose(values);
}

Bytes compose_partition_key(std::span<const Bytes> values) {
  return compose(values);
}

std::optional<std::vector<BytesView>> split_partition_key(BytesView key, std::size_t columns) {
  std::vector<BytesView> values(columns);
  if (!split_partition_key(key, values)) return std::nullopt;
  return values;
}

}  // namespace sibila::ring
