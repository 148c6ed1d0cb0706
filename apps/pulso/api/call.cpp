#include "api/routes.h"
#include "api/trace.h"
#include "base/text.h"

namespace pulso::api {

http::Response json_response(Json json, int status) {
  return {status, "application/json; charset=utf-8", std::move(json.text), {{{"Cache-Control", "no-store"}}}};
}

Result<std::optional<int>> Call::number(std::string_view name, int least, int most) const {
  const std::optional<std::string_view> text = request.query.find(name);
  if (!text) return std::nullopt;
  const std::optional<int> value = sibila::parse_integer<int>(*text);
  if (!value || *value < least || *value > most)
    return refuse_field(
        kBadValue, name,
        fmt::format("must be a whole number from {} to {}, not {}", least, most, excerpt(*text)));
  return value;
}

Result<std::optional<double>> Call::decimal(std::string_view name) const {
  const std::optional<std::string_view> text = request.query.find(name);
  if (!text) return std::nullopt;
  const std::optional<double> value = http::parse_decimal(*text);
  if (!value) return refuse_field(kBadValue, name, "must be a number such as 2.5, not " + excerpt(*text));
  return value;
}

Result<bool> Call::flag(std::string_view name) const {
  return TRY(number(name, 0, 1)) == 1;
}

Result<> check_takes_readings(const StationPtr& station, std::string_view id) {
  if (!station) return refuse_absent_station(kNoStationInBody, id);
  if (!station->retired) return {};
  return refuse(kStationRetired, fmt::format("Station {} is retired", station->id),
                Object().add("id", station->id));
}

http::Response Call::reply(Json data, int status) const {
  data.text.insert(0, "{\"data\":");
  const Json texts = to_array(work.uses(), [&](const store::Work::Use& use) { return work.cql(use); });
  data.text += fmt::format(R"(,"cql":{},"sentencias":{},"ms":{:.2f}}})", texts.text, encode_trace(work).text,
                           work.milliseconds());
  return json_response(std::move(data), status);
}

}  // namespace pulso::api
