#include "store/day_update.h"

#include <algorithm>

#include "weather/origin.h"

namespace pulso::store {
namespace {

Retention retention_for(const Arrival& arrival, const std::optional<DaySummary>& summary) {
  if (is_import(arrival.origin)) return Retention::for_ever();
  return summary ? arrival.retention.of_day(*summary) : arrival.retention;
}

DaySummary or_empty(const std::optional<DaySummary>& summary, Date day) {
  DaySummary chosen = summary.value_or(DaySummary());
  chosen.day = day;
  return chosen;
}

bool is_first_import(const Arrival& arrival, const std::optional<DaySummary>& summary) {
  return is_import(arrival.origin) && summary && !summary->has_import();
}

/// The stored row, if there is one, with the reading added. Simulated values never cover others.
StoredReading merged(const Arrival& arrival, const Reading& reading, const StoredReading* stored) {
  StoredReading row = stored != nullptr ? *stored : StoredReading{reading.time};
  if (stored == nullptr || arrival.origin != kSimulated) row.add(arrival.origin, reading);
  return row;
}

}  // namespace

std::optional<DayUpdate> extend_day(const Arrival& arrival, std::optional<Instant> newest_key,
                                    const std::optional<DaySummary>& summary) {
  const Retention retention = retention_for(arrival, summary);
  const bool agrees = newest_key ? summary && summary->last == *newest_key
                                 : !summary || !retention.keeps(summary->last, arrival.now);
  if (!agrees || is_first_import(arrival, summary)) return std::nullopt;
  if (summary && arrival.readings.front().time <= summary->last) return std::nullopt;

  DayUpdate update{.retention = retention, .summary = or_empty(summary, arrival.day)};
  for (const Reading& reading : arrival.readings) {
    update.summary.add(reading, arrival.day_start);
    if (retention.keeps(reading.time, arrival.now)) update.inserts.push_back(reading);
  }
  if (arrival.origin != kLive)
    update.summary.origins[std::string(arrival.origin)] += static_cast<int>(arrival.readings.size());
  update.expired = arrival.readings.size() - update.inserts.size();
  update.count_increment = std::ssize(update.inserts);
  return update;
}

DayUpdate rebuild_day(const Arrival& arrival, std::span<const StoredReading> stored,
                      const std::optional<DaySummary>& summary, std::int64_t count) {
  DayUpdate update{.retention = retention_for(arrival, summary)};
  // For a day whose readings have begun to expire, the summary is all that is left of them: it can only be
  // extended, by readings that it cannot have seen.
  DaySummary extended = or_empty(summary, arrival.day);
  std::vector<StoredReading> rows;
  const auto keep = [&](const StoredReading& before, StoredReading after) {
    const bool loses_ttl = is_import(arrival.origin) && (before.has(kLive) || before.has(kSimulated));
    if (after != before || loses_ttl) update.rewrites.push_back({before, after});
    rows.push_back(std::move(after));
  };
  auto old = stored.begin();
  for (const Reading& reading : arrival.readings) {
    for (; old != stored.end() && old->time < reading.time; ++old) keep(*old, *old);
    if (old != stored.end() && old->time == reading.time) {
      keep(*old, merged(arrival, reading, &*old));
      extended.widen(rows.back().shown());
      ++old;
      continue;
    }
    rows.push_back(merged(arrival, reading, nullptr));
    const bool may_have_expired = !arrival.retention.keeps(reading.time, arrival.now);
    if (may_have_expired && summary && summary->may_include(reading.time, arrival.day_start)) {
      extended.widen(reading);
    } else {
      extended.add(reading, arrival.day_start);
    }
    if (update.retention.keeps(reading.time, arrival.now)) {
      update.inserts.push_back(reading);
    } else {
      ++update.expired;
    }
  }
  for (; old != stored.end(); ++old) keep(*old, *old);

  const DaySummary rebuilt = summarize(arrival.day, arrival.day_start, rows);
  const bool covers_summary = !summary || rebuilt.covers(*summary);
  for (const auto& [origin, readings] : rebuilt.origins)
    extended.origins[origin] = std::max(extended.origins[origin], readings);
  update.summary = covers_summary ? rebuilt : extended;
  update.changes_summary = update.summary != summary;
  if (is_first_import(arrival, summary) &&
      !summarize(arrival.day, arrival.day_start, stored).covers(*summary))
    update.before_import = summary;

  const bool is_whole = covers_summary && update.expired == 0;
  update.count_increment =
      is_whole ? std::max<std::int64_t>(0, rebuilt.readings - count) : std::ssize(update.inserts);
  return update;
}

DaySummary summarize_over(const DaySummary& expired, Instant day_start, std::span<const StoredReading> rows) {
  DaySummary of_rows = summarize(expired.day, day_start, rows);
  if (of_rows.covers(expired)) return of_rows;
  DaySummary both = expired;
  for (const StoredReading& row : rows) {
    if (expired.may_include(row.time, day_start)) {
      both.widen(row.shown());
    } else {
      both.add(row.shown(), day_start);
    }
  }
  both.origins.merge(of_rows.origins);
  return both;
}

}  // namespace pulso::store
