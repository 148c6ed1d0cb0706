#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/rows.h"
#include "store/stored_reading.h"
#include "weather/station.h"

/// Between Pulso's types and rows. Each list of columns is the order in which its type is read and bound.
namespace pulso::store {

using Values = std::vector<sibila::Value>;

inline constexpr std::string_view kStationColumns =
    "estacion_id, nombre, distrito, altitud, zona, clave_sha256, retirada";
/// From `dia` on.
std::string summary_columns();
std::string reading_columns();
std::string stored_reading_columns();

sibila::Result<Station> to_station(sibila::Row row);
sibila::Result<Reading> to_reading(sibila::Row row);
sibila::Result<DaySummary> to_summary(sibila::Row row);

/// These two turn rows that are newest first into readings that are oldest first.
sibila::Result<std::vector<Reading>> to_readings(const sibila::Rows& rows);
sibila::Result<std::vector<StoredReading>> to_stored_readings(const sibila::Rows& rows);
sibila::Result<std::vector<DaySummary>> to_summaries(const sibila::Rows& rows);

/// Of a result with one row or none.
sibila::Result<std::optional<DaySummary>> to_summary(const sibila::Rows& rows);
sibila::Result<std::int64_t> to_count(const sibila::Rows& rows);

/// What is bound for a value that is absent. Null writes a tombstone, so it is only for taking values away.
enum class Absent : std::uint8_t { kUnset, kNull };

template <typename T>
sibila::Value value_or(const std::optional<T>& value, Absent absent) {
  if (value) return sibila::Value(*value);
  return absent == Absent::kNull ? sibila::Value() : sibila::Value(sibila::Unset());
}

void append(Values& values, const Reading& reading);
/// Null only for what `before` has and `row` lacks.
void append(Values& values, const StoredReading& row, const StoredReading& before);
void append(Values& values, const DaySummary& summary, Absent absent);

}  // namespace pulso::store
