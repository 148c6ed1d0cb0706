#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sibila::types {

/// The values are the native protocol's type ids, where it has one.
enum class TypeKind : std::uint16_t {
  kAscii = 0x01,
  kBigint,
  kBlob,
  kBoolean,
  kCounter,
  kDecimal,
  kDouble,
  kFloat,
  kInt,
  kTimestamp = 0x0B,
  kUuid,
  kText,
  kVarint,
  kTimeuuid,
  kInet,
  kDate,
  kTime,
  kSmallint,
  kTinyint,
  kDuration,
  kList = 0x20,
  kMap,
  kSet,
  kUser = 0x30,
  kTuple,
  kVector = 0x100,
};

struct Type;
using TypePtr = std::shared_ptr<const Type>;

/// A CQL type. Immutable; a value of it is its bytes as the native protocol carries them.
struct Type {
  TypeKind kind = TypeKind::kBlob;
  /// Set for collections and user types that are stored as one value. All that lies inside a composite
  /// type is frozen. Tuples and vectors always are.
  bool frozen = false;
  /// The element of a list, set or vector; the key and value of a map; the fields of a tuple or user type.
  std::vector<TypePtr> parts;
  std::size_t dimension = 0;  ///< Of a vector.
  std::string keyspace;       ///< Of a user type, like the next two.
  std::string name;
  std::vector<std::string> field_names;
  /// Of a vector whose element was written without frozen<>, and is shown so. It is frozen all the same.
  bool has_bare_element = false;

  bool is_native() const { return kind < TypeKind::kList; }
  bool is_collection() const { return kind >= TypeKind::kList && kind <= TypeKind::kSet; }
  bool is_vector_of_floats() const { return kind == TypeKind::kVector && parts[0]->kind == TypeKind::kFloat; }
  /// Whether each element or field is a cell of its own.
  bool is_multi_cell() const { return !frozen && (is_collection() || kind == TypeKind::kUser); }
  /// Whether this type or any inside it is of that kind.
  bool contains(TypeKind wanted) const;
  std::optional<std::size_t> find_field(std::string_view field) const;
};

/// Requires a native kind.
const TypePtr& native(TypeKind kind);
/// Takes a lower-case name; "varchar" gives text. Null for any other word.
TypePtr find_native(std::string_view name);

/// These freeze the types that they are given.
TypePtr list_of(const TypePtr& element, bool frozen);
TypePtr set_of(const TypePtr& element, bool frozen);
TypePtr map_of(const TypePtr& key, const TypePtr& value, bool frozen);
TypePtr tuple_of(std::vector<TypePtr> fields);
TypePtr vector_of(const TypePtr& element, std::size_t dimension);
TypePtr user_type(std::string keyspace, std::string name, std::vector<std::string> field_names,
                  std::vector<TypePtr> field_types, bool frozen);
TypePtr freeze(const TypePtr& type);

/// As Cassandra writes it in schemas and messages: `frozen<map<text, int>>`, user types by bare name.
std::string to_cql(const Type& type);

/// The same structure, frozen alike.
bool operator==(const Type& a, const Type& b);

/// How well a value of one type, or a literal, suits a place of another.
enum class Fit { kNone, kWeak, kExact };

/// kExact for equal types, frozen or not; kWeak where `given`'s bytes are valid as `wanted` and
/// Cassandra allows it (ascii as text, int as varint, timeuuid as uuid, anything as blob).
Fit fit(const Type& given, const Type& wanted);

}  // namespace sibila::types
