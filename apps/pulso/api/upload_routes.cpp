#include <unordered_map>

#include "api/console.h"
#include "api/input.h"
#include "api/output.h"
#include "api/routes.h"

namespace pulso::api {
namespace {

constexpr int kMostRounds = 10'000;
/// An older packet is from a console whose clock was never set.
constexpr std::chrono::days kLongestBacklog(30);

Json encode_tally(const store::Tally& tally, std::size_t received) {
  return Object().add("recibidas", received).add("nuevas", tally.added).add("antiguas", tally.expired).done();
}

std::optional<std::string> objection_to(const StationPtr& station, const std::string& id) {
  if (!station) return fmt::format("There is no station {}", excerpt(id));
  if (station->retired) return fmt::format("Station {} is retired", id);
  return std::nullopt;
}

Result<Instant> time_of(const PostedReading& posted, const Station& station, store::Recorder& recorder,
                        Instant now) {
  if (!posted.time) return recorder.stamp(station);
  const std::optional<Instant> time = parse_instant(*posted.time, station.zone);
  if (!time) return invalid("ts must be like 2026-11-15T22:00:00-05:00, not {}", excerpt(*posted.time));
  if (*time > now + store::kClockTolerance)
    return invalid("ts {} is in the future: it is now {}", format_utc(*time), format_utc(now));
  return *time;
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

  const Access access = call.access();
  const Instant now = current_time();
  for (std::size_t i = 0; i < posted.all.size(); ++i) {
    const PostedReading& one = posted.all[i];
    auto& [station, readings] = uploads[places[one.station_id]];
    if (const auto objection = objection_to(station, one.station_id)) return posted.refuse(i, *objection);
    if (readings.empty()) TRY(access.write(*station));
    if (const auto objection = call.network.settings.limits.objection(one.reading))
      return posted.refuse(i, *objection);
    const Result<Instant> time = time_of(one, *station, call.network.recorder, now);
    if (!time) return posted.refuse(i, time.error().message);
    readings.emplace_back(one.reading).time = *time;
  }
  return uploads;
}

}  // namespace

Reply post_readings(Call& call) {
  PostedReadings posted = TRY(parse_readings(call.request.body));
  std::vector<store::Upload> uploads = TRY(to_uploads(call, posted));
  const std::size_t received = std::exchange(posted.all, {}).size();
  const Json single = posted.is_bulk ? Json() : encode(uploads[0].station->id, {uploads[0].readings[0]});
  const store::Tally tally = TRY(call.network.recorder.record(call.work, std::move(uploads)));
  return call.reply(posted.is_bulk ? encode_tally(tally, received) : single, 201);
}

Reply post_simulation(Call& call) {
  const int rounds = TRY(call.number("rondas", 1, kMostRounds)).value_or(1);
  const std::chrono::minutes interval(TRY(call.number("intervalo", 1, 24 * 60)).value_or(30));
  const std::vector<StationPtr> stations = TRY(call.network.demo_stations(call.work));
  if (stations.empty()) return invalid("Every demo station has been retired or given a key");
  for (const StationPtr& station : stations) TRY(call.access().write(*station));
  const store::Tally tally = TRY(call.network.simulate(call.work, stations, rounds, interval));
  return call.reply(encode_tally(tally, static_cast<std::size_t>(rounds) * stations.size()), 201);
}

Reply take_console_upload(Call& call) {
  // These two words are what consoles look for in a reply.
  const auto answer = [](int status, std::string_view word, std::string_view detail) {
    return http::Response{status, "text/plain; charset=utf-8", fmt::format("{}\n{}", word, detail)};
  };
  Packet packet = parse_packet(call.request);
  const StationPtr station = TRY(call.network.directory.find(call.work, packet.station_id));
  if (const auto objection = objection_to(station, packet.station_id))
    return answer(401, "INVALIDPASSWORDID", *objection);
  if (const Result<> allowed = Access(call.rules, call.request, packet.key).write(*station); !allowed)
    return answer(allowed.error().code == ErrorCode::kUnauthorized ? 403 : 401, "INVALIDPASSWORDID",
                  allowed.error().message);

  // A console cannot correct a packet and send it again, so all that is sound in it is kept.
  std::string left_out;
  while (const auto objection = call.network.settings.limits.remove_one(packet.reading))
    left_out += "Left out: " + *objection + '\n';
  if (packet.reading.empty()) return answer(200, "success", left_out);
  const Instant now = current_time();
  const bool has_time =
      packet.time && *packet.time <= now + store::kClockTolerance && *packet.time > now - kLongestBacklog;
  packet.reading.time = has_time ? *packet.time : call.network.recorder.stamp(*station);
  TRY(call.network.recorder.record(call.work, {{station, {packet.reading}}}));
  return answer(200, "success", left_out);
}

}  // namespace pulso::api
