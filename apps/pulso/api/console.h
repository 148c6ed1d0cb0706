#pragma once

#include <optional>
#include <string>

#include "http/message.h"
#include "weather/reading.h"

/// What stations' consoles send, by the Weather Underground and Ecowitt protocols.
namespace pulso::api {

struct Packet {
  std::string station_id;
  std::string key;
  /// Absent if the console says "now", or something unreadable.
  std::optional<Instant> time;
  /// Outdoor values only. Those that the console marks as missing are absent. Its Measure::kRain is all
  /// the last hour's, and is there only if the day's total is not.
  Reading reading;
};

bool is_console_upload(const http::Request& request);
Packet parse_packet(const http::Request& request);

}  // namespace pulso::api
