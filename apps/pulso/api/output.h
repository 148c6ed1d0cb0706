#pragma once

#include <span>

#include "api/json.h"
#include "store/overview.h"
#include "weather/series.h"

/// Pulso's types as the API shows them.
namespace pulso::api {

Json encode(const Station& station);
Json encode(const store::Overview& overview);
Json encode(const DaySummary& summary);
/// Temperature and humidity are always there, if only as null; the other measures only where they were taken.
Json encode(const std::string& station_id, const Sample& sample);

/// Times carry the station's offset, which tells apart the two hours of an autumn clock change.
std::string to_csv(const Station& station, std::span<const Sample> samples);

}  // namespace pulso::api
