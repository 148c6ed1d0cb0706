#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sibila/value.h"

namespace pulso {

using sibila::Date;
using sibila::Instant;

/// What a station measures. Pulso keeps one unit for each, and converts at its edges.
enum class Measure : std::uint8_t {
  kTemperature,
  kHumidity,
  kPressure,
  kWindSpeed,
  kWindGust,
  kWindDirection,
  /// What fell since the reading before.
  kRain,
  /// The gauge's running total, which it resets about once a day.
  kRainToday,
};

struct MeasureInfo {
  Measure measure;
  /// The column in CQL and CSV, and the field in JSON.
  std::string_view column;
  std::string_view field;
  std::string_view unit;
};

inline constexpr std::array<MeasureInfo, 8> kMeasures{{
    {Measure::kTemperature, "temperatura", "temperatura", "°C"},
    {Measure::kHumidity, "humedad", "humedad", "%"},
    {Measure::kPressure, "presion", "presion", "hPa"},
    {Measure::kWindSpeed, "viento", "viento", "km/h"},
    {Measure::kWindGust, "rafaga", "rafaga", "km/h"},
    {Measure::kWindDirection, "direccion_viento", "direccionViento", "°"},
    {Measure::kRain, "lluvia", "lluvia", "mm"},
    {Measure::kRainToday, "lluvia_dia", "lluviaDia", "mm"},
}};

constexpr const MeasureInfo& info_of(Measure measure) {
  return kMeasures[static_cast<std::size_t>(measure)];
}

template <typename T>
struct PerMeasure {
  std::array<T, kMeasures.size()> values{};

  T& operator[](Measure measure) { return values[static_cast<std::size_t>(measure)]; }
  const T& operator[](Measure measure) const { return values[static_cast<std::size_t>(measure)]; }
  bool operator==(const PerMeasure&) const = default;
};

/// What one station measured at one instant. Any value may be absent.
struct Reading : PerMeasure<std::optional<double>> {
  Instant time;

  bool empty() const;
  /// Takes each value that `later` has.
  void overlay(const Reading& later);
  bool operator==(const Reading&) const = default;
};

struct Range {
  double low = 0;
  double high = 0;
};

/// The values that are believed. Temperature takes in the world's records, and pressure a barometer at
/// altitude that is not corrected to sea level.
struct Limits : PerMeasure<Range> {
  Limits()
      : PerMeasure{{{{-90, 60}, {0, 100}, {400, 1100}, {0, 450}, {0, 450}, {0, 360}, {0, 2000}, {0, 2000}}}} {
  }

  /// The first measure that is out of range, if any is.
  std::optional<Measure> outlier(const Reading& reading) const;
  /// Says which value that is.
  std::optional<std::string> objection(const Reading& reading) const;
  /// Removes that value, and says which it was.
  std::optional<std::string> remove_one(Reading& reading) const;
};

}  // namespace pulso
