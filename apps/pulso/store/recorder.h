#pragma once

#include <condition_variable>
#include <mutex>
#include <unordered_map>

#include "store/database.h"
#include "store/extremes.h"
#include "store/retention.h"
#include "weather/origin.h"
#include "weather/station.h"
#include "weather/summary.h"

namespace pulso::store {

/// How far ahead of Pulso's clock a reading may be dated.
inline constexpr std::chrono::minutes kClockTolerance(5);

/// Readings of one station, in any order. Those of one instant are merged.
struct Upload {
  StationPtr station;
  std::vector<Reading> readings;
};

struct Tally {
  /// Stored under a key that was not there.
  std::size_t added = 0;
  /// Older than the retention, so they went into the daily summaries alone.
  std::size_t expired = 0;
};

/// Stores readings so that a replay changes nothing. A counter cannot be set, only incremented, so the keys
/// are read first, and a station has one upload in progress at a time. Any thread may call it.
class Recorder {
 public:
  Recorder(Retention retention, bool is_sole_writer)
      : retention_(retention), is_sole_writer_(is_sole_writer) {}

  /// No two uploads may be of one station. After a failure some readings may be stored: send them all again.
  Result<Tally> record(Work& work, std::vector<Upload> uploads, std::string_view origin = kLive);

  /// The time for a reading that came without one: now, but never the same twice for a station.
  Instant stamp(const Station& station);

  Retention retention() const { return retention_; }

  /// While it lives a station's uploads wait, so that its rows can be changed by others.
  class Pause {
   public:
    Pause(Recorder& recorder, std::string station_id);
    ~Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

   private:
    Recorder& recorder_;
    std::string station_id_;
  };

 private:
  struct State {
    bool is_busy = false;
    /// A write failed, so the day's count and summary may disagree with its readings.
    bool is_suspect = false;
    Instant last_stamp;
    /// The summary that was last written. With no other writer it stands for both reads of its day.
    std::optional<DaySummary> written;
    /// The row of extremes that was last written.
    std::optional<std::pair<Date, Levels>> levels;
  };
  struct Day;

  Result<> record_in_turn(Work& work, std::span<Day> days, Tally& tally);
  Result<> plan(Work& work, std::span<Day> days);
  static Result<> write(Work& work, std::span<const Day> days);

  const Retention retention_;
  const bool is_sole_writer_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::unordered_map<std::string, State> states_;
};

}  // namespace pulso::store
