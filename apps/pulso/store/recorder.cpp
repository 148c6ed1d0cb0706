#include "store/recorder.h"

#include <algorithm>

#include "store/day_writes.h"

namespace pulso::store {

struct Recorder::Day {
  const Station* station;
  Arrival arrival;
  bool is_suspect = false;
  std::optional<DaySummary> summary;
  std::optional<DayUpdate> update;
  /// What the day's row of extremes is known to hold.
  std::optional<Levels> stored_levels;
};

namespace {

/// Bounds on what one round of statements takes on, so that other requests get between two rounds.
constexpr std::size_t kDaysInRound = 128;
constexpr std::size_t kReadingsInRound = 1000;

void sort_and_merge(std::vector<Reading>& readings) {
  std::ranges::stable_sort(readings, {}, &Reading::time);
  std::size_t kept = 0;
  for (const Reading& reading : readings) {
    if (kept > 0 && readings[kept - 1].time == reading.time) {
      readings[kept - 1].overlay(reading);
    } else {
      readings[kept++] = reading;
    }
  }
  readings.resize(kept);
}

}  // namespace

Result<Tally> Recorder::record(Work& work, std::vector<Upload> uploads, std::string_view origin) {
  Tally tally;
  std::vector<Day> round;
  round.reserve(std::min(uploads.size(), kDaysInRound));
  std::size_t readings_in_round = 0;
  for (auto& [station, readings] : uploads) {
    sort_and_merge(readings);
    for (auto begin = readings.begin(); begin != readings.end();) {
      const Date day = local_day(begin->time, station->zone);
      const Instant next_start = start_of(day + std::chrono::days(1), station->zone);
      const auto end = std::ranges::lower_bound(begin + 1, readings.end(), next_start, {}, &Reading::time);
      round.push_back({station.get(), {day, start_of(day, station->zone), {begin, end}, origin, retention_}});
      readings_in_round += static_cast<std::size_t>(end - std::exchange(begin, end));
      if (round.size() < kDaysInRound && readings_in_round < kReadingsInRound) continue;
      TRY(record_in_turn(work, round, tally));
      round.clear();
      readings_in_round = 0;
    }
  }
  TRY(record_in_turn(work, round, tally));
  return tally;
}

Result<> Recorder::record_in_turn(Work& work, std::span<Day> days, Tally& tally) {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [&] {
    return std::ranges::none_of(days, [&](const Day& day) { return states_[day.station->id].is_busy; });
  });
  const Instant now = current_time();
  for (Day& day : days) {
    State& state = states_[day.station->id];
    state.is_busy = true;
    day.is_suspect = state.is_suspect;
    day.arrival.now = now;
    if (state.written && state.written->day == day.arrival.day)
      day.update = extend_day(day.arrival, state.written->last, state.written);
    if (state.levels && state.levels->first == day.arrival.day) day.stored_levels = state.levels->second;
  }
  lock.unlock();

  Result<> outcome = plan(work, days);
  if (outcome) outcome = write(work, days);

  lock.lock();
  for (Day& day : days) {
    State& state = states_[day.station->id];
    state.is_busy = false;
    state.is_suspect = !outcome;
    state.written.reset();
    state.levels.reset();
    if (!outcome) continue;
    tally.added += day.update->inserts.size();
    tally.expired += day.update->expired;
    state.levels = {day.arrival.day, levels_of(day.update->summary)};
    if (is_sole_writer_) state.written = std::move(day.update->summary);
  }
  freed_.notify_all();
  return outcome;
}

Result<> Recorder::plan(Work& work, std::span<Day> days) {
  for (const Day& day : days) {
    if (day.update) continue;
    work.add(&Statements::newest_key, day.station->id, day.arrival.day);
    work.add(&Statements::summary, day.station->id, day.arrival.day);
  }
  std::vector<sibila::Rows> answers = TRY(work.run());
  auto answer = answers.begin();
  std::vector<Day*> irregular;
  for (Day& day : days) {
    if (day.update) continue;
    const sibila::Rows& keys = *answer++;
    const std::optional<Instant> newest =
        keys.empty() ? std::nullopt : std::optional(TRY(keys[0].get<Instant>(0)));
    day.summary = TRY(to_summary(*answer++));
    if (!day.is_suspect) day.update = extend_day(day.arrival, newest, day.summary);
    if (!day.update) irregular.push_back(&day);
    // Another Pulso may have written since.
    if (!day.update || !day.summary || day.stored_levels != levels_of(*day.summary))
      day.stored_levels.reset();
  }

  for (const Day* day : irregular) {
    work.add(&Statements::stored_readings, day->station->id, day->arrival.day);
    work.add(&Statements::count, day->arrival.day, day->station->id);
  }
  answers = TRY(work.run());
  answer = answers.begin();
  for (Day* day : irregular) {
    const std::vector<StoredReading> stored = TRY(to_stored_readings(*answer++));
    day->update = rebuild_day(day->arrival, stored, day->summary, TRY(to_count(*answer++)));
  }
  return {};
}

Result<> Recorder::write(Work& work, std::span<const Day> days) {
  // These go first: once the summary has an import, what it was before cannot be told.
  for (const Day& day : days) {
    if (const std::optional<DaySummary>& prior = day.update->before_import)
      queue_summary(work, &Statements::put_prior_summary, day.station->id, *prior, Absent::kNull);
  }
  TRY(work.run());

  for (const Day& day : days) {
    if (day.update->changes_summary)
      queue_summary(work, &Statements::put_summary, day.station->id, day.update->summary, Absent::kUnset);
  }
  // An origin is deleted from the days whose summaries name it, so no row of it is written before they do.
  if (!days.empty() && days.front().arrival.origin != kLive) TRY(work.run());

  for (const Day& day : days) {
    const std::string& id = day.station->id;
    const Arrival& arrival = day.arrival;
    const DayUpdate& update = *day.update;
    queue_inserts(work, id, arrival, update);
    for (const Rewrite& rewrite : update.rewrites)
      queue_rewrite(work, id, arrival.day, rewrite,
                    update.retention.ttl_seconds(rewrite.after.time, arrival.now));
    if (update.count_increment > 0)
      work.add(&Statements::increment_count, update.count_increment, arrival.day, id);
    if (const Levels levels = levels_of(update.summary); levels != day.stored_levels)
      queue_levels(work, id, arrival.day, levels, Absent::kUnset);
  }
  TRY(work.run());
  return {};
}

Recorder::Pause::Pause(Recorder& recorder, std::string station_id)
    : recorder_(recorder), station_id_(std::move(station_id)) {
  std::unique_lock lock(recorder_.mutex_);
  State& state = recorder_.states_[station_id_];
  recorder_.freed_.wait(lock, [&] { return !state.is_busy; });
  state.is_busy = true;
  state.written.reset();
  state.levels.reset();
}

Recorder::Pause::~Pause() {
  const std::lock_guard lock(recorder_.mutex_);
  recorder_.states_.find(station_id_)->second.is_busy = false;
  recorder_.freed_.notify_all();
}

Instant Recorder::stamp(const Station& station) {
  const std::lock_guard lock(mutex_);
  Instant& last = states_[station.id].last_stamp;
  return last = std::max(current_time(), last + std::chrono::milliseconds(1));
}

}  // namespace pulso::store
