#include "store/history.h"

#include <algorithm>

#include "store/recorder.h"
#include "store/rows.h"

namespace pulso::store {
namespace {

constexpr std::size_t kDaysAtOnce = 8;
constexpr std::chrono::days kLongestBlindWalk(32);

/// The partitions to read. Over a long span, the summaries tell which days have anything.
Result<std::vector<Date>> days_of(Work& work, const Station& station, Span span) {
  const Date first = local_day(span.from, station.zone);
  const Date last = local_day(span.to, station.zone);
  std::vector<Date> days;
  if (last - first <= kLongestBlindWalk) {
    for (Date day = first; day <= last; day += std::chrono::days(1)) days.push_back(day);
  } else {
    for (const DaySummary& summary : TRY(read_summaries(work, station, first, last)))
      days.push_back(summary.day);
  }
  return days;
}

}  // namespace

Result<std::vector<Sample>> read_history(Work& work, const Station& station, Span span,
                                         std::optional<std::size_t> points) {
  span.to = std::min(span.to, current_time() + kClockTolerance);
  const std::vector<Date> days = TRY(days_of(work, station, span));
  std::vector<Sample> samples;
  std::optional<Instant> origin;
  for (std::size_t next = 0; next < days.size();) {
    for (const std::size_t end = std::min(days.size(), next + kDaysAtOnce); next < end; ++next)
      work.add(&Statements::readings_between, station.id, days[next], span.from, span.to);
    const std::size_t earlier = samples.size();
    for (const sibila::Rows& day : TRY(work.run())) {
      for (std::size_t i = day.size(); i-- > 0;) samples.push_back({TRY(to_reading(day[i]))});
    }
    mark_spikes(std::span(samples).subspan(origin ? earlier : 0));

    if (!points && samples.size() > kMostSamples)
      return invalid("That span has more than {} readings: ask for a shorter one", kMostSamples);
    if (points && (origin || samples.size() > *points)) {
      origin = origin.value_or(samples.front().time);
      const Instant end = std::min(span.to, start_of(days.back() + std::chrono::days(1), station.zone));
      thin(samples, *origin,
           (end - *origin) / static_cast<std::int64_t>(*points / 2) + std::chrono::milliseconds(1));
    }
  }
  return samples;
}

Result<std::vector<DaySummary>> read_summaries(Work& work, const Station& station, Date from, Date to) {
  std::vector<DaySummary> summaries;
  const sibila::Rows rows = TRY(work.run_one(&Statements::summaries_between, station.id, from, to));
  for (const sibila::Row row : rows) summaries.push_back(TRY(to_summary(row)));
  return summaries;
}

}  // namespace pulso::store
