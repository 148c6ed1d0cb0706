#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sibila::tabular {

/// A number as it is written, before the decimal mark is known. Its views are of the text.
struct Numeral {
  bool is_negative = false;
  /// Digits, and the marks between them.
  std::string_view body;
  std::string_view exponent;
  /// What follows, such as a unit.
  std::string_view suffix;

  /// With a point for the decimal mark, and nothing between the thousands. Nothing if it is no number with
  /// that decimal mark.
  std::optional<std::string> plain(char mark) const;
  std::optional<double> value(char mark) const;

  /// The decimal mark, if it is a number with only one of the two.
  std::optional<char> proven_mark() const;
  /// Whether its value depends on the mark, as that of 1.234 does.
  bool is_ambiguous() const;
};

std::optional<Numeral> parse_numeral(std::string_view text);

/// An amount of money in its two parts: ($1,234.50) is $ and -1,234.50.
struct Money {
  std::string currency;
  std::string amount;
};

/// Nothing unless a sign of currency stands before or after the amount.
std::optional<Money> parse_money(std::string_view text);

/// NA, S/D, --- and their kin.
bool is_missing_mark(std::string_view folded);

}  // namespace sibila::tabular
