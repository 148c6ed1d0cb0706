#pragma once

#include "types/composite.h"
#include "types/value.h"
#include "unit/support/support.h"

namespace sibila {

/// Inside a property: any type that a key may have.
inline types::TypePtr pick_type(int depth = 0) {
  using enum types::TypeKind;
  if (depth == 2 || pick(0, 2) > 0) {
    return types::native(*rc::gen::element(kAscii, kBigint, kBlob, kBoolean, kDecimal, kDouble, kFloat, kInt,
                                           kTimestamp, kUuid, kText, kVarint, kTimeuuid, kInet, kDate, kTime,
                                           kSmallint, kTinyint));
  }
  const types::TypePtr first = pick_type(depth + 1);
  switch (pick(0, 5)) {
    case 0: return types::list_of(first, true);
    case 1: return types::set_of(first, true);
    case 2: return types::map_of(first, pick_type(depth + 1), true);
    case 3: return types::tuple_of({first, pick_type(depth + 1)});
    case 4: return types::vector_of(first, 2);
    default: return types::user_type("ks", "pair", {"a", "b"}, {first, pick_type(depth + 1)}, true);
  }
}

inline Bytes pick_scalar(types::TypeKind kind) {
  using enum types::TypeKind;
  switch (kind) {
    case kAscii:
    case kText: return *rc::gen::element<Bytes>("", "a", Bytes("a\0", 2), "ab", "b");
    case kBlob: return pick_bytes(0, 3);
    case kBoolean: return {static_cast<char>(pick(0, 1))};
    case kTinyint: return pick_bytes(1, 1);
    case kSmallint: return pick_bytes(2, 2);
    case kInt:
    case kFloat:
    case kDate: return pick_bytes(4, 4);
    case kTime: return big_endian<std::int64_t>(pick(0, 1000));
    case kVarint: return pick_bytes(1, 10);
    case kDecimal:
      return big_endian(pick(-3, 3)) +
             *rc::gen::element<Bytes>("\1", "\x0A", "\x64", "\xF6", pick_bytes(1, 3));
    case kInet: return pick(0, 1) == 0 ? pick_bytes(4, 4) : pick_bytes(16, 16);
    case kUuid:
    case kTimeuuid:
      return pick_bytes(6, 6) + (kind == kTimeuuid || pick(0, 1) == 0 ? '\x11' : '\x41') + pick_bytes(9, 9);
    default: return pick_bytes(8, 8);
  }
}

/// Inside a property: a valid, normalized value.
inline Bytes pick_value(const types::Type& type) {
  if (type.is_native()) return pick_scalar(type.kind);
  if (type.kind == types::TypeKind::kVector) {
    const std::array elements{pick_value(*type.parts[0]), pick_value(*type.parts[0])};
    return types::pack_vector(type, std::array<BytesView, 2>{elements[0], elements[1]});
  }
  const int size = pick(type.is_collection() ? 0 : 1, 2);
  Bytes value = type.is_collection() ? big_endian(size) : Bytes();
  for (std::size_t i = 0; i < size * (type.is_collection() ? type.parts.size() : 1); ++i) {
    const bool is_null = !type.is_collection() && pick(0, 3) == 0;
    append_value(value, is_null ? std::optional<Bytes>() : pick_value(*type.parts[i % type.parts.size()]));
  }
  return types::normalize(type, value);
}

}  // namespace sibila
