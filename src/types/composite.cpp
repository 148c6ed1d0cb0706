#include "types/composite.h"

#include <algorithm>

#include "types/value.h"
#include "types/vint.h"

namespace sibila::types {
namespace {

template <typename Values>
Bytes pack_counted(const Values& elements) {
  CollectionBuilder builder;
  for (const auto& element : elements) builder.add(element);
  return std::move(builder).finish();
}

template <typename Fields>
Bytes pack_fields(const Fields& fields) {
  Bytes packed;
  for (const auto& field : fields) append_value(packed, field);
  return packed;
}

}  // namespace

std::size_t collection_size(BytesView collection) {
  return static_cast<std::size_t>(std::max(0, ByteReader(collection).take_big_endian<std::int32_t>()));
}

std::vector<BytesView> split_list(BytesView list) {
  ByteReader reader(list);
  std::vector<BytesView> elements;
  for (auto left = reader.take_big_endian<std::int32_t>(); left > 0 && !reader.at_end(); --left) {
    elements.push_back(reader.take_value().value_or(BytesView()));
  }
  return elements;
}

std::vector<MapEntry> split_map(BytesView map) {
  ByteReader reader(map);
  std::vector<MapEntry> entries;
  for (auto left = reader.take_big_endian<std::int32_t>(); left > 0 && !reader.at_end(); --left) {
    const BytesView key = reader.take_value().value_or(BytesView());
    entries.push_back({key, reader.take_value().value_or(BytesView())});
  }
  return entries;
}

std::vector<FieldValue> split_tuple(BytesView tuple) {
  std::vector<FieldValue> fields;
  for (ByteReader reader(tuple); !reader.at_end();) fields.push_back(reader.take_value());
  return fields;
}

std::vector<BytesView> split_vector(const Type& vector_type, BytesView vector) {
  const auto fixed = size_in_vector(*vector_type.parts[0]);
  std::vector<BytesView> elements;
  for (ByteReader reader(vector); !reader.at_end();) {
    elements.push_back(reader.take(fixed ? *fixed : take_vint(reader)));
  }
  return elements;
}

FieldValue tuple_field(BytesView tuple, std::size_t index) {
  for (ByteReader reader(tuple); !reader.at_end(); --index) {
    const FieldValue field = reader.take_value();
    if (index == 0) return field;
  }
  return std::nullopt;
}

void CollectionBuilder::add(std::optional<BytesView> element) {
  append_value(packed_, element);
  ++count_;
}

void CollectionBuilder::add(std::optional<BytesView> key, std::optional<BytesView> value) {
  append_value(packed_, key);
  add(value);
}

Bytes CollectionBuilder::finish() && {
  store_big_endian(packed_.data(), count_);
  return std::move(packed_);
}

Bytes pack_list(std::span<const BytesView> elements) {
  return pack_counted(elements);
}

Bytes pack_list(std::span<const Bytes> elements) {
  return pack_counted(elements);
}

Bytes pack_set(const Type& element_type, std::vector<BytesView> elements) {
  const ValueLess less{&element_type};
  std::ranges::stable_sort(elements, less);
  const auto repeats = std::ranges::unique(elements, [&](BytesView a, BytesView b) { return !less(a, b); });
  elements.erase(repeats.begin(), repeats.end());
  return pack_counted(elements);
}

Bytes pack_map(const Type& key_type, std::vector<MapEntry> entries) {
  const ValueLess less{&key_type};
  std::ranges::stable_sort(entries, less, &MapEntry::key);
  CollectionBuilder builder;
  for (std::size_t first = 0, next = 0; first < entries.size(); first = next) {
    while (next < entries.size() && !less(entries[first].key, entries[next].key)) ++next;
    builder.add(entries[first].key, entries[next - 1].value);
  }
  return std::move(builder).finish();
}

Bytes pack_tuple(std::span<const FieldValue> fields) {
  return pack_fields(fields);
}

Bytes pack_tuple(std::span<const std::optional<Bytes>> fields) {
  return pack_fields(fields);
}

Bytes pack_vector(const Type& vector_type, std::span<const BytesView> elements) {
  const bool sized = !size_in_vector(*vector_type.parts[0]);
  Bytes packed;
  for (const BytesView element : elements) {
    if (sized) append_vint(packed, element.size());
    packed.append(element);
  }
  return packed;
}

std::optional<std::size_t> size_in_vector(const Type& element_type) {
  using enum TypeKind;
  switch (element_type.kind) {
    case kBoolean: return 1;
    case kInt:
    case kFloat: return 4;
    case kBigint:
    case kDouble:
    case kTimestamp: return 8;
    case kUuid:
    case kTimeuuid: return 16;
    case kVector:
      if (const auto inner = size_in_vector(*element_type.parts[0])) return *inner * element_type.dimension;
      return std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace sibila::types
