#pragma once

#include <cstdint>
#include <string>

#include "base/bytes.h"
#include "sibila/value.h"

namespace sibila::tools {

/// The weather that the workloads write and expect. Row n is reading n / stations of station n % stations,
/// and its values follow from those two numbers, so that every reply can be checked.
struct Dataset {
  std::string keyspace = "sibila_bench";
  int replication_factor = 1;
  int ttl_seconds = 2'592'000;
  int gc_grace_seconds = 864'000;
  /// The stations are dealt out among the tables.
  std::uint64_t tables = 1;
  std::string readings_name = "readings";
  /// Also the partitions of the tables that are not readings.
  std::uint64_t stations = 1000;
  /// A partition is one station's day, so this is its width.
  std::uint64_t readings_per_day = 288;
  /// An ingest writes `rows` from `first_row` on. Reads expect these, and all before them.
  std::uint64_t first_row = 0;
  std::uint64_t rows = 1'000'000;
  /// Decides the keys of a run. Runs with different seeds do not find each other's keys in a cache.
  std::uint64_t seed = 0;

  std::uint64_t end_row() const { return first_row + rows; }
  /// How many readings the station has.
  std::uint64_t readings_of(std::uint64_t station) const {
    return (end_row() + stations - 1 - station) / stations;
  }
  /// Those that have a row before end_row().
  std::uint64_t partitions() const;

  /// With its keyspace, for CQL text.
  std::string table(std::string_view name) const;
  std::string readings_table(std::uint64_t index) const;

  Date day_of(std::uint64_t reading) const;
  Instant time_of(std::uint64_t reading) const;
  /// The inverse of time_of().
  std::uint64_t reading_at(Instant time) const;
};

/// With the steps of a real sensor, which decide how well the values compress.
struct Weather {
  double temperature;  ///< In tenths of a degree.
  double humidity;     ///< In whole percent.
  double pressure;     ///< In tenths of a hectopascal.
};

/// Each station has its climate. On it lie the day's cycle, fronts that pass in days, and noise.
Weather weather_at(std::uint64_t station, Instant time);

std::string station_name(std::uint64_t station);

/// Spreads consecutive numbers evenly over all 64 bits, one to one.
std::uint64_t scatter(std::uint64_t number);

}  // namespace sibila::tools
