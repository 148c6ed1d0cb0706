#pragma once

#include <span>
#include <string>

#include "weather/series.h"
#include "weather/station.h"
#include "weather/summary.h"

namespace pulso::api {

std::string csv_header_of_readings();
/// Times carry the station's offset, which tells apart the two hours of an autumn clock change.
void append_csv(std::string& csv, const Station& station, std::span<const Sample> samples);

std::string csv_of_days(const Station& station, std::span<const DaySummary> days);

}  // namespace pulso::api
