#include "store/eraser.h"

#include <algorithm>

#include "store/day_writes.h"
#include "store/extremes.h"
#include "store/history.h"

namespace pulso::store {

Result<std::vector<Eraser::Cut>> Eraser::plan(Span span, Erased& erased) {
  std::vector<Cut> cuts;
  for (const DaySummary& day : TRY(read_summaries(work_, *station_, span))) {
    const Span of_day{day.first, day.last};
    std::vector<StoredReading> rows;
    std::int64_t readings = day.readings;
    if (!span.contains(of_day)) {
      rows = TRY(to_stored_readings(TRY(work_.run_one(&Statements::stored_readings, station_->id, day.day))));
      if (span.overlaps(of_day) && retention_.has_thinned(day, rows, current_time()))
        erased.indivisible = day.day;
      readings = static_cast<std::int64_t>(
          std::erase_if(rows, [&](const StoredReading& row) { return span.contains(row.time); }));
    }
    if (readings == 0) continue;
    cuts.push_back({day, summarize(day.day, start_of(day.day, station_->zone), rows)});
    erased.readings += readings;
    ++erased.days;
  }
  return cuts;
}

Result<Erased> Eraser::preview(Span span) {
  Erased erased;
  TRY(plan(span, erased));
  return erased;
}

Result<Erased> Eraser::erase(Span span) {
  Erased erased;
  const std::vector<Cut> cuts = TRY(plan(span, erased));
  if (erased.indivisible) return erased;

  // A day that is cut has its summary replaced first: with fewer rows than that counts, it would seem to have
  // begun to expire. A day that is emptied has its summary deleted last.
  std::vector<DaySummary> shortened;
  std::vector<DaySummary> emptied;
  for (const Cut& cut : cuts) (cut.after.readings > 0 ? shortened : emptied).push_back(cut.after);
  TRY(replace_summaries(shortened));
  for (const Cut& cut : cuts) {
    work_.add(&Statements::delete_readings, station_->id, cut.before.day, span.from, span.to);
    // While some of an import is left, deleting it must still bring back what the day was before.
    if (cut.before.has_import() && !cut.after.has_import())
      work_.add(&Statements::delete_prior_summary, station_->id, cut.before.day);
  }
  TRY(work_.run());
  TRY(replace_summaries(emptied));
  return erased;
}

Result<std::vector<DaySummary>> Eraser::plan(std::string_view origin, Erased& erased) {
  std::vector<DaySummary> days;
  for (const DaySummary& day : TRY(read_summaries(work_, *station_, all_time()))) {
    const auto given = day.origins.find(std::string(origin));
    if (given == day.origins.end()) continue;
    days.push_back(day);
    erased.readings += given->second;
    ++erased.days;
  }
  return days;
}

Result<Erased> Eraser::preview_origin(std::string_view origin) {
  Erased erased;
  TRY(plan(origin, erased));
  return erased;
}

Result<Erased> Eraser::erase_origin(std::string_view origin) {
  Erased erased;
  const std::vector<DaySummary> days = TRY(plan(origin, erased));
  for (const DaySummary& day : days) TRY(erase_from_day(origin, day));
  return erased;
}

Result<> Eraser::erase_from_day(std::string_view origin, const DaySummary& summary) {
  const std::string& id = station_->id;
  work_.add(&Statements::stored_readings, id, summary.day);
  work_.add(&Statements::prior_summary, id, summary.day);
  const std::vector<sibila::Rows> answers = TRY(work_.run());
  std::optional<DaySummary> prior = TRY(to_summary(answers[1]));
  const bool has_prior = prior.has_value();
  if (prior && prior->origins.contains(std::string(origin))) prior.reset();

  std::vector<StoredReading> left;
  std::vector<Rewrite> rewrites;
  for (const StoredReading& row : TRY(to_stored_readings(answers[0]))) {
    StoredReading after = row;
    after.remove(origin);
    if (after != row) rewrites.push_back({row, after});
    if (!after.contributions.empty()) left.push_back(std::move(after));
  }
  const Instant day_start = start_of(summary.day, station_->zone);
  const DaySummary after =
      prior ? summarize_over(*prior, day_start, left) : summarize(summary.day, day_start, left);

  if (left.empty()) {
    // One tombstone for the day, in place of one for each row.
    work_.add(&Statements::delete_readings, id, summary.day, day_start, end_of(summary.day, station_->zone));
  } else {
    const Instant now = current_time();
    for (const Rewrite& rewrite : rewrites) {
      const std::int64_t ttl = retention_.of_day(summary).ttl_seconds(rewrite.before.time, now);
      queue_rewrite(work_, id, summary.day, rewrite, ttl);
    }
  }
  TRY(work_.run());
  TRY(replace_summaries({&after, 1}));
  if (has_prior && !(prior && after.has_import()))
    TRY(work_.run_one(&Statements::delete_prior_summary, id, summary.day));
  return {};
}

Result<> Eraser::replace_summaries(std::span<const DaySummary> summaries) {
  const std::string& id = station_->id;
  for (const DaySummary& summary : summaries) work_.add(&Statements::count, summary.day, id);
  const std::vector<sibila::Rows> counts = TRY(work_.run());
  auto count = counts.begin();
  for (const DaySummary& summary : summaries) {
    // A counter that has been deleted cannot be used again, so it is brought down to zero instead.
    if (const std::int64_t change = summary.readings - TRY(to_count(*count++)); change != 0)
      work_.add(&Statements::increment_count, change, summary.day, id);
    if (summary.readings > 0) {
      queue_levels(work_, id, summary.day, levels_of(summary), Absent::kNull);
    } else {
      work_.add(&Statements::delete_levels, summary.day, id);
    }
  }
  TRY(work_.run());
  for (const DaySummary& summary : summaries) {
    if (summary.readings > 0) {
      queue_summary(work_, &Statements::put_summary, id, summary, Absent::kNull);
    } else {
      work_.add(&Statements::delete_summary, id, summary.day);
    }
  }
  TRY(work_.run());
  return {};
}

}  // namespace pulso::store
