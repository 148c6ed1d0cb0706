#include "weather/summary.h"

#include <algorithm>
#include <utility>

#include "weather/origin.h"

namespace pulso {

namespace {

/// A gauge that jumps from zero to its old total, of at least so many mm, had only lost its sensor.
constexpr double kLeastDropout = 2;

std::int64_t half_hour_of(Instant time, Instant day_start) {
  return std::int64_t{1} << std::clamp<std::int64_t>((time - day_start) / std::chrono::minutes(30), 0, 62);
}

}  // namespace

void Spread::widen(std::optional<double> value) {
  if (count == 0 || !value) return add(value);
  min = std::min(min, *value);
  max = std::max(max, *value);
}

void Spread::add(std::optional<double> value) {
  if (!value) return;
  min = count == 0 ? *value : std::min(min, *value);
  max = count == 0 ? *value : std::max(max, *value);
  mean += (*value - mean) / ++count;
}

void Spread::merge(const Spread& other) {
  if (other.count == 0) return;
  min = count == 0 ? other.min : std::min(min, other.min);
  max = count == 0 ? other.max : std::max(max, other.max);
  count += other.count;
  mean += (other.mean - mean) * other.count / count;
}

void Figures::count_in(const Reading& reading, std::optional<double> fallen) {
  ++readings;
  for (const auto& [measure, member] : kSpreads) (this->*member).add(reading[measure]);
  rose.add(reading);
  if (fallen) rain = rain.value_or(0) + *fallen;
}

void Figures::widen(const Reading& reading) {
  for (const auto& [measure, member] : kSpreads) (this->*member).widen(reading[measure]);
}

void Figures::merge(const Figures& other) {
  readings += other.readings;
  for (const auto& [measure, member] : kSpreads) (this->*member).merge(other.*member);
  rose.merge(other.rose);
  if (other.rain) rain = rain.value_or(0) + *other.rain;
}

void DaySummary::add(const Reading& reading, Instant day_start) {
  const bool is_newest = readings == 0 || reading.time > last;
  first = readings == 0 ? reading.time : std::min(first, reading.time);
  if (is_newest) last = reading.time;
  half_hours |= half_hour_of(reading.time, day_start);
  count_in(reading, std::nullopt);
  if (const std::optional<double> total = reading[Measure::kRainToday]) {
    if (is_newest) follow_gauge(*total, reading.time - day_start < std::chrono::hours(1));
  } else if (const std::optional<double> fallen = reading[Measure::kRain]) {
    add_amount(*fallen);
  }
}

bool DaySummary::has_import() const {
  return std::ranges::any_of(origins, [](const auto& entry) { return is_import(entry.first); });
}

bool DaySummary::may_include(Instant time, Instant day_start) const {
  return first <= time && time <= last && (half_hours & half_hour_of(time, day_start)) != 0;
}

bool DaySummary::covers(const DaySummary& other) const {
  return readings >= other.readings && first <= other.first && last >= other.last &&
         (other.half_hours & ~half_hours) == 0;
}

void DaySummary::add_amount(double fallen) {
  const double lead = gauge_lead.value_or(0);
  rain = rain.value_or(0) + std::max(0.0, fallen - std::max(0.0, lead));
  gauge_lead = lead - fallen;
}

void DaySummary::follow_gauge(double total, bool opens_day) {
  double rise = total - gauge.value_or(0);
  double taken_back = 0;
  if (rise < 0) {
    // A total that only slips back is a console's rounding, not a reset.
    if (total > *gauge / 2) return;
    rise = total;
    taken_back = std::exchange(opening_rain, 0);
    if (taken_back > 0 && gauge_lead > 0) gauge_lead = 0;
    gauge_before_zero = total == 0 ? *gauge : 0;
  } else if (total > 0) {
    const double before = std::exchange(gauge_before_zero, 0);
    if (before >= kLeastDropout && total >= before) rise = total - before;
  }
  const double uncounted = std::max(0.0, rise + std::min(0.0, gauge_lead.value_or(0)));
  if (gauge_lead) *gauge_lead += rise;
  if (!gauge && opens_day) opening_rain = uncounted;
  rain = std::max(0.0, rain.value_or(0) + (uncounted - taken_back));
  gauge = total;
}

}  // namespace pulso
