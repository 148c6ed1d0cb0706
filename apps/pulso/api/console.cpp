#include "api/console.h"

#include <algorithm>

#include "weather/calendar.h"
#include "weather/units.h"

namespace pulso::api {
namespace {

constexpr std::string_view kEcowittPath = "/data/report";
constexpr double kMissingMark = -9999;

struct ConsoleField {
  std::string_view name;
  Measure measure;
  double (*convert)(double) = units::tidy;
};

/// Where two give one measure, the first counts; but for rain, the greater, since a console with one kind of
/// gauge may send zero for the other. Old Fine Offset firmware sends the metric ones.
constexpr std::array<ConsoleField, 24> kConsoleFields{{
    {"tempf", Measure::kTemperature, units::from_fahrenheit},
    {"outtemp", Measure::kTemperature},
    {"humidity", Measure::kHumidity},
    {"outhumi", Measure::kHumidity},
    {"baromrelin", Measure::kPressure, units::from_inches_of_mercury},
    {"baromin", Measure::kPressure, units::from_inches_of_mercury},
    {"relbaro", Measure::kPressure},
    {"baromabsin", Measure::kPressure, units::from_inches_of_mercury},
    {"absbaromin", Measure::kPressure, units::from_inches_of_mercury},
    {"absbaro", Measure::kPressure},
    {"windspeedmph", Measure::kWindSpeed, units::from_miles_an_hour},
    {"windspeed", Measure::kWindSpeed, units::from_metres_a_second},
    {"windgustmph", Measure::kWindGust, units::from_miles_an_hour},
    {"windgust", Measure::kWindGust, units::from_metres_a_second},
    {"winddir", Measure::kWindDirection},
    {"dailyrainin", Measure::kRainToday, units::from_inches},
    {"drain_piezo", Measure::kRainToday, units::from_inches},
    {"dailyrainin_pz", Measure::kRainToday, units::from_inches},
    {"dailyrain", Measure::kRainToday},
    {"dailyrainmm", Measure::kRainToday},
    {"rainin", Measure::kRain, units::from_inches},
    {"hourlyrainin", Measure::kRain, units::from_inches},
    {"hrain_piezo", Measure::kRain, units::from_inches},
    {"rainmm", Measure::kRain},
}};

std::optional<double> measured(std::string_view text) {
  const std::optional<double> value = http::parse_decimal(text);
  return value > kMissingMark ? value : std::nullopt;
}

/// Consoles leave out leading zeros, and put spaces after the colons.
std::optional<Instant> parse_console_time(std::string_view text) {
  Instant time;
  const bool is_read = text.size() > 4 && text[4] == '-' &&
                       cctz::parse("%E4Y-%m-%d %H: %M: %S", std::string(text), cctz::utc_time_zone(), &time);
  return is_read ? time : parse_instant(text, cctz::utc_time_zone());
}

}  // namespace

bool is_console_upload(const http::Request& request) {
  return request.path.starts_with("/weatherstation/") || request.path.starts_with(kEcowittPath) ||
         (request.path == "/" && (request.query.find("ID") || request.query.find("PASSKEY")));
}

Packet parse_packet(const http::Request& request) {
  http::Fields fields = http::parse_form(request.body);
  fields.pairs.insert(fields.pairs.end(), request.query.pairs.begin(), request.query.pairs.end());
  Packet packet{std::string(fields.find("ID").value_or("")),
                std::string(fields.find("PASSWORD").value_or("")),
                parse_console_time(fields.find("dateutc").value_or(""))};
  // Ecowitt's PASSKEY is a hash of the MAC address and no secret, so its consoles put ours in the path.
  if (request.path.starts_with(kEcowittPath) && request.path.size() > kEcowittPath.size() + 1) {
    std::string_view rest = std::string_view(request.path).substr(kEcowittPath.size() + 1);
    packet.station_id = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(rest.size(), packet.station_id.size() + 1));
    packet.key = rest.substr(0, rest.find('/'));
  }
  for (const ConsoleField& field : kConsoleFields) {
    const std::optional<double> value = measured(fields.find(field.name).value_or(""));
    if (!value) continue;
    std::optional<double>& kept = packet.reading[field.measure];
    const bool is_rain = field.measure == Measure::kRain || field.measure == Measure::kRainToday;
    if (!kept || (is_rain && field.convert(*value) > *kept)) kept = field.convert(*value);
  }
  if (packet.reading[Measure::kRainToday]) packet.reading[Measure::kRain].reset();
  return packet;
}

}  // namespace pulso::api
