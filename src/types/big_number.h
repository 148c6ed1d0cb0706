#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"

/// varint and decimal values, as their bytes, with the results of Java's BigInteger and BigDecimal.
/// Arguments are valid and not empty.
namespace sibila::types {

/// Text with more digits is refused, and so is arithmetic that would need more.
inline constexpr std::int64_t kMaxDigits = 100'000;
/// A little more than those take. A longer value is refused, since its digits take quadratic time to find.
inline constexpr std::size_t kMaxNumberBytes = 48 << 10;

/// Without the leading bytes that only repeat the sign.
BytesView trim_varint(BytesView varint);
Bytes encode_varint(std::int64_t value);
int compare_varints(BytesView a, BytesView b);
int compare_decimals(BytesView a, BytesView b);

std::optional<Bytes> parse_varint(std::string_view text);
std::optional<Bytes> parse_decimal(std::string_view text);
std::string format_varint(BytesView varint);
/// With an exponent where the number is very small, or its scale negative.
std::string format_decimal(BytesView decimal);

/// The value 0.`digits` times ten to the `exponent`. The digits neither start nor end with 0; zero has none.
struct Scientific {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};
Scientific to_scientific(BytesView decimal);
Bytes from_scientific(const Scientific& number);

Bytes varint_to_decimal(BytesView varint);
/// Drops the fraction.
Result<Bytes> decimal_to_varint(BytesView decimal);
double decimal_to_double(BytesView decimal);
bool decimal_is_zero(BytesView decimal);

enum class Rounding { kDown, kHalfUp, kHalfEven };

Bytes negate_decimal(BytesView decimal);
Result<Bytes> add_decimals(BytesView a, BytesView b);
Result<Bytes> multiply_decimals(BytesView a, BytesView b);
/// These three require a divisor that is not zero. This one gives `scale` digits after the point.
Result<Bytes> divide_decimals(BytesView a, BytesView b, std::int32_t scale, Rounding rounding);
/// CQL's `/`: at least 32 significant digits, without trailing zeros.
Result<Bytes> divide_decimals(BytesView a, BytesView b);
Result<Bytes> decimal_remainder(BytesView a, BytesView b);

enum class Transcendental { kExp, kLog, kLog10 };
/// To 32 significant digits, or the argument's, up to 100. A logarithm requires a positive argument.
Result<Bytes> decimal_function(Transcendental function, BytesView decimal);

inline std::int32_t decimal_scale(BytesView decimal) {
  return load_big_endian<std::int32_t>(decimal.data());
}

}  // namespace sibila::types
