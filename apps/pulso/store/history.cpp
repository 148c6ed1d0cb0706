#include "store/history.h"

#include <algorithm>

#include "store/recorder.h"
#include "store/rows.h"
#include "weather/rain.h"

namespace pulso::store {
namespace {

constexpr std::size_t kDaysAtOnce = 8;
constexpr std::chrono::days kLongestBlindWalk(32);
constexpr std::size_t kMostDaysInDetail = 35;

Span span_of(const DaySummary& summary) {
  return {summary.first, summary.last};
}

/// The partitions to read. Over a long span, the summaries tell which days have anything.
Result<std::vector<Date>> days_of(Work& work, const Station& station, Span span) {
  const Date first = local_day(span.from, station.zone);
  const Date last = local_day(std::min(span.to, current_time() + kClockTolerance), station.zone);
  std::vector<Date> days;
  if (last - first <= kLongestBlindWalk) {
    for (Date day = first; day <= last; day += std::chrono::days(1)) days.push_back(day);
  } else {
    for (const DaySummary& summary : TRY(read_summaries(work, station, span))) days.push_back(summary.day);
  }
  return days;
}

/// Adds a day that was read to the chart, through its summary if that has more of the span than its readings.
void chart_day(ChartOfSpan& result, const DayOfSamples& day, Span span, Retention retention) {
  if (day.is_thinned && (day.samples.empty() || span.contains(span_of(*day.summary)))) {
    result.chart.add(*day.summary);
    result.has_expired = true;
    return;
  }
  result.chart.add(day.day, day.samples);
  // "The last 30 days" begins just where the readings end, and lacks none.
  const Instant start = span.from + std::chrono::minutes(1);
  if (day.is_thinned && start < day.samples.front().time && !retention.keeps(start, current_time()))
    result.has_expired = true;
}

}  // namespace

Span all_time() {
  using std::chrono::year;
  return {Date(year(1699) / 1 / 1), current_time() + std::chrono::days(2)};
}

Result<std::optional<Span>> read_extent(Work& work, const Station& station) {
  work.add(&Statements::oldest_summary, station.id);
  work.add(&Statements::newest_summaries, station.id, 1);
  const std::vector<sibila::Rows> answers = TRY(work.run());
  const std::optional<DaySummary> oldest = TRY(to_summary(answers[0]));
  const std::optional<DaySummary> newest = TRY(to_summary(answers[1]));
  if (!oldest || !newest) return std::nullopt;
  return Span{oldest->first, newest->last};
}

Result<std::vector<DaySummary>> read_summaries(Work& work, const Station& station, Span span) {
  return to_summaries(
      TRY(work.run_one(&Statements::summaries_between, station.id, local_day(span.from, station.zone),
                       local_day(span.to, station.zone))));
}

Result<DayReader> DayReader::open(Work& work, StationPtr station, Span span, Retention retention) {
  std::vector<Date> days = TRY(days_of(work, *station, span));
  return DayReader(std::move(station), span, retention, std::move(days));
}

Instant DayReader::end() const {
  return std::min(span_.to, end_of(days_.back(), station_->zone));
}

Result<std::vector<DayOfSamples>> DayReader::read_some(Work& work) {
  SIBILA_CHECK(!is_done());
  const std::span some = std::span(days_).subspan(next_, std::min(kDaysAtOnce, days_.size() - next_));
  next_ += some.size();
  // Days are read whole, since the rain in a gauge's running total depends on the readings before it.
  for (const Date day : some) {
    work.add(&Statements::readings_of_day, station_->id, day);
    work.add(&Statements::summary, station_->id, day);
  }
  const std::vector<sibila::Rows> answers = TRY(work.run());
  auto answer = answers.begin();

  std::vector<DayOfSamples> days;
  days.reserve(some.size());
  std::vector<Sample*> in_order;
  for (const Date date : some) {
    DayOfSamples& day = days.emplace_back(date);
    for (const Reading& reading : TRY(to_readings(*answer++))) day.samples.push_back({reading});
    day.summary = TRY(to_summary(*answer++));
    day.is_thinned = day.summary && retention_.has_thinned(*day.summary, day.samples, current_time());
    if (day.samples.empty()) continue;
    const bool lacks_start = day.is_thinned && day.samples.front().time > day.summary->first;
    apportion_rain(day.samples, start_of(date, station_->zone), lacks_start);
    for (Sample& sample : day.samples) in_order.push_back(&sample);
  }
  mark_spikes(in_order);
  for (DayOfSamples& day : days)
    std::erase_if(day.samples, [&](const Sample& sample) { return !span_.contains(sample.time); });
  return days;
}

Result<std::optional<std::vector<Sample>>> read_samples(Work& work, DayReader reader,
                                                        std::optional<std::size_t> points) {
  std::vector<Sample> samples;
  if (reader.is_done()) return samples;
  Thinner thinner(points.value_or(kMostSamples), reader.end());
  while (!reader.is_done()) {
    for (const DayOfSamples& day : TRY(reader.read_some(work)))
      samples.insert(samples.end(), day.samples.begin(), day.samples.end());
    if (!points && samples.size() > kMostSamples) return std::nullopt;
    thinner.thin(samples);
  }
  return samples;
}

Result<std::vector<Reading>> read_newest(Work& work, const Station& station, Span span, std::size_t count) {
  std::vector<Reading> newest;
  std::vector<Date> days = TRY(days_of(work, station, span));
  while (!days.empty() && newest.size() < count) {
    for (std::size_t asked = 0; asked < kDaysAtOnce && !days.empty(); ++asked, days.pop_back())
      work.add(&Statements::readings_between, station.id, days.back(), span.from, span.to, count);
    for (const sibila::Rows& rows : TRY(work.run())) {
      for (std::size_t i = 0; i < rows.size() && newest.size() < count; ++i)
        newest.push_back(TRY(to_reading(rows[i])));
    }
  }
  std::ranges::reverse(newest);
  return newest;
}

Result<ChartOfSpan> read_chart(Work& work, const StationPtr& station, Span span, int points,
                               Retention retention) {
  std::vector<DaySummary> summaries = TRY(read_summaries(work, *station, span));
  std::erase_if(summaries, [&](const DaySummary& day) { return !span.overlaps(span_of(day)); });
  if (summaries.empty()) return ChartOfSpan{Chart(span, station->zone, points, 0, false)};

  const bool by_day = summaries.size() > kMostDaysInDetail;
  const auto needs_readings = [&](const DaySummary& day) { return !by_day || !span.contains(span_of(day)); };
  int readings = 0;
  std::vector<Date> days_to_read;
  for (const DaySummary& day : summaries) {
    readings += day.readings;
    if (needs_readings(day)) days_to_read.push_back(day.day);
  }
  const Span extent{std::max(span.from, summaries.front().first), std::min(span.to, summaries.back().last)};
  ChartOfSpan result{Chart(extent, station->zone, points, readings, by_day)};

  DayReader reader(station, span, retention, std::move(days_to_read));
  std::vector<DayOfSamples> read;
  std::size_t next = 0;
  for (const DaySummary& day : summaries) {
    if (!needs_readings(day)) {
      result.chart.add(day);
      result.has_expired |= !retention.of_day(day).keeps(day.first, current_time());
      continue;
    }
    if (next == read.size()) {
      read = TRY(reader.read_some(work));
      next = 0;
    }
    chart_day(result, read[next++], span, retention);
  }
  return result;
}

}  // namespace pulso::store
