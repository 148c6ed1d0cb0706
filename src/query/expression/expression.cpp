#include "query/expression/expression.h"

#include <algorithm>
#include <utility>

#include "query/expression/cell_property.h"
#include "types/composite.h"
#include "types/value.h"

namespace sibila::query {
namespace {

using types::TypeKind;

Result<Value> marker_value(const Expression& marker, const Scope& scope) {
  const protocol::BoundValue& value = scope.values[marker.index];
  if (value.state == protocol::BoundValue::State::kNull) return std::nullopt;
  if (value.state == protocol::BoundValue::State::kUnset) {
    return invalid("Invalid unset value for column {}", marker.name);
  }
  TRY(types::validate(*marker.type, value.bytes));
  return types::needs_normalizing(*marker.type) ? types::normalize(*marker.type, value.bytes)
                                                : Bytes(value.bytes);
}

Result<Value> collection_value(const Expression& expression, const Scope& scope) {
  const std::vector<Value> parts = TRY(evaluate_all(expression.parts, scope));
  const types::Type& type = *expression.type;
  if (type.kind == TypeKind::kList && scope.table != nullptr) {
    types::CollectionBuilder list;
    for (const Value& part : parts) list.add(part);
    return std::move(list).finish();
  }
  std::vector<BytesView> views;
  for (const Value& part : parts) {
    if (!part && type.kind == TypeKind::kVector) return invalid("null is not supported inside vectors");
    if (!part) return invalid("null is not supported inside collections");
    views.emplace_back(*part);
  }
  if (type.kind == TypeKind::kList) return types::pack_list(views);
  if (type.kind == TypeKind::kSet) return types::pack_set(*type.parts[0], std::move(views));
  if (type.kind == TypeKind::kVector) {
    Bytes vector = types::pack_vector(type, views);
    TRY(types::validate(type, vector));
    return vector;
  }
  std::vector<types::MapEntry> entries;
  for (std::size_t i = 0; i < views.size(); i += 2) entries.push_back({views[i], views[i + 1]});
  return types::pack_map(*type.parts[0], std::move(entries));
}

Result<Value> tuple_value(const Expression& tuple, const Scope& scope) {
  const types::Type& type = *tuple.type;
  for (std::size_t i = 0; i < tuple.parts.size(); ++i) {
    if (!is_unset(tuple.parts[i], scope)) continue;
    if (type.kind == TypeKind::kTuple) return invalid("Invalid unset value for tuple field number {}", i);
    return invalid("Invalid unset value for field '{}' of user defined type {}", type.field_names[i],
                   type.name);
  }
  return types::pack_tuple(TRY(evaluate_all(tuple.parts, scope)));
}

Result<Value> call_value(const Expression& call, const Scope& scope) {
  for (const Expression& argument : call.parts) {
    if (is_unset(argument, scope)) {
      return invalid("Invalid unset value for argument in call to function {}", call.function->name);
    }
  }
  return call.function->call(TRY(evaluate_all(call.parts, scope)), scope.context);
}

Result<Value> element_value(const Expression& selection, const Scope& scope) {
  if (is_unset(selection.parts[1], scope))
    return invalid("Invalid unset value for element selection on {}", selection.parts[0].name);
  const Value key = TRY(evaluate(selection.parts[1], scope));
  if (!key) return invalid("Invalid null value for element selection on {}", selection.parts[0].name);
  const Value whole = TRY(evaluate(selection.parts[0], scope));
  if (!whole) return std::nullopt;
  const types::Type& type = *selection.parts[0].type;
  const auto is_key = [&](BytesView element) { return types::compare(*type.parts[0], element, *key) == 0; };
  if (type.kind == TypeKind::kSet) {
    const auto elements = types::split_list(*whole);
    const auto found = std::ranges::find_if(elements, is_key);
    return found == elements.end() ? Value() : Value(*found);
  }
  const auto entries = types::split_map(*whole);
  const auto found = std::ranges::find_if(entries, is_key, &types::MapEntry::key);
  return found == entries.end() ? Value() : Value(found->value);
}

Result<Value> slice_value(const Expression& selection, const Scope& scope) {
  const ElementRange range = TRY(selected_range(selection, scope));
  const Value whole = TRY(evaluate(selection.parts[0], scope));
  if (!whole) return std::nullopt;
  const types::Type& type = *selection.parts[0].type;
  types::CollectionBuilder slice;
  if (type.kind == TypeKind::kSet) {
    for (const BytesView element : types::split_list(*whole)) {
      if (range.contains(element)) slice.add(element);
    }
  } else {
    for (const auto& [key, value] : types::split_map(*whole)) {
      if (range.contains(key)) slice.add(key, value);
    }
  }
  if (slice.empty() && type.is_multi_cell()) return std::nullopt;
  return std::move(slice).finish();
}

}  // namespace

std::vector<const schema::Column*> Expression::columns() const {
  std::vector<const schema::Column*> found;
  walk([&](const Expression& part) {
    if (part.column != nullptr && std::ranges::count(found, part.column) == 0) found.push_back(part.column);
  });
  return found;
}

bool is_unset(const Expression& expression, const Scope& scope) {
  return expression.kind == Expression::Kind::kMarker &&
         scope.values[expression.index].state == protocol::BoundValue::State::kUnset;
}

Result<Value> evaluate(const Expression& expression, const Scope& scope) {
  using Kind = Expression::Kind;
  switch (expression.kind) {
    case Kind::kConstant: return expression.constant;
    case Kind::kMarker: return marker_value(expression, scope);
    case Kind::kList:
    case Kind::kSet:
    case Kind::kMap:
    case Kind::kVector: return collection_value(expression, scope);
    case Kind::kTuple: return tuple_value(expression, scope);
    case Kind::kCall: return call_value(expression, scope);
    case Kind::kColumn: {
      if (scope.row == nullptr) return std::nullopt;
      Bytes buffer;
      return Value(model::value_of(*scope.table, *expression.column, *scope.row, buffer));
    }
    case Kind::kField: {
      const Value whole = TRY(evaluate(expression.parts[0], scope));
      return whole ? Value(types::tuple_field(*whole, expression.index)) : Value();
    }
    case Kind::kElement: return element_value(expression, scope);
    case Kind::kSlice: return slice_value(expression, scope);
    case Kind::kWriteTime:
    case Kind::kMaxWriteTime:
    case Kind::kTtl: return cell_property(expression, scope);
    case Kind::kAggregate: return scope.aggregates[expression.index];
  }
  std::unreachable();
}

Result<ValueView> evaluate(const Expression& expression, const Scope& scope, Scratch& scratch) {
  if (expression.kind == Expression::Kind::kConstant) return expression.constant;
  if (expression.kind == Expression::Kind::kMarker && !types::needs_normalizing(*expression.type)) {
    if (const auto& [bytes, state] = scope.values[expression.index];
        state == protocol::BoundValue::State::kSet) {
      TRY(types::validate(*expression.type, bytes));
      return bytes;
    }
  }
  if (expression.kind == Expression::Kind::kColumn && scope.row != nullptr &&
      !expression.type->is_multi_cell()) {
    Bytes unused;
    return model::value_of(*scope.table, *expression.column, *scope.row, unused);
  }
  const Value value = TRY(evaluate(expression, scope));
  return value ? ValueView(scratch.keep(*value)) : std::nullopt;
}

Result<std::vector<Value>> evaluate_all(std::span<const Expression> expressions, const Scope& scope) {
  std::vector<Value> values;
  values.reserve(expressions.size());
  for (const Expression& expression : expressions) values.push_back(TRY(evaluate(expression, scope)));
  return values;
}

}  // namespace sibila::query
