#include "store/rows.h"

#include "base/time_zone.h"

namespace pulso::store {
namespace {

using sibila::Result;
using sibila::Value;

/// Reads a row's columns from left to right. A null leaves its target as it is.
template <typename... Targets>
Result<> read_into(sibila::Row row, Targets&... targets) {
  Result<> outcome;
  std::size_t position = 0;
  const auto read = [&]<typename T>(T& target) {
    Result<Value> value = row.get(position++);
    if (value && value->is_null()) return true;
    Result<T> typed = value ? value->as<T>() : std::unexpected(value.error());
    if (typed) {
      target = *std::move(typed);
    } else {
      outcome = sibila::fail(sibila::ErrorCode::kServer, "A row is not as Pulso writes it: {}",
                             typed.error().message);
    }
    return outcome.has_value();
  };
  static_cast<void>((read(targets) && ...));
  return outcome;
}

Value or_unset(std::optional<double> value) {
  return value ? Value(*value) : Value(sibila::Unset());
}

}  // namespace

std::string reading_columns() {
  std::string columns = "ts";
  for (const MeasureInfo& info : kMeasures) columns.append(", ").append(info.column);
  return columns;
}

Result<Station> to_station(sibila::Row row) {
  Station station;
  std::string zone_name(kDefaultZone);
  TRY(read_into(row, station.id, station.name, station.district, station.altitude, zone_name,
                station.key_digest, station.retired));
  const std::optional<Zone> zone = sibila::find_time_zone(zone_name);
  if (!zone) {
    return sibila::fail(sibila::ErrorCode::kServer, "Station {} is in {}, which this machine's tzdata lacks",
                        station.id, zone_name);
  }
  station.zone = *zone;
  return station;
}

Result<Reading> to_reading(sibila::Row row) {
  Reading reading;
  TRY(std::apply([&](auto&... values) { return read_into(row, reading.time, values...); }, reading.values));
  return reading;
}

Result<DaySummary> to_summary(sibila::Row row) {
  DaySummary summary;
  Spread& degrees = summary.temperature;
  Spread& percent = summary.humidity;
  TRY(read_into(row, summary.day, summary.readings, summary.first, summary.last, degrees.count, degrees.min,
                degrees.mean, degrees.max, percent.count, percent.min, percent.mean, percent.max,
                summary.rain, summary.gauge, summary.opening_rain, summary.gauge_before_zero,
                summary.half_hours));
  return summary;
}

Result<std::optional<DaySummary>> to_summary(const sibila::Rows& rows) {
  if (rows.empty()) return std::nullopt;
  return TRY(to_summary(rows[0]));
}

Result<std::int64_t> to_count(const sibila::Rows& rows) {
  std::int64_t count = 0;
  if (!rows.empty()) TRY(read_into(rows[0], count));
  return count;
}

void append(std::vector<Value>& values, const Reading& reading) {
  values.emplace_back(reading.time);
  for (const std::optional<double>& value : reading.values) values.push_back(or_unset(value));
}

void append(std::vector<Value>& values, const DaySummary& summary) {
  values.insert(values.end(), {summary.day, summary.readings, summary.first, summary.last});
  for (const Spread& spread : {summary.temperature, summary.humidity}) {
    values.emplace_back(spread.count);
    for (const double figure : {spread.min, spread.mean, spread.max})
      values.push_back(spread.count > 0 ? Value(figure) : Value(sibila::Unset()));
  }
  values.push_back(or_unset(summary.rain));
  for (const double millimetres :
       {summary.gauge.value_or(0), summary.opening_rain, summary.gauge_before_zero})
    values.push_back(summary.gauge ? Value(millimetres) : Value(sibila::Unset()));
  values.emplace_back(summary.half_hours);
}

}  // namespace pulso::store
