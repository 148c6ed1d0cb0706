#include "design/model/postgres_value.h"

#include <cctz/civil_time.h>

#include "base/text.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/temporal.h"
#include "types/value.h"

namespace sibila::design {
namespace {

using enum types::TypeKind;

constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

// Each of these takes something from the front of `text`.

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// H[:MM[:SS[.fraction]]], in nanoseconds.
std::optional<std::int64_t> take_clock(std::string_view& text) {
  constexpr std::int64_t kMostHours = 2'500'000;
  const std::optional<std::int64_t> hours = parse_integer<std::int64_t>(take_digits(text));
  if (!hours || *hours > kMostHours) return std::nullopt;
  std::int64_t seconds = *hours;
  for (int part = 0; part < 2; ++part) {
    const int sixtieths = take(text, ":") ? parse_integer<int>(take_digits(text)).value_or(60) : 0;
    if (sixtieths >= 60) return std::nullopt;
    seconds = seconds * 60 + sixtieths;
  }
  std::string fraction(take(text, ".") ? take_digits(text) : "");
  fraction.resize(9, '0');
  return seconds * kNanosecondsPerSecond + *parse_integer<std::int64_t>(fraction);
}

/// A clock with a sign before it, as in an offset or an interval. It is zero if there is no text.
std::optional<std::int64_t> take_signed_clock(std::string_view& text) {
  if (text.empty()) return 0;
  const int sign = take(text, "-") ? -1 : 1;
  take(text, "+");
  return take_clock(text).transform([&](std::int64_t clock) { return sign * clock; });
}

/// YYYY-MM-DD, in days since 1970.
std::optional<std::int64_t> take_day(std::string_view& text, bool is_before_christ) {
  const std::optional<int> year = parse_integer<int>(take_digits(text));
  const int month = take(text, "-") ? parse_integer<int>(take_digits(text)).value_or(0) : 0;
  const int day = take(text, "-") ? parse_integer<int>(take_digits(text)).value_or(0) : 0;
  constexpr int kLastYear = 5'874'897;
  if (!year || *year > kLastYear) return std::nullopt;
  const cctz::civil_day date(is_before_christ ? 1 - *year : *year, month, day);
  if (date.month() != month || date.day() != day) return std::nullopt;
  return date - cctz::civil_day();
}

std::optional<Bytes> read_date_or_timestamp(types::TypeKind kind, std::string_view text) {
  const bool is_before_christ = text.ends_with(" BC");
  if (is_before_christ) text.remove_suffix(3);
  const std::optional<std::int64_t> day = take_day(text, is_before_christ);
  if (!day || (kind == kDate && !text.empty())) return std::nullopt;
  if (kind == kDate) return types::encode_date(static_cast<std::int32_t>(*day));
  const std::optional<std::int64_t> clock = take(text, " ") || take(text, "T") ? take_clock(text) : 0;
  const std::optional<std::int64_t> offset = take(text, "Z") ? 0 : take_signed_clock(text);
  if (!clock || !offset || !text.empty()) return std::nullopt;
  return types::encode_bigint(*day * types::kMillisecondsPerDay + *clock / 1'000'000 - *offset / 1'000'000);
}

/// As "1 year 2 mons -3 days +04:05:06.7".
std::optional<types::Duration> read_interval(std::string_view text) {
  std::int64_t months = 0;
  std::int64_t days = 0;
  while (text.contains(' ')) {
    const std::optional<std::int32_t> count = parse_integer<std::int32_t>(text.substr(0, text.find(' ')));
    text.remove_prefix(text.find(' ') + 1);
    const bool is_years = take(text, "year");
    const bool is_months = is_years || take(text, "mon");
    if (!count || (!is_months && !take(text, "day"))) return std::nullopt;
    (is_months ? months : days) += std::int64_t{*count} * (is_years ? 12 : 1);
    take(text, "s");
    take(text, " ");
  }
  const std::optional<std::int64_t> clock = take_signed_clock(text);
  if (!clock || !text.empty() || !std::in_range<std::int32_t>(months) || !std::in_range<std::int32_t>(days))
    return std::nullopt;
  return types::Duration{static_cast<std::int32_t>(months), static_cast<std::int32_t>(days), *clock};
}

/// Money is printed as "-$1,234.50" in the C and English locales. Any other text is given back.
std::string without_currency(std::string_view text) {
  std::string number(text);
  if (text.starts_with("$") || text.starts_with("-$"))
    std::erase_if(number, [](char c) { return c == '$' || c == ','; });
  return number;
}

Failure not_held(std::string_view text, std::string_view reason) {
  constexpr std::size_t kMostShown = 60;
  return invalid("{}{} {}", quote(text.substr(0, kMostShown), '\''), text.size() > kMostShown ? "..." : "",
                 reason);
}

/// One element of an array, up to its comma or the closing brace. Nothing is null.
std::optional<std::string> take_element(std::string_view& text) {
  if (!take(text, "\"")) {
    const std::string_view bare = text.substr(0, text.find_first_of(",}"));
    text.remove_prefix(bare.size());
    return bare == "NULL" ? std::nullopt : std::optional(std::string(bare));
  }
  std::string element;
  while (!text.empty() && !take(text, "\"")) {
    if (text.size() > 1) take(text, "\\");
    element += text[0];
    text.remove_prefix(1);
  }
  return element;
}

/// As {1,2} or {"a b",c}. `whole` is for errors.
Result<Bytes> take_array(const types::Type& type, std::string_view& text, std::string_view whole) {
  if (text.starts_with('[')) return not_held(whole, "does not count from 1, and a list has no bounds");
  if (!take(text, "{")) return not_held(whole, "has fewer dimensions than its type");
  const types::Type& element_type = *type.parts[0];
  types::CollectionBuilder list;
  while (!take(text, "}")) {
    if (!list.empty() && !take(text, ",")) return not_held(whole, "is no array");
    if (element_type.kind == kList) {
      list.add(TRY(take_array(element_type, text, whole)));
      continue;
    }
    if (text.starts_with('{')) return not_held(whole, "has more dimensions than its type");
    const std::optional<std::string> element = take_element(text);
    if (!element) return not_held(whole, "has a null, which a list cannot");
    list.add(TRY(from_postgres(element_type, *element)));
  }
  return std::move(list).finish();
}

/// Nothing if the text is no value of the type, which is native.
std::optional<Bytes> read_scalar(const types::Type& type, std::string_view text) {
  const auto parsed = [&](std::string_view spelling) -> std::optional<Bytes> {
    Result<Bytes> value = types::parse_scalar(type, spelling);
    return value ? std::optional(*std::move(value)) : std::nullopt;
  };
  // To CQL, no text is the empty value of any type.
  if (text.empty()) return std::nullopt;
  switch (type.kind) {
    case kBoolean: return parsed(text == "t" ? "true" : text == "f" ? "false" : text);
    case kDecimal: return parsed(without_currency(text));
    case kBlob: return take(text, "\\x") ? parsed(text) : std::nullopt;
    case kDate:
    case kTimestamp: return read_date_or_timestamp(type.kind, text);
    case kTime: {
      const std::optional<std::int64_t> clock = take_clock(text);
      if (!clock || !text.empty() || *clock >= types::kNanosecondsPerDay) return std::nullopt;
      return types::encode_bigint(*clock);
    }
    case kDuration: {
      // Decoding refuses parts that differ in sign.
      const std::optional<Bytes> value = read_interval(text).transform(types::encode_duration);
      return value && types::decode_duration(*value) ? value : std::nullopt;
    }
    default: return parsed(text);
  }
}

}  // namespace

types::TypePtr cql_type(std::string_view spelling) {
  if (!take(spelling, "frozen<list<")) return types::find_native(spelling);
  spelling.remove_suffix(2);
  return types::list_of(cql_type(spelling), true);
}

Result<Bytes> from_postgres(const types::Type& type, std::string_view text) {
  if (type.kind == kText) {
    if (!types::is_utf8(text)) return invalid("its text is not UTF-8");
    return Bytes(text);
  }
  if (type.kind == kList) {
    std::string_view rest = text;
    Bytes list = TRY(take_array(type, rest, text));
    if (!rest.empty()) return not_held(text, "is no array");
    return list;
  }
  if (std::optional<Bytes> value = read_scalar(type, text)) return *std::move(value);
  return not_held(text, fmt::format("is no value of CQL's {}", types::to_cql(type)));
}

}  // namespace sibila::design
