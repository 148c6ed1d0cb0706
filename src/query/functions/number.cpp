#include "query/functions/number.h"

#include <algorithm>
#include <cmath>

#include "types/big_number.h"
#include "types/floating.h"
#include "types/scalar.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

/// As Java narrows a double: NaN is 0, and the ends hold.
template <std::integral T>
T saturated(double number) {
  if (std::isnan(number)) return 0;
  if (number >= static_cast<double>(std::numeric_limits<T>::max())) return std::numeric_limits<T>::max();
  if (number <= static_cast<double>(std::numeric_limits<T>::min())) return std::numeric_limits<T>::min();
  return static_cast<T>(number);
}

Result<Bytes> to_decimal(types::TypeKind kind, BytesView value) {
  if (kind == kDecimal) return Bytes(value);
  if (!is_floating(kind)) return types::varint_to_decimal(types::trim_varint(value));
  const std::string text = kind == kFloat ? types::format_floating(types::decode_float(value))
                                          : types::format_floating(to_double(kind, value));
  if (std::optional<Bytes> decimal = types::parse_decimal(text)) return *std::move(decimal);
  return invalid("{} cannot be converted into a decimal", text);
}

template <std::floating_point T>
T calculate_floating(char sign, T left, T right) {
  switch (sign) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return left / right;
    default: return std::fmod(left, right);
  }
}

Result<std::int64_t> calculate_integer(char sign, std::int64_t left, std::int64_t right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  if (sign == '+') return static_cast<std::int64_t>(a + b);
  if (sign == '-') return static_cast<std::int64_t>(a - b);
  if (sign == '*') return static_cast<std::int64_t>(a * b);
  if (right == 0) return invalid("/ by zero");
  if (right == -1) return static_cast<std::int64_t>(sign == '/' ? 0 - a : 0);
  return sign == '/' ? left / right : left % right;
}

Result<Bytes> calculate_decimal(char sign, BytesView left, BytesView right, bool whole) {
  if (sign == '+') return types::add_decimals(left, right);
  if (sign == '-') return types::add_decimals(left, types::negate_decimal(right));
  if (sign == '*') return types::multiply_decimals(left, right);
  if (types::decimal_is_zero(right))
    return invalid("{}", whole ? "BigInteger divide by zero" : "Division by zero");
  if (sign == '%') return types::decimal_remainder(left, right);
  return whole ? types::divide_decimals(left, right, 0, types::Rounding::kDown)
               : types::divide_decimals(left, right);
}

}  // namespace

bool is_number(types::TypeKind kind) {
  return std::ranges::find(kNumberKinds, kind) != kNumberKinds.end();
}

bool is_floating(types::TypeKind kind) {
  return kind == kFloat || kind == kDouble;
}

std::size_t width_of(types::TypeKind kind) {
  switch (kind) {
    case kTinyint: return 1;
    case kSmallint: return 2;
    case kInt:
    case kFloat: return 4;
    case kVarint:
    case kDecimal: return 0;
    default: return 8;
  }
}

Bytes from_integer(types::TypeKind kind, std::int64_t number) {
  switch (kind) {
    case kFloat: return types::encode_float(static_cast<float>(number));
    case kDouble: return types::encode_double(static_cast<double>(number));
    case kVarint: return types::encode_varint(number);
    case kDecimal: return types::varint_to_decimal(types::encode_varint(number));
    default: return types::encode_bigint(number).substr(sizeof number - width_of(kind));
  }
}

double to_double(types::TypeKind kind, BytesView value) {
  switch (kind) {
    case kFloat: return types::decode_float(value);
    case kDouble: return types::decode_double(value);
    case kVarint: return types::decimal_to_double(types::varint_to_decimal(value));
    case kDecimal: return types::decimal_to_double(value);
    default: return static_cast<double>(types::decode_integer(value));
  }
}

Result<Bytes> convert_number(types::TypeKind from, types::TypeKind to, BytesView value) {
  if (from == to) return Bytes(value);
  if (to == kDecimal) return to_decimal(from, value);
  if (width_of(from) != 0 && !is_floating(from)) return from_integer(to, types::decode_integer(value));
  if (to == kDouble) return types::encode_double(to_double(from, value));
  if (to == kFloat) {
    if (from == kDouble) return types::encode_float(static_cast<float>(to_double(from, value)));
    return types::encode_float(
        types::parse_float(types::format_decimal(TRY(to_decimal(from, value)))).value_or(0));
  }
  if (is_floating(from)) {
    const double number = to_double(from, value);
    return from_integer(to, width_of(to) == 8 || to == kVarint ? saturated<std::int64_t>(number)
                                                               : saturated<std::int32_t>(number));
  }
  const Bytes whole = from == kDecimal ? TRY(types::decimal_to_varint(value)) : Bytes(value);
  return to == kVarint ? whole : from_integer(to, types::decode_integer(whole));
}

Result<Bytes> calculate(char sign, types::TypeKind kind, BytesView left, BytesView right) {
  switch (kind) {
    case kFloat:
      return types::encode_float(
          calculate_floating(sign, types::decode_float(left), types::decode_float(right)));
    case kDouble:
      return types::encode_double(
          calculate_floating(sign, types::decode_double(left), types::decode_double(right)));
    case kDecimal: return calculate_decimal(sign, left, right, false);
    case kVarint:
      return types::decimal_to_varint(TRY(
          calculate_decimal(sign, types::varint_to_decimal(left), types::varint_to_decimal(right), true)));
    default:
      return from_integer(
          kind, TRY(calculate_integer(sign, types::decode_integer(left), types::decode_integer(right))));
  }
}

Result<Bytes> negate(types::TypeKind kind, BytesView value) {
  if (kind == kDecimal) return types::negate_decimal(value);
  if (!is_floating(kind)) return calculate('-', kind, from_integer(kind, 0), value);
  Bytes flipped(value);
  flipped[0] = static_cast<char>(flipped[0] ^ 0x80);
  return flipped;
}

}  // namespace sibila::query::functions
