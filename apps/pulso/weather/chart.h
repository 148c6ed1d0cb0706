#pragma once

#include <span>
#include <vector>

#include "weather/calendar.h"
#include "weather/series.h"
#include "weather/summary.h"

namespace pulso {

/// What a period's charts show. Every reading goes into the totals and into one bucket, either itself or
/// through its day's summary, so no extreme and no rain is lost however few the buckets are.
class Chart {
 public:
  struct Bucket {
    Span span;
    /// Of its first and its last reading.
    Span read;
    Figures figures;
    bool is_daily = false;
    bool has_spike = false;
  };

  struct Buckets {
    /// Zero if each reading has a bucket of its own.
    std::chrono::milliseconds width{0};
    /// Oldest first. None is empty.
    std::vector<Bucket> all;
  };

  /// For about `points` buckets over `extent`, in which there are up to `readings`. With `by_day`, none is
  /// shorter than a day.
  Chart(Span extent, const Zone& zone, int points, int readings, bool by_day);

  /// Give days oldest first, each in one of the two ways.
  void add(Date day, std::span<const Sample> samples);
  void add(const DaySummary& summary);

  const Figures& totals() const { return totals_; }
  const Buckets& points() const { return points_; }
  /// Wider than the points, for the rain.
  const Buckets& bars() const { return bars_; }
  int readings_from_summaries() const { return readings_from_summaries_; }

 private:
  /// The days that share a bucket with `day`.
  Span days_around(Date day, std::chrono::milliseconds width) const;

  Zone zone_;
  Date first_day_;
  Figures totals_;
  Buckets points_;
  Buckets bars_;
  int readings_from_summaries_ = 0;
};

}  // namespace pulso
