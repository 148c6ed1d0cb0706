#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "weather/station.h"

/// The API's JSON bodies. Each error is a refusal that names the field.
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
  sibila::Failure refuse_at(std::size_t index, const sibila::Error& error) const;
};

/// One reading or an array of them.
sibila::Result<PostedReadings> parse_readings(std::string_view body);

sibila::Result<Station> parse_new_station(std::string_view body);
sibila::Result<StationChange> parse_station_change(std::string_view body, std::string_view id);

}  // namespace pulso::api
