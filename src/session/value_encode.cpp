#include <cmath>
#include <utility>

#include "session/value_codec.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::session {
namespace {

using enum types::TypeKind;

/// Nothing if a value of that kind does not suit the type.
using Encoded = std::optional<Result<Bytes>>;

template <std::integral T>
Result<Bytes> narrowed(std::int64_t number, const types::Type& type) {
  if (std::in_range<T>(number)) return big_endian(static_cast<T>(number));
  return invalid("{} is out of range for {}", number, types::to_cql(type));
}

Result<Bytes> encode(const types::Type& type, const Value& value);

Encoded encode_as(const types::Type& type, double number) {
  if (type.kind == kDouble) return types::encode_double(number);
  if (type.kind != kFloat) return std::nullopt;
  if (std::isfinite(number) && std::abs(number) > std::numeric_limits<float>::max()) {
    return invalid("{} is out of range for float", number);
  }
  return types::encode_float(static_cast<float>(number));
}

Encoded encode_as(const types::Type& type, std::int64_t number) {
  switch (type.kind) {
    case kTinyint: return narrowed<std::int8_t>(number, type);
    case kSmallint: return narrowed<std::int16_t>(number, type);
    case kInt: return narrowed<std::int32_t>(number, type);
    case kBigint:
    case kCounter: return big_endian(number);
    case kVarint:
    case kDecimal: return types::parse_scalar(type, std::to_string(number));
    default: return encode_as(type, static_cast<double>(number));
  }
}

Encoded encode_as(const types::Type& type, const std::string& text) {
  if (type.kind == kInet) return types::parse_scalar(type, text);
  return type.kind == kText || type.kind == kAscii ? Encoded(text) : std::nullopt;
}

Encoded encode_as(const types::Type& type, const Decimal& number) {
  if (type.kind != kDecimal && type.kind != kVarint) return std::nullopt;
  return number.text.empty() ? invalid("a decimal has no digits") : types::parse_scalar(type, number.text);
}

Encoded encode_as(const types::Type& type, const Date& date) {
  if (type.kind != kDate) return std::nullopt;
  if (!std::in_range<std::int32_t>(date.time_since_epoch().count()))
    return invalid("the date is out of range");
  return types::encode_date(static_cast<std::int32_t>(date.time_since_epoch().count()));
}

Result<Bytes> encode_vector(const types::Type& type, const Value::List& list) {
  if (list.size() != type.dimension)
    return invalid("{} has {} elements, not {}", types::to_cql(type), type.dimension, list.size());
  std::vector<Bytes> elements;
  for (const Value& element : list) elements.push_back(TRY(encode(*type.parts[0], element)));
  return types::pack_vector(type, std::vector<BytesView>(elements.begin(), elements.end()));
}

Result<Bytes> encode_fields(const types::Type& type, const Value::List& fields) {
  if (fields.size() > type.parts.size())
    return invalid("{} has only {} parts", types::to_cql(type), type.parts.size());
  Bytes out;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    append_value(out, fields[i].is_null() ? std::optional<Bytes>() : TRY(encode(*type.parts[i], fields[i])));
  }
  return out;
}

Result<Bytes> encode_elements(const types::Type& type, const Value::List& list) {
  types::CollectionBuilder collection;
  for (const Value& element : list) collection.add(TRY(encode(*type.parts[0], element)));
  return std::move(collection).finish();
}

Encoded encode_as(const types::Type& type, const Value::List& list) {
  if (type.kind == kVector) return encode_vector(type, list);
  if (type.kind == kTuple) return encode_fields(type, list);
  return type.kind == kList || type.kind == kSet ? Encoded(encode_elements(type, list)) : std::nullopt;
}

Result<Bytes> encode_entries(const types::Type& type, const Value::Map& map) {
  types::CollectionBuilder entries;
  for (const auto& [key, value] : map) {
    const Bytes key_bytes = TRY(encode(*type.parts[0], key));
    entries.add(key_bytes, TRY(encode(*type.parts[1], value)));
  }
  return std::move(entries).finish();
}

Result<Bytes> encode_user_value(const types::Type& type, const Value::Map& map) {
  Value::List fields(type.parts.size());
  for (const auto& [key, value] : map) {
    const std::string name = TRY(key.as<std::string>());
    const std::optional<std::size_t> position = type.find_field(name);
    if (!position) return invalid("type {} has no field {}", type.name, name);
    fields[*position] = value;
  }
  return encode_fields(type, fields);
}

Encoded encode_as(const types::Type& type, const Value::Map& map) {
  if (type.kind == kUser) return encode_user_value(type, map);
  return type.kind == kMap ? Encoded(encode_entries(type, map)) : std::nullopt;
}

/// The kinds of value that have one type each.
template <typename T>
Encoded encode_as(const types::Type& type, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    if (type.kind == kBoolean) return types::encode_boolean(value);
  } else if constexpr (std::same_as<T, Blob>) {
    if (type.kind == kBlob) return value.bytes;
  } else if constexpr (std::same_as<T, Uuid>) {
    if (type.kind == kUuid || type.kind == kTimeuuid) return Bytes(value.bytes.begin(), value.bytes.end());
  } else if constexpr (std::same_as<T, Instant>) {
    if (type.kind == kTimestamp) return types::encode_bigint(value.time_since_epoch().count());
  } else if constexpr (std::same_as<T, TimeOfDay>) {
    if (type.kind == kTime) return types::encode_bigint(value.since_midnight.count());
  } else if constexpr (std::same_as<T, Duration>) {
    if (type.kind == kDuration) return types::encode_duration({value.months, value.days, value.nanoseconds});
  }
  return std::nullopt;
}

Result<Bytes> encode(const types::Type& type, const Value& value) {
  Encoded encoded = std::visit([&](const auto& held) { return encode_as(type, held); }, value.variant());
  if (!encoded) return invalid("{} cannot be given as {}", kind_name(value.variant()), types::to_cql(type));
  if (*encoded && type.is_native()) TRY(types::validate(type, **encoded));
  return *std::move(encoded);
}

}  // namespace

Result<> append_encoded(Bytes& out, const types::Type& type, const Value& value) {
  if (std::holds_alternative<Unset>(value.variant())) {
    append_big_endian<std::int32_t>(out, -2);
  } else if (value.is_null()) {
    append_value(out, std::nullopt);
  } else {
    append_value(out, TRY(encode(type, value)));
  }
  return {};
}

}  // namespace sibila::session
