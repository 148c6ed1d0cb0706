#include "types/big_number.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <utility>

#include <boost/multiprecision/cpp_dec_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "base/text.h"

namespace sibila::types {
namespace {

namespace mp = boost::multiprecision;
using BigInt = mp::number<mp::cpp_int_backend<>, mp::et_off>;

/// `unscaled` divided by ten to the `scale`.
struct BigDecimal {
  BigInt unscaled;
  std::int64_t scale = 0;
};

bool has_sign_bit(BytesView bytes) {
  return static_cast<signed char>(bytes.front()) < 0;
}

BigInt load_big(BytesView varint) {
  BigInt value;
  const auto* bytes = reinterpret_cast<const unsigned char*>(varint.data());
  mp::import_bits(value, bytes, bytes + varint.size());
  return has_sign_bit(varint) ? value - (BigInt(1) << (8 * varint.size())) : value;
}

Bytes store_big(const BigInt& value) {
  const bool negative = value < 0;
  Bytes bytes(1, '\0');
  mp::export_bits(negative ? -value - 1 : value, std::back_inserter(bytes), 8);
  if (negative) std::ranges::for_each(bytes, [](char& c) { c = static_cast<char>(~c); });
  return Bytes(trim_varint(bytes));
}

BigDecimal load_decimal(BytesView decimal) {
  return {load_big(decimal.substr(sizeof(std::int32_t))), decimal_scale(decimal)};
}

Result<Bytes> store_decimal(const BigDecimal& number) {
  if (!std::in_range<std::int32_t>(number.scale)) return invalid("the result's exponent is out of range");
  return big_endian(static_cast<std::int32_t>(number.scale)) + store_big(number.unscaled);
}

Result<Bytes> bounded(Bytes number) {
  if (number.size() > kMaxNumberBytes)
    return invalid("the result would need more than {} digits", kMaxDigits);
  return number;
}

Result<Bytes> store_result(const BigDecimal& number) {
  return bounded(TRY(store_decimal(number)));
}

BigInt power_of_ten(std::int64_t exponent) {
  return mp::pow(BigInt(10), static_cast<unsigned>(exponent));
}

Result<BigInt> shift_left(const BigInt& value, std::int64_t digits) {
  if (value == 0) return value;
  if (digits > kMaxDigits) return invalid("the result would need more than {} digits", kMaxDigits);
  return value * power_of_ten(digits);
}

/// Halves the text, so that long numbers take far less than quadratic time.
BigInt read_digits(std::string_view digits) {
  if (digits.size() <= 18) return *parse_integer<std::int64_t>(digits);
  const std::size_t low = digits.size() / 2;
  return read_digits(digits.substr(0, digits.size() - low)) * power_of_ten(static_cast<std::int64_t>(low)) +
         read_digits(digits.substr(digits.size() - low));
}

std::optional<BigInt> parse_big(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || std::ssize(text) > kMaxDigits || !std::ranges::all_of(text, is_digit))
    return std::nullopt;
  return negative ? -read_digits(text) : read_digits(text);
}

std::int64_t precision_of(const BigInt& value) {
  return std::ssize(mp::abs(value).str());
}

BigInt divide_rounded(const BigInt& a, const BigInt& b, Rounding rounding) {
  BigInt quotient = a / b;
  const int against_half = (mp::abs(a % b) * 2).compare(mp::abs(b));
  const bool tie_goes_up = rounding == Rounding::kHalfUp || quotient % 2 != 0;
  if (rounding != Rounding::kDown && (against_half > 0 || (against_half == 0 && tie_goes_up))) {
    quotient += a.sign() * b.sign();
  }
  return quotient;
}

Result<BigDecimal> divide_to_scale(const BigDecimal& a, const BigDecimal& b, std::int64_t scale,
                                   Rounding rounding) {
  const std::int64_t shift = scale - a.scale + b.scale;
  const BigInt dividend = TRY(shift_left(a.unscaled, std::max<std::int64_t>(shift, 0)));
  const BigInt divisor = TRY(shift_left(b.unscaled, std::max<std::int64_t>(-shift, 0)));
  return BigDecimal{divide_rounded(dividend, divisor, rounding), scale};
}

Result<BigDecimal> add_big(const BigDecimal& a, const BigDecimal& b) {
  const std::int64_t scale = std::max(a.scale, b.scale);
  const BigInt left = TRY(shift_left(a.unscaled, scale - a.scale));
  return BigDecimal{left + TRY(shift_left(b.unscaled, scale - b.scale)), scale};
}

void strip_zeros(BigDecimal& number, std::int64_t least_scale) {
  if (number.unscaled == 0) number.scale = std::max<std::int64_t>(least_scale, 0);
  for (; number.unscaled != 0 && number.scale > least_scale && number.unscaled % 10 == 0; --number.scale) {
    number.unscaled /= 10;
  }
}

std::string place_point(std::string digits, std::int64_t scale) {
  if (scale <= 0) return digits == "0" ? digits : digits.append(static_cast<std::size_t>(-scale), '0');
  if (std::ssize(digits) <= scale) digits.insert(0, static_cast<std::size_t>(scale) - digits.size() + 1, '0');
  return digits.insert(digits.size() - static_cast<std::size_t>(scale), 1, '.');
}

}  // namespace

