#include "api/network.h"

#include "api/json.h"
#include "base/text_file.h"
#include "store/imports.h"
#include "store/migration.h"
#include "weather/simulator.h"

namespace pulso::api {

Network::Network(NetworkSettings chosen, store::Database opened)
    : settings(std::move(chosen)),
      database(std::move(opened)),
      recorder(settings.retention, database.is_embedded) {}

Result<std::unique_ptr<Network>> Network::open(const NetworkSettings& settings) {
  auto network = std::make_unique<Network>(settings, TRY(store::Database::open(settings.database)));
  store::Work work(network->database);
  TRY(store::migrate(work, network->directory, settings.retention, settings.limits));
  TRY(network->directory.seed(work));
  return network;
}

Result<std::vector<StationPtr>> Network::demo_stations(store::Work& work) {
  std::vector<std::string> ids;
  for (const Station& station : default_network()) ids.push_back(station.id);
  std::vector<StationPtr> stations = TRY(directory.find(work, ids));
  std::erase_if(stations, [](const StationPtr& station) {
    return !station || !station->is_demo() || station->retired;
  });
  return stations;
}

Result<store::Tally> Network::simulate(store::Work& work, std::span<const StationPtr> stations, int rounds,
                                       std::chrono::minutes interval) {
  const Instant now = current_time();
  std::vector<store::Upload> uploads;
  for (const StationPtr& station : stations) {
    store::Upload& upload = uploads.emplace_back(station);
    const Instant last = rounds == 1 ? recorder.stamp(*station) : now - now.time_since_epoch() % interval;
    for (int ago = rounds; ago-- > 0;)
      upload.readings.push_back(pulso::simulate(*station, last - ago * interval, settings.limits));
  }
  return recorder.record(work, std::move(uploads), kSimulated);
}

Result<store::Tally> Network::import_part(store::Work& work, std::vector<store::Upload> uploads,
                                          const std::string& id, std::string_view file) {
  const std::string name = sibila::to_utf8(file, "The file's name").value_or(excerpt(file));
  for (const auto& [station, readings] : uploads) TRY(store::note_import(work, *station, id, name, readings));
  return recorder.record(work, std::move(uploads), id);
}

}  // namespace pulso::api
