#include "protocol/type_codec.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.h"
#include "protocol/notation.h"

namespace sibila::protocol {
namespace {

using types::Type;
using types::TypeKind;
using types::TypePtr;

constexpr std::uint16_t kCustomTypeId = 0;
constexpr int kMaxTypeDepth = 256;
constexpr std::string_view kMarshalPackage = "org.apache.cassandra.db.marshal.";

struct JavaClass {
  TypeKind kind;
  std::string_view name;
};

constexpr auto kJavaClasses = std::to_array<JavaClass>({
    {TypeKind::kAscii, "AsciiType"},
    {TypeKind::kBigint, "LongType"},
    {TypeKind::kBlob, "BytesType"},
    {TypeKind::kBoolean, "BooleanType"},
    {TypeKind::kCounter, "CounterColumnType"},
    {TypeKind::kDecimal, "DecimalType"},
    {TypeKind::kDouble, "DoubleType"},
    {TypeKind::kFloat, "FloatType"},
    {TypeKind::kInt, "Int32Type"},
    {TypeKind::kTimestamp, "TimestampType"},
    {TypeKind::kUuid, "UUIDType"},
    {TypeKind::kText, "UTF8Type"},
    {TypeKind::kVarint, "IntegerType"},
    {TypeKind::kTimeuuid, "TimeUUIDType"},
    {TypeKind::kTimeuuid, "LegacyTimeUUIDType"},
    {TypeKind::kInet, "InetAddressType"},
    {TypeKind::kDate, "SimpleDateType"},
    {TypeKind::kTime, "TimeType"},
    {TypeKind::kSmallint, "ShortType"},
    {TypeKind::kTinyint, "ByteType"},
    {TypeKind::kDuration, "DurationType"},
    {TypeKind::kList, "ListType"},
    {TypeKind::kMap, "MapType"},
    {TypeKind::kSet, "SetType"},
    {TypeKind::kUser, "UserType"},
    {TypeKind::kTuple, "TupleType"},
    {TypeKind::kVector, "VectorType"},
});

std::string class_name(const Type& type) {
  std::string name(kMarshalPackage);
  name += std::ranges::find(kJavaClasses, type.kind, &JavaClass::kind)->name;
  if (type.is_native()) return name;
  if (type.kind == TypeKind::kVector) {
    return fmt::format("{}({} , {})", name, class_name(*type.parts[0]), type.dimension);
  }
  const bool user = type.kind == TypeKind::kUser;
  std::vector<std::string> parts;
  if (user) parts = {type.keyspace, to_hex(type.name)};
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    parts.push_back((user ? to_hex(type.field_names[i]) + ":" : "") + class_name(*type.parts[i]));
  }
  return fmt::format("{}({})", name, join(parts, ","));
}

/// Null unless `parts` has the types that such a composite needs.
TypePtr compose(TypeKind kind, std::vector<TypePtr> parts) {
  if (kind == TypeKind::kTuple) return types::tuple_of(std::move(parts));
  if (parts.size() != (kind == TypeKind::kMap ? 2 : 1)) return nullptr;
  if (kind == TypeKind::kMap) return types::map_of(parts[0], parts[1], false);
  return kind == TypeKind::kSet ? types::set_of(parts[0], false) : types::list_of(parts[0], false);
}

class ClassNameReader {
 public:
  explicit ClassNameReader(std::string_view text) : rest_(text) {}

  /// Null for a class that is unknown or malformed.
  TypePtr type(int depth) {
    std::string_view name = word();
    if (depth > kMaxTypeDepth || !name.starts_with(kMarshalPackage)) return nullptr;
    name.remove_prefix(kMarshalPackage.size());
    if (name == "FrozenType" || name == "ReversedType") {
      const TypePtr inner = accept('(') ? type(depth + 1) : nullptr;
      return accept(')') ? inner : nullptr;
    }
    const auto* found = std::ranges::find(kJavaClasses, name, &JavaClass::name);
    if (found == kJavaClasses.end()) return nullptr;
    if (found->kind < TypeKind::kList) return types::native(found->kind);
    const TypePtr composite = accept('(') ? arguments(found->kind, depth + 1) : nullptr;
    return accept(')') ? composite : nullptr;
  }

