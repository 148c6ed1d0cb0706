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

std::optional<std::string> Limits::objection(const Reading& reading) const {
  Reading copy = reading;
  return remove_one(copy);
}

std::optional<std::string> Limits::remove_one(Reading& reading) const {
  for (const MeasureInfo& info : kMeasures) {
    const std::optional<double> value = reading[info.measure];
    const auto [low, high] = (*this)[info.measure];
    if (!value || (*value >= low && *value <= high)) continue;
    reading[info.measure].reset();
    return fmt::format("{} {:g} is outside {:g} to {:g} {}", info.field, *value, low, high, info.unit);
  }
  return std::nullopt;
}

}  // namespace pulso
