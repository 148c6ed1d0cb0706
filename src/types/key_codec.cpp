#include "types/key_codec.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "types/big_number.h"
#include "types/composite.h"
#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::types {
namespace {

/// A key opens with one of the last three. The first closes a sequence of keys.
enum Lead : std::uint8_t {
  kEndOfParts = 0x01,
  kNullLead = kMinKeyByte,
  kEmptyLead = 0x20,
  kValueLead = 0x40
};
enum DecimalSign : std::uint8_t { kNegativeDecimal = 1, kZeroDecimal, kPositiveDecimal };

constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

void invert_from(Bytes& bytes, std::size_t start) {
  for (std::size_t i = start; i < bytes.size(); ++i) bytes[i] = static_cast<char>(~bytes[i]);
}

/// The size of the types whose keys are their bytes, with at most the sign flipped; 0 for the others.
std::size_t plain_size(TypeKind kind) {
  using enum TypeKind;
  switch (kind) {
    case kTinyint: return 1;
    case kSmallint: return 2;
    case kInt:
    case kDate: return 4;
    case kBigint:
    case kCounter:
    case kTimestamp:
    case kTime: return 8;
    default: return 0;
  }
}

bool is_signed_kind(TypeKind kind) {
  return kind != TypeKind::kDate && kind != TypeKind::kTime;
}

template <typename Bits>
void append_floating(Bytes& out, BytesView value, bool is_nan) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  const Bits bits = is_nan ? static_cast<Bits>(~kSign) : load_big_endian<Bits>(value.data());
  append_big_endian<Bits>(out, (bits & kSign) != 0 ? ~bits : bits | kSign);
}

/// A zero byte becomes 00 FF, and 00 00 ends the key.
void append_escaped(Bytes& out, BytesView value) {
  for (std::size_t zero = 0; (zero = value.find('\0')) != BytesView::npos; value.remove_prefix(zero + 1)) {
    out.append(value.substr(0, zero + 1)).push_back('\xFF');
  }
  out.append(value).append(2, '\0');
}

/// Longer numbers are further from zero, so the length, with the number's sign, comes first.
void append_varint_key(Bytes& out, BytesView value) {
  value = trim_varint(value);
  const auto size = static_cast<std::int32_t>(value.size());
  append_big_endian(
      out, static_cast<std::uint32_t>(static_cast<signed char>(value[0]) < 0 ? -size : size) ^ 1U << 31);
  out.append(value);
}

void append_decimal_key(Bytes& out, BytesView value) {
  const Scientific number = to_scientific(value);
  out.push_back(static_cast<char>(number.digits.empty() ? kZeroDecimal
                                  : number.negative     ? kNegativeDecimal
                                                        : kPositiveDecimal));
  if (number.digits.empty()) return;
  const std::size_t start = out.size();
  append_big_endian(out, static_cast<std::uint64_t>(number.exponent) ^ kSignBit);
  out.append(number.digits).push_back('\0');
  if (number.negative) invert_from(out, start);
}

void append_ascending(Bytes& out, const Type& type, FieldValue field);

void append_parts(Bytes& out, const Type& type, BytesView value) {
  if (type.kind == TypeKind::kVector) {
    for (const BytesView element : split_vector(type, value)) append_ascending(out, *type.parts[0], element);
  } else {
    auto parts = split_tuple(type.is_collection() ? value.substr(sizeof(std::int32_t)) : value);
    while (!parts.empty() && !parts.back()) parts.pop_back();
    for (std::size_t i = 0; i < parts.size(); ++i)
      append_ascending(out, *type.parts[i % type.parts.size()], parts[i]);
  }
  out.push_back(kEndOfParts);
}

void append_ascending(Bytes& out, const Type& type, FieldValue field) {
  using enum TypeKind;
  out.push_back(static_cast<char>(!field ? kNullLead : field->empty() ? kEmptyLead : kValueLead));
  if (!field || field->empty()) return;
  const BytesView value = *field;
  if (plain_size(type.kind) != 0) {
    out.push_back(static_cast<char>(value[0] ^ (is_signed_kind(type.kind) ? '\x80' : '\0')));
    out.append(value.substr(1));
    return;
  }
  switch (type.kind) {
    case kBoolean: return out.push_back(static_cast<char>(decode_boolean(value)));
    case kFloat: return append_floating<std::uint32_t>(out, value, std::isnan(decode_float(value)));
    case kDouble: return append_floating<std::uint64_t>(out, value, std::isnan(decode_double(value)));
    case kVarint: return append_varint_key(out, value);
    case kDecimal: return append_decimal_key(out, value);
    case kUuid:
      out.push_back(static_cast<char>(uuid_version(value)));
      append_big_endian(out, uuid_version(value) == 1 ? timeuuid_ticks(value)
                                                      : load_big_endian<std::uint64_t>(value.data()));
      out.append(value.substr(8));
      return;
    case kTimeuuid:
      append_big_endian(out, timeuuid_ticks(value));
      return append_big_endian(out, load_big_endian<std::uint64_t>(value.data() + 8) ^ kSignOfEachByte);
    default: return type.is_native() ? append_escaped(out, value) : append_parts(out, type, value);
  }
}

/// Reads keys as if they were ascending, and appends their values.
class KeyDecoder {
 public:
  KeyDecoder(ByteReader& reader, bool inverted) : reader_(reader), mask_(inverted ? ~std::uint64_t{0} : 0) {}

  void take(const Type& type, Bytes& out) { take_after(next<std::uint8_t>(), type, out); }

  void skip(const Type& type) {
    is_skipping_ = true;
    Bytes ignored;
    take(type, ignored);
  }

 private:
  template <typename T>
  T next() {
    return static_cast<T>(reader_.take_big_endian<T>() ^ mask_);
  }

