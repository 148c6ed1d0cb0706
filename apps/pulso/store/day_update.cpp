#include "store/day_update.h"

#include <algorithm>

namespace pulso::store {

std::optional<DayUpdate> extend_day(const Arrival& arrival, std::optional<Instant> newest_key,
                                    const std::optional<DaySummary>& summary) {
  const bool expects_key = summary && arrival.retention.keeps(summary->last, arrival.now);
  if (newest_key != (expects_key ? std::optional(summary->last) : std::nullopt)) return std::nullopt;
  if (summary && arrival.readings.front().time <= summary->last) return std::nullopt;

  DayUpdate update{.summary = summary.value_or(DaySummary{arrival.day})};
  for (const Reading& reading : arrival.readings) {
    update.summary->add(reading, arrival.day_start);
    if (arrival.retention.keeps(reading.time, arrival.now)) update.inserts.push_back(reading);
  }
  update.new_keys = update.inserts.size();
  update.count_increment = std::ssize(update.inserts);
  return update;
}

DayUpdate rebuild_day(const Arrival& arrival, std::span<const Reading> stored,
                      const std::optional<DaySummary>& summary, std::int64_t count) {
  DayUpdate update;
  DaySummary rebuilt{arrival.day};
  // For a day whose readings have begun to expire, the summary is all that is left of them: it can only be
  // extended, by readings that it cannot have seen.
  DaySummary extended = summary.value_or(rebuilt);
  auto old = stored.begin();
  for (const Reading& reading : arrival.readings) {
    for (; old != stored.end() && old->time < reading.time; ++old) rebuilt.add(*old, arrival.day_start);
    const bool is_kept = arrival.retention.keeps(reading.time, arrival.now);
    if (old != stored.end() && old->time == reading.time) {
      Reading merged = *old;
      merged.overlay(reading);
      if (is_kept && merged != *old) update.inserts.push_back(reading);
      rebuilt.add(merged, arrival.day_start);
      ++old;
      continue;
    }
    rebuilt.add(reading, arrival.day_start);
    if (is_kept || !summary || !summary->may_include(reading.time, arrival.day_start)) {
      extended.add(reading, arrival.day_start);
    } else {
      extended.temperature.widen(reading[Measure::kTemperature]);
      extended.humidity.widen(reading[Measure::kHumidity]);
    }
    if (!is_kept) continue;
    update.inserts.push_back(reading);
    ++update.new_keys;
  }
  for (; old != stored.end(); ++old) rebuilt.add(*old, arrival.day_start);

  const bool covers_summary = !summary || rebuilt.covers(*summary);
  if (const DaySummary& next = covers_summary ? rebuilt : extended; next != summary) update.summary = next;

  const bool is_whole = covers_summary && arrival.retention.keeps(arrival.day_start, arrival.now);
  update.count_increment = is_whole ? std::max<std::int64_t>(0, rebuilt.readings - count)
                                    : static_cast<std::int64_t>(update.new_keys);
  return update;
}

}  // namespace pulso::store
