#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "types/big_number.h"
#include "types/composite.h"
#include "types/constant.h"
#include "types/floating.h"
#include "types/json.h"
#include "types/json_tree.h"
#include "types/literal.h"
#include "types/value.h"

namespace sibila::types {
namespace {

using Json = JsonTree::Kind;

/// As Java prints what it has read: [1, a] and {a=1}.
std::string as_java_prints(const JsonTree& json) {
  if (json.kind == Json::kFloat) return format_floating(parse_double(json.text).value_or(NAN));
  if (json.kind < Json::kArray) return json.text;
  const bool is_array = json.kind == Json::kArray;
  std::vector<std::string> children;
  for (const JsonTree& child : json.children)
    children.push_back((is_array ? "" : child.key + "=") + as_java_prints(child));
  return is_array ? "[" + join(children) + "]" : "{" + join(children) + "}";
}

/// Names a value of the wrong kind as Cassandra does, by its Java class.
Failure unexpected_json(std::string_view expectation, const JsonTree& json) {
  std::string_view java_class;
  switch (json.kind) {
    case Json::kBoolean: java_class = "Boolean"; break;
    case Json::kInteger:
      java_class = parse_integer<std::int32_t>(json.text)   ? "Integer"
                   : parse_integer<std::int64_t>(json.text) ? "Long"
                                                            : "BigInteger";
      break;
    case Json::kFloat: java_class = "Double"; break;
    case Json::kArray: java_class = "ArrayList"; break;
    case Json::kObject: java_class = "LinkedHashMap"; break;
    default: java_class = "String";
  }
  return invalid("Expected {}, but got a {}: {}", expectation, java_class, as_java_prints(json));
}

/// Cassandra reads a number through a double, so 1.10 is 1.1. So do we, unless that would lose digits.
Result<Bytes> decimal_from_json(const Type& type, const JsonTree& json) {
  const Bytes exact = TRY(parse_scalar(type, json.text));
  if (json.kind != Json::kFloat) return exact;
  const auto through_double = parse_decimal(format_floating(parse_double(json.text).value_or(NAN)));
  return through_double && compare_decimals(*through_double, exact) == 0 ? *through_double : exact;
}

Result<Bytes> blob_from_json(const Type& type, const JsonTree& json) {
  const auto refusal = [&](std::string_view cause) {
    return invalid("Value '{}' is not a valid blob representation: {}", as_java_prints(json), cause);
  };
  if (json.kind != Json::kString) return refusal("it must be a string of 0x and pairs of hexadecimal digits");
  if (!json.text.starts_with("0x"))
    return refusal("String representation of blob is missing 0x prefix: " + json.text);
  Result<Bytes> bytes = parse_scalar(type, std::string_view(json.text).substr(2));
  if (!bytes) return refusal(bytes.error().message);
  return bytes;
}

Result<Bytes> scalar_from_json(const Type& type, const JsonTree& json, const Clock& clock) {
  using enum TypeKind;
  const bool is_string = json.kind == Json::kString;
  const bool is_integer = is_string || json.kind == Json::kInteger;
  const bool is_number = is_integer || json.kind == Json::kFloat;
  const auto require = [&](bool holds, std::string_view expectation) -> Result<Bytes> {
    if (!holds) return unexpected_json(expectation, json);
    return parse_constant(type, json.text, clock);
  };
  switch (type.kind) {
    case kAscii: return require(is_string, "an ascii string");
    case kText: return require(is_string, "a UTF-8 string");
    case kBoolean: return require(is_string || json.kind == Json::kBoolean, "a boolean value");
    case kTinyint: return require(is_number, "a byte value");
    case kSmallint: return require(is_number, "a short value");
    case kInt:
      return require(is_string || (is_integer && parse_integer<std::int32_t>(json.text)), "an int value");
    case kBigint:
    case kCounter:
      return require(is_string || (is_integer && parse_integer<std::int64_t>(json.text)), "a bigint value");
    case kFloat: return require(is_number, "a float value");
    case kDouble: return require(is_number, "a double value");
    case kTimestamp:
      return require(is_string || (is_integer && !parse_integer<std::int32_t>(json.text)),
                     "a long or a datestring representation of a timestamp value");
    case kDate: return require(is_string, "a string representation of a date value");
    case kTime: return require(is_string, "a string representation of a time value");
    case kDuration: return require(is_string, "a string representation of a duration");
    case kInet: return require(is_string, "a string representation of an inet value");
    case kUuid: return require(is_string, "a string representation of a uuid");
    case kTimeuuid: return require(is_string, "a string representation of a timeuuid");
    case kVarint:
      if (auto number = parse_scalar(type, json.text); number && is_integer && !number->empty())
        return number;
      return invalid("Value '{}' is not a valid representation of a varint value", as_java_prints(json));
    case kDecimal:
      if (auto number = decimal_from_json(type, json); number && is_number) return number;
      return invalid("Value '{}' is not a valid representation of a decimal value", as_java_prints(json));
    default: return blob_from_json(type, json);
  }
}

/// Of "", Cassandra makes an empty value even for these types, which have none. Drivers show it as null.
bool is_empty_for_null(const Type& type, const JsonTree& json) {
  using enum TypeKind;
  return json.kind == Json::kString && json.text.empty() &&
         (type.kind == kTinyint || type.kind == kSmallint || type.kind == kDuration);
}

Result<JsonTree> decode_json(std::string_view document) {
  auto tree = parse_json_tree(document);
  if (!tree) return invalid("Error decoding JSON string: {}", tree.error().message);
  return tree;
}

/// Reads one document.
class JsonValueReader {
 public:
  explicit JsonValueReader(const Clock& clock) : clock_(clock) {}

