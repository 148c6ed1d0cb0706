#pragma once

#include "store/database.h"
#include "store/rows.h"
#include "weather/extremes.h"

/// "Which stations passed 30 °C on a day?" is one partition of extremos_por_dia. Its rows hold each station's
/// extremes rounded down to whole units, so they suit any threshold, and few readings change them. They name
/// the stations that may have reached a threshold, and those stations' summaries give the exact values.
namespace pulso::store {

/// In the order of kExtremes.
using Levels = std::array<std::optional<int>, kExtremes.size()>;

Levels levels_of(const DaySummary& summary);
void queue_levels(Work& work, const std::string& id, Date day, const Levels& levels, Absent absent);

struct Exceedance {
  StationPtr station;
  Date day;
  double value = 0;
};

/// For each of kExtremes, the most extreme first.
using Exceedances = std::array<std::vector<Exceedance>, kExtremes.size()>;

/// Of `stations`, those that reached a threshold on `day`, or else on their own today.
Result<Exceedances> find_exceedances(Work& work, std::span<const StationPtr> stations,
                                     std::optional<Date> day, const Thresholds& thresholds);

}  // namespace pulso::store
