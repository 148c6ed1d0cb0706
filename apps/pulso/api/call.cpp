#include "api/routes.h"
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
    return invalid("{} must be a whole number from {} to {}, not {}", name, least, most, excerpt(*text));
  return value;
}

http::Response Call::reply(Json data, int status) const {
  data.text.insert(0, "{\"data\":");
  data.text += fmt::format(R"(,"cql":{},"ms":{:.2f}}})", to_array(work.cql(), std::identity()).text,
                           work.milliseconds());
  return json_response(std::move(data), status);
}

}  // namespace pulso::api
