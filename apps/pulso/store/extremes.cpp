#include "store/extremes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace pulso::store {
namespace {

Result<bool> may_reach(sibila::Row levels, const Thresholds& thresholds) {
  for (std::size_t i = 0; i < kExtremes.size(); ++i) {
    const std::optional<int> level = TRY(levels.get<std::optional<int>>(kExtremes[i].column));
    if (level && kExtremes[i].reaches(*level, std::floor(thresholds[i]))) return true;
  }
  return false;
}

Result<std::vector<Exceedance>> find_candidates(Work& work, std::span<const StationPtr> stations,
                                                std::optional<Date> day, const Thresholds& thresholds) {
  const Instant now = current_time();
  std::map<Date, std::map<std::string, StationPtr>> by_day;
  for (const StationPtr& station : stations)
    by_day[day.value_or(local_day(now, station->zone))][station->id] = station;
  for (const auto& [date, wanted] : by_day) work.add(&Statements::levels_of_day, date);
  const std::vector<sibila::Rows> answers = TRY(work.run());

  std::vector<Exceedance> candidates;
  auto answer = answers.begin();
  for (const auto& [date, wanted] : by_day) {
    for (const sibila::Row row : *answer++) {
      const auto station = wanted.find(TRY(row.get<std::string>(0)));
      if (station != wanted.end() && TRY(may_reach(row, thresholds)))
        candidates.push_back({station->second, date});
    }
  }
  return candidates;
}

}  // namespace

Levels levels_of(const DaySummary& summary) {
  constexpr double kFarthest = 1e9;
  Levels levels;
  for (std::size_t i = 0; i < kExtremes.size(); ++i) {
    if (const std::optional<double> value = kExtremes[i].of(summary))
      levels[i] = static_cast<int>(std::floor(std::clamp(*value, -kFarthest, kFarthest)));
  }
  return levels;
}

void queue_levels(Work& work, const std::string& id, Date day, const Levels& levels, Absent absent) {
  Values& values = work.start_values(day, id);
  for (const std::optional<int>& level : levels) values.push_back(value_or(level, absent));
  work.add_all(&Statements::put_levels, values);
}

Result<Exceedances> find_exceedances(Work& work, std::span<const StationPtr> stations,
                                     std::optional<Date> day, const Thresholds& thresholds) {
  const std::vector<Exceedance> candidates = TRY(find_candidates(work, stations, day, thresholds));
  for (const Exceedance& candidate : candidates)
    work.add(&Statements::summary, candidate.station->id, candidate.day);
  const std::vector<sibila::Rows> answers = TRY(work.run());

  Exceedances found;
  auto answer = answers.begin();
  for (const Exceedance& candidate : candidates) {
    const std::optional<DaySummary> summary = TRY(to_summary(*answer++));
    for (std::size_t i = 0; summary && i < kExtremes.size(); ++i) {
      const std::optional<double> value = kExtremes[i].of(*summary);
      if (value && kExtremes[i].reaches(*value, thresholds[i]))
        found[i].push_back({candidate.station, candidate.day, *value});
    }
  }
  for (std::size_t i = 0; i < kExtremes.size(); ++i) {
    std::ranges::stable_sort(
        found[i], {}, [&](const Exceedance& one) { return kExtremes[i].is_low ? one.value : -one.value; });
  }
  return found;
}

}  // namespace pulso::store
