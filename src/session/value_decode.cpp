#include <algorithm>

#include "session/value_codec.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::session {
namespace {

Value decode_scalar(const types::Type& type, BytesView bytes) {
  using enum types::TypeKind;
  switch (type.kind) {
    case kAscii:
    case kText: return bytes;
    case kBlob: return Blob{Bytes(bytes)};
    case kBoolean: return types::decode_boolean(bytes);
    case kFloat: return types::decode_float(bytes);
    case kDouble: return types::decode_double(bytes);
    case kDecimal:
    case kVarint: return Decimal{types::to_text(type, bytes)};
    case kInet: return types::to_text(type, bytes);
    case kTimestamp: return Instant(std::chrono::milliseconds(types::decode_integer(bytes)));
    case kDate: return Date(std::chrono::days(types::decode_date(bytes)));
    case kTime: return TimeOfDay{std::chrono::nanoseconds(types::decode_integer(bytes))};
    case kDuration: {
      const auto [months, days, nanoseconds] = *types::decode_duration(bytes);
      return Duration{months, days, nanoseconds};
    }
    case kUuid:
    case kTimeuuid: {
      Uuid uuid;
      std::ranges::copy(bytes, uuid.bytes.begin());
      return uuid;
    }
    default: return types::decode_integer(bytes);
  }
}

Result<Value> decode_composite(const types::Type& type, BytesView bytes) {
  ByteReader in(bytes);
  Value::List parts;
  const std::size_t count =
      type.is_collection() ? in.take_big_endian<std::uint32_t>() * type.parts.size() : type.parts.size();
  for (std::size_t i = 0; i < count && in.ok(); ++i) {
    const bool left_out = in.at_end() && !type.is_collection();
    parts.push_back(
        TRY(decode_value(*type.parts[i % type.parts.size()], left_out ? std::nullopt : in.take_value())));
  }
  if (!in.ok()) return fail(ErrorCode::kProtocol, "a value of {} is cut short", types::to_cql(type));
  Value::Map pairs;
  if (type.kind == types::TypeKind::kMap) {
    for (std::size_t i = 0; i < parts.size(); i += 2)
      pairs.emplace_back(std::move(parts[i]), std::move(parts[i + 1]));
  } else if (type.kind == types::TypeKind::kUser) {
    for (std::size_t i = 0; i < parts.size(); ++i)
      pairs.emplace_back(type.field_names[i], std::move(parts[i]));
  } else {
    return Value(std::move(parts));
  }
  return Value(std::move(pairs));
}

}  // namespace

Result<Value> decode_value(const types::Type& type, std::optional<BytesView> bytes) {
  if (!bytes || (bytes->empty() && (!type.is_native() || types::empty_is_meaningless(type)))) return Value();
  if (!type.is_native() && type.kind != types::TypeKind::kVector) return decode_composite(type, *bytes);
  TRY(types::validate(type, *bytes));
  if (type.is_native()) return decode_scalar(type, *bytes);
  Value::List elements;
  for (const BytesView element : types::split_vector(type, *bytes))
    elements.push_back(TRY(decode_value(*type.parts[0], element)));
  return Value(std::move(elements));
}

}  // namespace sibila::session
