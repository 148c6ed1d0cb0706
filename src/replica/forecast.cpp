#include "replica/forecast.h"

#include <algorithm>
#include <bit>

namespace sibila::replica {
namespace {

constexpr Seconds kCohortsInAWait = 64;
constexpr std::size_t kFewestWorthAPass = 256;
constexpr std::size_t kMostKeptForEachRemoved = 4;

}  // namespace

void Forecast::Cohort::add(std::size_t keys, Seconds time, BytesView lowest, BytesView highest) {
  if (count == 0 || lowest < first) first = lowest;
  if (count == 0 || highest > last) last = highest;
  latest = count == 0 ? time : std::max(latest, time);
  count += keys;
}

void Forecast::note(BytesView key, Seconds time, Seconds wait) {
  const auto width = static_cast<Seconds>(
      std::bit_floor(static_cast<std::uint64_t>(std::max<Seconds>(wait / kCohortsInAWait, 1))));
  const std::lock_guard lock(mutex_);
  tables_[generation_of(key)].coming[time | (width - 1)].add(1, time, key, key);
}

void Forecast::note_kept(schema::Generation table, std::size_t keys) {
  const std::lock_guard lock(mutex_);
  if (const auto found = tables_.find(table); found != tables_.end()) found->second.kept_by_last_pass += keys;
}

void Forecast::forget_kept() {
  const std::lock_guard lock(mutex_);
  for (auto& [generation, table] : tables_) table.kept_by_last_pass = 0;
}

void Forecast::forget(schema::Generation table) {
  const std::lock_guard lock(mutex_);
  tables_.erase(table);
}

std::vector<KeyRange> Forecast::take_due(const std::function<Seconds(schema::Generation)>& horizon_of) {
  std::vector<KeyRange> due;
  const std::lock_guard lock(mutex_);
  for (auto& [generation, table] : tables_) {
    if (table.coming.empty()) continue;
    const Seconds horizon = horizon_of(generation);
    for (auto next = table.coming.begin(); next != table.coming.end() && next->second.latest < horizon;
         next = table.coming.erase(next))
      table.past.add(next->second.count, next->second.latest, next->second.first, next->second.last);
    if (table.past.count < std::max(kFewestWorthAPass, table.kept_by_last_pass / kMostKeptForEachRemoved))
      continue;
    const Cohort past = std::exchange(table.past, {});
    due.push_back({past.first, concat(past.last, '\xFF')});
    table.kept_by_last_pass = 0;
  }
  return due;
}

}  // namespace sibila::replica
