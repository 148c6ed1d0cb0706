#include <algorithm>

#include "base/text.h"
#include "types/big_number.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/uuid.h"
#include "types/value.h"
#include "types/vint.h"

namespace sibila::types {
namespace {

Result<> require_size(BytesView value, std::size_t size, bool may_be_empty, std::string_view expectation) {
  if (value.size() == size || (may_be_empty && value.empty())) return {};
  return invalid("{} ({})", expectation, value.size());
}

Result<> validate_collection(const Type& type, BytesView value) {
  const std::string_view noun = type.kind == TypeKind::kList  ? "list"
                                : type.kind == TypeKind::kSet ? "set"
                                                              : "map";
  ByteReader reader(value);
  auto left = reader.take_big_endian<std::int32_t>();
  for (; left > 0 && reader.ok(); --left) {
    for (const TypePtr& part : type.parts) {
      const auto element = reader.take_value();
      if (!reader.ok()) break;
      if (!element) return invalid("null is not supported inside collections");
      TRY(validate(*part, *element));
    }
  }
  if (!reader.ok() || left < 0) return invalid("Not enough bytes to read a {}", noun);
  if (!reader.at_end()) return invalid("Unexpected extraneous bytes after {} value", noun);
  return {};
}

Result<> validate_fields(const Type& type, BytesView value) {
  const bool is_user = type.kind == TypeKind::kUser;
  ByteReader reader(value);
  for (std::size_t i = 0; i < type.parts.size() && !reader.at_end(); ++i) {
    const bool has_size = reader.rest().size() >= sizeof(std::int32_t);
    const auto field = reader.take_value();
    if (!reader.ok()) {
      return invalid("Not enough bytes to read {}{}th {}", has_size ? "" : "size of ", i,
                     is_user ? "field " + type.field_names[i] : "component");
    }
    if (field) TRY(validate(*type.parts[i], *field));
  }
  if (!reader.at_end())
    return invalid("Invalid remaining data after end of {} value", is_user ? "UDT" : "tuple");
  return {};
}

Result<> validate_number_size(BytesView value) {
  if (value.size() <= kMaxNumberBytes) return {};
  return invalid("A number of {} bytes is longer than the maximum of {}", value.size(), kMaxNumberBytes);
}

Result<> validate_vector(const Type& type, BytesView value) {
  if (value.empty()) return invalid("Invalid empty vector value");
  const auto fixed = size_in_vector(*type.parts[0]);
  ByteReader reader(value);
  for (std::size_t i = 0; i < type.dimension; ++i) {
    const BytesView element = reader.take(fixed ? *fixed : take_vint(reader));
    if (!reader.ok()) return invalid("Not enough bytes to read a {}", to_cql(type));
    TRY(validate(*type.parts[0], element));
  }
  if (!reader.at_end()) {
    return invalid("Unexpected {} extraneous bytes after {} value", reader.rest().size(), to_cql(type));
  }
  return {};
}

}  // namespace

bool is_utf8(BytesView text) {
  if (is_ascii(text)) return true;
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i++]);
    if (lead < 0x80) continue;
    if (lead < 0xC2 || lead > 0xF4) return false;
    const std::size_t following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    if (text.size() - i < following) return false;
    std::uint32_t code = lead & (0x3FU >> following);
    for (std::size_t k = 0; k < following; ++k) {
      const auto next = static_cast<unsigned char>(text[i++]);
      if ((next & 0xC0) != 0x80) return false;
      code = code << 6 | (next & 0x3FU);
    }
    if ((following == 2 && code < 0x800) || (following == 3 && (code < 0x10000 || code > 0x10FFFF)))
      return false;
    if (code >= 0xD800 && code <= 0xDFFF) return false;
  }
  return true;
}

Result<> validate(const Type& type, BytesView value) {
  using enum TypeKind;
  switch (type.kind) {
    case kAscii:
      for (const char c : value) {
        const auto byte = static_cast<signed char>(c);
        if (byte < 0) return invalid("Invalid byte for ascii: {}", int{byte});
      }
      return {};
    case kText:
      if (!is_utf8(value)) return invalid("String didn't validate.");
      return {};
    case kBlob: return {};
    case kVarint: return validate_number_size(value);
    case kBigint:
    case kCounter: return require_size(value, 8, true, "Expected 8 or 0 byte long");
    case kBoolean: return require_size(value, 1, true, "Expected 1 or 0 byte value");
    case kDouble: return require_size(value, 8, true, "Expected 8 or 0 byte value for a double");
    case kFloat: return require_size(value, 4, true, "Expected 4 or 0 byte value for a float");
    case kInt: return require_size(value, 4, true, "Expected 4 or 0 byte int");
    case kSmallint: return require_size(value, 2, false, "Expected 2 bytes for a smallint");
    case kTinyint: return require_size(value, 1, false, "Expected 1 byte for a tinyint");
    case kTimestamp: return require_size(value, 8, true, "Expected 8 or 0 byte long for date");
    case kDate: return require_size(value, 4, false, "Expected 4 byte long for date");
    case kTime: return require_size(value, 8, false, "Expected 8 byte long for time");
    case kUuid: return require_size(value, kUuidSize, true, "UUID should be 16 or 0 bytes");
    case kTimeuuid:
      TRY(require_size(value, kUuidSize, true, "UUID should be 16 or 0 bytes"));
      if (!value.empty() && uuid_version(value) != 1) {
        // Cassandra shows the first digit, and not the version's.
        return invalid("Invalid version for TimeUUID type: 0x{}. It has version {}, and must have 1",
                       to_hex(value).front(), uuid_version(value));
      }
      return {};
    case kDecimal:
      if (!value.empty() && value.size() <= 4)
        return invalid("Expected 0 or at least 4 bytes ({})", value.size());
      return validate_number_size(value);
    case kInet:
      if (value.empty() || value.size() == 4 || value.size() == 16) return {};
      return invalid("Expected 4 or 16 byte inetaddress; got {}", to_hex(value.substr(0, 64)));
    case kDuration: TRY(decode_duration(value)); return {};
    case kList:
    case kSet:
    case kMap: return validate_collection(type, value);
    case kTuple:
    case kUser: return validate_fields(type, value);
    case kVector: return validate_vector(type, value);
  }
  return {};
}

}  // namespace sibila::types
