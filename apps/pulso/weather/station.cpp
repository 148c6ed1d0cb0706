#include "weather/station.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "base/time_zone.h"

namespace pulso {

bool Station::is_demo() const {
  return key_digest.empty() && is_in_default_network();
}

bool Station::is_in_default_network() const {
  return std::ranges::count(default_network(), id, &Station::id) > 0;
}

std::span<const Station> default_network() {
  static const Zone lima =
      sibila::find_time_zone(kDefaultZone).value_or(cctz::fixed_time_zone(std::chrono::hours(-5)));
  static const std::vector<Station> stations{
      {"TAC-CERCADO", "Cercado", "Tacna", 562, lima},
      {"TAC-GREGORIO", "Gregorio", "Gregorio Albarracín", 600, lima},
      {"TAC-ALIANZA", "Alianza", "Alto de la Alianza", 650, lima},
      {"TAC-POCOLLAY", "Pocollay", "Pocollay", 650, lima},
      {"TAC-CANDARAVE", "Candarave", "Candarave", 3415, lima},
  };
  return stations;
}

bool is_station_id(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0; };
  return !text.empty() && text.size() <= 32 && is_plain(text[0]) &&
         std::ranges::all_of(text, [&](char c) { return is_plain(c) || c == '-' || c == '_'; });
}

}  // namespace pulso
