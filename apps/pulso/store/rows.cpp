#include "store/rows.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/time_zone.h"
#include "store/schema.h"
#include "weather/origin.h"

namespace pulso::store {
namespace {

using sibila::Result;
using sibila::Value;

/// Reads a row's columns from left to right. A null leaves its target as it is.
class Cells {
 public:
  explicit Cells(sibila::Row row) : row_(row) {}

  template <typename... Targets>
  Result<> read(Targets&... targets) {
    Result<> outcome;
    static_cast<void>(((outcome = read_one(targets)).has_value() && ...));
    return outcome;
  }

  Result<> read_reading(Reading& reading) {
    return std::apply([&](auto&... values) { return read(reading.time, values...); }, reading.values);
  }

 private:
  template <typename T>
  Result<> read_one(T& target) {
    Result<Value> value = row_.get(position_++);
    if (value && value->is_null()) return {};
    Result<T> typed = value ? value->as<T>() : std::unexpected(value.error());
    if (!typed)
      return sibila::fail(sibila::ErrorCode::kServer, "A row is not as Pulso writes it: {}",
                          typed.error().message);
    target = *std::move(typed);
    return {};
  }

  sibila::Row row_;
  std::size_t position_ = 0;
};

using ValuesByColumn = std::map<std::string, double>;

Result<Contribution> to_contribution(const Value::List& pair, Instant time) {
  if (pair.size() != 2) return sibila::fail(sibila::ErrorCode::kServer, "aportes is not as Pulso writes it");
  Contribution contribution{TRY(pair[0].as<std::string>())};
  contribution.reading.time = time;
  const ValuesByColumn given = TRY(pair[1].as<ValuesByColumn>());
  for (const MeasureInfo& info : kMeasures) {
    if (const auto value = given.find(std::string(info.column)); value != given.end())
      contribution.reading[info.measure] = value->second;
  }
  return contribution;
}

/// A row of one origin has its name in `origen`, unless that is the live one. A row of more has `aportes`.
Result<StoredReading> to_stored_reading(sibila::Row row) {
  Cells cells(row);
  Contribution sole;
  std::vector<Value::List> several;
  TRY(cells.read_reading(sole.reading));
  TRY(cells.read(sole.origin, several));
  StoredReading stored{sole.reading.time};
  for (const Value::List& pair : several)
    stored.contributions.push_back(TRY(to_contribution(pair, stored.time)));
  if (several.empty()) stored.contributions.push_back(std::move(sole));
  return stored;
}

std::optional<std::string> sole_origin(const StoredReading& row) {
  if (row.contributions.size() != 1 || row.has(kLive)) return std::nullopt;
  return row.contributions.front().origin;
}

std::optional<Value::List> several_contributions(const StoredReading& row) {
  if (row.contributions.size() < 2) return std::nullopt;
  Value::List list;
  for (const auto& [origin, reading] : row.contributions) {
    ValuesByColumn given;
    for (const MeasureInfo& info : kMeasures) {
      if (reading[info.measure]) given.emplace(info.column, *reading[info.measure]);
    }
    list.emplace_back(Value::List{Value(origin), Value(given)});
  }
  return list;
}

template <typename T>
Value replacing(const std::optional<T>& before, const std::optional<T>& value) {
  return value_or(value, before ? Absent::kNull : Absent::kUnset);
}

}  // namespace

std::string summary_columns() {
  const auto table = std::ranges::find(model(), "resumen_por_estacion", &TableDefinition::name);
  std::vector<std::string> names;
  for (const ColumnDefinition& column : std::span(table->columns).subspan(1)) names.push_back(column.name);
  return sibila::join(names);
}

std::string reading_columns() {
  std::string columns = "ts";
  for (const MeasureInfo& info : kMeasures) columns.append(", ").append(info.column);
  return columns;
}

std::string stored_reading_columns() {
  return reading_columns() + ", origen, aportes";
}

Result<Station> to_station(sibila::Row row) {
  Station station;
  std::string zone_name(kDefaultZone);
  TRY(Cells(row).read(station.id, station.name, station.district, station.altitude, zone_name,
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
  TRY(Cells(row).read_reading(reading));
  return reading;
}

Result<DaySummary> to_summary(sibila::Row row) {
  DaySummary summary;
  Cells cells(row);
  TRY(cells.read(summary.day, summary.readings, summary.first, summary.last));
  for (const SpreadInfo& info : kSpreads) {
    Spread& spread = summary.*info.member;
    TRY(cells.read(spread.count, spread.min, spread.mean, spread.max));
  }
  TRY(cells.read(summary.rain, summary.gauge, summary.opening_rain, summary.gauge_before_zero,
                 summary.gauge_lead, summary.half_hours, summary.rose.counts, summary.origins));
  return summary;
}

Result<std::vector<Reading>> to_readings(const sibila::Rows& rows) {
  std::vector<Reading> readings;
  for (std::size_t i = rows.size(); i-- > 0;) readings.push_back(TRY(to_reading(rows[i])));
  return readings;
}

Result<std::vector<StoredReading>> to_stored_readings(const sibila::Rows& rows) {
  std::vector<StoredReading> stored;
  for (std::size_t i = rows.size(); i-- > 0;) stored.push_back(TRY(to_stored_reading(rows[i])));
  return stored;
}

Result<std::vector<DaySummary>> to_summaries(const sibila::Rows& rows) {
  std::vector<DaySummary> summaries;
  for (const sibila::Row row : rows) summaries.push_back(TRY(to_summary(row)));
  return summaries;
}

Result<std::optional<DaySummary>> to_summary(const sibila::Rows& rows) {
  if (rows.empty()) return std::nullopt;
  return TRY(to_summary(rows[0]));
}

Result<std::int64_t> to_count(const sibila::Rows& rows) {
  std::int64_t count = 0;
  if (!rows.empty()) TRY(Cells(rows[0]).read(count));
  return count;
}

void append(Values& values, const Reading& reading) {
  values.emplace_back(reading.time);
  for (const std::optional<double>& value : reading.values) values.push_back(value_or(value, Absent::kUnset));
}

void append(Values& values, const StoredReading& row, const StoredReading& before) {
  const Reading shown = row.shown();
  const Reading shown_before = before.shown();
  values.emplace_back(row.time);
  for (const MeasureInfo& info : kMeasures)
    values.push_back(replacing(shown_before[info.measure], shown[info.measure]));
  values.push_back(replacing(sole_origin(before), sole_origin(row)));
  values.push_back(replacing(several_contributions(before), several_contributions(row)));
}

void append(Values& values, const DaySummary& summary, Absent absent) {
  const auto append_if = [&](bool is_there, const auto& value) {
    if (is_there) {
      values.emplace_back(value);
    } else if (absent == Absent::kUnset) {
      values.emplace_back(sibila::Unset());
    } else {
      values.emplace_back();
    }
  };
  values.insert(values.end(), {summary.day, summary.readings, summary.first, summary.last});
  for (const SpreadInfo& info : kSpreads) {
    const Spread& spread = summary.*info.member;
    append_if(spread.count > 0, spread.count);
    for (const double figure : {spread.min, spread.mean, spread.max}) append_if(spread.count > 0, figure);
  }
  append_if(summary.rain.has_value(), summary.rain);
  for (const double millimetres :
       {summary.gauge.value_or(0), summary.opening_rain, summary.gauge_before_zero})
    append_if(summary.gauge.has_value(), millimetres);
  append_if(summary.gauge_lead.has_value(), summary.gauge_lead);
  values.emplace_back(summary.half_hours);
  append_if(!summary.rose.counts.empty(), summary.rose.counts);
  append_if(!summary.origins.empty(), summary.origins);
}

}  // namespace pulso::store