  void copy(std::size_t size, Bytes& out) {
    const std::size_t start = out.size();
    out.append(reader_.take(size));
    if (mask_ != 0) invert_from(out, start);
  }

  template <typename Bits>
  void take_floating(Bytes& out) {
    constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
    const Bits bits = next<Bits>();
    append_big_endian<Bits>(out, (bits & kSign) != 0 ? bits ^ kSign : ~bits);
  }

  void take_escaped(Bytes& out) {
    while (reader_.ok()) {
      copy(reader_.rest().find(static_cast<char>(mask_)), out);
      reader_.take_byte();
      if (next<std::uint8_t>() == 0) return;
      out.push_back('\0');
    }
  }

  void take_decimal(Bytes& out) {
    const auto sign = next<std::uint8_t>();
    Scientific number{.negative = sign == kNegativeDecimal};
    if (sign != kZeroDecimal) {
      KeyDecoder body(reader_, (mask_ != 0) != number.negative);
      number.exponent = static_cast<std::int64_t>(body.next<std::uint64_t>() ^ kSignBit);
      body.copy(reader_.rest().find(static_cast<char>(body.mask_)), number.digits);
      reader_.take_byte();
      const bool plausible = number.exponent > -(1LL << 40) && number.exponent < 1LL << 40;
      if (!plausible || !std::ranges::all_of(number.digits, is_digit)) return reader_.mark_failed();
    }
    // A few bytes of a forged key may stand for a number that takes long to make.
    if (!is_skipping_) out += from_scientific(number);
  }

  void take_parts(const Type& type, Bytes& out) {
    std::vector<std::optional<Bytes>> parts;
    for (auto lead = next<std::uint8_t>(); lead != kEndOfParts && reader_.ok(); lead = next<std::uint8_t>()) {
      const Type& part_type = *type.parts[parts.size() % type.parts.size()];
      auto& part = parts.emplace_back();
      if (lead != kNullLead) take_after(lead, part_type, part.emplace());
    }
    if (type.kind == TypeKind::kVector) {
      std::vector<BytesView> elements;
      elements.reserve(parts.size());
      for (const auto& part : parts) elements.push_back(part ? BytesView(*part) : BytesView());
      out += pack_vector(type, elements);
      return;
    }
    if (type.is_collection()) {
      append_big_endian(out, static_cast<std::int32_t>(parts.size() / type.parts.size()));
    } else {
      parts.resize(type.parts.size());
    }
    out += pack_tuple(parts);
  }

  void take_after(std::uint8_t lead, const Type& type, Bytes& out) {
    using enum TypeKind;
    if (lead == kEmptyLead) return;
    if (lead != kValueLead) return reader_.mark_failed();
    if (const std::size_t size = plain_size(type.kind)) {
      out.push_back(static_cast<char>(next<std::uint8_t>() ^ (is_signed_kind(type.kind) ? 0x80 : 0)));
      return copy(size - 1, out);
    }
    switch (type.kind) {
      case kBoolean: return copy(1, out);
      case kFloat: return take_floating<std::uint32_t>(out);
      case kDouble: return take_floating<std::uint64_t>(out);
      case kVarint: {
        const std::int64_t size = static_cast<std::int32_t>(next<std::uint32_t>() ^ 1U << 31);
        return copy(static_cast<std::size_t>(std::abs(size)), out);
      }
      case kDecimal: return take_decimal(out);
      case kUuid: {
        const bool timed = next<std::uint8_t>() == 1;
        const auto high = next<std::uint64_t>();
        append_big_endian(out, timed ? timeuuid_high_bits(high) : high);
        return copy(8, out);
      }
      case kTimeuuid:
        append_big_endian(out, timeuuid_high_bits(next<std::uint64_t>()));
        return append_big_endian(out, next<std::uint64_t>() ^ kSignOfEachByte);
      default: return type.is_native() ? take_escaped(out) : take_parts(type, out);
    }
  }

  ByteReader& reader_;
  std::uint64_t mask_;
  bool is_skipping_ = false;
};

}  // namespace

std::optional<WordKeys> WordKeys::of(const Type& type, bool descending) {
  if (plain_size(type.kind) != sizeof(std::uint64_t)) return std::nullopt;
  const std::uint64_t mask = descending ? ~std::uint64_t{0} : 0;
  return WordKeys{static_cast<char>(kValueLead ^ mask), mask ^ (is_signed_kind(type.kind) ? kSignBit : 0)};
}

void append_key(Bytes& out, const Type& type, BytesView value, bool descending) {
  if (const auto words = WordKeys::of(type, descending); words && !value.empty())
    return append_up_to(out, WordKeys::kKeySize, [&](char* to) { return words->encode(value, to); });
  const std::size_t start = out.size();
  append_ascending(out, type, value);
  if (descending) invert_from(out, start);
}

void take_key(ByteReader& reader, const Type& type, bool descending, Bytes& value) {
  if (const auto words = WordKeys::of(type, descending); words && words->opens(reader.rest())) {
    if (value.size() != sizeof(std::uint64_t)) value.resize(sizeof(std::uint64_t));
    return words->decode(reader.take(WordKeys::kKeySize), value.data());
  }
  value.clear();
  KeyDecoder(reader, descending).take(type, value);
}

void skip_key(ByteReader& reader, const Type& type, bool descending) {
  KeyDecoder(reader, descending).skip(type);
}

bool key_is_lossy(const Type& type) {
  using enum TypeKind;
  switch (type.kind) {
    case kDecimal:
    case kVarint:
    case kFloat:
    case kDouble:
    case kTuple:
    case kUser: return true;
    default: return std::ranges::any_of(type.parts, [](const TypePtr& part) { return key_is_lossy(*part); });
  }
}

}  // namespace sibila::types
