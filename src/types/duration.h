#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"

namespace sibila::types {

/// Months and days have no fixed length, so they are counted apart. The three never differ in sign.
struct Duration {
  std::int32_t months = 0;
  std::int32_t days = 0;
  std::int64_t nanoseconds = 0;

  bool operator==(const Duration&) const = default;
};

Bytes encode_duration(const Duration& duration);
/// Refuses bytes that are no duration.
Result<Duration> decode_duration(BytesView value);

/// Reads 1h30m, PT1H30M, P2W or P0000-00-00T01:30:00, each with an optional minus sign.
Result<Duration> parse_duration(std::string_view text);
/// As 1y2mo3d4h5m6s7ms8us9ns.
std::string format_duration(const Duration& duration);

}  // namespace sibila::types
