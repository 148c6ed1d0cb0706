#pragma once

#include "store/census.h"
#include "store/directory.h"
#include "store/recorder.h"

namespace pulso::api {

struct NetworkSettings {
  store::DatabaseSettings database;
  store::Retention retention;
  Limits limits;
  Thresholds thresholds = kDefaultThresholds;
};

/// The stations and their readings, as the routes and the import use them.
struct Network {
  /// Makes the schema and the default stations if they are absent, and migrates an earlier Pulso's tables.
  static Result<std::unique_ptr<Network>> open(const NetworkSettings& settings);
  Network(NetworkSettings chosen, store::Database opened);

  /// Those of the demo stations that are not retired.
  Result<std::vector<StationPtr>> demo_stations(store::Work& work);
  /// `rounds` readings for each, `interval` apart. One round is now. More fall on the multiples of `interval`
  /// up to now, so that simulating again adds none.
  Result<store::Tally> simulate(store::Work& work, std::span<const StationPtr> stations, int rounds,
                                std::chrono::minutes interval);
  /// Stores some of the readings of the import `id`, which came from the file of that name.
  Result<store::Tally> import_part(store::Work& work, std::vector<store::Upload> uploads,
                                   const std::string& id, std::string_view file);

  const NetworkSettings settings;
  store::Database database;
  store::Directory directory;
  store::Recorder recorder;
  store::Census census;
};

}  // namespace pulso::api
