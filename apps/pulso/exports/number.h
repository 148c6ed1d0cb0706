#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weather/reading.h"

namespace pulso::exports {

/// A number as it is written, before the decimal mark is known.
struct Numeral {
  bool is_negative = false;
  /// Digits, points and commas.
  std::string body;
  std::string exponent;
  /// What follows, folded: usually a unit.
  std::string suffix;

  /// The decimal mark that this spelling proves, or 0.
  char proven_mark() const;
  /// Whether the value depends on the mark, as that of 1.234 does.
  bool is_ambiguous() const;
  /// Nothing if it is no number with that mark.
  std::optional<double> value(char mark) const;
};

std::optional<Numeral> parse_numeral(std::string_view folded);

/// NA, S/D, --- and their kin.
bool is_missing_mark(std::string_view folded);
/// -9999 and its kin, in whatever unit.
bool is_sentinel(Measure measure, double value);

}  // namespace pulso::exports
