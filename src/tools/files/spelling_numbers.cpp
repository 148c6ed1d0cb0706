#include <algorithm>
#include <array>

#include "base/text.h"
#include "tools/files/spelling.h"

namespace sibila::tools::files {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

char other_mark(char mark) {
  return mark == '.' ? ',' : '.';
}

bool take_thousands_mark(std::string_view& text, char decimal_mark) {
  constexpr std::array<std::string_view, 5> kMarks = {" ", "'", "\u00A0", "\u202F", "\u2019"};
  return take_prefix(text, decimal_mark == '.' ? "," : ".") ||
         std::ranges::any_of(kMarks, [&](std::string_view mark) { return take_prefix(text, mark); });
}

std::optional<std::string> respell(std::string_view text, char mark) {
  std::string plain = take_prefix(text, "-") || take_prefix(text, "\u2212") ? "-" : "";
  if (plain.empty()) take_prefix(text, "+");
  const std::string_view first = take_digits(text);
  plain += first;
  while (!text.empty() && text[0] != mark && take_thousands_mark(text, mark)) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3 || first.empty() || first.size() > 3 || first[0] == '0') return std::nullopt;
    plain += group;
  }
  const std::string_view fraction = take_prefix(text, {&mark, 1}) ? take_digits(text) : "";
  if (first.empty() && fraction.empty()) return std::nullopt;
  if (!fraction.empty()) plain.append(first.empty() ? "0." : ".").append(fraction);
  if (text.empty()) return plain;
  if ((text[0] != 'e' && text[0] != 'E') || !parse_integer<std::int64_t>(text.substr(1))) return std::nullopt;
  return plain.append(text);
}

}  // namespace

std::optional<char> decimal_mark_shown(std::string_view text) {
  const std::optional<std::string> with_point = respell(text, '.');
  if (with_point.has_value() == respell(text, ',').has_value()) return std::nullopt;
  return with_point ? '.' : ',';
}

Result<std::string> plain_number(std::string_view text, const Spelling& spelling, bool must_be_whole) {
  const char mark = spelling.decimal_mark.value_or('.');
  std::optional<std::string> plain = respell(text, mark);
  const bool is_trusted =
      spelling.decimal_mark || (!spelling.doubts_points && !must_be_whole && !text.contains(','));
  if (!plain || (!is_trusted && text.find_first_not_of(kDigits) != std::string_view::npos)) {
    std::optional<std::string> other = respell(text, other_mark(mark));
    if (!plain && !other) return invalid("is not a number");
    if (spelling.decimal_mark) {
      return needs_option("does not have '{}' for its decimal mark; if it is right, give --decimal {}", mark,
                          other_mark(mark));
    }
    if (plain && other && plain != other)
      return needs_option("could have a decimal mark or thousands; give --decimal . or --decimal ,");
    if (!plain) plain = std::move(other);
  }
  const std::size_t end = must_be_whole ? plain->find_first_of(".eE") : std::string::npos;
  if (end == std::string::npos) return *std::move(plain);
  if (plain->find_first_of("eE") != std::string::npos)
    return invalid("has an exponent, so a spreadsheet may have dropped some of its digits");
  if (plain->find_first_not_of('0', end + 1) != std::string::npos) return invalid("is not a whole number");
  return plain->substr(0, end);
}

}  // namespace sibila::tools::files
