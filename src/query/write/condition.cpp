#include "query/write/condition.h"

#include <algorithm>
#include <utility>

#include "cql/print.h"
#include "model/filter.h"
#include "query/names.h"
#include "types/composite.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query {
namespace {

bool is_ordering(cql::Operator op) {
  return op >= cql::Operator::kLt && op <= cql::Operator::kGte;
}

/// What the test is about, and its type.
using Subject = std::pair<std::optional<BytesView>, const types::Type*>;

Result<Subject> subject_of(const Test& test, std::optional<BytesView> whole) {
  const types::Type& type = *test.column->type;
  if (test.field)
    return Subject(whole ? types::tuple_field(*whole, *test.field) : whole, type.parts[*test.field].get());
  if (!test.element) return Subject(whole, &type);
  Subject subject(std::nullopt, type.parts.back().get());
  if (type.kind == types::TypeKind::kList) {
    const std::int64_t index = types::decode_integer(*test.element);
    if (index < 0) return invalid("Invalid negative list index {}", index);
    if (whole && std::cmp_less(index, types::collection_size(*whole)))
      subject.first = types::split_list(*whole)[index];
  } else if (whole) {
    for (const auto& [key, value] : types::split_map(*whole)) {
      if (types::compare(*type.parts[0], key, *test.element) == 0) subject.first = value;
    }
  }
  return subject;
}

Result<bool> compares(cql::Operator op, const Subject& subject, std::optional<BytesView> wanted) {
  using enum cql::Operator;
  const auto& [actual, type] = subject;
  // A collection of separate cells cannot be empty: it is then null.
  const bool wants_empty =
      wanted && type->is_multi_cell() && type->is_collection() && types::collection_size(*wanted) == 0;
  if (!wanted && is_ordering(op))
    return invalid("Invalid comparison with null for operator \"{}\"", cql::to_cql(op));
  if (wants_empty && is_ordering(op)) {
    const std::string name = types::to_cql(*type);
    return invalid("Invalid comparison with an empty {} for operator \"{}\"", name.substr(0, name.find('<')),
                   cql::to_cql(op));
  }
  int order = 0;
  if (actual && wanted) {
    order = types::compare(*type, *actual, *wanted);
  } else if (actual) {
    order = 1;
  } else if (wanted && !wants_empty) {
    return op == kNotEq;
  }
  switch (op) {
    case kLt: return order < 0;
    case kLte: return order <= 0;
    case kGt: return order > 0;
    case kGte: return order >= 0;
    case kNotEq: return order != 0;
    default: return order == 0;
  }
}

}  // namespace

Result<bool> Test::holds(const schema::Table& table, const model::RowView* row) const {
  Bytes buffer;
  const auto whole = row == nullptr ? std::nullopt : model::value_of(table, *column, *row, buffer);
  if (op == cql::Operator::kContains || op == cql::Operator::kContainsKey) {
    if (!values[0]) return invalid("Invalid comparison with null for operator \"{}\"", cql::to_cql(op));
    using Kind = model::Predicate::Kind;
    return whole &&
           model::holds(
               {column, op == cql::Operator::kContains ? Kind::kContains : Kind::kContainsKey, {*values[0]}},
               *whole);
  }
  const Subject subject = TRY(subject_of(*this, whole));
  for (const Value& value : values) {
    if (TRY(compares(op, subject, value))) return true;
  }
  return false;
}

Result<Condition> Condition::bind(const cql::Condition& condition, Binder& binder) {
  using types::TypeKind;
  const schema::Column& column = *TRY(find_column(*binder.table(), condition.target.column));
  if (column.is_key()) return invalid("PRIMARY KEY column '{}' cannot have IF conditions", column.name);
  if (column.type->kind == TypeKind::kCounter) return invalid("Conditions on counters are not supported");
  const cql::Comparison& comparison = condition.comparison;
  Condition result;
  result.test_ = {.column = &column, .op = comparison.op};
  Receiver receiver = TRY(result.bind_target(condition.target, binder));
  const types::Type& type = *receiver.type;
  if (is_ordering(comparison.op) && type.contains(TypeKind::kDuration)) {
    const char* holder = type.is_collection()           ? "collections"
                         : type.kind == TypeKind::kUser ? "UDTs"
                                                        : "tuples";
    if (!type.is_native())
      return invalid("Slice conditions are not supported on {} containing durations", holder);
    return invalid("Slice conditions ( {} ) are not supported on durations", cql::to_cql(comparison.op));
  }
  if (comparison.op == cql::Operator::kContainsKey) {
    if (type.kind != TypeKind::kMap)
      return invalid("Cannot use CONTAINS KEY on non-map column {}", column.name);
    receiver = {"key(" + column.name + ")", type.parts[0]};
  } else if (comparison.op == cql::Operator::kContains) {
    if (!type.is_collection()) return invalid("Cannot use CONTAINS on non-collection column {}", column.name);
    receiver = {"value(" + column.name + ")", type.parts.back()};
  } else if (comparison.in_marker) {
    receiver = {"in(" + receiver.name + ")", types::list_of(receiver.type, false)};
    result.values_are_one_list_ = true;
  }
  for (const cql::Term& term : comparison.terms) result.values_.push_back(TRY(binder.term(term, receiver)));
  return result;
}

Result<Receiver> Condition::bind_target(const cql::Target& target, Binder& binder) {
  using types::TypeKind;
  const std::string& name = target.column;
  const types::Type& type = *column().type;
  if (target.field) {
    if (type.kind == TypeKind::kUser) test_.field = type.find_field(*target.field);
    if (!test_.field) return invalid("Unknown field {} for column {}", *target.field, name);
    return Receiver{name + "." + *target.field, type.parts[*test_.field]};
  }
  if (!target.element) return receiver_of(column());
  if (!type.is_collection())
    return invalid("Invalid element access syntax for non-collection column {}", name);
  if (type.kind == TypeKind::kSet) return invalid("Invalid element access syntax for set column {}", name);
  element_ =
      TRY(binder.term(*target.element, type.kind == TypeKind::kList
                                           ? Receiver{"idx(" + name + ")", types::native(TypeKind::kInt)}
                                           : Receiver{"key(" + name + ")", type.parts[0]}));
  return Receiver{"value(" + name + ")", type.parts.back()};
}

Result<Test> Condition::with_values(const Scope& scope) const {
  Test test = test_;
  if (element_) {
    const bool is_list = column().type->kind == types::TypeKind::kList;
    test.element = TRY(evaluate(*element_, scope));
    if (!test.element || (is_list && test.element->empty())) {
      return invalid("Invalid null value for {} element access", is_list ? "list" : "map");
    }
  }
  for (const Expression& expression : values_) {
    if (is_unset(expression, scope)) {
      if (test.op == cql::Operator::kIn && !values_are_one_list_) continue;
      return invalid("Invalid 'unset' value in condition");
    }
    Value value = TRY(evaluate(expression, scope));
    if (!values_are_one_list_) {
      test.values.push_back(std::move(value));
      continue;
    }
    if (!value) return invalid("Invalid null list in IN condition");
    for (const BytesView element : types::split_list(*value)) test.values.emplace_back(element);
  }
  return test;
}

}  // namespace sibila::query
