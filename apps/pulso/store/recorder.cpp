#include "store/recorder.h"

#include <algorithm>

#include "store/day_update.h"
#include "store/rows.h"

namespace pulso::store {

struct Recorder::Day {
  const Station* station;
  Arrival arrival;
  bool is_suspect = false;
  std::optional<DaySummary> summary;
  std::optional<DayUpdate> update;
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

void queue_writes(Work& work, const std::string& id, const Arrival& arrival, const DayUpdate& update) {
  std::vector<sibila::Value> values;
  for (const Reading& reading : update.inserts) {
    values = {id, arrival.day};
    append(values, reading);
    values.emplace_back(arrival.retention.ttl_seconds(reading.time, arrival.now));
    work.add_all(&Statements::insert_reading, values);
  }
  if (update.count_increment > 0)
    work.add(&Statements::increment_count, update.count_increment, arrival.day, id);
  if (update.summary) {
    values = {id};
    append(values, *update.summary);
    work.add_all(&Statements::put_summary, values);
  }
}

}  // namespace

Result<Tally> Recorder::record(Work& work, std::vector<Upload> uploads) {
  Tally tally;
  std::vector<Day> round;
  std::size_t readings_in_round = 0;
  for (auto& [station, readings] : uploads) {
    sort_and_merge(readings);
    for (auto begin = readings.begin(); begin != readings.end();) {
      const Date day = local_day(begin->time, station->zone);
      const Instant next_start = start_of(day + std::chrono::days(1), station->zone);
      const auto end = std::ranges::lower_bound(begin + 1, readings.end(), next_start, {}, &Reading::time);
      round.push_back({station.get(), {day, start_of(day, station->zone), {begin, end}, retention_}});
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
  }
  lock.unlock();

  const Result<> outcome = [&]() -> Result<> {
    TRY(plan(work, days));
    for (const Day& day : days) {
      queue_writes(work, day.station->id, day.arrival, *day.update);
      tally.added += day.update->new_keys;
      tally.expired += retention_.count_expired(day.arrival.readings, now);
    }
    TRY(work.run());
    return {};
  }();

  lock.lock();
  for (const Day& day : days) {
    State& state = states_[day.station->id];
    state.is_busy = false;
    state.is_suspect = !outcome;
    state.written = outcome && is_sole_writer_ ? day.update->summary : std::nullopt;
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
  }

  for (const Day* day : irregular) {
    work.add(&Statements::newest_readings, day->station->id, day->arrival.day,
             std::numeric_limits<int>::max());
    work.add(&Statements::count, day->arrival.day, day->station->id);
  }
  answers = TRY(work.run());
  answer = answers.begin();
  for (Day* day : irregular) {
    std::vector<Reading> stored;
    for (const sibila::Row row : *answer++) stored.push_back(TRY(to_reading(row)));
    std::ranges::reverse(stored);
    day->update = rebuild_day(day->arrival, stored, day->summary, TRY(to_count(*answer++)));
  }
  return {};
}

Instant Recorder::stamp(const Station& station) {
  const std::lock_guard lock(mutex_);
  Instant& last = states_[station.id].last_stamp;
  return last = std::max(current_time(), last + std::chrono::milliseconds(1));
}

}  // namespace pulso::store
