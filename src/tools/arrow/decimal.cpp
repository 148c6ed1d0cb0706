#include "tools/arrow/decimal.h"

#include <limits>

#include "tools/arrow/arrow.h"
#include "types/big_number.h"
#include "types/scalar.h"

namespace sibila::tools::arrow {
namespace {

Int128 append_zeros(Int128 number, std::int64_t zeros) {
  for (; zeros > 0; --zeros) number *= 10;
  return number;
}

std::optional<Int128> rescale_by_digits(BytesView decimal, int scale) {
  const types::Scientific number = types::to_scientific(decimal);
  if (number.digits.empty()) return 0;
  const std::int64_t length = number.exponent + scale;
  if (length < std::ssize(number.digits) || length > kDecimalDigits) return std::nullopt;
  Int128 magnitude = 0;
  for (const char digit : number.digits) magnitude = magnitude * 10 + (digit - '0');
  return append_zeros(number.negative ? -magnitude : magnitude, length - std::ssize(number.digits));
}

}  // namespace

std::optional<Int128> rescale(BytesView decimal, int scale) {
  constexpr int kDigitsOfInt64 = std::numeric_limits<std::int64_t>::digits10 + 1;
  const BytesView unscaled = decimal.substr(sizeof(std::int32_t));
  const std::int64_t zeros = std::int64_t{scale} - types::decimal_scale(decimal);
  const bool surely_fits =
      unscaled.size() <= sizeof(std::int64_t) && zeros >= 0 && kDigitsOfInt64 + zeros <= kDecimalDigits;
  if (surely_fits) return append_zeros(types::decode_integer(unscaled), zeros);
  return rescale_by_digits(decimal, scale);
}

}  // namespace sibila::tools::arrow
