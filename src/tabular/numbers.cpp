#include "tabular/numbers.h"

#include <array>
#include <charconv>

#include "tabular/words.h"

namespace sibila::tabular {
namespace {

/// Takes a space or an apostrophe that parts thousands, and gives it.
std::string_view take_thousands_gap(std::string_view& text) {
  constexpr std::array<std::string_view, 5> kGaps = {" ", "'", "\u00A0", "\u202F", "\u2019"};
  for (const std::string_view gap : kGaps) {
    std::string_view rest = text;
    if (!take_prefix(rest, gap) || take_digits(rest).size() != 3) continue;
    text.remove_prefix(gap.size());
    return gap;
  }
  return {};
}

bool take_minus(std::string_view& text) {
  return take_prefix(text, "-") || take_prefix(text, "\u2212");
}

}  // namespace

std::optional<std::string> Numeral::plain(char mark) const {
  std::string_view rest = body;
  const std::string_view first = take_digits(rest);
  std::string text = is_negative ? "-" : "";
  text += first.empty() ? "0" : first;
  std::string_view thousands_mark;
  while (!rest.empty() && rest[0] != mark) {
    const std::string_view between = take_while(rest, [](char c) { return !is_digit(c); });
    const std::string_view group = take_digits(rest);
    if (thousands_mark.empty()) thousands_mark = between;
    const bool is_one_mark = between.size() == 1 || between.find_first_of(".,") == std::string_view::npos;
    if (between != thousands_mark || !is_one_mark || group.size() != 3 || first.empty() || first.size() > 3 ||
        first[0] == '0')
      return std::nullopt;
    text += group;
  }
  const std::string_view fraction = take_prefix(rest, {&mark, 1}) ? take_digits(rest) : "";
  if (!rest.empty()) return std::nullopt;
  if (!fraction.empty()) text.append(".").append(fraction);
  return text.append(exponent);
}

std::optional<double> Numeral::value(char mark) const {
  const std::optional<std::string> text = plain(mark);
  double number = 0;
  if (!text || std::from_chars(text->data(), text->data() + text->size(), number).ec != std::errc())
    return std::nullopt;
  // A minus before 0 means nothing in a table.
  return number == 0 ? 0 : number;
}

std::optional<char> Numeral::proven_mark() const {
  const bool takes_point = plain('.').has_value();
  if (takes_point == plain(',').has_value()) return std::nullopt;
  return takes_point ? '.' : ',';
}

bool Numeral::is_ambiguous() const {
  const std::optional<std::string> with_comma = plain(',');
  return with_comma && plain('.').value_or(*with_comma) != *with_comma;
}

std::optional<Numeral> parse_numeral(std::string_view text) {
  // Accounts write (12.50) or 12.50- for a number below zero.
  const bool is_in_brackets = text.starts_with('(') && text.ends_with(')');
  if (is_in_brackets || (text.size() > 1 && text.ends_with('-'))) {
    const std::string_view inside = text.substr(0, text.size() - 1).substr(is_in_brackets ? 1 : 0);
    if (std::ranges::any_of(inside, is_digit) &&
        inside.find_first_not_of("0123456789.,") == std::string_view::npos)
      return Numeral{.is_negative = true, .body = inside};
  }
  Numeral numeral{.is_negative = take_minus(text)};
  if (!numeral.is_negative) take_prefix(text, "+");
  const std::string_view start = text;
  const auto is_in_body = [](char c) { return is_digit(c) || c == '.' || c == ','; };
  while (!take_while(text, is_in_body).empty() && !text.empty() && !take_thousands_gap(text).empty()) {
  }
  numeral.body = start.substr(0, start.size() - text.size());
  if (std::ranges::none_of(numeral.body, is_digit)) return std::nullopt;
  if (std::string_view rest = text; take_prefix(rest, "e") || take_prefix(rest, "E")) {
    if (!take_prefix(rest, "-")) take_prefix(rest, "+");
    if (!take_digits(rest).empty()) numeral.exponent = text.substr(0, text.size() - rest.size());
  }
  numeral.suffix = trim(text.substr(numeral.exponent.size()));
  return numeral;
}

std::optional<Money> parse_money(std::string_view text) {
  constexpr std::string_view kCurrencies = "$ € £ ¥ ₹ ₩ ₽ ₺ ₪ ₱ ₡ ₲ us$ r$ a$ c$ s/ s/. bs bs. kr kr. zł chf";
  const std::string folded = fold(text);
  text = folded;
  // Accounts put a loss in brackets.
  bool is_negative = text.starts_with('(') && text.ends_with(')');
  text = is_negative ? text.substr(1, text.size() - 2) : text;
  if (!is_negative) is_negative = take_minus(text);
  const std::string_view before = trim(take_while(text, [](char c) { return !is_digit(c) && c != '-'; }));
  if (!is_negative) is_negative = take_minus(text);
  const std::optional<Numeral> numeral = parse_numeral(text);
  if (!numeral || numeral->is_negative || !numeral->exponent.empty() ||
      before.empty() == numeral->suffix.empty())
    return std::nullopt;
  const std::string_view currency = before.empty() ? numeral->suffix : before;
  if (!is_among(currency, kCurrencies)) return std::nullopt;
  return Money{std::string(currency), std::string(is_negative ? "-" : "").append(numeral->body)};
}

bool is_missing_mark(std::string_view folded) {
  return folded.find_first_not_of("-./*?_ ") == std::string_view::npos ||
         is_among(folded,
                  "na n/a n.a. #n/a #n/d #nv nan null none nil m mm missing s/d sd s.d. n/d nd k.a. \\n") ||
         folded == "sin dato" || folded == "sin datos" || folded == "sem dados" || folded == "no data";
}

}  // namespace sibila::tabular
