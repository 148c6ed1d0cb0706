#pragma once

#include "store/directory.h"
#include "store/recorder.h"

namespace pulso::api {

struct NetworkSettings {
  store::DatabaseSettings database;
  store::Retention retention;
  Limits limits;
};

/// The stations and their readings, as the routes and the import use them.
struct Network {
  /// Makes the schema and the default stations if they are absent.
  static Result<std::unique_ptr<Network>> open(const NetworkSettings& settings);
  Network(NetworkSettings chosen, store::Database opened);

  /// Those of the demo stations that are not retired.
  Result<std::vector<StationPtr>> demo_stations(store::Work& work);
  /// `rounds` readings for each, `interval` apart and ending now.
  Result<store::Tally> simulate(store::Work& work, std::span<const StationPtr> stations, int rounds,
                                std::chrono::minutes interval);

  const NetworkSettings settings;
  store::Database database;
  store::Directory directory;
  store::Recorder recorder;
};

}  // namespace pulso::api