BytesView trim_varint(BytesView varint) {
  while (varint.size() > 1 && varint[0] == (has_sign_bit(varint.substr(1)) ? '\xFF' : '\0'))
    varint.remove_prefix(1);
  return varint;
}

Bytes encode_varint(std::int64_t value) {
  return Bytes(trim_varint(big_endian(value)));
}

int compare_varints(BytesView a, BytesView b) {
  a = trim_varint(a);
  b = trim_varint(b);
  const int sign = has_sign_bit(a) ? -1 : 1;
  if (has_sign_bit(a) != has_sign_bit(b)) return sign;
  if (a.size() != b.size()) return a.size() > b.size() ? sign : -sign;
  return a.compare(b);
}

int compare_decimals(BytesView a, BytesView b) {
  if (decimal_scale(a) == decimal_scale(b)) return compare_varints(a.substr(4), b.substr(4));
  const Scientific left = to_scientific(a);
  const Scientific right = to_scientific(b);
  const auto sign = [](const Scientific& n) { return n.digits.empty() ? 0 : n.negative ? -1 : 1; };
  if (sign(left) != sign(right)) return sign(left) - sign(right);
  if (left.exponent != right.exponent) return left.exponent > right.exponent ? sign(left) : -sign(left);
  return std::clamp(left.digits.compare(right.digits), -1, 1) * sign(left);
}

std::optional<Bytes> parse_varint(std::string_view text) {
  const auto value = parse_big(text);
  return value ? std::optional(store_big(*value)) : std::nullopt;
}

std::optional<Bytes> parse_decimal(std::string_view text) {
  std::int64_t scale = 0;
  if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    const auto exponent = parse_integer<std::int32_t>(text.substr(e + 1));
    if (!exponent) return std::nullopt;
    scale = -std::int64_t{*exponent};
    text = text.substr(0, e);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    if (digits.find_first_of("+-", point) != std::string::npos) return std::nullopt;
    digits.erase(point, 1);
    scale += static_cast<std::int64_t>(digits.size() - point);
  }
  const auto unscaled = parse_big(digits);
  if (!unscaled || !std::in_range<std::int32_t>(scale)) return std::nullopt;
  return *store_decimal({*unscaled, scale});
}

std::string format_varint(BytesView varint) {
  return load_big(varint).str();
}

std::string format_decimal(BytesView decimal) {
  const BigDecimal number = load_decimal(decimal);
  const std::string sign = number.unscaled < 0 ? "-" : "";
  std::string digits = mp::abs(number.unscaled).str();
  const std::int64_t exponent = std::ssize(digits) - 1 - number.scale;
  if (number.scale >= 0 && exponent >= -6) return sign + place_point(std::move(digits), number.scale);
  if (digits.size() > 1) digits.insert(1, 1, '.');
  return fmt::format("{}{}E{:+}", sign, digits, exponent);
}

Scientific to_scientific(BytesView decimal) {
  const BigDecimal number = load_decimal(decimal);
  if (number.unscaled == 0) return {};
  std::string digits = mp::abs(number.unscaled).str();
  const std::int64_t exponent = std::ssize(digits) - number.scale;
  digits.erase(digits.find_last_not_of('0') + 1);
  return {number.unscaled < 0, std::move(digits), exponent};
}

Bytes from_scientific(const Scientific& number) {
  constexpr std::int64_t kLeast = std::numeric_limits<std::int32_t>::min();
  constexpr std::int64_t kGreatest = std::numeric_limits<std::int32_t>::max();
  if (number.digits.empty()) return *store_decimal({});
  const std::int64_t scale = std::ssize(number.digits) - number.exponent;
  const std::int64_t padding = std::clamp<std::int64_t>(kLeast - scale, 0, kMaxDigits);
  const BigInt unscaled = read_digits(number.digits) * power_of_ten(padding);
  return *store_decimal({number.negative ? -unscaled : unscaled, std::clamp(scale, kLeast, kGreatest)});
}

