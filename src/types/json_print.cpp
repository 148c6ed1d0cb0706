#include <cmath>
#include <utility>

#include "base/text.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/json.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/temporal.h"

namespace sibila::types {
namespace {

void append_json_array(std::string& out, const Type& type, BytesView value) {
  std::vector<FieldValue> items;
  if (type.kind == TypeKind::kVector) {
    for (const BytesView element : split_vector(type, value)) items.emplace_back(element);
  } else {
    items = split_tuple(type.is_collection() ? value.substr(sizeof(std::int32_t)) : value);
  }
  if (type.kind == TypeKind::kTuple) items.resize(type.parts.size());
  out += '[';
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += ", ";
    append_json(out, *type.parts[i % type.parts.size()], items[i]);
  }
  out += ']';
}

void append_json_map(std::string& out, const Type& type, BytesView value) {
  out += '{';
  std::string_view separator;
  for (const MapEntry& entry : split_map(value)) {
    out += std::exchange(separator, ", ");
    std::string key;
    append_json(key, *type.parts[0], entry.key);
    if (key.starts_with('"')) {
      out += key;
    } else {
      append_json_string(out, key);
    }
    out += ": ";
    append_json(out, *type.parts[1], entry.value);
  }
  out += '}';
}

void append_json_fields(std::string& out, const Type& type, BytesView value) {
  auto fields = split_tuple(value);
  fields.resize(type.parts.size());
  out += '{';
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i > 0) out += ", ";
    append_json_string(out, name_to_json_key(type.field_names[i]));
    out += ": ";
    append_json(out, *type.parts[i], fields[i]);
  }
  out += '}';
}

}  // namespace

std::string name_to_json_key(std::string_view name) {
  return name == to_lower(name) ? std::string(name) : fmt::format("\"{}\"", name);
}

void append_json_string(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kEscapes = "\"\\bfnrt";
  out += '"';
  for (const char c : text) {
    if (const std::size_t known = kEscaped.find(c); known != std::string_view::npos) {
      out += {'\\', kEscapes[known]};
    } else if (static_cast<unsigned char>(c) < 0x20) {
      out += fmt::format("\\u{:04X}", int{c});
    } else {
      out += c;
    }
  }
  out += '"';
}

void append_json(std::string& out, const Type& type, std::optional<BytesView> value) {
  using enum TypeKind;
  if (!value) {
    out += "null";
    return;
  }
  if (type.kind == kBlob) return append_json_string(out, "0x" + to_hex(*value));
  if (value->empty()) return append_json_string(out, "");
  switch (type.kind) {
    case kFloat:
    case kDouble:
      out += std::isfinite(type.kind == kFloat ? decode_float(*value) : decode_double(*value))
                 ? to_text(type, *value)
                 : "null";
      return;
    case kBoolean:
    case kTinyint:
    case kSmallint:
    case kInt:
    case kBigint:
    case kCounter:
    case kVarint:
    case kDecimal: out += to_text(type, *value); return;
    case kDuration:
      return append_json_string(out, decode_duration(*value) == Duration() ? "" : to_text(type, *value));
    case kTimestamp: return append_json_string(out, format_timestamp(decode_integer(*value), ' '));
    case kList:
    case kSet:
    case kTuple:
    case kVector: return append_json_array(out, type, *value);
    case kMap: return append_json_map(out, type, *value);
    case kUser: return append_json_fields(out, type, *value);
    default: return append_json_string(out, to_text(type, *value));
  }
}

}  // namespace sibila::types
