#pragma once

#include "store/database.h"
#include "store/retention.h"
#include "weather/chart.h"
#include "weather/station.h"

/// Reads a station's past. All of it comes oldest first.
namespace pulso::store {

inline constexpr std::size_t kMostSamples = 100'000;

/// A span that has every reading.
Span all_time();

/// From the station's first reading to its last, expired or not. Nothing if it has never had one.
Result<std::optional<Span>> read_extent(Work& work, const Station& station);

/// Of the days that the span touches.
Result<std::vector<DaySummary>> read_summaries(Work& work, const Station& station, Span span);

struct DayOfSamples {
  Date day;
  /// Those within the span.
  std::vector<Sample> samples;
  std::optional<DaySummary> summary;
  /// Some of the whole day's readings are left only in the summary.
  bool is_thinned = false;
};

/// Walks a span's readings a few days at a time, so that one of any length takes little memory.
class DayReader {
 public:
  static Result<DayReader> open(Work& work, StationPtr station, Span span, Retention retention);
  DayReader(StationPtr station, Span span, Retention retention, std::vector<Date> days)
      : station_(std::move(station)), span_(span), retention_(retention), days_(std::move(days)) {}

  bool is_done() const { return next_ == days_.size(); }
  /// One round trip. Not once it is done.
  Result<std::vector<DayOfSamples>> read_some(Work& work);

  /// The end of the span, or of its last day if that is earlier. Not if there is no day.
  Instant end() const;

 private:
  StationPtr station_;
  Span span_;
  Retention retention_;
  std::vector<Date> days_;
  std::size_t next_ = 0;
};

/// Thinned to `points` if there are more. Nothing if there are no `points`, and more than kMostSamples.
Result<std::optional<std::vector<Sample>>> read_samples(Work& work, DayReader reader,
                                                        std::optional<std::size_t> points);

/// The span's last `count` readings.
Result<std::vector<Reading>> read_newest(Work& work, const Station& station, Span span, std::size_t count);

struct ChartOfSpan {
  Chart chart;
  /// It stands for readings that have expired.
  bool has_expired = false;
};

/// A day comes from its summary if its readings have expired, or if the span has many days and all of that
/// one.
Result<ChartOfSpan> read_chart(Work& work, const StationPtr& station, Span span, int points,
                               Retention retention);

}  // namespace pulso::store
