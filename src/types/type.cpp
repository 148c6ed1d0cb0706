#include "types/type.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/result.h"
#include "base/text.h"

namespace sibila::types {
namespace {

using enum TypeKind;

/// By protocol id. Ids 0 and 10 name no type.
constexpr std::array<std::string_view, 22> kNativeNames = {
    "",      "ascii", "bigint", "blob",      "boolean", "counter", "decimal", "double",
    "float", "int",   "",       "timestamp", "uuid",    "text",    "varint",  "timeuuid",
    "inet",  "date",  "time",   "smallint",  "tinyint", "duration"};

TypePtr make_composite(Type type) {
  for (TypePtr& part : type.parts) part = freeze(part);
  return std::make_shared<const Type>(std::move(type));
}

std::string quote_type_name(const std::string& name) {
  const auto is_plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_'; };
  const bool bare = !name.empty() && name[0] >= 'a' && std::ranges::all_of(name, is_plain);
  return bare ? name : quote(name, '"');
}

std::string parts_to_cql(const Type& type) {
  std::vector<std::string> parts;
  parts.reserve(type.parts.size());
  for (const TypePtr& part : type.parts) parts.push_back(to_cql(*part));
  return join(parts);
}

std::string element_to_cql(const Type& vector) {
  Type element = *vector.parts[0];
  if (vector.has_bare_element && (element.is_collection() || element.kind == kUser)) element.frozen = false;
  return to_cql(element);
}

bool same_but_for_freezing(const Type& a, const Type& b) {
  return a.kind == b.kind && a.dimension == b.dimension && a.keyspace == b.keyspace && a.name == b.name &&
         a.field_names == b.field_names &&
         std::ranges::equal(a.parts, b.parts, [](const TypePtr& x, const TypePtr& y) { return *x == *y; });
}

/// Whether `given` also sorts as `wanted` does, which sets and map keys need.
bool sorts_alike(const Type& given, const Type& wanted) {
  if (given == wanted) return true;
  if (wanted.kind == kBlob) return given.kind == kAscii || given.kind == kText;
  return wanted.kind == kText && given.kind == kAscii;
}

bool reads_alike(const Type& given, const Type& wanted) {
  if (given == wanted) return true;
  const auto part_reads_alike = [&](std::size_t i) { return reads_alike(*given.parts[i], *wanted.parts[i]); };
  switch (wanted.kind) {
    case kBlob: return true;
    case kText: return given.kind == kAscii;
    case kUuid: return given.kind == kTimeuuid;
    case kBigint: return given.kind == kTimestamp;
    case kTimestamp:
    case kTime: return given.kind == kBigint;
    case kDate: return given.kind == kInt;
    case kVarint: return given.kind == kInt || given.kind == kBigint || given.kind == kTimestamp;
    case kList: return given.kind == kList && part_reads_alike(0);
    case kSet: return given.kind == kSet && sorts_alike(*given.parts[0], *wanted.parts[0]);
    case kMap:
      return given.kind == kMap && sorts_alike(*given.parts[0], *wanted.parts[0]) && part_reads_alike(1);
    case kTuple:
      if (given.kind != kTuple || given.parts.size() > wanted.parts.size()) return false;
      for (std::size_t i = 0; i < given.parts.size(); ++i) {
        if (!part_reads_alike(i)) return false;
      }
      return true;
    default: return false;
  }
}

}  // namespace

bool Type::contains(TypeKind wanted) const {
  return kind == wanted || std::ranges::any_of(parts, [&](const TypePtr& p) { return p->contains(wanted); });
}

std::optional<std::size_t> Type::find_field(std::string_view field) const {
  const auto found = std::ranges::find(field_names, field);
  if (found == field_names.end()) return std::nullopt;
  return found - field_names.begin();
}

const TypePtr& native(TypeKind kind) {
  static const auto all = [] {
    std::array<TypePtr, kNativeNames.size()> made;
    for (std::size_t id = 0; id < made.size(); ++id) {
      made[id] = std::make_shared<const Type>(Type{.kind = static_cast<TypeKind>(id)});
    }
    return made;
  }();
  SIBILA_CHECK(kind <= kDuration);
  return all[std::to_underlying(kind)];
}

TypePtr find_native(std::string_view name) {
  if (name == "varchar") return native(kText);
  const auto* found = std::ranges::find(kNativeNames, name);
  if (name.empty() || found == kNativeNames.end()) return nullptr;
  return native(static_cast<TypeKind>(found - kNativeNames.begin()));
}

TypePtr list_of(const TypePtr& element, bool frozen) {
  return make_composite({.kind = kList, .frozen = frozen, .parts = {element}});
}

TypePtr set_of(const TypePtr& element, bool frozen) {
  return make_composite({.kind = kSet, .frozen = frozen, .parts = {element}});
}

TypePtr map_of(const TypePtr& key, const TypePtr& value, bool frozen) {
  return make_composite({.kind = kMap, .frozen = frozen, .parts = {key, value}});
}

TypePtr tuple_of(std::vector<TypePtr> fields) {
  return make_composite({.kind = kTuple, .frozen = true, .parts = std::move(fields)});
}

TypePtr vector_of(const TypePtr& element, std::size_t dimension) {
  return make_composite({.kind = kVector, .frozen = true, .parts = {element}, .dimension = dimension});
}

TypePtr user_type(std::string keyspace, std::string name, std::vector<std::string> field_names,
                  std::vector<TypePtr> field_types, bool frozen) {
  return make_composite({.kind = kUser,
                         .frozen = frozen,
                         .parts = std::move(field_types),
                         .keyspace = std::move(keyspace),
                         .name = std::move(name),
                         .field_names = std::move(field_names)});
}

TypePtr freeze(const TypePtr& type) {
  if (!type->is_multi_cell()) return type;
  Type frozen = *type;
  frozen.frozen = true;
  return std::make_shared<const Type>(std::move(frozen));
}

std::string to_cql(const Type& type) {
  std::string inner;
  switch (type.kind) {
    case kList: inner = "list<" + parts_to_cql(type) + ">"; break;
    case kSet: inner = "set<" + parts_to_cql(type) + ">"; break;
    case kMap: inner = "map<" + parts_to_cql(type) + ">"; break;
    case kTuple: inner = "tuple<" + parts_to_cql(type) + ">"; break;
    case kUser: inner = quote_type_name(type.name); break;
    case kVector: return fmt::format("vector<{}, {}>", element_to_cql(type), type.dimension);
    default: return std::string(kNativeNames[std::to_underlying(type.kind)]);
  }
  return type.frozen ? "frozen<" + inner + ">" : inner;
}

bool operator==(const Type& a, const Type& b) {
  return &a == &b || (a.frozen == b.frozen && same_but_for_freezing(a, b));
}

Fit fit(const Type& given, const Type& wanted) {
  if (same_but_for_freezing(given, wanted)) return Fit::kExact;
  return reads_alike(given, wanted) ? Fit::kWeak : Fit::kNone;
}

}  // namespace sibila::types
