#include "types/value.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "types/big_number.h"
#include "types/composite.h"
#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::types {
namespace {

template <typename T>
int three_way(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);  // No branch: a scan's values come in any order.
}

/// Java's order: -0.0 is below 0.0, and all NaNs are one value above the rest.
int compare_floating(double a, double b) {
  if (std::isunordered(a, b)) return three_way(std::isnan(a), std::isnan(b));
  return a == b ? three_way(std::signbit(b), std::signbit(a)) : three_way(a, b);
}

int compare_uuids(BytesView a, BytesView b) {
  if (const int order = three_way(uuid_version(a), uuid_version(b))) return order;
  if (uuid_version(a) == 1) {
    if (const int order = three_way(timeuuid_ticks(a), timeuuid_ticks(b))) return order;
  }
  return a.compare(b);
}

int compare_timeuuids(BytesView a, BytesView b) {
  if (const int order = three_way(timeuuid_ticks(a), timeuuid_ticks(b))) return order;
  const auto tail = [](BytesView uuid) {
    return load_big_endian<std::uint64_t>(uuid.data() + 8) ^ kSignOfEachByte;
  };
  return three_way(tail(a), tail(b));
}

int compare_fields(const Type& type, FieldValue a, FieldValue b) {
  return a && b ? compare(type, *a, *b) : three_way(a.has_value(), b.has_value());
}

int compare_collections(const Type& type, BytesView a, BytesView b) {
  ByteReader left(a.substr(sizeof(std::int32_t)));
  ByteReader right(b.substr(sizeof(std::int32_t)));
  while (!left.at_end() && !right.at_end()) {
    for (const TypePtr& part : type.parts) {
      if (const int order = compare_fields(*part, left.take_value(), right.take_value())) return order;
    }
  }
  return three_way(!left.at_end(), !right.at_end());
}

int compare_tuples(const Type& type, BytesView a, BytesView b) {
  ByteReader left(a);
  ByteReader right(b);
  const auto next = [](ByteReader& reader) { return reader.at_end() ? std::nullopt : reader.take_value(); };
  for (const TypePtr& part : type.parts) {
    if (const int order = compare_fields(*part, next(left), next(right))) return order;
  }
  return 0;
}

int compare_vectors(const Type& type, BytesView a, BytesView b) {
  const auto left = split_vector(type, a);
  const auto right = split_vector(type, b);
  for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    if (const int order = compare(*type.parts[0], left[i], right[i])) return order;
  }
  return 0;
}

/// Out of line, so that compare() of two numbers, which a filter does for every row, needs no stack frame.
[[gnu::noinline]] int compare_other_types(const Type& type, BytesView a, BytesView b) {
  using enum TypeKind;
  switch (type.kind) {
    case kVarint: return compare_varints(a, b);
    case kDecimal: return compare_decimals(a, b);
    case kUuid: return compare_uuids(a, b);
    case kTimeuuid: return compare_timeuuids(a, b);
    case kList:
    case kSet:
    case kMap: return compare_collections(type, a, b);
    case kTuple:
    case kUser: return compare_tuples(type, a, b);
    case kVector: return compare_vectors(type, a, b);
    default: return a.compare(b);
  }
}

}  // namespace

int compare(const Type& type, BytesView a, BytesView b) {
  using enum TypeKind;
  if (a.empty() || b.empty()) return three_way(!a.empty(), !b.empty());
  switch (type.kind) {
    case kTinyint:
    case kSmallint:
    case kInt:
    case kBigint:
    case kCounter:
    case kTimestamp: return three_way(decode_integer(a), decode_integer(b));
    case kBoolean: return three_way(decode_boolean(a), decode_boolean(b));
    case kFloat: return compare_floating(decode_float(a), decode_float(b));
    case kDouble: return compare_floating(decode_double(a), decode_double(b));
    default: return compare_other_types(type, a, b);
  }
}

bool needs_normalizing(const Type& type) {
  return !type.is_native() && (type.contains(TypeKind::kSet) || type.contains(TypeKind::kMap));
}

Bytes normalize(const Type& type, BytesView value) {
  if (value.empty() || !needs_normalizing(type)) return Bytes(value);
  std::deque<Bytes> kept;
  const auto normalize_part = [&](std::size_t part, BytesView& inner) {
    if (needs_normalizing(*type.parts[part])) inner = kept.emplace_back(normalize(*type.parts[part], inner));
  };
  if (type.kind == TypeKind::kMap) {
    auto entries = split_map(value);
    for (MapEntry& entry : entries) {
      normalize_part(0, entry.key);
      normalize_part(1, entry.value);
    }
    return pack_map(*type.parts[0], std::move(entries));
  }
  if (type.kind == TypeKind::kTuple || type.kind == TypeKind::kUser) {
    auto fields = split_tuple(value);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i]) normalize_part(i, *fields[i]);
    }
    return pack_tuple(fields);
  }
  auto elements = type.kind == TypeKind::kVector ? split_vector(type, value) : split_list(value);
  for (BytesView& element : elements) normalize_part(0, element);
  if (type.kind == TypeKind::kSet) return pack_set(*type.parts[0], std::move(elements));
  return type.kind == TypeKind::kVector ? pack_vector(type, elements) : pack_list(elements);
}

bool empty_is_meaningless(const Type& type) {
  return type.is_native() && type.kind != TypeKind::kAscii && type.kind != TypeKind::kText &&
         type.kind != TypeKind::kBlob;
}

}  // namespace sibila::types
