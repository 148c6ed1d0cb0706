#include "api/input.h"

#include <algorithm>
#include <cmath>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "api/refusal.h"
#include "base/text.h"
#include "base/time_zone.h"

namespace pulso::api {
namespace {

namespace json = boost::json;
using sibila::Result;

constexpr std::size_t kLongestName = 200;
/// A tree takes up to 24 bytes for each of these, so a body of nothing else is not worth building.
constexpr std::ptrdiff_t kMostSeparators = 600'000;

Result<json::value> parse_json(std::string_view body) {
  if (body.starts_with("\xEF\xBB\xBF")) body.remove_prefix(3);
  if (std::ranges::count_if(body, [](char c) { return c == ',' || c == '['; }) > kMostSeparators)
    return refuse(kTooManyValues,
                  fmt::format("The body has more than {} values: send it in parts", kMostSeparators));
  json::error_code error;
  json::value value =
      json::parse(body, error, json::make_shared_resource<json::monotonic_resource>(), {.max_depth = 8});
  if (error) return refuse(kBadRequest, "The body is not JSON: " + error.message());
  return value;
}

Result<std::string> text_of(const json::key_value_pair& member) {
  const json::string* text = member.value().if_string();
  if (text == nullptr) return refuse_field(kBadValue, member.key(), "must be text");
  if (text->size() > kLongestName) return refuse_too_long(member.key(), kLongestName);
  return std::string(sibila::trim(*text));
}

Result<std::optional<double>> number_of(const json::key_value_pair& member) {
  if (member.value().is_null()) return std::nullopt;
  if (!member.value().is_number() || !std::isfinite(member.value().to_number<double>()))
    return refuse_field(kBadValue, member.key(), "must be a number");
  return member.value().to_number<double>();
}

sibila::Failure refuse_unknown_field(std::string_view holder, std::string_view name) {
  return refuse(kBadValue, fmt::format("A {} has no field {}", holder, excerpt(name)),
                Object().add("field", name.size() <= kLongestName ? name : ""));
}

Result<PostedReading> to_posted(const json::value& value) {
  const json::object* object = value.if_object();
  if (object == nullptr)
    return refuse(kBadRequest, "A reading is an object: {estacionId, temperatura, humedad}");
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
      return refuse_unknown_field("reading", name);
    }
  }
  if (!object->contains("estacionId")) return refuse_field(kMissingField, "estacionId", "is missing");
  for (const char* name : {"temperatura", "humedad"}) {
    if (!object->contains(name))
      return refuse_field(kMissingField, name, "is missing; give null if it was not measured");
  }
  if (posted.reading.empty()) return refuse(kNoValues, "The reading has no values");
  return posted;
}

struct StationBody {
  std::optional<std::string> id;
  StationChange change;
};

Result<std::optional<int>> altitude_of(const json::key_value_pair& member) {
  constexpr Range kAltitudes{-500, 9000};
  const std::optional<double> metres = TRY(number_of(member));
  if (!metres) return std::nullopt;
  if (*metres >= kAltitudes.low && *metres <= kAltitudes.high) return static_cast<int>(std::lround(*metres));
  return refuse_out_of_range(fmt::format("altitud must be from {} to {} m", kAltitudes.low, kAltitudes.high),
                             "altitud", *metres, kAltitudes.low, kAltitudes.high);
}

Result<Zone> zone_of(const json::key_value_pair& member) {
  const std::string name = TRY(text_of(member));
  if (const std::optional<Zone> zone = sibila::find_time_zone(name)) return *zone;
  return refuse(kBadZone,
                fmt::format("zona {} is no IANA time zone, such as {}", excerpt(name), kDefaultZone),
                Object().add("value", name));
}

Result<StationBody> parse_station_body(std::string_view text) {
  const json::value value = TRY(parse_json(text));
  if (!value.is_object())
    return refuse(kBadRequest, "A station is an object: {estacionId, nombre, distrito, altitud, zona}");
  StationBody body;
  StationChange& change = body.change;
  for (const json::key_value_pair& member : value.get_object()) {
    const std::string_view name = member.key();
    if (name == "estacionId") {
      body.id = TRY(text_of(member));
    } else if (name == "nombre") {
      change.name = TRY(text_of(member));
    } else if (name == "distrito") {
      change.district = TRY(text_of(member));
    } else if (name == "altitud") {
      change.altitude.emplace(TRY(altitude_of(member)));
    } else if (name == "zona") {
      change.zone = TRY(zone_of(member));
    } else if (name == "retirada") {
      if (!member.value().is_bool()) return refuse_field(kBadValue, name, "must be true or false");
      change.retired = member.value().get_bool();
    } else if (name != "demo") {
      return refuse_unknown_field("station", name);
    }
  }
  return body;
}

}  // namespace

sibila::Failure PostedReadings::refuse_at(std::size_t index, const sibila::Error& error) const {
  if (!is_bulk) return sibila::Failure(error);
  Refusal refusal = refusal_in(error);
  return refuse(refusal.reason, fmt::format("Reading {}: {}. None was stored", index + 1, refusal.message),
                refusal.parameters.add("reading", index + 1));
}

Result<PostedReadings> parse_readings(std::string_view body) {
  const json::value value = TRY(parse_json(body));
  PostedReadings posted{value.is_array()};
  const std::span items =
      posted.is_bulk ? std::span(value.get_array().data(), value.get_array().size()) : std::span(&value, 1);
  for (const json::value& item : items) {
    Result<PostedReading> one = to_posted(item);
    if (!one) return posted.refuse_at(posted.all.size(), one.error());
    posted.all.push_back(*std::move(one));
  }
  return posted;
}

Result<Station> parse_new_station(std::string_view body) {
  const auto [id, change] = TRY(parse_station_body(body));
  if (!is_station_id(id.value_or("")))
    return refuse(kBadId, fmt::format("estacionId must be {}", kStationIdRule));
  if (change.name.value_or("").empty()) return refuse_field(kMissingField, "nombre", "is missing");
  return Station{.id = *id,
                 .name = *change.name,
                 .district = change.district.value_or(""),
                 .altitude = change.altitude.value_or(std::nullopt),
                 .zone = change.zone.value_or(default_network().front().zone),
                 .retired = change.retired.value_or(false)};
}

Result<StationChange> parse_station_change(std::string_view body, std::string_view id) {
  const StationBody given = TRY(parse_station_body(body));
  if (given.id && !sibila::equals_ignoring_case(*given.id, id))
    return refuse_field(kBadValue, "estacionId", "cannot change");
  if (given.change.name && given.change.name->empty())
    return refuse_field(kMissingField, "nombre", "is missing");
  return given.change;
}

}  // namespace pulso::api
