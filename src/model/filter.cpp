#include "model/filter.h"

#include <algorithm>

#include "types/composite.h"
#include "types/value.h"

namespace sibila::model {
namespace {

using Kind = Predicate::Kind;

bool equal_values(const types::Type& type, BytesView a, BytesView b) {
  return types::compare(type, a, b) == 0;
}

bool collection_holds(const Predicate& predicate, const types::Type& type, BytesView collection) {
  const auto is_wanted = [&](const types::Type& part, BytesView value, BytesView wanted) {
    if (predicate.analysis.changes_text()) return predicate.analysis.apply(value) == wanted;
    return equal_values(part, value, wanted);
  };
  const BytesView first = predicate.values.front();
  if (type.kind != types::TypeKind::kMap) {
    return std::ranges::any_of(types::split_list(collection),
                               [&](BytesView element) { return is_wanted(*type.parts[0], element, first); });
  }
  return std::ranges::any_of(types::split_map(collection), [&](const types::MapEntry& entry) {
    if (predicate.kind != Kind::kContains && !is_wanted(*type.parts[0], entry.key, first)) return false;
    return predicate.kind == Kind::kContainsKey ||
           is_wanted(*type.parts[1], entry.value, predicate.values.back());
  });
}

/// Out of line, so that the comparisons stay small enough to be inlined into matches().
[[gnu::noinline]] bool holds_slowly(const Predicate& predicate, BytesView value) {
  const types::Type& type = *predicate.column->type;
  if (predicate.kind < Kind::kIn) return predicate.analysis.apply(value) == predicate.values.front();
  if (predicate.kind != Kind::kIn) return collection_holds(predicate, type, value);
  return std::ranges::any_of(predicate.values, [&](BytesView one) { return equal_values(type, value, one); });
}

}  // namespace

bool holds(const Predicate& predicate, BytesView value) {
  if (predicate.kind >= Kind::kIn || predicate.analysis.changes_text()) return holds_slowly(predicate, value);
  const int order = types::compare(*predicate.column->type, value, predicate.values.front());
  switch (predicate.kind) {
    case Kind::kLt: return order < 0;
    case Kind::kLte: return order <= 0;
    case Kind::kGt: return order > 0;
    case Kind::kGte: return order >= 0;
    default: return order == 0;
  }
}

bool matches(const schema::Table& table, std::span<const Predicate> filter, const RowView& row) {
  Bytes buffer;
  for (const Predicate& predicate : filter) {
    const auto value = value_of(table, *predicate.column, row, buffer);
    if (!value || !holds(predicate, *value)) return false;
  }
  return true;
}

bool serves(const schema::Index& index, const Predicate& predicate) {
  if (index.column != predicate.column->id || index.similarity || index.analysis != predicate.analysis)
    return false;
  switch (predicate.kind) {
    case Kind::kIn: return false;
    case Kind::kContains: return index.target == schema::IndexTarget::kValues;
    case Kind::kContainsKey: return index.target == schema::IndexTarget::kKeys;
    case Kind::kEntry: return index.target == schema::IndexTarget::kEntries;
    default: return index.target == schema::IndexTarget::kValue;
  }
}

}  // namespace sibila::model
