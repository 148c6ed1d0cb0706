#pragma once

#include <array>
#include <span>

#include "store/segment/integers.h"

/// A column of floats or doubles that were decimal numbers before they were rounded to binary:
///
///     places  digits  exception count  [their indexes  their bits]
///
/// 21.5, 21.7 and 22 have one place, and the digits 215, 217 and 220. A value is kept so only if dividing its
/// digits by that power of ten gives its very bits back. Any other, such as NaN, -0 or a third, is an
/// exception, and keeps its bits. The idea is that of ALP (Afroozeh, Kuffo and Boncz, 2023).
namespace sibila::store {

/// `bits` has each value's bytes as an integer; `size` is 4 or 8. False, and it appends nothing, if too many
/// would be exceptions.
bool encode_decimals(Bytes& out, std::span<const std::int64_t> bits, std::size_t size);

class Decimals {
 public:
  Decimals() = default;
  /// Damage fails the reader.
  Decimals(ByteReader& reader, std::size_t count, std::size_t size);

  /// The bits of the value.
  [[gnu::always_inline]] std::int64_t operator[](std::size_t index) const {
    if (exceptions_ != 0) {
      const auto wanted = static_cast<std::int64_t>(index);
      const std::size_t at = first_not(0, exceptions_, [&](std::size_t i) { return indexes_[i] < wanted; });
      if (at < exceptions_ && indexes_[at] == wanted) return exception_bits_[at];
    }
    return bits_of(digits_[index], power_, is_float_);
  }

  /// The usual column, whose values are read with no test.
  struct PlainDoubles {
    std::int64_t operator[](std::size_t index) const { return bits_of(digits[index], power, false); }

    Integers digits;
    double power = 1;
  };
  bool are_plain_doubles() const { return exceptions_ == 0 && !is_float_; }
  PlainDoubles plain_doubles() const { return {digits_, power_}; }

  static std::int64_t bits_of(std::int64_t digits, double power, bool is_float) {
    const double value = static_cast<double>(digits) / power;
    return is_float ? std::bit_cast<std::int32_t>(static_cast<float>(value))
                    : std::bit_cast<std::int64_t>(value);
  }

 private:
  Integers digits_;
  double power_ = 1;
  bool is_float_ = false;
  std::size_t exceptions_ = 0;
  Integers indexes_;
  Integers exception_bits_;
};

}  // namespace sibila::store
