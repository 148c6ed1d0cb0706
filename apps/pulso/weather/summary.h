#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "weather/reading.h"
#include "weather/wind_rose.h"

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
  void merge(const Spread& other);

  std::optional<double> least() const { return count > 0 ? std::optional(min) : std::nullopt; }
  std::optional<double> greatest() const { return count > 0 ? std::optional(max) : std::nullopt; }
  bool operator==(const Spread&) const = default;
};

/// The figures of some readings: a day's, a month's or a chart's.
struct Figures {
  int readings = 0;
  Spread temperature;
  Spread humidity;
  Spread pressure;
  Spread wind;
  Spread gust;
  WindRose rose;
  std::optional<double> rain;

  /// `fallen` is the rain since the reading before.
  void count_in(const Reading& reading, std::optional<double> fallen);
  /// For a reading that may have been counted before.
  void widen(const Reading& reading);
  void merge(const Figures& other);
  bool operator==(const Figures&) const = default;
};

struct SpreadInfo {
  Measure measure;
  Spread Figures::* member;
};

/// The measures that have a minimum, a mean and a maximum.
inline constexpr std::array<SpreadInfo, 5> kSpreads{{
    {Measure::kTemperature, &Figures::temperature},
    {Measure::kHumidity, &Figures::humidity},
    {Measure::kPressure, &Figures::pressure},
    {Measure::kWindSpeed, &Figures::wind},
    {Measure::kWindGust, &Figures::gust},
}};

/// A station's day. It outlives the readings, and stands for them in a long period.
struct DaySummary : Figures {
  Date day;
  Instant first;
  Instant last;
  /// The gauge's last running total.
  std::optional<double> gauge;
  /// What the gauge showed as the day began. It counts as today's, until a reset shows it to be yesterday's.
  double opening_rain = 0;
  /// What the gauge showed before it fell to zero, while it stays there.
  double gauge_before_zero = 0;
  /// A day may have its rain twice over: as a console's running total, and as the amounts in its logger's
  /// file. This is how far the total is ahead of the amounts, since the first of those. Only the leader adds
  /// rain.
  std::optional<double> gauge_lead;
  /// A bit for each half hour that has a reading.
  std::int64_t half_hours = 0;
  /// How many readings each origin gave, but for the live one.
  std::map<std::string, int> origins;

  bool has_import() const;
  /// False if no reading of that time can have been added.
  bool may_include(Instant time, Instant day_start) const;
  /// Whether it may include all that `other` does.
  bool covers(const DaySummary& other) const;

  /// Give readings oldest first: a running total of rain is ignored in one that comes late.
  void add(const Reading& reading, Instant day_start);
  bool operator==(const DaySummary&) const = default;

 private:
  void add_amount(double fallen);
  void follow_gauge(double total, bool opens_day);
};

}  // namespace pulso
