#include "store/migration.h"

#include <algorithm>
#include <cmath>
#include <set>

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

/// Of a day that is only a summary: whether simulating it again gives its extremes. Simulations that were
/// interleaved are not evenly spaced, so they come out only nearly the same.
bool was_simulated(const Station& station, const DaySummary& summary, const Limits& limits) {
  constexpr double kInterleavedSlack = 0.5;
  if (summary.rain || summary.temperature.count != summary.readings ||
      summary.humidity.count != summary.readings)
    return false;
  Figures again;
  for (int i = 0; i < summary.readings; ++i) {
    const Instant time =
        summary.first + (summary.last - summary.first) * i / std::max(1, summary.readings - 1);
    again.count_in(simulate(station, time, limits), std::nullopt);
  }
  const double slack = summary.readings > 2 ? kInterleavedSlack : 0;
  const auto is_alike = [&](const Spread& one, const Spread& other) {
    return std::abs(one.min - other.min) <= slack && std::abs(one.max - other.max) <= slack;
  };
  return is_alike(summary.temperature, again.temperature) && is_alike(summary.humidity, again.humidity);
}

/// A demo station's altitude may have been edited since it was simulated. One that has a key is left alone:
/// among thousands of real readings, some equal the simulator's by chance.
template <typename Stored>
bool is_simulators(const Station& station, const Stored& stored, const Limits& limits) {
  if (!station.is_demo()) return false;
  const Station& original = *std::ranges::find(default_network(), station.id, &Station::id);
  return was_simulated(station, stored, limits) || was_simulated(original, stored, limits);
}

/// A simulation's readings are whole minutes apart, and so are a file's. One that equals the simulator's does
/// so by chance if another at the same point of the minute does not.
std::vector<StoredReading*> simulated_among(std::span<StoredReading> rows, const Station& station,
                                            const Limits& limits) {
  const auto phase_of = [](const StoredReading& row) {
    return row.time - std::chrono::floor<std::chrono::minutes>(row.time);
  };
  std::set<std::chrono::milliseconds> real_phases;
  for (const StoredReading& row : rows) {
    if (!is_simulators(station, row.shown(), limits)) real_phases.insert(phase_of(row));
  }
  std::vector<StoredReading*> simulated;
  for (StoredReading& row : rows) {
    if (row.has(kLive) && !real_phases.contains(phase_of(row))) simulated.push_back(&row);
  }
  return simulated;
}

void migrate_day(Work& work, const Station& station, DaySummary summary, std::vector<StoredReading> rows,
                 Retention retention, const Limits& limits) {
  const Instant now = current_time();
  for (StoredReading* row : simulated_among(rows, station, limits)) {
    const StoredReading before = std::exchange(*row, {row->time, {{std::string(kSimulated), row->shown()}}});
    queue_rewrite(work, station.id, summary.day, {before, *row}, retention.ttl_seconds(row->time, now));
  }
  // The summary's own figures stay, since they may stand for readings that have expired.
  const DaySummary of_rows = summarize(summary.day, start_of(summary.day, station.zone), rows);
  for (const SpreadInfo& info : kSpreads) {
    if ((summary.*info.member).count == 0) summary.*info.member = of_rows.*info.member;
  }
  if (summary.rose.counts.empty()) summary.rose = of_rows.rose;
  if (summary.origins.empty()) summary.origins = of_rows.origins;
  if (rows.empty() && is_simulators(station, summary, limits))
    summary.origins[std::string(kSimulated)] = summary.readings;
  if (!rows.empty() || !summary.origins.empty())
    queue_summary(work, &Statements::put_summary, station.id, summary, Absent::kUnset);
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
