#pragma once

#include <bit>
#include <cstdint>

#include "base/bytes.h"

/// The fixed-size values as C++ numbers. Decoding needs a valid value that is not empty.
namespace sibila::types {

inline Bytes encode_boolean(bool value) {
  return {static_cast<char>(value)};
}

inline Bytes encode_int(std::int32_t value) {
  return big_endian(value);
}

/// Also a counter, a timestamp (milliseconds since 1970) and a time (nanoseconds since midnight).
inline Bytes encode_bigint(std::int64_t value) {
  return big_endian(value);
}

inline Bytes encode_float(float value) {
  return big_endian(std::bit_cast<std::uint32_t>(value));
}

inline Bytes encode_double(double value) {
  return big_endian(std::bit_cast<std::uint64_t>(value));
}

/// A date is stored unsigned, with 1970-01-01 in the middle of the range.
inline constexpr std::uint32_t kEpochDate = 1U << 31;

inline Bytes encode_date(std::int32_t days_since_1970) {
  return big_endian(static_cast<std::uint32_t>(days_since_1970) + kEpochDate);
}

inline bool decode_boolean(BytesView value) {
  return value.front() != 0;
}

/// Any signed integer of up to eight bytes; of a longer varint, the low 64 bits.
inline std::int64_t decode_integer(BytesView value) {
  if (value.size() == sizeof(std::int64_t)) return load_big_endian<std::int64_t>(value.data());
  if (value.size() == sizeof(std::int32_t)) return load_big_endian<std::int32_t>(value.data());
  std::uint64_t bits = static_cast<signed char>(value.front()) < 0 ? ~std::uint64_t{0} : 0;
  for (const char byte : value) bits = bits << 8 | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(bits);
}

inline float decode_float(BytesView value) {
  return std::bit_cast<float>(load_big_endian<std::uint32_t>(value.data()));
}

inline double decode_double(BytesView value) {
  return std::bit_cast<double>(load_big_endian<std::uint64_t>(value.data()));
}

/// Days since 1970.
inline std::int32_t decode_date(BytesView value) {
  return static_cast<std::int32_t>(load_big_endian<std::uint32_t>(value.data()) - kEpochDate);
}

}  // namespace sibila::types
