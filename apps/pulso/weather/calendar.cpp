#include "weather/calendar.h"

#include <fmt/core.h>

namespace pulso {
namespace {

using std::chrono::floor;
using std::chrono::seconds;

constexpr cctz::civil_day kEpoch(1970, 1, 1);

std::optional<Instant> parse_as(const std::string& format, const std::string& text, const Zone& zone) {
  Instant time;
  if (!cctz::parse(format, text, zone, &time)) return std::nullopt;
  const auto year = cctz::convert(floor<seconds>(time), cctz::utc_time_zone()).year();
  if (year < 1700 || year > 9999) return std::nullopt;
  return time;
}

}  // namespace

Instant current_time() {
  return floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

Date local_day(Instant time, const Zone& zone) {
  return Date(std::chrono::days(cctz::civil_day(cctz::convert(floor<seconds>(time), zone)) - kEpoch));
}

Instant start_of(Date day, const Zone& zone) {
  return cctz::convert(cctz::civil_second(kEpoch + day.time_since_epoch().count()), zone);
}

Instant end_of(Date day, const Zone& zone) {
  return start_of(day + std::chrono::days(1), zone) - std::chrono::milliseconds(1);
}

std::string format_utc(Instant time) {
  const Date day = floor<std::chrono::days>(time);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{}T{:02}:{:02}:{:02}.{:03}Z", format_day(day), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::string format_local(Instant time, const Zone& zone) {
  return cctz::format("%Y-%m-%dT%H:%M:%E*S%Ez", time, zone);
}

std::string format_day(Date day) {
  const cctz::civil_day civil = kEpoch + day.time_since_epoch().count();
  return fmt::format("{:04}-{:02}-{:02}", civil.year(), civil.month(), civil.day());
}

std::optional<Instant> parse_instant(std::string_view text, const Zone& zone) {
  if (text.size() < 8 || text[4] != '-' || text.contains('\0')) return std::nullopt;
  std::string spelled(text);
  if (const std::size_t gap = spelled.find(' '); gap != std::string::npos && !text.contains('T'))
    spelled[gap] = 'T';
  for (const std::string format : {"%Y-%m-%dT%H:%M:%E*S", "%Y-%m-%dT%H:%M"}) {
    if (const auto time = parse_as(format + "%Ez", spelled, zone)) return time;
    if (const auto time = parse_as(format, spelled, cctz::utc_time_zone())) {
      const auto whole = floor<seconds>(*time);
      const auto local = zone.lookup(cctz::convert(whole, cctz::utc_time_zone()));
      if (local.kind != Zone::civil_lookup::UNIQUE) return std::nullopt;
      return local.pre + (*time - whole);
    }
  }
  return std::nullopt;
}

std::optional<Date> parse_day(std::string_view text) {
  if (text.size() != 10 || text[4] != '-') return std::nullopt;
  const std::optional<Instant> midnight = parse_as("%Y-%m-%d", std::string(text), cctz::utc_time_zone());
  return midnight ? std::optional(floor<std::chrono::days>(*midnight)) : std::nullopt;
}

}  // namespace pulso
