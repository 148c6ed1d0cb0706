#include "api/input.h"
#include "api/output.h"
#include "api/routes.h"
#include "store/eraser.h"
#include "store/history.h"
#include "store/keys.h"

namespace pulso::api {
namespace {

http::Response reply_with_key(const Call& call, const Station& station, const std::string& key, int status) {
  return call.reply(Object().add("estacion", encode(station)).add("clave", key).done(), status);
}

/// The reply is the station as it is stored, with others' edits too.
Reply apply_change(Call& call, const StationChange& change) {
  TRY(call.network.directory.edit(call.work, call.station->id, change));
  const StationPtr station = TRY(call.network.directory.find(call.work, call.station->id));
  if (!station) return refuse_absent_station(kNoStation, call.station->id);
  return call.reply(encode(*station));
}

}  // namespace

Reply get_station(Call& call) {
  return call.reply(
      encode(TRY(store::read_overviews(call.work, {&call.station, 1}, store::Detail::kTrend)).front()));
}

Reply add_station(Call& call) {
  TRY(call.access().manage());
  Station station = TRY(parse_new_station(call.request.body));
  const std::string key = store::make_key();
  station.key_digest = store::digest_of(key);
  const Result<Station> added = call.network.directory.add(call.work, station);
  if (added) return reply_with_key(call, *added, key, 201);
  if (added.error().code != ErrorCode::kAlreadyExists) return sibila::Failure(added.error());
  const StationPtr twin = TRY(call.network.directory.find(call.work, station.id));
  return refuse(kStationExists, added.error().message, Object().add("id", twin ? twin->id : station.id));
}

Reply edit_station(Call& call) {
  TRY(call.access().manage());
  const Station& station = *call.station;
  const StationChange change = TRY(parse_station_change(call.request.body, station.id));
  if (change.zone && *change.zone != station.zone && TRY(store::read_extent(call.work, station))) {
    return refuse(
        kZoneFixed,
        fmt::format("Station {} has readings filed by the days of {}, so its zone cannot change. Save its "
                    "CSV, delete its readings, change the zone, and import the CSV",
                    station.id, station.zone.name()),
        Object().add("zone", station.zone.name()));
  }
  return apply_change(call, change);
}

Reply retire_station(Call& call) {
  TRY(call.access().manage());
  return apply_change(call, {.retired = true});
}

Reply renew_key(Call& call) {
  TRY(call.access().manage());
  Station station = *call.station;
  const std::string key = store::make_key();
  station.key_digest = store::digest_of(key);
  TRY(call.network.directory.set_key(call.work, station.id, station.key_digest));
  // Not only at its first key: after a failure here, the next one finishes the work.
  if (station.is_in_default_network())
    TRY(store::Eraser(call.work, call.network.recorder, call.station).erase_origin(kSimulated));
  return reply_with_key(call, station, key, 200);
}

}  // namespace pulso::api
