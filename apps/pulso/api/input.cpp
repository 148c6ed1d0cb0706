#include "api/input.h"

#include <algorithm>
#include <cmath>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "api/json.h"
#include "base/text.h"
#include "base/time_zone.h"

namespace pulso::api {
namespace {

namespace json = boost::json;
using sibila::invalid;
using sibila::Result;

constexpr std::size_t kLongestName = 200;
/// A tree takes up to 24 bytes for each of these, so a body of nothing else is not worth building.
constexpr std::ptrdiff_t kMostSeparators = 600'000;

Result<json::value> parse_json(std::string_view body) {
  if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
  if (std::ranges::count_if(body, [](char c) { return c == ',' || c == '['; }) > kMostSeparators)
    return invalid("The body has more than {} values: send it in parts", kMostSeparators);
  json::error_code error;
  json::value value =
      json::parse(body, error, json::make_shared_resource<json::monotonic_resource>(), {.max_depth = 8});
  if (error) return invalid("The body is not JSON: {}", error.message());
  return value;
}

Result<std::string> text_of(const json::key_value_pair& member) {
  const json::string* text = member.value().if_string();
  if (text == nullptr) return invalid("{} must be text", std::string_view(member.key()));
  if (text->size() > kLongestName)
    return invalid("{} is over {} bytes", std::string_view(member.key()), kLongestName);
  return std::string(sibila::trim(*text));
}

Result<std::optional<double>> number_of(const json::key_value_pair& member) {
  if (member.value().is_null()) return std::nullopt;
  if (!member.value().is_number()) return invalid("{} must be a number", std::string_view(member.key()));
  return member.value().to_number<double>();
}

Result<PostedReading> to_posted(const json::value& value) {
  const json::object* object = value.if_object();
  if (object == nullptr) return invalid("A reading is an object: {{estacionId, temperatura, humedad}}");
  PostedReading posted;
  for (const json::key_value_pair& member : *object) {
    const std::string_view name = member.key();
    if (const auto* info = std::ranges::find(kMeasures, name, &MeasureInfo::field); info != kMeasures.end()) {
      posted.reading[info->measure] = TRY(number_of(member));
    } else if (name == "estacionId") {
      posted.station_id = TRY(text_of(member));
    } else if (name == "ts") {
      if (!member.value().is_null()) posted.time = TRY(text_of(member));
    } else if (name != "pico") {
      return invalid("A reading has no field {}", excerpt(name));
    }
  }
  if (!object->contains("estacionId")) return invalid("estacionId is missing");
  for (const char* name : {"temperatura", "humedad"}) {
    if (!object->contains(name)) return invalid("{} is missing; give null if it was not measured", name);
  }
  if (posted.reading.empty()) return invalid("The reading has no values");
  return posted;
}

Result<> set_field(Station& station, const json::key_value_pair& member) {
  const std::string_view name = member.key();
  if (name == "estacionId") {
    const std::string id = TRY(text_of(member));
    if (!station.id.empty() && id != station.id) return invalid("A station's estacionId cannot change");
    station.id = id;
  } else if (name == "nombre") {
    station.name = TRY(text_of(member));
  } else if (name == "distrito") {
    station.district = TRY(text_of(member));
  } else if (name == "altitud") {
    const std::optional<double> metres = TRY(number_of(member));
    if (metres && (*metres < -500 || *metres > 9000)) return invalid("altitud must be from -500 to 9000 m");
    station.altitude = metres ? std::optional(static_cast<int>(std::lround(*metres))) : std::nullopt;
  } else if (name == "zona") {
    const std::string zone_name = TRY(text_of(member));
    const std::optional<Zone> zone = sibila::find_time_zone(zone_name);
    if (!zone) return invalid("zona {} is no IANA time zone, such as {}", excerpt(zone_name), kDefaultZone);
    station.zone = *zone;
  } else if (name == "retirada") {
    if (!member.value().is_bool()) return invalid("retirada must be true or false");
    station.retired = member.value().get_bool();
  } else if (name != "demo") {
    return invalid("A station has no field {}", excerpt(name));
  }
  return {};
}

}  // namespace

sibila::Failure PostedReadings::refuse(std::size_t index, std::string_view reason) const {
  return is_bulk ? invalid("Reading {}: {}. None was stored", index + 1, reason) : invalid("{}", reason);
}

Result<PostedReadings> parse_readings(std::string_view body) {
  const json::value value = TRY(parse_json(body));
  PostedReadings posted{value.is_array()};
  const std::span items =
      posted.is_bulk ? std::span(value.get_array().data(), value.get_array().size()) : std::span(&value, 1);
  for (const json::value& item : items) {
    Result<PostedReading> one = to_posted(item);
    if (!one) return posted.refuse(posted.all.size(), one.error().message);
    posted.all.push_back(*std::move(one));
  }
  return posted;
}

Result<Station> parse_station(std::string_view body, Station station) {
  const json::value value = TRY(parse_json(body));
  if (!value.is_object())
    return invalid("A station is an object: {{estacionId, nombre, distrito, altitud, zona}}");
  for (const json::key_value_pair& member : value.get_object()) TRY(set_field(station, member));
  if (!is_station_id(station.id)) return invalid("estacionId must be {}", kStationIdRule);
  if (station.name.empty()) return invalid("nombre is missing");
  return station;
}

}  // namespace pulso::api
