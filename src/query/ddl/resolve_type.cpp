#include <algorithm>

#include "cql/parser.h"
#include "cql/print.h"
#include "query/ddl/ddl.h"

namespace sibila::query::ddl {
namespace {

using types::TypeKind;
using types::TypePtr;
using Spelling = cql::TypeName::Kind;

/// User types inside user types can double a type's size at each level.
constexpr std::size_t kMaxTypeParts = 10'000;
constexpr std::size_t kMaxDimension = 65'535;

bool fits_in(const types::Type& type, int depth, std::size_t& parts_left) {
  if (depth > cql::kMaxNesting || parts_left-- == 0) return false;
  return std::ranges::all_of(type.parts,
                             [&](const TypePtr& part) { return fits_in(*part, depth + 1, parts_left); });
}

Result<TypePtr> find_user_type(const cql::QualifiedName& name, const schema::Keyspace& keyspace,
                               bool frozen) {
  if (!name.keyspace.empty() && name.keyspace != keyspace.name) {
    return invalid(
        "Statement on keyspace {} cannot refer to a user type in keyspace {}; user types can only be used in "
        "the "
        "keyspace they are defined in",
        keyspace.name, name.keyspace);
  }
  const auto found = keyspace.types.find(name.name);
  if (found == keyspace.types.end()) return invalid("Unknown type {}.{}", keyspace.name, name.name);
  const types::Type& type = *found->second;
  return frozen ? types::user_type(type.keyspace, type.name, type.field_names, type.parts, true)
                : found->second;
}

Result<> check_elements(const cql::TypeName& name, std::span<const TypePtr> parts) {
  for (const TypePtr& part : parts) {
    if (part->is_multi_cell()) {
      return invalid("Non-frozen {} are not allowed inside collections: {}",
                     part->is_collection() ? "collections" : "UDTs", cql::to_cql(name));
    }
    if (part->kind == TypeKind::kCounter)
      return invalid("Counters are not allowed inside collections: {}", cql::to_cql(name));
  }
  if (name.kind == Spelling::kList || parts[0]->kind != TypeKind::kDuration) return {};
  return invalid("Durations are not allowed {}: {}",
                 name.kind == Spelling::kSet ? "inside sets" : "as map keys", cql::to_cql(name));
}

Result<TypePtr> vector_type(const cql::TypeName& name, const TypePtr& element) {
  if (name.dimension == 0) return invalid("vectors may only have positive dimensions; given 0");
  if (name.dimension > kMaxDimension)
    return invalid("A vector may have at most {} dimensions", kMaxDimension);
  types::Type vector = *types::vector_of(element, name.dimension);
  vector.has_bare_element = !name.parts[0].frozen;
  return std::make_shared<const types::Type>(std::move(vector));
}

Result<TypePtr> resolve_within(const cql::TypeName& name, const schema::Keyspace& keyspace,
                               bool inside_frozen) {
  const bool frozen =
      inside_frozen || name.frozen || name.kind == Spelling::kTuple || name.kind == Spelling::kVector;
  std::vector<TypePtr> parts;
  for (const cql::TypeName& part : name.parts) {
    // A vector does not freeze what lies inside a collection that it holds.
    const bool must_say_frozen = name.kind == Spelling::kVector && part.kind != Spelling::kUser;
    parts.push_back(TRY(resolve_within(part, keyspace, frozen && !must_say_frozen)));
  }
  if (name.kind >= Spelling::kList && name.kind <= Spelling::kMap) TRY(check_elements(name, parts));
  if (std::ranges::count(parts, TypeKind::kCounter, &types::Type::kind) > 0) {
    return invalid("Counters are not allowed inside {}",
                   name.kind == Spelling::kTuple ? "tuples" : "vectors");
  }
  switch (name.kind) {
    case Spelling::kNative:
      if (!name.frozen) return types::find_native(name.name.name);
      return invalid("frozen<> is only allowed on collections, tuples, and user-defined types (got {})",
                     name.name.name);
    case Spelling::kUser: return find_user_type(name.name, keyspace, frozen);
    case Spelling::kList: return types::list_of(parts[0], frozen);
    case Spelling::kSet: return types::set_of(parts[0], frozen);
    case Spelling::kMap: return types::map_of(parts[0], parts[1], frozen);
    case Spelling::kTuple: return types::tuple_of(std::move(parts));
    case Spelling::kVector: return vector_type(name, parts[0]);
    case Spelling::kJavaClass: break;
  }
  return invalid("Sibila does not support types named by Java class");
}

}  // namespace

Result<> check_type_size(const types::Type& type) {
  std::size_t parts_left = kMaxTypeParts;
  if (fits_in(type, 0, parts_left)) return {};
  return invalid("A type may have at most {} parts, nested at most {} deep", kMaxTypeParts, cql::kMaxNesting);
}

Result<TypePtr> resolve_type(const cql::TypeName& name, const schema::Keyspace& keyspace) {
  const TypePtr type = TRY(resolve_within(name, keyspace, false));
  TRY(check_type_size(*type));
  return type;
}

Result<TypePtr> resolve_column_type(const cql::TypeName& name, const schema::Keyspace& keyspace,
                                    std::string_view added_column) {
  const TypePtr type = TRY(resolve_type(name, keyspace));
  if (std::ranges::none_of(type->parts, &types::Type::is_multi_cell)) return type;
  return invalid("Non-frozen UDTs with nested non-frozen collections are not supported{}{}",
                 added_column.empty() ? "" : " for column ", added_column);
}

}  // namespace sibila::query::ddl
