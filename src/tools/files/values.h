#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/result.h"
#include "tools/files/spelling.h"
#include "types/type.h"

/// Values to and from the text of a file. All that is written reads back the same, bar the sign and the
/// payload of a NaN.
namespace sibila::tools::files {

inline bool is_textual(const types::Type& type) {
  return type.kind == types::TypeKind::kText || type.kind == types::TypeKind::kAscii;
}
inline bool may_hold_text(const types::Type& type) {
  return is_textual(type) ||
         std::ranges::any_of(type.parts, [](const types::TypePtr& part) { return may_hold_text(*part); });
}
bool is_numeric(const types::Type& type);

/// A scalar is bare, and any other value is a CQL literal or JSON, inside which `null_text` is a null too.
/// `text` is UTF-8. An error quotes the part that is at fault.
Result<Bytes> read_value(const types::Type& type, std::string_view text, const Spelling& spelling,
                         std::string_view null_text);

/// As a field of CSV, before any quoting: the forms that cqlsh reads, where it reads any.
void append_as_text(std::string& out, const types::Type& type, BytesView value);
/// As SELECT JSON gives it, except that names are as they are, timestamps are ISO 8601, and NaN and the
/// infinities are strings.
void append_as_json(std::string& out, const types::Type& type, std::optional<BytesView> value);

}  // namespace sibila::tools::files
