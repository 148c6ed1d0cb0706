#include "store/directory.h"

#include <algorithm>

#include "base/text.h"
#include "store/rows.h"

namespace pulso::store {
namespace {

constexpr std::chrono::seconds kRememberFor(5);
/// A shorter list costs too little to be worth remembering.
constexpr std::size_t kLongList = 500;

}  // namespace

Result<> Directory::seed(Work& work) {
  for (const Station& station : default_network()) {
    if (TRY(find(work, station.id)) != nullptr) continue;
    if (const auto added = add(work, station); !added && added.error().code != ErrorCode::kAlreadyExists)
      return sibila::Failure(added.error());
  }
  return {};
}

Result<std::vector<StationPtr>> Directory::list(Work& work) {
  const auto now = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  if (long_list_until_ > now) return long_list_;
  const std::uint64_t edits_before = edits_;
  lock.unlock();

  std::vector<StationPtr> stations;
  const sibila::Rows rows = TRY(work.run_one(&Statements::all_stations));
  for (const sibila::Row row : rows)
    stations.push_back(std::make_shared<const Station>(TRY(to_station(row))));
  std::ranges::sort(stations, {}, &Station::id);

  lock.lock();
  if (stations.size() < kLongList || edits_ != edits_before) return stations;
  long_list_ = stations;
  long_list_until_ = now + kRememberFor;
  for (const StationPtr& station : stations) remembered_[station->id] = {station, long_list_until_};
  return stations;
}

Result<std::vector<StationPtr>> Directory::find_exact(Work& work, std::span<const std::string> ids) {
  const auto now = std::chrono::steady_clock::now();
  std::vector<StationPtr> stations(ids.size());
  std::vector<std::size_t> asked;
  std::unique_lock lock(mutex_);
  const std::uint64_t edits_before = edits_;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const auto known = remembered_.find(ids[i]);
        known != remembered_.end() && known->second.until > now) {
      stations[i] = known->second.station;
    } else if (is_station_id(ids[i])) {
      asked.push_back(i);
    }
  }
  lock.unlock();

  for (const std::size_t i : asked) work.add(&Statements::station, ids[i]);
  const std::vector<sibila::Rows> answers = TRY(work.run());
  for (std::size_t n = 0; n < asked.size(); ++n) {
    if (!answers[n].empty())
      stations[asked[n]] = std::make_shared<const Station>(TRY(to_station(answers[n][0])));
  }

  lock.lock();
  for (const std::size_t i : asked) {
    if (stations[i] != nullptr && edits_ == edits_before)
      remembered_[ids[i]] = {stations[i], now + kRememberFor};
  }
  return stations;
}

Result<std::vector<StationPtr>> Directory::find(Work& work, std::span<const std::string> ids) {
  std::vector<StationPtr> stations = TRY(find_exact(work, ids));
  std::vector<std::size_t> missed;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (stations[i] != nullptr || !is_station_id(ids[i])) continue;
    work.add(&Statements::alias, sibila::to_lower(ids[i]));
    missed.push_back(i);
  }
  if (missed.empty()) return stations;
  std::vector<std::string> spellings;
  for (const sibila::Rows& alias : TRY(work.run()))
    spellings.push_back(alias.empty() ? "" : TRY(alias[0].get<std::string>(0)));
  const std::vector<StationPtr> respelled = TRY(find_exact(work, spellings));
  for (std::size_t n = 0; n < missed.size(); ++n) stations[missed[n]] = respelled[n];
  return stations;
}

Result<StationPtr> Directory::find(Work& work, const std::string& id) {
  return TRY(find(work, std::span(&id, 1))).front();
}

Result<Station> Directory::add(Work& work, Station station) {
  // The first to claim the alias settles the spelling, so that twins meet at one row.
  const sibila::Rows claim =
      TRY(work.run_one(&Statements::claim_alias, sibila::to_lower(station.id), station.id));
  if (!claim.applied()) station.id = TRY(claim[0].get<std::string>("estacion_id"));
  const sibila::Rows verdict =
      TRY(work.run_one(&Statements::add_station, station.id, station.name, station.district, station.altitude,
                       station.zone.name(), station.key_digest, station.retired));
  forget(station.id);
  if (!verdict.applied()) return fail(ErrorCode::kAlreadyExists, "Station {} exists already", station.id);
  return station;
}

Result<> Directory::edit(Work& work, const std::string& id, const StationChange& change) {
  if (!change.name && !change.district && !change.altitude && !change.zone && !change.retired) return {};
  const auto if_given = [](const auto& field) { return value_or(field, Absent::kUnset); };
  const sibila::Value altitude =
      change.altitude ? sibila::Value(*change.altitude) : sibila::Value(sibila::Unset());
  const std::optional<std::string> zone = change.zone ? std::optional(change.zone->name()) : std::nullopt;
  const Result<sibila::Rows> done =
      work.run_one(&Statements::edit_station, if_given(change.name), if_given(change.district), altitude,
                   if_given(zone), if_given(change.retired), id);
  forget(id);
  TRY(done);
  return {};
}

Result<> Directory::set_key(Work& work, const std::string& id, const std::string& digest) {
  const Result<sibila::Rows> done = work.run_one(&Statements::set_station_key, digest, id);
  forget(id);
  TRY(done);
  return {};
}

void Directory::forget(const std::string& id) {
  const std::lock_guard lock(mutex_);
  remembered_.erase(id);
  long_list_until_ = {};
  ++edits_;
}

}  // namespace pulso::store
