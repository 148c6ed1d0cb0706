#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"
#include "types/type.h"

/// Values to and from text. Values to print must be valid.
namespace sibila::types {

/// The value of a native type that a CQL constant spells, or kInvalid in Cassandra's words.
/// `text` has no quotes, and a blob no "0x". Empty text is the empty value where the type has one.
/// Whether that kind of constant suits the type (a string for an int, say) is the caller's to check.
/// A timestamp without a zone is in UTC.
Result<Bytes> parse_scalar(const Type& type, std::string_view text);

/// CQL that reads back as the value: 'it''s', 0xcafe, {1: 'a'}, null.
std::string to_literal(const Type& type, std::optional<BytesView> value);

/// A scalar without quotes, as CAST(... AS text) gives it and parse_scalar() reads it: 1.0E10,
/// 2021-03-04T05:06:07.000Z, cafe for a blob. The empty value is empty text. Any other type is its literal.
std::string to_text(const Type& type, BytesView value);

}  // namespace sibila::types
