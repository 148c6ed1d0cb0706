#include "exports/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "exports/letters.h"

namespace pulso::exports {
namespace {

using sibila::is_digit;

bool has_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && is_digit(text[at]);
}

/// 1,234,567, with that mark between the groups.
bool is_grouped(std::string_view whole, char mark) {
  if (whole.size() % 4 == 0 || whole[0] == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole[i] == mark) != ((whole.size() - i) % 4 == 0)) return false;
  }
  return true;
}

}  // namespace

bool Numeral::is_ambiguous() const {
  // With two digits before it, a thousands mark would give more than any measure reaches.
  const std::size_t mark = body.find_first_of(".,");
  return (mark == 1 || mark == 3) && body.size() == mark + 4 && body[0] != '0' && exponent.empty() &&
         body.find_last_of(".,") == mark;
}

char Numeral::proven_mark() const {
  const std::size_t last = body.find_last_of(".,");
  return last == std::string::npos || is_ambiguous() || body.find(body[last]) != last ? '\0' : body[last];
}

std::optional<double> Numeral::value(char mark) const {
  const char thousands = mark == ',' ? '.' : ',';
  const std::size_t point = std::min(body.find(mark), body.size());
  std::string plain = body.substr(0, point);
  if (plain.contains(thousands) && !is_grouped(plain, thousands)) return std::nullopt;
  std::erase(plain, thousands);
  if (point < body.size()) plain.append(".").append(body, point + 1);
  plain += exponent;
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error != std::errc() || end != plain.data() + plain.size()) return std::nullopt;
  return is_negative ? 0 - number : number;
}

std::optional<Numeral> parse_numeral(std::string_view folded) {
  Numeral numeral;
  // Spreadsheets keep a number as text behind an apostrophe.
  if (folded.starts_with('\'')) folded.remove_prefix(1);
  numeral.is_negative = folded.starts_with('-');
  if (numeral.is_negative || folded.starts_with('+')) folded.remove_prefix(1);
  std::size_t at = 0;
  for (; at < folded.size(); ++at) {
    const char c = folded[at];
    const bool is_gap = (c == ' ' || c == '\'') && at > 0 && at <= 3 && has_digit_at(folded, at + 1) &&
                        has_digit_at(folded, at + 2) && has_digit_at(folded, at + 3) &&
                        !has_digit_at(folded, at + 4);
    if (is_gap) continue;
    if (!is_digit(c) && c != '.' && c != ',') break;
    numeral.body += c;
  }
  if (std::ranges::none_of(numeral.body, is_digit)) return std::nullopt;
  folded.remove_prefix(at);
  std::size_t end = folded.starts_with("e-") || folded.starts_with("e+") ? 2 : 1;
  if (folded.starts_with('e') && has_digit_at(folded, end)) {
    while (has_digit_at(folded, end)) ++end;
    numeral.exponent = folded.substr(0, end);
    folded.remove_prefix(end);
  }
  numeral.suffix = sibila::trim(folded);
  return numeral;
}

bool is_missing_mark(std::string_view folded) {
  return folded.find_first_not_of("-./*?_ ") == std::string_view::npos ||
         is_among(folded,
                  "na n/a n.a. #n/a #n/d #nv nan null none nil m missing s/d sd s.d. n/d nd k.a. \\n") ||
         folded == "sin dato" || folded == "sin datos" || folded == "sem dados" || folded == "no data";
}

bool is_sentinel(Measure measure, double value) {
  static constexpr std::array kNever{9999.0,  9999.9,  99999.0, 6999.0, 7999.0,
                                     32767.0, 32768.0, 3276.7,  3276.8};
  static constexpr std::array kNeverNegative{99.0, 99.9, 99.99, 999.0, 999.9, 999.99};
  if (std::ranges::count(kNever, std::abs(value)) > 0 || std::ranges::count(kNeverNegative, -value) > 0)
    return true;
  return measure != Measure::kPressure && (value == 999 || value == 999.9);
}

}  // namespace pulso::exports
