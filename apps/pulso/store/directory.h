#pragma once

#include <mutex>
#include <unordered_map>

#include "store/database.h"
#include "weather/station.h"

namespace pulso::store {

/// The stations. What it finds it remembers for a few seconds, which is how long another Pulso's edit, or its
/// change of a key, takes to be seen here. Any thread may call it.
class Directory {
 public:
  /// Adds the default network's stations that are absent.
  Result<> seed(Work& work);

  /// In order of id, retired ones too.
  Result<std::vector<StationPtr>> list(Work& work);
  /// For each id, in any letter case, its station or null.
  Result<std::vector<StationPtr>> find(Work& work, std::span<const std::string> ids);
  Result<StationPtr> find(Work& work, const std::string& id);

  /// The station as it is stored. Fails with kAlreadyExists if the id is taken, in any letter case.
  Result<Station> add(Work& work, Station station);
  /// Writes only what the change has, so that two edits of different fields both hold.
  Result<> edit(Work& work, const std::string& id, const StationChange& change);
  Result<> set_key(Work& work, const std::string& id, const std::string& digest);

 private:
  struct Remembered {
    StationPtr station;
    std::chrono::steady_clock::time_point until;
  };

  /// Of ids as they are spelled.
  Result<std::vector<StationPtr>> find_exact(Work& work, std::span<const std::string> ids);
  void forget(const std::string& id);

  std::mutex mutex_;
  std::unordered_map<std::string, Remembered> remembered_;
  std::vector<StationPtr> long_list_;
  std::chrono::steady_clock::time_point long_list_until_;
  /// Counts edits, so that a read which an edit overtook is not remembered.
  std::uint64_t edits_ = 0;
};

}  // namespace pulso::store
