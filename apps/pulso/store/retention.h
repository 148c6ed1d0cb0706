#pragma once

#include "weather/reading.h"

namespace pulso::store {

/// How long a reading is kept, counted from its own time. Zero keeps it for ever.
struct Retention {
  std::chrono::days span{30};

  bool keeps(Instant time, Instant now) const { return span.count() == 0 || time + span > now; }

  /// For a reading that it keeps. Rounded up, since a TTL of 0 means none.
  std::int64_t ttl_seconds(Instant time, Instant now) const {
    return span.count() == 0 ? 0 : std::chrono::ceil<std::chrono::seconds>(time + span - now).count();
  }
};

}  // namespace pulso::store
