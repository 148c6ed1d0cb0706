#include "api/network.h"

#include "weather/simulator.h"

namespace pulso::api {

Network::Network(NetworkSettings chosen, store::Database opened)
    : settings(std::move(chosen)),
      database(std::move(opened)),
      recorder(settings.retention, database.is_embedded) {}

Result<std::unique_ptr<Network>> Network::open(const NetworkSettings& settings) {
  auto network = std::make_unique<Network>(settings, TRY(store::Database::open(settings.database)));
  store::Work work(network->database);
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
  std::vector<store::Upload> uploads;
  for (const StationPtr& station : stations) {
    store::Upload& upload = uploads.emplace_back(station);
    const Instant now = recorder.stamp(*station);
    for (int ago = rounds; ago-- > 0;)
      upload.readings.push_back(pulso::simulate(*station, now - ago * interval, settings.limits));
  }
  return recorder.record(work, std::move(uploads));
}

}  // namespace pulso::api
