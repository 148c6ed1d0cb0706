#include "types/uuid.h"

#include <array>

namespace sibila::types {
namespace {

/// From 1582-10-15, where UUID time starts, to 1970.
constexpr std::int64_t kUuidEpochMilliseconds = -12'219'292'800'000;
constexpr std::uint64_t kTicksPerMillisecond = 10'000;

std::uint64_t ticks_at(std::int64_t milliseconds) {
  return (static_cast<std::uint64_t>(milliseconds) - static_cast<std::uint64_t>(kUuidEpochMilliseconds)) *
         kTicksPerMillisecond;
}

Bytes assemble_timeuuid(std::uint64_t ticks, std::uint64_t low_bits) {
  Bytes uuid = big_endian(timeuuid_high_bits(ticks));
  append_big_endian(uuid, low_bits);
  return uuid;
}

}  // namespace

std::optional<Bytes> parse_uuid(std::string_view text) {
  if (text.size() != 36) return std::nullopt;
  if (text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-') return std::nullopt;
  std::array<char, 32> digits{};
  char* next = digits.data();
  for (const auto& [start, size] : {std::pair(0, 8), {9, 4}, {14, 4}, {19, 4}, {24, 12}})
    next += text.copy(next, size, start);
  return from_hex({digits.data(), digits.size()});
}

std::string format_uuid(BytesView uuid) {
  std::string text = to_hex(uuid);
  for (const std::size_t at : {8, 13, 18, 23}) text.insert(at, 1, '-');
  return text;
}

int uuid_version(BytesView uuid) {
  return static_cast<unsigned char>(uuid[6]) >> 4;
}

Bytes make_timeuuid(Timestamp instant, std::uint64_t node) {
  constexpr std::uint64_t kVariant = std::uint64_t{1} << 63;
  return assemble_timeuuid(ticks_at(0) + static_cast<std::uint64_t>(instant) * 10, kVariant | node >> 2);
}

Bytes min_timeuuid(std::int64_t milliseconds) {
  return assemble_timeuuid(ticks_at(milliseconds), kSignOfEachByte);
}

Bytes max_timeuuid(std::int64_t milliseconds) {
  return assemble_timeuuid(ticks_at(milliseconds) + kTicksPerMillisecond - 1, ~kSignOfEachByte);
}

std::uint64_t timeuuid_ticks(BytesView uuid) {
  const auto high = load_big_endian<std::uint64_t>(uuid.data());
  return (high & 0x0FFF) << 48 | (high >> 16 & 0xFFFF) << 32 | high >> 32;
}

std::int64_t timeuuid_milliseconds(BytesView uuid) {
  return static_cast<std::int64_t>(timeuuid_ticks(uuid) / kTicksPerMillisecond) + kUuidEpochMilliseconds;
}

std::uint64_t timeuuid_high_bits(std::uint64_t ticks) {
  return ticks << 32 | (ticks >> 32 & 0xFFFF) << 16 | 0x1000 | (ticks >> 48 & 0x0FFF);
}

}  // namespace sibila::types
