#pragma once

#include <algorithm>
#include <span>

#include "weather/reading.h"

namespace pulso::store {

/// How long a reading is kept, counted from its own time. Zero keeps it for ever.
struct Retention {
  std::chrono::days span{30};

  bool keeps(Instant time, Instant now) const { return span.count() == 0 || time + span > now; }

  std::size_t count_expired(std::span<const Reading> readings, Instant now) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(readings, [&](const Reading& one) { return !keeps(one.time, now); }));
  }

  /// For a reading that it keeps. Rounded up, since a TTL of 0 means none.
  std::int64_t ttl_seconds(Instant time, Instant now) const {
    return span.count() == 0 ? 0 : std::chrono::ceil<std::chrono::seconds>(time + span - now).count();
  }
};

}  // namespace pulso::store
