#include "store/migration.h"

#include <algorithm>

#include "base/text.h"
#include "store/day_writes.h"
#include "store/extremes.h"
#include "store/history.h"
#include "weather/origin.h"
#include "weather/simulator.h"

namespace pulso::store {
namespace {

constexpr const char* kFormatSetting = "formato";
constexpr std::string_view kFormat = "2";
constexpr std::size_t kDaysMigratedAtOnce = 32;

/// The simulator gave a temperature and a humidity alone, and still gives the same two for that time.
bool was_simulated(const Station& station, const Reading& reading, const Limits& limits) {
  const Reading simulated = simulate(station, reading.time, limits);
  Reading expected;
  expected.time = reading.time;
  for (const Measure measure : {Measure::kTemperature, Measure::kHumidity})
    expected[measure] = simulated[measure];
  return reading == expected;
}

void migrate_day(Work& work, const Station& station, DaySummary summary, std::vector<StoredReading> rows,
                 Retention retention, const Limits& limits) {
  const Instant now = current_time();
  for (StoredReading& row : rows) {
    if (!station.is_demo() || !row.has(kLive) || !was_simulated(station, row.shown(), limits)) continue;
    const StoredReading before = std::exchange(row, {row.time, {{std::string(kSimulated), row.shown()}}});
    queue_rewrite(work, station.id, summary.day, {before, row}, retention.ttl_seconds(row.time, now));
  }
  // The summary's own figures stay, since they may stand for readings that have expired.
  const DaySummary of_rows = summarize(summary.day, start_of(summary.day, station.zone), rows);
  for (const SpreadInfo& info : kSpreads) {
    if ((summary.*info.member).count == 0) summary.*info.member = of_rows.*info.member;
  }
  if (summary.rose.counts.empty()) summary.rose = of_rows.rose;
  if (summary.origins.empty()) summary.origins = of_rows.origins;
  if (!rows.empty()) queue_summary(work, &Statements::put_summary, station.id, summary, Absent::kUnset);
  queue_levels(work, station.id, summary.day, levels_of(summary), Absent::kUnset);
}

Result<> migrate_station(Work& work, const Station& station, Retention retention, const Limits& limits) {
  TRY(work.run_one(&Statements::claim_alias, sibila::to_lower(station.id), station.id));
  const std::vector<DaySummary> summaries = TRY(read_summaries(work, station, all_time()));
  for (std::size_t at = 0; at < summaries.size(); at += kDaysMigratedAtOnce) {
    const std::span some =
        std::span(summaries).subspan(at, std::min(kDaysMigratedAtOnce, summaries.size() - at));
    for (const DaySummary& summary : some) work.add(&Statements::stored_readings, station.id, summary.day);
    const std::vector<sibila::Rows> answers = TRY(work.run());
    for (std::size_t i = 0; i < some.size(); ++i)
      migrate_day(work, station, some[i], TRY(to_stored_readings(answers[i])), retention, limits);
    TRY(work.run());
  }
  return {};
}

}  // namespace

Result<> migrate(Work& work, Directory& directory, Retention retention, const Limits& limits) {
  if (const sibila::Rows found = TRY(work.run_one(&Statements::setting, kFormatSetting)); !found.empty()) {
    const std::string format = TRY(found[0].get<std::string>(0));
    if (format == kFormat) return {};
    return invalid("Its tables are in format {}, of a later Pulso than this one", format);
  }
  for (const StationPtr& station : TRY(directory.list(work)))
    TRY(migrate_station(work, *station, retention, limits));
  TRY(claim_setting(work, kFormatSetting, std::string(kFormat)));
  return {};
}

}  // namespace pulso::store
