#include <unordered_map>

#include "api/input.h"
#include "api/output.h"
#include "api/routes.h"

namespace pulso::api {
namespace {

constexpr int kMostRounds = 10'000;
constexpr std::size_t kLongestFileName = 1000;

Json encode_tally(const store::Tally& tally, std::size_t received) {
  return Object().add("recibidas", received).add("nuevas", tally.added).add("antiguas", tally.expired).done();
}

Result<Reading> check_reading(const PostedReading& posted, const Station& station, Network& network,
                              Instant now) {
  Reading reading = posted.reading;
  const Limits& limits = network.settings.limits;
  if (const std::optional<Measure> measure = limits.outlier(reading)) {
    return refuse_out_of_range(*limits.objection(reading), info_of(*measure).field, *reading[*measure],
                               limits[*measure].low, limits[*measure].high);
  }
  const std::optional<Instant> time =
      posted.time ? parse_instant(*posted.time, station.zone) : network.recorder.stamp(station);
  if (!time)
    return refuse_field(kBadValue, "ts",
                        "must be like 2026-11-15T22:00:00-05:00, not " + excerpt(*posted.time));
  if (posted.time && *time > now + store::kClockTolerance)
    return refuse(kFutureTime,
                  fmt::format("ts {} is in the future: it is now {}", format_utc(*time), format_utc(now)));
  reading.time = *time;
  return reading;
}

/// Checks every reading before any is stored.
Result<std::vector<store::Upload>> to_uploads(Call& call, const PostedReadings& posted) {
  std::unordered_map<std::string_view, std::size_t> places;
  std::vector<std::string> ids;
  for (const PostedReading& one : posted.all) {
    if (places.emplace(one.station_id, ids.size()).second) ids.push_back(one.station_id);
  }
  std::vector<store::Upload> uploads;
  for (StationPtr& station : TRY(call.network.directory.find(call.work, ids)))
    uploads.emplace_back(std::move(station));
  // Two spellings of an id share one upload.
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const StationPtr& station = uploads[i].station; station && station->id != ids[i])
      places[ids[i]] = places.emplace(station->id, i).first->second;
  }

  const Access access = call.access();
  const Instant now = current_time();
  for (std::size_t i = 0; i < posted.all.size(); ++i) {
    const PostedReading& one = posted.all[i];
    auto& [station, readings] = uploads[places[one.station_id]];
    if (const Result<> takes = check_takes_readings(station, one.station_id); !takes)
      return posted.refuse_at(i, takes.error());
    if (readings.empty()) TRY(access.write(*station));
    const Result<Reading> reading = check_reading(one, *station, call.network, now);
    if (!reading) return posted.refuse_at(i, reading.error());
    readings.push_back(*reading);
  }
  return uploads;
}

/// Stores the uploads: as part of an import, if the query names one.
Result<store::Tally> store_uploads(Call& call, std::vector<store::Upload> uploads) {
  const std::optional<std::string_view> id = call.request.query.find("importacion");
  if (!id) return call.network.recorder.record(call.work, std::move(uploads));
  if (!is_station_id(*id))
    return refuse_field(kBadValue, "importacion", fmt::format("must be {}", kStationIdRule));
  const std::string_view file = call.request.query.find("archivo").value_or("");
  if (file.size() > kLongestFileName) return refuse_too_long("archivo", kLongestFileName);
  return call.network.import_part(call.work, std::move(uploads), std::string(*id), file);
}

}  // namespace

Reply post_readings(Call& call) {
  PostedReadings posted = TRY(parse_readings(call.request.body));
  std::vector<store::Upload> uploads = TRY(to_uploads(call, posted));
  const std::size_t received = std::exchange(posted.all, {}).size();
  const Json single = posted.is_bulk ? Json() : encode(uploads[0].station->id, {uploads[0].readings[0]});
  const store::Tally tally = TRY(store_uploads(call, std::move(uploads)));
  return call.reply(posted.is_bulk ? encode_tally(tally, received) : single, 201);
}

Reply post_simulation(Call& call) {
  const int rounds = TRY(call.number("rondas", 1, kMostRounds)).value_or(1);
  const std::chrono::minutes interval(TRY(call.number("intervalo", 1, 24 * 60)).value_or(30));
  const std::vector<StationPtr> stations = TRY(call.network.demo_stations(call.work));
  if (stations.empty()) return refuse(kNoDemoStations, "Every demo station has been retired or given a key");
  for (const StationPtr& station : stations) TRY(call.access().write(*station));
  const store::Tally tally = TRY(call.network.simulate(call.work, stations, rounds, interval));
  return call.reply(encode_tally(tally, static_cast<std::size_t>(rounds) * stations.size()), 201);
}

}  // namespace pulso::api
