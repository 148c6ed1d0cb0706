#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "weather/summary.h"
#include "weather/units.h"

namespace pulso {

/// A way in which a day can stand out.
struct ExtremeInfo {
  /// In the API, in the option --NAME-threshold, and in CQL.
  std::string_view field;
  std::string_view option;
  std::string_view column;
  std::string_view unit;
  std::optional<double> (*of)(const Figures&);
  bool is_low = false;

  bool reaches(double value, double threshold) const {
    return is_low ? value <= threshold : value >= threshold;
  }
};

inline constexpr std::array<ExtremeInfo, 4> kExtremes{{
    {"calor", "heat", "temp_max", "°C", [](const Figures& day) { return day.temperature.greatest(); }},
    {"helada", "frost", "temp_min", "°C", [](const Figures& day) { return day.temperature.least(); }, true},
    {"rafaga", "gust", "rafaga_max", "km/h",
     [](const Figures& day) -> std::optional<double> {
       return std::max(day.gust.greatest(), day.wind.greatest());
     }},
    {"lluvia", "rain", "lluvia", "mm",
     [](const Figures& day) { return day.rain.transform(units::without_noise); }},
}};

/// In the order of kExtremes.
using Thresholds = std::array<double, kExtremes.size()>;
inline constexpr Thresholds kDefaultThresholds{30, 0, 60, 20};

}  // namespace pulso