  Result<std::optional<Bytes>> read(const Type& type, std::string_view document);
  bool refused_a_duration() const { return refused_a_duration_; }

 private:
  Result<std::optional<Bytes>> nullable_from_json(const Type& type, const JsonTree& json);
  Result<Bytes> value_from_json(const Type& type, const JsonTree& json);
  Result<Bytes> sequence_from_json(const Type& type, const JsonTree& json);
  Result<Bytes> map_from_json(const Type& type, const JsonTree& json);
  Result<Bytes> tuple_from_json(const Type& type, const JsonTree& json);
  Result<Bytes> fields_from_json(const Type& type, const JsonTree& json);

  const Clock& clock_;
  bool refused_a_duration_ = false;
};

Result<std::optional<Bytes>> JsonValueReader::read(const Type& type, std::string_view document) {
  auto value = TRY(nullable_from_json(type, TRY(decode_json(document))));
  if (value) TRY(validate(type, *value));
  return value;
}

Result<std::optional<Bytes>> JsonValueReader::nullable_from_json(const Type& type, const JsonTree& json) {
  if (json.kind == Json::kNull || is_empty_for_null(type, json)) return std::nullopt;
  return TRY(value_from_json(type, json));
}

Result<Bytes> JsonValueReader::sequence_from_json(const Type& type, const JsonTree& json) {
  const bool is_set = type.kind == TypeKind::kSet;
  if (json.kind != Json::kArray)
    return unexpected_json(is_set ? "a list (representing a set)" : "a list", json);
  if (type.kind == TypeKind::kVector && json.children.size() != type.dimension) {
    return invalid("List had incorrect size: expected {} but given {}; {}", type.dimension,
                   json.children.size(), as_java_prints(json));
  }
  std::vector<Bytes> elements;
  for (const JsonTree& child : json.children) {
    if (child.kind == Json::kNull) return invalid("Invalid null element in {}", is_set ? "set" : "list");
    elements.push_back(TRY(value_from_json(*type.parts[0], child)));
  }
  std::vector<BytesView> views(elements.begin(), elements.end());
  if (is_set) return pack_set(*type.parts[0], std::move(views));
  return type.kind == TypeKind::kVector ? pack_vector(type, views) : pack_list(views);
}

Result<Bytes> JsonValueReader::map_from_json(const Type& type, const JsonTree& json) {
  if (json.kind != Json::kObject) return unexpected_json("a map", json);
  std::vector<std::pair<Bytes, Bytes>> owned;
  for (const JsonTree& child : json.children) {
    if (child.kind == Json::kNull) return invalid("Invalid null value in map");
    Bytes key = TRY(value_from_json(*type.parts[0], {.kind = Json::kString, .text = child.key}));
    owned.emplace_back(std::move(key), TRY(value_from_json(*type.parts[1], child)));
  }
  std::vector<MapEntry> entries;
  entries.reserve(owned.size());
  for (const auto& [key, value] : owned) entries.push_back({key, value});
  return pack_map(*type.parts[0], std::move(entries));
}

Result<Bytes> JsonValueReader::tuple_from_json(const Type& type, const JsonTree& json) {
  if (json.kind != Json::kArray) return unexpected_json("a list representation of a tuple", json);
  if (json.children.size() != type.parts.size()) {
    return invalid("Tuple {} (expected {}): {}",
                   json.children.size() > type.parts.size() ? "contains extra items" : "is missing items",
                   type.parts.size(), as_java_prints(json));
  }
  std::vector<std::optional<Bytes>> fields;
  for (const JsonTree& child : json.children)
    fields.push_back(TRY(nullable_from_json(*type.parts[fields.size()], child)));
  return pack_tuple(fields);
}

Result<Bytes> JsonValueReader::fields_from_json(const Type& type, const JsonTree& json) {
  if (json.kind != Json::kObject) return unexpected_json("a map", json);
  std::vector<std::optional<Bytes>> fields(type.parts.size());
  for (const JsonTree& child : json.children) {
    const std::string name = json_key_to_name(child.key);
    const auto field = type.find_field(name);
    if (!field) return invalid("Unknown field '{}' in value of user defined type {}", name, type.name);
    fields[*field] = TRY(nullable_from_json(*type.parts[*field], child));
  }
  return pack_tuple(fields);
}

Result<Bytes> JsonValueReader::value_from_json(const Type& type, const JsonTree& json) {
  if (type.is_native()) {
    Result<Bytes> value = scalar_from_json(type, json, clock_);
    refused_a_duration_ = !value && type.kind == TypeKind::kDuration && json.kind == Json::kString;
    return value;
  }
  // A composite value may come as a string that holds its JSON, as the keys of a map must.
  JsonTree inner;
  if (json.kind == Json::kString) inner = TRY(decode_json(json.text));
  const JsonTree& tree = json.kind == Json::kString ? inner : json;
  switch (type.kind) {
    case TypeKind::kMap: return map_from_json(type, tree);
    case TypeKind::kTuple: return tuple_from_json(type, tree);
    case TypeKind::kUser: return fields_from_json(type, tree);
    default: return sequence_from_json(type, tree);
  }
}

}  // namespace

Result<std::optional<Bytes>> from_json(const Type& type, std::string_view document,
                                       const JsonContext& context) {
  JsonValueReader reader(context.clock);
  auto value = reader.read(type, document);
  if (value || !context.reword || reader.refused_a_duration()) return value;
  return context.reword(value.error().message);
}

Result<std::vector<JsonMember>> split_json_object(std::string_view document) {
  const auto tree = parse_json_tree(document);
  if (tree && tree->kind == Json::kNull) return invalid("Got null for INSERT JSON values");
  if (!tree || tree->kind != Json::kObject) {
    return invalid("Could not decode JSON string as a map: {}. (String was: {})",
                   tree ? "it is not an object" : tree.error().message, document);
  }
  std::vector<JsonMember> members;
  std::map<std::string_view, std::size_t> places;
  for (const JsonTree& child : tree->children) {
    const auto [place, is_new] = places.emplace(child.key, members.size());
    if (is_new) members.push_back({.key = child.key});
    members[place->second].json = to_json(child);
  }
  return members;
}

std::string json_key_to_name(std::string_view key) {
  const bool quoted = key.size() > 1 && key.starts_with('"') && key.ends_with('"');
  return quoted ? std::string(key.substr(1, key.size() - 2)) : to_lower(key);
}

}  // namespace sibila::types
