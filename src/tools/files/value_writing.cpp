#include <algorithm>
#include <utility>

#include "base/text.h"
#include "tools/files/values.h"
#include "types/composite.h"
#include "types/json.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/temporal.h"

namespace sibila::tools::files {
namespace {

using types::Type;
using types::TypeKind;

enum class Notation { kCql, kJson };

std::string spell_timestamp(std::int64_t milliseconds, Notation notation) {
  if (is_remote_timestamp(milliseconds)) return std::to_string(milliseconds);
  std::string text = types::format_timestamp(milliseconds, notation == Notation::kJson ? 'T' : ' ');
  // cqlsh's fallback for other spellings ignores a Z.
  if (notation == Notation::kCql) text.replace(text.size() - 1, 1, "+0000");
  return text;
}

std::string spell_scalar(const Type& type, BytesView value, Notation notation) {
  if (type.kind == TypeKind::kBlob) return "0x" + to_hex(value);
  if (value.empty()) return "";
  if (type.kind == TypeKind::kTimestamp) return spell_timestamp(types::decode_integer(value), notation);
  std::string text = types::to_text(type, value);
  return type.kind == TypeKind::kDuration && text.empty() ? "0s" : text;
}

bool needs_quotes(const Type& type, std::string_view text, Notation notation) {
  using enum TypeKind;
  if (text.empty()) return true;
  if (notation == Notation::kJson)
    return type.kind != kBoolean && !(is_numeric(type) && is_digit(text.back()));
  return is_textual(type) || type.kind == kTimestamp || type.kind == kDate || type.kind == kTime ||
         type.kind == kInet;
}

void append_nested(std::string& out, const Type& type, std::optional<BytesView> value, Notation notation);

void append_key(std::string& out, const Type& type, BytesView key, Notation notation) {
  std::string text;
  append_nested(text, type, key, notation);
  if (notation == Notation::kJson && !text.starts_with('"')) return types::append_json_string(out, text);
  out += text;
}

void append_field_name(std::string& out, std::string_view name, Notation notation) {
  if (notation == Notation::kJson) return types::append_json_string(out, name);
  const bool is_word =
      std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  out += is_word ? std::string(name) : quote(name, '\'');
}

void append_items(std::string& out, const Type& type, BytesView value, Notation notation) {
  using enum TypeKind;
  std::string_view separator;
  const auto next_item = [&]() -> std::string& { return out += std::exchange(separator, ", "); };
  if (type.kind == kMap) {
    for (const types::MapEntry& entry : types::split_map(value)) {
      append_key(next_item(), *type.parts[0], entry.key, notation);
      append_nested(out += ": ", *type.parts[1], entry.value, notation);
    }
  } else if (type.kind == kTuple || type.kind == kUser) {
    std::vector<types::FieldValue> fields = types::split_tuple(value);
    fields.resize(type.parts.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      // cqlsh would take the word null for a text.
      if (type.kind == kUser && notation == Notation::kCql && !fields[i]) continue;
      next_item();
      if (type.kind == kUser) append_field_name(out, type.field_names[i], notation);
      append_nested(out += type.kind == kUser ? ": " : "", *type.parts[i], fields[i], notation);
    }
  } else {
    for (const BytesView element :
         type.kind == kVector ? types::split_vector(type, value) : types::split_list(value))
      append_nested(next_item(), *type.parts[0], element, notation);
  }
}

std::string_view brackets_of(TypeKind kind, Notation notation) {
  if (kind == TypeKind::kMap || kind == TypeKind::kUser) return "{}";
  if (notation == Notation::kJson) return "[]";
  return kind == TypeKind::kSet ? "{}" : kind == TypeKind::kTuple ? "()" : "[]";
}

void append_nested(std::string& out, const Type& type, std::optional<BytesView> value, Notation notation) {
  if (!value) {
    out += "null";
  } else if (!type.is_native() && !value->empty()) {
    const std::string_view brackets = brackets_of(type.kind, notation);
    append_items(out += brackets[0], type, *value, notation);
    out += brackets[1];
  } else if (const std::string text = spell_scalar(type, *value, notation);
             !needs_quotes(type, text, notation)) {
    out += text;
  } else if (notation == Notation::kJson) {
    types::append_json_string(out, text);
  } else {
    out += quote(text, '\'');
  }
}

}  // namespace

void append_as_text(std::string& out, const Type& type, BytesView value) {
  if (!type.is_native() && !value.empty()) return append_nested(out, type, value, Notation::kCql);
  out += spell_scalar(type, value, Notation::kCql);
}

void append_as_json(std::string& out, const Type& type, std::optional<BytesView> value) {
  append_nested(out, type, value, Notation::kJson);
}

}  // namespace sibila::tools::files
