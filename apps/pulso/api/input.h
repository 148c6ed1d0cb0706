#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "weather/station.h"

/// The API's JSON bodies. Each error is kInvalid, and names the field.
namespace pulso::api {

struct PostedReading {
  std::string station_id;
  /// Read once the station is known, since a time without an offset is on its clocks.
  std::optional<std::string> time;
  Reading reading;
};

struct PostedReadings {
  bool is_bulk = false;
  std::vector<PostedReading> all;

  /// The error, with the reading's place in a bulk upload.
  sibila::Failure refuse(std::size_t index, std::string_view reason) const;
};

/// One reading or an array of them.
sibila::Result<PostedReadings> parse_readings(std::string_view body);

/// `station` with the fields that the body gives. A station without an id is a new one.
sibila::Result<Station> parse_station(std::string_view body, Station station);

}  // namespace pulso::api
