#include "api/console.h"
#include "api/routes.h"
#include "store/history.h"
#include "weather/rain.h"

namespace pulso::api {
namespace {

/// A console that was never set counts from 1970, 2000 or the year of its firmware. No logger holds this
/// much.
constexpr std::chrono::years kLongestBacklog(3);
/// An hour each way of a packet every two seconds.
constexpr std::size_t kMostPacketsAround = 3600;

/// `word` is one of the two that consoles look for in a reply.
http::Response answer_console(int status, std::string_view word, std::string_view detail) {
  return {status, "text/plain; charset=utf-8", fmt::format("{}\n{}", word, detail)};
}

Result<std::optional<double>> rain_of_last_hour(Call& call, const Station& station, double last_hour,
                                                Instant time) {
  if (last_hour == 0) return 0;
  constexpr std::chrono::minutes kAround(59);
  // Far enough back to find an hourly console's packet before.
  const Span around{time - 2 * kAround, time + kAround};
  const std::vector<Reading> stored = TRY(store::read_newest(call.work, station, around, kMostPacketsAround));
  if (!stored.empty() || call.network.settings.retention.keeps(time, current_time()))
    return rain_not_yet_counted(last_hour, time, stored);
  // Packets older than the retention leave no rows to compare with. Of those, the first in each hour counts.
  const std::vector<DaySummary> day = TRY(store::read_summaries(call.work, station, {time, time}));
  const bool opens_hour = day.empty() || day.front().last < std::chrono::floor<std::chrono::hours>(time);
  return opens_hour ? last_hour : 0.0;
}

}  // namespace

Reply take_console_upload(Call& call) {
  Packet packet = parse_packet(call.request);
  const StationPtr station = TRY(call.network.directory.find(call.work, packet.station_id));
  Result<> allowed = check_takes_readings(station, packet.station_id);
  if (allowed) allowed = Access(call.rules, call.request, packet.key).write(*station);
  if (!allowed) {
    const bool is_forbidden = refusal_in(allowed.error()).reason.code == kOtherSite.code;
    return answer_console(is_forbidden ? 403 : 401, "INVALIDPASSWORDID", allowed.error().message);
  }

  // A console cannot correct a packet and send it again, so all that is sound in it is kept.
  Reading& reading = packet.reading;
  std::string left_out;
  while (const auto objection = call.network.settings.limits.remove_one(reading))
    left_out += "Left out: " + *objection + '\n';
  const Instant now = current_time();
  const bool has_time =
      packet.time && *packet.time <= now + store::kClockTolerance && *packet.time > now - kLongestBacklog;
  reading.time = has_time ? *packet.time : call.network.recorder.stamp(*station);
  std::optional<double>& rain = reading[Measure::kRain];
  if (rain) rain = TRY(rain_of_last_hour(call, *station, *rain, reading.time));
  if (!reading.empty()) TRY(call.network.recorder.record(call.work, {{station, {reading}}}));
  return answer_console(200, "success", left_out);
}

}  // namespace pulso::api