Bytes varint_to_decimal(BytesView varint) {
  return big_endian<std::int32_t>(0).append(varint);
}

Result<Bytes> decimal_to_varint(BytesView decimal) {
  if (to_scientific(decimal).exponent <= 0) return encode_varint(0);
  return bounded(store_big(TRY(divide_to_scale(load_decimal(decimal), {1, 0}, 0, Rounding::kDown)).unscaled));
}

double decimal_to_double(BytesView decimal) {
  const BigDecimal number = load_decimal(decimal);
  return std::strtod(fmt::format("{}e{}", number.unscaled.str(), -number.scale).c_str(), nullptr);
}

bool decimal_is_zero(BytesView decimal) {
  return decimal.find_first_not_of('\0', sizeof(std::int32_t)) == BytesView::npos;
}

Bytes negate_decimal(BytesView decimal) {
  const BigDecimal number = load_decimal(decimal);
  return *store_decimal({-number.unscaled, number.scale});
}

Result<Bytes> add_decimals(BytesView a, BytesView b) {
  return store_result(TRY(add_big(load_decimal(a), load_decimal(b))));
}

Result<Bytes> multiply_decimals(BytesView a, BytesView b) {
  // A byte holds more than two digits.
  if (2 * std::ssize(a) + 2 * std::ssize(b) > kMaxDigits) {
    return invalid("the result would need more than {} digits", kMaxDigits);
  }
  const BigDecimal left = load_decimal(a);
  const BigDecimal right = load_decimal(b);
  return store_result({left.unscaled * right.unscaled, left.scale + right.scale});
}

Result<Bytes> divide_decimals(BytesView a, BytesView b, std::int32_t scale, Rounding rounding) {
  return store_result(TRY(divide_to_scale(load_decimal(a), load_decimal(b), scale, rounding)));
}

Result<Bytes> divide_decimals(BytesView a, BytesView b) {
  constexpr std::int64_t kLeastDigits = 32;
  constexpr std::int64_t kGreatestScale = 1000;
  const BigDecimal left = load_decimal(a);
  const BigDecimal right = load_decimal(b);
  const std::int64_t first_digit =
      (precision_of(left.unscaled) - left.scale) - (precision_of(right.unscaled) - right.scale);
  const std::int64_t scale =
      std::min(std::max({kLeastDigits - first_digit, left.scale, right.scale, kLeastDigits}), kGreatestScale);
  BigDecimal quotient = TRY(divide_to_scale(left, right, scale, Rounding::kHalfUp));
  strip_zeros(quotient, std::numeric_limits<std::int32_t>::min());
  return store_result(quotient);
}

Result<Bytes> decimal_remainder(BytesView a, BytesView b) {
  const BigDecimal left = load_decimal(a);
  const BigDecimal right = load_decimal(b);
  const std::int64_t preferred_scale = left.scale - right.scale;
  BigDecimal times =
      TRY(divide_to_scale(left, right, std::max<std::int64_t>(preferred_scale, 0), Rounding::kDown));
  if (times.scale > 0 && times.unscaled != 0) times.unscaled -= times.unscaled % power_of_ten(times.scale);
  if (times.unscaled == 0) {
    times.scale = preferred_scale;
  } else {
    strip_zeros(times, preferred_scale);
  }
  return store_result(TRY(add_big(left, {-times.unscaled * right.unscaled, times.scale + right.scale})));
}

Result<Bytes> decimal_function(Transcendental function, BytesView decimal) {
  using Real = mp::number<mp::cpp_dec_float<130>, mp::et_off>;
  const Scientific argument = to_scientific(decimal);
  if (std::abs(argument.exponent) > kMaxDigits ||
      (function == Transcendental::kExp && argument.exponent > 5)) {
    return invalid("the result's exponent is out of range");
  }
  const Real x(fmt::format("{}0.{}0e{}", argument.negative ? "-" : "", argument.digits, argument.exponent));
  if (x == (function == Transcendental::kExp ? 0 : 1))
    return store_decimal({function == Transcendental::kExp ? 1 : 0, 0});
  const Real y = function == Transcendental::kExp   ? mp::exp(x)
                 : function == Transcendental::kLog ? mp::log(x)
                                                    : mp::log10(x);
  const auto digits = std::clamp<std::int64_t>(precision_of(load_decimal(decimal).unscaled), 32, 100);
  return *parse_decimal(y.str(digits - 1, std::ios::scientific));
}

}  // namespace sibila::types
