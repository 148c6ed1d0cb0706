#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/rows.h"
#include "weather/station.h"
#include "weather/summary.h"

/// Between Pulso's types and rows. Each list of columns is the order in which its type is read and bound.
namespace pulso::store {

inline constexpr std::string_view kStationColumns =
    "estacion_id, nombre, distrito, altitud, zona, clave_sha256, retirada";
inline constexpr std::string_view kSummaryColumns =
    "dia, lecturas, primera, ultima, temp_n, temp_min, temp_media, temp_max, hum_n, hum_min, hum_media, "
    "hum_max, "
    "lluvia, pluviometro, lluvia_inicial, pluviometro_previo, medias_horas";
std::string reading_columns();

sibila::Result<Station> to_station(sibila::Row row);
sibila::Result<Reading> to_reading(sibila::Row row);
sibila::Result<DaySummary> to_summary(sibila::Row row);

/// Of a result with one row or none.
sibila::Result<std::optional<DaySummary>> to_summary(const sibila::Rows& rows);
sibila::Result<std::int64_t> to_count(const sibila::Rows& rows);

/// An absent value is left unset: null would write a tombstone, and erase what another packet brought.
void append(std::vector<sibila::Value>& values, const Reading& reading);
void append(std::vector<sibila::Value>& values, const DaySummary& summary);

}  // namespace pulso::store
