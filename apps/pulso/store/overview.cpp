#include "store/overview.h"

#include <algorithm>

#include "store/rows.h"

namespace pulso::store {
namespace {

using namespace std::chrono_literals;

/// Some consoles split one observation over several requests.
constexpr int kPacketsInObservation = 8;
constexpr auto kObservationLength = 5min;

std::chrono::milliseconds patience_for(const std::optional<DaySummary>& day) {
  if (!day || day->readings < 3) return 3h;
  return std::max<std::chrono::milliseconds>(10min, 3 * (day->last - day->first) / (day->readings - 1));
}

Result<std::optional<Reading>> latest_of(const sibila::Rows& newest_first) {
  if (newest_first.empty()) return std::nullopt;
  Reading latest = TRY(to_reading(newest_first[0]));
  for (std::size_t i = 1; i < newest_first.size() && !latest[Measure::kTemperature]; ++i) {
    Reading earlier = TRY(to_reading(newest_first[i]));
    if (latest.time - earlier.time > kObservationLength) break;
    earlier.overlay(latest);
    latest.values = earlier.values;
  }
  return latest;
}

}  // namespace

Result<std::vector<Overview>> read_overviews(Work& work, std::span<const StationPtr> stations, Instant now) {
  for (const StationPtr& station : stations) {
    const Date today = local_day(now, station->zone);
    work.add(&Statements::newest_readings, station->id, today, 1);
    work.add(&Statements::count, today, station->id);
    work.add(&Statements::newest_summary, station->id);
  }
  const std::vector<sibila::Rows> answers = TRY(work.run());
  auto answer = answers.begin();

  std::vector<Overview> overviews;
  std::vector<std::size_t> asked_again;
  for (const StationPtr& station : stations) {
    Overview overview{station, TRY(latest_of(*answer++)), TRY(to_count(*answer++))};
    const std::optional<DaySummary> newest_day = TRY(to_summary(*answer++));
    if (newest_day && newest_day->day == local_day(now, station->zone)) overview.today = newest_day;
    if (newest_day) overview.is_silent = now - newest_day->last > patience_for(newest_day);
    if (newest_day && !(overview.today && overview.latest && (*overview.latest)[Measure::kTemperature])) {
      work.add(&Statements::newest_readings, station->id, newest_day->day, kPacketsInObservation);
      asked_again.push_back(overviews.size());
    }
    overviews.push_back(std::move(overview));
  }
  const std::vector<sibila::Rows> more = TRY(work.run());
  for (std::size_t i = 0; i < more.size(); ++i) overviews[asked_again[i]].latest = TRY(latest_of(more[i]));
  return overviews;
}

}  // namespace pulso::store
