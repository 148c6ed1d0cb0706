#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sibila/result.h"
#include "weather/reading.h"

/// Reads the tables that weather services, consoles and their programs export.
namespace pulso::exports {

/// A larger file is refused: all of it is held in memory.
inline constexpr std::size_t kLargestFile = std::size_t{128} << 20;

/// Each is a flag of `pulso import`. Empty means "find it". A column is given by name, or by number from 1.
struct Options {
  /// Applies only where the file names no zone.
  std::string zone;
  /// The station's own zone, for when neither the file nor `zone` names one.
  std::string fallback_zone;
  std::string station;
  /// Keeps the rows that have `station` there, in any case; without `station`, all, each under its own id.
  std::string station_column;
  std::string encoding;
  std::string separator;
  std::string decimal;
  /// dmy, mdy or ymd.
  std::string date_order;
  std::string time_column;
  std::string date_column;
  /// The column `none` leaves a measure out.
  PerMeasure<std::string> columns;
  PerMeasure<std::string> units;
  Limits limits;
  /// Rows dated after this are skipped.
  Instant latest = Instant::max();
};

/// The NAME in each measure's flags, --NAME-column and --NAME-unit.
inline constexpr PerMeasure<std::string_view> kFlagNames{
    {"temperature", "humidity", "pressure", "wind", "gust", "direction", "rain", "rain-today"}};

struct Remark {
  /// Counts from 1.
  std::size_t line = 0;
  std::string reason;
};

struct Export {
  /// By id; oldest first, one reading per instant. Never empty.
  std::map<std::string, std::vector<Reading>> stations;
  /// Data rows that gave no reading. Blank rows, titles, headers and other stations' rows are not among them.
  std::vector<Remark> skipped;
  /// Single values left out of rows that were kept.
  std::vector<Remark> dropped;
  /// Each choice made: encoding, separator, header line, columns and units, zone, date order.
  std::vector<std::string> notes;
  /// Weather that may have been missed, each with the flag that would read it.
  std::vector<std::string> warnings;
};

/// A refusal is kInvalid, and names the cause and the flag that cures it. A file with no reading is refused.
sibila::Result<Export> read_export(std::string_view bytes, const Options& options,
                                   const std::function<void(double fraction)>& progress = {});

}  // namespace pulso::exports
