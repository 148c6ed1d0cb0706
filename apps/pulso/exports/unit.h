#pragma once

#include <span>
#include <string>
#include <string_view>

#include "weather/reading.h"

namespace pulso::exports {

struct Unit {
  /// Gusts have the units of the wind, and the day's rain those of rain.
  Measure measure;
  std::string_view symbol;
  /// The words for it in a name, as `name_words` gives them.
  std::string_view spellings;
  /// To the unit in kMeasures.
  double (*convert)(double);
};

std::span<const Unit> all_units();

/// The unit of `measure` that the words name, or null.
const Unit* find_unit(Measure measure, std::span<const std::string> words);
const Unit* find_unit(Measure measure, std::string_view text);

/// For a message: "°C, °F, K".
std::string unit_choices(Measure measure);

}  // namespace pulso::exports