 private:
  TypePtr arguments(TypeKind kind, int depth) {
    if (kind == TypeKind::kUser) return user_type(depth);
    if (kind == TypeKind::kVector) {
      const TypePtr element = type(depth);
      const auto dimension = accept(',') ? parse_integer<std::uint16_t>(word()) : std::nullopt;
      return element && dimension > 0 ? types::vector_of(element, *dimension) : nullptr;
    }
    std::vector<TypePtr> parts;
    do {
      if (!parts.emplace_back(type(depth))) return nullptr;
    } while (accept(','));
    return compose(kind, std::move(parts));
  }

  TypePtr user_type(int depth) {
    const std::string keyspace(word());
    accept(',');
    const std::string name = from_hex(word()).value_or("");
    std::vector<std::string> fields;
    std::vector<TypePtr> parts;
    while (accept(',')) {
      fields.push_back(from_hex(word()).value_or(""));
      if (!accept(':') || !parts.emplace_back(type(depth))) return nullptr;
    }
    return types::user_type(keyspace, name, std::move(fields), std::move(parts), true);
  }

  std::string_view word() {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of("(),:"));
    rest_.remove_prefix(taken.size());
    return trim(taken);
  }

  bool accept(char mark) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
};

bool has_type_id(TypeKind kind, int version) {
  if (kind == TypeKind::kDuration) return version >= 5;
  if (kind >= TypeKind::kDate && kind <= TypeKind::kTinyint) return version >= 4;
  return kind != TypeKind::kVector;
}

TypePtr take_nested_type(ByteReader& in, int depth) {
  const TypePtr& blob = types::native(TypeKind::kBlob);
  const std::uint16_t id = take_short(in);
  if (id == kCustomTypeId) {
    const TypePtr named = ClassNameReader(take_string(in)).type(depth);
    return named ? named : blob;
  }
  const auto kind = static_cast<TypeKind>(id);
  if (depth > kMaxTypeDepth || !has_type_id(kind, 5) ||
      std::ranges::find(kJavaClasses, kind, &JavaClass::kind) == kJavaClasses.end()) {
    in.mark_failed();
    return blob;
  }
  if (kind < TypeKind::kList) return types::native(kind);
  const bool user = kind == TypeKind::kUser;
  const std::string keyspace(user ? take_string(in) : "");
  const std::string name(user ? take_string(in) : "");
  int left = kind == TypeKind::kMap ? 2 : 1;
  if (user || kind == TypeKind::kTuple) left = take_short(in);
  std::vector<std::string> fields;
  std::vector<TypePtr> parts;
  for (; left > 0 && in.ok(); --left) {
    if (user) fields.emplace_back(take_string(in));
    parts.push_back(take_nested_type(in, depth + 1));
  }
  if (!in.ok()) return blob;
  if (user) return types::user_type(keyspace, name, std::move(fields), std::move(parts), false);
  return compose(kind, std::move(parts));
}

}  // namespace

void append_type(Bytes& out, const Type& type, int version) {
  if (!has_type_id(type.kind, version)) {
    append_short(out, kCustomTypeId);
    return append_string(out, class_name(type));
  }
  append_short(out, static_cast<std::size_t>(type.kind));
  const bool user = type.kind == TypeKind::kUser;
  if (user) {
    append_string(out, type.keyspace);
    append_string(out, type.name);
  }
  if (user || type.kind == TypeKind::kTuple) append_short(out, type.parts.size());
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    if (user) append_string(out, type.field_names[i]);
    append_type(out, *type.parts[i], version);
  }
}

TypePtr take_type(ByteReader& in) {
  return take_nested_type(in, 0);
}

}  // namespace sibila::protocol
