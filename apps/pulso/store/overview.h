#pragma once

#include "store/database.h"
#include "weather/station.h"
#include "weather/summary.h"

namespace pulso::store {

enum class Status : std::uint8_t { kLive, kSilent, kNeverHeard };

/// What a station's card shows.
struct Overview {
  StationPtr station;
  /// Both are absent if it has never sent a reading, and outlive those that it has.
  std::optional<Instant> last_heard;
  std::optional<Instant> silent_from;
  std::optional<DaySummary> today;

  /// Its newest reading, with the values that the packets just before it brought if it has no temperature.
  std::optional<Reading> latest;
  /// The same, with the newest value of every measure that its last few readings have.
  std::optional<Reading> current;
  std::int64_t readings_today = 0;

  /// The change in hPa over three hours.
  std::optional<double> pressure_trend;

  Status status(Instant now) const;
};

/// How much of an Overview is read: its first group of members, the second too, or all.
enum class Detail : std::uint8_t { kStatus, kValues, kTrend };

/// In the stations' order. It takes a round trip, one more if a station has sent nothing today, and one for
/// the trends.
Result<std::vector<Overview>> read_overviews(Work& work, std::span<const StationPtr> stations, Detail detail);

}  // namespace pulso::store
