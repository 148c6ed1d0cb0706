#include "types/literal.h"

#include <arpa/inet.h>

#include "base/text.h"
#include "types/big_number.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/floating.h"
#include "types/scalar.h"
#include "types/temporal.h"
#include "types/uuid.h"
#include "types/value.h"

namespace sibila::types {
namespace {

template <typename T>
Result<Bytes> parse_whole(std::string_view text, std::string_view java_name) {
  if (const auto number = parse_integer<T>(text)) return big_endian(*number);
  return invalid("Unable to make {} from '{}'", java_name, text);
}

/// Numeric addresses only: a statement never makes the server look a name up.
Result<Bytes> parse_inet(std::string_view text) {
  const std::string address(text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2)
                                                                         : text);
  if (!address.contains('\0')) {
    Bytes bytes(16, '\0');
    if (inet_pton(AF_INET, address.c_str(), bytes.data()) == 1) return bytes.substr(0, 4);
    if (inet_pton(AF_INET6, address.c_str(), bytes.data()) == 1) {
      return bytes.starts_with(Bytes(10, '\0') + "\xFF\xFF") ? bytes.substr(12) : bytes;
    }
  }
  return invalid("Unable to make inet address from '{}'", text);
}

/// Java writes all eight groups of an IPv6 address.
std::string format_inet(BytesView value) {
  const bool is_v4 = value.size() == 4;
  std::vector<std::string> groups;
  for (ByteReader reader(value); !reader.at_end();) {
    groups.push_back(is_v4 ? std::to_string(reader.take_byte())
                           : fmt::format("{:x}", reader.take_big_endian<std::uint16_t>()));
  }
  return join(groups, is_v4 ? "." : ":");
}

std::string composite_to_literal(const Type& type, BytesView value) {
  using enum TypeKind;
  std::vector<std::string> parts;
  if (type.kind == kMap) {
    for (const auto& [key, mapped] : split_map(value)) {
      parts.push_back(to_literal(*type.parts[0], key) + ": " + to_literal(*type.parts[1], mapped));
    }
  } else if (type.kind == kTuple || type.kind == kUser) {
    for (const FieldValue field : split_tuple(value)) {
      const std::size_t i = parts.size();
      std::string label;
      if (type.kind == kUser) {
        const std::string& name = type.field_names[i];
        label = (name == to_lower(name) && !name.contains(' ') ? name : quote(name, '"')) + ": ";
      }
      parts.push_back(label + to_literal(*type.parts[i], field));
    }
  } else {
    for (const BytesView element : type.kind == kVector ? split_vector(type, value) : split_list(value)) {
      parts.push_back(to_literal(*type.parts[0], element));
    }
  }
  const std::string_view marks = type.kind == kTuple                          ? "()"
                                 : type.kind == kList || type.kind == kVector ? "[]"
                                                                              : "{}";
  return marks[0] + join(parts) + marks[1];
}

}  // namespace

Result<Bytes> parse_scalar(const Type& type, std::string_view text) {
  using enum TypeKind;
  if (text.empty() && type.kind != kDate && type.kind != kTime) {
    TRY(validate(type, text));
    return Bytes();
  }
  switch (type.kind) {
    case kAscii:
      if (is_ascii(text)) return Bytes(text);
      return invalid("Invalid ASCII character in string literal: {}", text);
    case kText: return Bytes(text);
    case kBlob:
      if (auto bytes = from_hex(text)) return *std::move(bytes);
      return invalid("cannot parse '{}' as hex bytes", text);
    case kBoolean:
      if (equals_ignoring_case(text, "true")) return encode_boolean(true);
      if (equals_ignoring_case(text, "false")) return encode_boolean(false);
      return invalid("Unable to make boolean from '{}'", text);
    case kTinyint: return parse_whole<std::int8_t>(text, "byte");
    case kSmallint: return parse_whole<std::int16_t>(text, "short");
    case kInt: return parse_whole<std::int32_t>(text, "int");
    case kBigint:
    case kCounter: return parse_whole<std::int64_t>(text, "long");
    case kVarint:
      if (auto number = parse_varint(text)) return *std::move(number);
      return invalid("unable to make int from '{}'", text);
    case kDecimal:
      if (auto number = parse_decimal(text)) return *std::move(number);
      return invalid("unable to make BigDecimal from '{}'", text);
    case kFloat:
      if (const auto number = parse_float(text)) return encode_float(*number);
      return invalid("Unable to make float from '{}'", text);
    case kDouble:
      if (const auto number = parse_double(text)) return encode_double(*number);
      return invalid("Unable to make double from '{}'", text);
    case kTimestamp: return encode_bigint(TRY(parse_timestamp(text)));
    case kDate: return encode_date(TRY(parse_date(text)));
    case kTime: return encode_bigint(TRY(parse_time(text)));
    case kDuration: return encode_duration(TRY(parse_duration(text)));
    case kInet: return parse_inet(text);
    case kUuid:
      if (auto uuid = parse_uuid(text)) return *std::move(uuid);
      return invalid("Unable to make UUID from '{}'", text);
    case kTimeuuid: {
      auto uuid = parse_uuid(text);
      if (!uuid) return invalid("Unknown timeuuid representation: {}", text);
      if (uuid_version(*uuid) != 1) return invalid("TimeUUID supports only version 1 UUIDs");
      return *std::move(uuid);
    }
    default: return invalid("A constant cannot be of type {}", to_cql(type));
  }
}

std::string to_text(const Type& type, BytesView value) {
  using enum TypeKind;
  if (value.empty()) return {};
  switch (type.kind) {
    case kAscii:
    case kText: return std::string(value);
    case kBlob: return to_hex(value);
    case kBoolean: return decode_boolean(value) ? "true" : "false";
    case kTinyint:
    case kSmallint:
    case kInt:
    case kBigint:
    case kCounter: return std::to_string(decode_integer(value));
    case kVarint: return format_varint(value);
    case kDecimal: return format_decimal(value);
    case kFloat: return format_floating(decode_float(value));
    case kDouble: return format_floating(decode_double(value));
    case kTimestamp: return format_timestamp(decode_integer(value));
    case kDate: return format_date(decode_date(value));
    case kTime: return format_time(decode_integer(value));
    case kDuration: return format_duration(decode_duration(value).value_or(Duration()));
    case kInet: return format_inet(value);
    case kUuid:
    case kTimeuuid: return format_uuid(value);
    default: return composite_to_literal(type, value);
  }
}

std::string to_literal(const Type& type, std::optional<BytesView> value) {
  using enum TypeKind;
  if (!value) return "null";
  switch (type.kind) {
    case kBlob: return "0x" + to_hex(*value);
    case kAscii:
    case kText:
    case kInet:
    case kTimestamp:
    case kDate:
    case kTime: return quote(to_text(type, *value), '\'');
    default:
      if (!value->empty()) return to_text(type, *value);
      return type.is_native() ? fmt::format("blob_as_{}(0x)", to_cql(type)) : "null";
  }
}

}  // namespace sibila::types
