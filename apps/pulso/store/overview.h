#pragma once

#include "store/database.h"
#include "weather/station.h"
#include "weather/summary.h"

namespace pulso::store {

/// What a station's card shows.
struct Overview {
  StationPtr station;
  /// Its newest reading, with the values that the packets just before it brought if it has no temperature.
  std::optional<Reading> latest;
  std::int64_t readings_today = 0;
  std::optional<DaySummary> today;
  /// It has missed three readings at its own pace, or has never sent one.
  bool is_silent = true;
};

/// In the stations' order. It takes one round trip, and a second if one has sent nothing whole today.
Result<std::vector<Overview>> read_overviews(Work& work, std::span<const StationPtr> stations, Instant now);

}  // namespace pulso::store
