#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "weather/calendar.h"

namespace pulso {

inline constexpr std::string_view kDefaultZone = "America/Lima";

struct Station {
  std::string id;
  std::string name;
  std::string district;
  /// Metres above the sea.
  std::optional<int> altitude;
  Zone zone;
  /// Of its upload key; empty if it has none.
  std::string key_digest;
  /// It takes no more readings, and keeps those that it has.
  bool retired = false;

  /// One of the default network, until it is given a key: then it is somebody's real station.
  bool is_demo() const;
  bool is_in_default_network() const;
};

/// An edit. What is absent stays as it is.
struct StationChange {
  std::optional<std::string> name;
  std::optional<std::string> district;
  /// It may be changed to none.
  std::optional<std::optional<int>> altitude;
  std::optional<Zone> zone;
  std::optional<bool> retired;
};

using StationPtr = std::shared_ptr<const Station>;

std::span<const Station> default_network();

/// An id goes into URLs, consoles and spreadsheets as it is, so it is kept plain.
bool is_station_id(std::string_view text);
inline constexpr std::string_view kStationIdRule =
    "1 to 32 letters, digits, '-' or '_', starting with a letter or a digit";

}  // namespace pulso
