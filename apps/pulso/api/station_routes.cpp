#include <algorithm>

#include "api/input.h"
#include "api/output.h"
#include "api/routes.h"
#include "base/text.h"
#include "store/keys.h"

namespace pulso::api {
namespace {

constexpr std::size_t kOverviewsAtOnce = 250;

bool matches(const Station& station, const std::string& lowered) {
  return std::ranges::any_of(
      std::array{&station.id, &station.name, &station.district},
      [&](const std::string* text) { return sibila::to_lower(*text).contains(lowered); });
}

http::Response reply_with_key(const Call& call, const Station& station, const std::string& key, int status) {
  return call.reply(Object().add("estacion", encode(station)).add("clave", key).done(), status);
}

}  // namespace

Reply list_stations(Call& call) {
  constexpr int kAny = std::numeric_limits<int>::max();
  const auto skip = static_cast<std::size_t>(TRY(call.number("desde", 0, kAny)).value_or(0));
  const auto limit = static_cast<std::size_t>(TRY(call.number("limite", 1, kAny)).value_or(kAny));
  const bool with_retired = TRY(call.number("retiradas", 0, 1)) == 1;
  const std::string wanted = sibila::to_lower(call.request.query.find("buscar").value_or(""));

  std::vector<StationPtr> stations = TRY(call.network.directory.list(call.work));
  std::erase_if(stations, [&](const StationPtr& station) {
    return (station->retired && !with_retired) || !matches(*station, wanted);
  });
  std::string items;
  const Instant now = current_time();
  for (std::size_t at = skip, end = std::min(stations.size(), skip + limit); at < end;
       at += kOverviewsAtOnce) {
    const std::span some = std::span(stations).subspan(at, std::min(kOverviewsAtOnce, end - at));
    for (const store::Overview& overview : TRY(store::read_overviews(call.work, some, now)))
      items.append(items.empty() ? "" : ",").append(encode(overview).text);
  }
  http::Response response = call.reply({'[' + std::move(items) + ']'});
  response.headers.pairs.emplace_back("X-Total-Count", std::to_string(stations.size()));
  return response;
}

Reply get_station(Call& call) {
  return call.reply(
      encode(TRY(store::read_overviews(call.work, {&call.station, 1}, current_time())).front()));
}

Reply add_station(Call& call) {
  TRY(call.access().manage());
  Station station = TRY(parse_station(call.request.body, {.zone = default_network().front().zone}));
  const std::string key = store::make_key();
  station.key_digest = store::digest_of(key);
  TRY(call.network.directory.add(call.work, station));
  return reply_with_key(call, station, key, 201);
}

Reply edit_station(Call& call) {
  TRY(call.access().manage());
  const Station station = TRY(parse_station(call.request.body, *call.station));
  if (station.zone != call.station->zone &&
      !TRY(call.work.run_one(&store::Statements::newest_summary, station.id)).empty()) {
    return fail(ErrorCode::kAlreadyExists,
                "Station {} has readings filed by the days of {}, so its zone cannot change. Retire it, add "
                "another, and import its CSV there",
                station.id, call.station->zone.name());
  }
  TRY(call.network.directory.edit(call.work, station));
  return call.reply(encode(station));
}

Reply retire_station(Call& call) {
  TRY(call.access().manage());
  Station station = *call.station;
  station.retired = true;
  TRY(call.network.directory.edit(call.work, station));
  return call.reply(encode(station));
}

Reply renew_key(Call& call) {
  TRY(call.access().manage());
  Station station = *call.station;
  const std::string key = store::make_key();
  station.key_digest = store::digest_of(key);
  TRY(call.network.directory.set_key(call.work, station.id, station.key_digest));
  return reply_with_key(call, station, key, 200);
}

}  // namespace pulso::api
