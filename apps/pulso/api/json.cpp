#include "api/json.h"

#include <boost/json/serialize.hpp>

#include "weather/calendar.h"

namespace pulso::api {

Json to_json(std::string_view text) {
  return {boost::json::serialize(boost::json::string_view(text))};
}

Json to_json(sibila::Instant time) {
  return {'"' + format_utc(time) + '"'};
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLength = 40;
  std::string shown = "'";
  for (const char c : text.substr(0, kLength)) shown += c >= ' ' && c <= '~' ? c : '?';
  return shown + (text.size() > kLength ? "...'" : "'");
}

}  // namespace pulso::api
