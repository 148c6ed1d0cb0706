#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/clock.h"

/// UUIDs as their sixteen bytes.
namespace sibila::types {

inline constexpr std::size_t kUuidSize = 16;
/// A timeuuid's second half sorts by signed bytes: with these bits flipped it sorts as an unsigned number.
inline constexpr std::uint64_t kSignOfEachByte = 0x8080'8080'8080'8080;

/// Reads the 8-4-4-4-12 form, in either case.
std::optional<Bytes> parse_uuid(std::string_view text);
std::string format_uuid(BytesView uuid);

int uuid_version(BytesView uuid);

/// The version 1 UUID of an instant. `node` fills its second half, so that two makers never collide.
/// Instants from Clock::next_instant() give UUIDs that are unique and ascending.
Bytes make_timeuuid(Timestamp instant, std::uint64_t node);

/// The first and the last timeuuid of a millisecond since 1970.
Bytes min_timeuuid(std::int64_t milliseconds);
Bytes max_timeuuid(std::int64_t milliseconds);

/// The 60-bit time of a version 1 UUID, in steps of 100 ns since 1582.
std::uint64_t timeuuid_ticks(BytesView uuid);
/// The same in milliseconds since 1970.
std::int64_t timeuuid_milliseconds(BytesView uuid);

/// The first half of the version 1 UUID with that time.
std::uint64_t timeuuid_high_bits(std::uint64_t ticks);

}  // namespace sibila::types
