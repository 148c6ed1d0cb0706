#include "weather/reading.h"

#include <algorithm>

#include <fmt/core.h>

namespace pulso {

bool Reading::empty() const {
  return std::ranges::none_of(values, &std::optional<double>::has_value);
}

void Reading::overlay(const Reading& later) {
  for (const MeasureInfo& info : kMeasures) {
    if (later[info.measure]) (*this)[info.measure] = later[info.measure];
  }
}

std::optional<Measure> Limits::outlier(const Reading& reading) const {
  for (const MeasureInfo& info : kMeasures) {
    const std::optional<double> value = reading[info.measure];
    const auto [low, high] = (*this)[info.measure];
    const bool is_believed = !value || (*value >= low && *value <= high);
    if (!is_believed) return info.measure;
  }
  return std::nullopt;
}

std::optional<std::string> Limits::objection(const Reading& reading) const {
  const std::optional<Measure> measure = outlier(reading);
  if (!measure) return std::nullopt;
  const MeasureInfo& info = info_of(*measure);
  const auto [low, high] = (*this)[*measure];
  return fmt::format("{} {:g} is outside {:g} to {:g} {}", info.field, *reading[*measure], low, high,
                     info.unit);
}

std::optional<std::string> Limits::remove_one(Reading& reading) const {
  std::optional<std::string> said = objection(reading);
  if (said) reading[*outlier(reading)].reset();
  return said;
}

}  // namespace pulso
