#include "tabular/numbers.h"
#include "tools/files/spelling.h"

namespace sibila::tools::files {
namespace {

char other_mark(char mark) {
  return mark == '.' ? ',' : '.';
}

std::optional<tabular::Numeral> parse_lone_numeral(std::string_view text) {
  const std::optional<tabular::Numeral> numeral = tabular::parse_numeral(text);
  return numeral && numeral->suffix.empty() ? numeral : std::nullopt;
}

}  // namespace

std::optional<char> decimal_mark_shown(std::string_view text) {
  if (const std::optional<tabular::Numeral> numeral = parse_lone_numeral(text)) return numeral->proven_mark();
  const std::optional<tabular::Money> money = tabular::parse_money(text);
  return money ? decimal_mark_shown(money->amount) : std::nullopt;
}

Result<std::string> plain_number(std::string_view text, const Spelling& spelling, bool must_be_whole) {
  const std::optional<tabular::Numeral> numeral = parse_lone_numeral(text);
  if (!numeral) {
    const std::optional<tabular::Money> money = tabular::parse_money(text);
    if (!money) return invalid("is not a number");
    // $1.500 is fifteen hundred pesos.
    Spelling of_money = spelling;
    of_money.doubts_points = true;
    return plain_number(money->amount, of_money, must_be_whole);
  }
  const char mark = spelling.decimal_mark.value_or('.');
  std::optional<std::string> plain = numeral->plain(mark);
  if (!plain) {
    plain = numeral->plain(other_mark(mark));
    if (!plain) return invalid("is not a number");
    if (spelling.decimal_mark) {
      return needs_option("does not have '{}' for its decimal mark; if it is right, give --decimal {}", mark,
                          other_mark(mark));
    }
  }
  const bool is_trusted =
      spelling.decimal_mark || (!spelling.doubts_points && !must_be_whole && !text.contains(','));
  if (!is_trusted && numeral->is_ambiguous())
    return needs_option("could have a decimal mark or thousands; give --decimal . or --decimal ,");
  const std::size_t end = must_be_whole ? plain->find_first_of(".eE") : std::string::npos;
  if (end == std::string::npos) return *std::move(plain);
  if (plain->find_first_of("eE") != std::string::npos)
    return invalid("has an exponent, so a spreadsheet may have dropped some of its digits");
  if (plain->find_first_not_of('0', end + 1) != std::string::npos) return invalid("is not a whole number");
  return plain->substr(0, end);
}

}  // namespace sibila::tools::files
