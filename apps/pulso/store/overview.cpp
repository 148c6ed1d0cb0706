#include "store/overview.h"

#include <algorithm>

#include "store/rows.h"
#include "weather/silence.h"
#include "weather/units.h"

namespace pulso::store {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kOverviewsAtOnce = 250;
/// Just after midnight, the pace is yesterday's.
constexpr int kDaysForPace = 2;
/// Some consoles split one observation over several requests.
constexpr int kPacketsInObservation = 8;
constexpr auto kObservationLength = 5min;
constexpr auto kCurrentFor = 1h;
constexpr auto kTrendLength = 3h;
/// How much older than that the pressure to compare with may be.
constexpr auto kTrendSlack = 1h;

Result<> take_newest_readings(Overview& overview, const sibila::Rows& newest_first) {
  for (const sibila::Row row : newest_first) {
    const Reading reading = TRY(to_reading(row));
    if (!overview.latest) overview.latest = overview.current = reading;
    const auto fill_in = [&](Reading& later) {
      Reading both = reading;
      both.overlay(later);
      later.values = both.values;
    };
    const auto age = overview.latest->time - reading.time;
    if (age <= kObservationLength && !(*overview.latest)[Measure::kTemperature]) fill_in(*overview.latest);
    if (age <= kCurrentFor) fill_in(*overview.current);
  }
  return {};
}

Result<> read_trends(Work& work, std::span<Overview> overviews) {
  std::vector<Overview*> asked;
  for (Overview& overview : overviews) {
    if (!overview.current || !(*overview.current)[Measure::kPressure]) continue;
    const Station& station = *overview.station;
    const Instant to = overview.current->time - kTrendLength;
    const Instant from = to - kTrendSlack;
    for (Date day = local_day(to, station.zone); day >= local_day(from, station.zone);
         day -= std::chrono::days(1)) {
      work.add(&Statements::readings_between, station.id, day, from, to, kPacketsInObservation);
      asked.push_back(&overview);
    }
  }
  const std::vector<sibila::Rows> answers = TRY(work.run());
  auto answer = answers.begin();
  for (Overview* overview : asked) {
    for (const sibila::Row row : *answer++) {
      const std::optional<double> before = TRY(to_reading(row))[Measure::kPressure];
      if (before && !overview->pressure_trend)
        overview->pressure_trend = units::tidy(*(*overview->current)[Measure::kPressure] - *before);
    }
  }
  return {};
}

Result<> fill_overviews(Work& work, std::span<Overview> overviews, Detail detail) {
  const Instant now = current_time();
  for (const Overview& overview : overviews) {
    const Station& station = *overview.station;
    work.add(&Statements::newest_summaries, station.id, kDaysForPace);
    if (detail == Detail::kStatus) continue;
    const Date today = local_day(now, station.zone);
    work.add(&Statements::count, today, station.id);
    work.add(&Statements::newest_readings, station.id, today, kPacketsInObservation);
  }
  std::vector<sibila::Rows> answers = TRY(work.run());
  auto answer = answers.begin();

  std::vector<Overview*> asked_again;
  for (Overview& overview : overviews) {
    const Date today = local_day(now, overview.station->zone);
    const std::vector<DaySummary> days = TRY(to_summaries(*answer++));
    if (!days.empty()) {
      overview.last_heard = days.front().last;
      overview.silent_from = silent_from(days);
    }
    if (const auto day = std::ranges::find(days, today, &DaySummary::day); day != days.end())
      overview.today = *day;
    if (detail == Detail::kStatus) continue;
    overview.readings_today = TRY(to_count(*answer++));
    const sibila::Rows& of_today = *answer++;
    if (days.empty() || days.front().day == today) {
      TRY(take_newest_readings(overview, of_today));
    } else {
      work.add(&Statements::newest_readings, overview.station->id, days.front().day, kPacketsInObservation);
      asked_again.push_back(&overview);
    }
  }
  answers = TRY(work.run());
  for (std::size_t i = 0; i < answers.size(); ++i) TRY(take_newest_readings(*asked_again[i], answers[i]));
  return detail == Detail::kTrend ? read_trends(work, overviews) : Result<>();
}

}  // namespace

Status Overview::status(Instant now) const {
  if (!silent_from) return Status::kNeverHeard;
  return now > *silent_from ? Status::kSilent : Status::kLive;
}

Result<std::vector<Overview>> read_overviews(Work& work, std::span<const StationPtr> stations,
                                             Detail detail) {
  std::vector<Overview> overviews;
  overviews.reserve(stations.size());
  for (const StationPtr& station : stations) overviews.push_back({station});
  for (std::size_t at = 0; at < overviews.size(); at += kOverviewsAtOnce) {
    const std::size_t size = std::min(kOverviewsAtOnce, overviews.size() - at);
    TRY(fill_overviews(work, std::span(overviews).subspan(at, size), detail));
  }
  return overviews;
}

}  // namespace pulso::store
