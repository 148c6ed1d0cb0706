#pragma once

#include <optional>

#include "weather/reading.h"

namespace pulso {

/// The minimum, mean and maximum of some values. They mean nothing while the count is 0.
struct Spread {
  int count = 0;
  double min = 0;
  double mean = 0;
  double max = 0;

  void add(std::optional<double> value);
  /// For a value that may have been added before.
  void widen(std::optional<double> value);
  bool operator==(const Spread&) const = default;
};

/// What is kept of a station's day after its readings have expired.
struct DaySummary {
  Date day;
  int readings = 0;
  Instant first;
  Instant last;
  Spread temperature;
  Spread humidity;
  std::optional<double> rain;
  /// The gauge's last running total.
  std::optional<double> gauge;
  /// What the gauge showed as the day began. It counts as today's, until a reset shows it to be yesterday's.
  double opening_rain = 0;
  /// What the gauge showed before it fell to zero, while it stays there.
  double gauge_before_zero = 0;
  /// A bit for each half hour that has a reading.
  std::int64_t half_hours = 0;

  /// False if no reading of that time can have been added.
  bool may_include(Instant time, Instant day_start) const;
  /// Whether it may include all that `other` does.
  bool covers(const DaySummary& other) const;

  /// Give readings oldest first: a running total of rain is ignored in one that comes late.
  void add(const Reading& reading, Instant day_start);
  bool operator==(const DaySummary&) const = default;

 private:
  void follow_gauge(double total, bool opens_day);
};

}  // namespace pulso
