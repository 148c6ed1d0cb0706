#include "query/expression/binder.h"

#include <algorithm>
#include <utility>

#include "cql/print.h"
#include "query/expression/constant.h"

namespace sibila::query {
namespace {

/// Whether a term of a known type may be assigned. A frozen collection and one that is not are two types
/// here.
bool is_assignable(const types::Type& given, const types::Type& wanted) {
  if (given.is_collection() && wanted.is_collection() && given.frozen != wanted.frozen) return false;
  return types::fit(given, wanted) != types::Fit::kNone;
}

}  // namespace

Result<Expression> Binder::term(const cql::Term& term, const Receiver& receiver) {
  const bool was_selecting = std::exchange(selecting_, false);
  Result<Expression> bound = bind(term, receiver);
  selecting_ = was_selecting;
  return bound;
}

Result<Expression> Binder::selector(const cql::Term& term) {
  selecting_ = true;
  return bind(term, {"[selection]", nullptr});
}

Result<Expression> Binder::bind(const cql::Term& term, const Receiver& receiver) {
  Expression bound =
      TRY(term.kind >= cql::Term::Kind::kColumn ? selection(term) : bind_value(term, receiver));
  bound.name = selecting_ ? heading(term, bound) : receiver.name;
  return folded(std::move(bound));
}

Result<Expression> Binder::bind_value(const cql::Term& term, const Receiver& receiver) {
  using Kind = cql::Term::Kind;
  if (term.kind == Kind::kHint) return hint(term, receiver);
  if (term.kind == Kind::kCast) return cast(term, receiver);
  if (term.kind == Kind::kCall) return call(term, receiver);
  const bool only_groups = term.kind == Kind::kTuple && term.parts.size() == 1 &&
                           (!receiver.type || receiver.type->kind != types::TypeKind::kTuple);
  if (only_groups && receiver.type) return bind(term.parts[0], receiver);

  const Receiver typed{receiver.name,
                       receiver.type || only_groups ? receiver.type : TRY(own_type(term, false))};
  if (!typed.type) {
    return invalid("Cannot infer type for term {} in selection clause (try using a cast to force a type)",
                   echo(term));
  }
  switch (term.kind) {
    case Kind::kNull:
      if (typed.type->kind == types::TypeKind::kCounter) {
        return invalid("Invalid null value for counter increment/decrement");
      }
      return Expression{.type = typed.type};
    case Kind::kMarker: return marker(term, typed);
    case Kind::kList:
    case Kind::kSet:
    case Kind::kMap: return collection(term, typed);
    case Kind::kTuple: return tuple(term, typed);
    case Kind::kUserType: return user_value(term, typed);
    default:
      return Expression{.type = typed.type,
                        .constant = TRY(constant_value(term, *typed.type, typed.name, context_.clock))};
  }
}

Expression Binder::marker(const cql::Term& term, const Receiver& receiver) {
  markers_.specs[term.marker] = {table_->keyspace, table_->name,
                                 markers_.names[term.marker].value_or(receiver.name), receiver.type};
  return {.kind = Expression::Kind::kMarker, .type = receiver.type, .index = term.marker};
}

Result<Expression> Binder::hint(const cql::Term& term, const Receiver& receiver) {
  const types::TypePtr type = TRY(named_type(term));
  const std::string type_name = cql::echo_type(term.type[0], table_->keyspace);
  if (fit(term.parts[0], *type) == types::Fit::kNone) {
    TRY(own_type(term.parts[0], false));
    if (selecting_) return invalid("Cannot assign value {0} to {0} of type {1}", echo(term), type_name);
    return invalid("Cannot cast value {} to type {}", echo(term.parts[0]), type_name);
  }
  if (receiver.type && (selecting_ ? types::fit(*type, *receiver.type) == types::Fit::kNone
                                   : !is_assignable(*type, *receiver.type))) {
    return invalid("Cannot assign value {} to {} of type {}", echo(term), receiver.name,
                   types::to_cql(*receiver.type));
  }
  // Outside a selection, a hint only chooses among functions: the value still takes its receiver's type.
  if (!selecting_ && receiver.type) return bind(term.parts[0], receiver);
  Expression bound = TRY(bind(term.parts[0], {selecting_ ? "[selection]" : receiver.name, type}));
  if (bound.type->is_native() && bound.type != type) {
    // The same bytes under another type, as when an int is taken as a blob.
    return Expression{.kind = Expression::Kind::kCall,
                      .type = type,
                      .function = functions::identity(type),
                      .parts = {std::move(bound)}};
  }
  return bound;
}

Result<Expression> Binder::cast(const cql::Term& term, const Receiver& receiver) {
  const types::TypePtr to = TRY(named_type(term));
  const types::TypePtr from = TRY(own_type(term.parts[0], !selecting_));
  if (!from && !selecting_) {
    return invalid(
        "Ambiguous call to function system.cast_as_{} (can be matched by following signatures: {}): use a "
        "type hint, such as (int) ?",
        types::to_cql(*to), functions::cast_signatures(*to));
  }
  // In a selection a cast expects no type of its argument, and brackets give none.
  const bool is_bracketed = selecting_ && term.parts[0].kind == cql::Term::Kind::kTuple;
  Expression argument = TRY(bind(term.parts[0], {receiver.name, is_bracketed ? nullptr : from}));
  const bool suits = !receiver.type || types::fit(*to, *receiver.type) != types::Fit::kNone;
  const bool is_same = *argument.type == *to;
  // Cassandra drops a cast that changes nothing, except from the heading of a descending column.
  if (suits && is_same && (argument.column == nullptr || !argument.column->descending)) return argument;
  functions::FunctionPtr function =
      is_same ? functions::identity(to) : functions::find_cast(argument.type, to);
  if (!function) function = TRY(functions::find_cast_of_alike(argument.type, to));
  if (!function || !suits) {
    if (!functions::is_cast_target(to->kind)) {
      const std::vector<const schema::Column*> columns = argument.columns();
      return invalid("{} cannot be cast to {}", columns.empty() ? echo(term.parts[0]) : columns[0]->name,
                     types::to_cql(*to));
    }
    return invalid(
        "Invalid call to function system.cast_as_{}, none of its type signatures match (known type "
        "signatures: {}): {}",
        types::to_cql(*to), functions::cast_signatures(*to),
        suits ? "there is no cast from " + types::to_cql(*argument.type)
              : receiver.name + " is of type " + types::to_cql(*receiver.type));
  }
  return Expression{.kind = Expression::Kind::kCall,
                    .type = to,
                    .function = std::move(function),
                    .parts = {std::move(argument)}};
}

Result<Expression> Binder::call(const cql::Term& term, const Receiver& receiver) {
  const functions::FunctionPtr function = TRY(resolve(term, receiver.type));
  if (function->accumulate && !selecting_) {
    return invalid("Aggregation function are not supported in the where clause");
  }
  if (!selecting_ && !is_assignable(*function->result, *receiver.type)) {
    if (cql::operator_sign(term.text) != 0 && term.parts.size() == 2) {
      return invalid("Type error: cannot assign result of operation {} {} {} (type {}) to {} (type {})",
                     types::to_cql(*function->parameters[0]), cql::operator_sign(term.text),
                     types::to_cql(*function->parameters[1]), types::to_cql(*function->result), receiver.name,
                     types::to_cql(*receiver.type));
    }
    return invalid("Type error: cannot assign result of function system.{} (type {}) to {} (type {})",
                   function->name, types::to_cql(*function->result), receiver.name,
                   types::to_cql(*receiver.type));
  }
  Expression result{.kind = Expression::Kind::kCall, .type = function->result, .function = function};
  const std::size_t aggregates_before = aggregates_;
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const bool is_selected_marker = selecting_ && term.parts[i].kind == cql::Term::Kind::kMarker;
    const Receiver parameter{
        is_selected_marker ? "[selection]" : fmt::format("arg{}(system.{})", i, function->name),
        function->parameters[i]};
    result.parts.push_back(TRY(bind(term.parts[i], parameter)));
  }
  if (!function->accumulate) return result;
  if (aggregates_ != aggregates_before) {
    return invalid("aggregate functions cannot be used as arguments of aggregate functions");
  }
  result.kind = Expression::Kind::kAggregate;
  result.index = aggregates_++;
  return result;
}

Result<Expression> Binder::folded(Expression expression) const {
  using Kind = Expression::Kind;
  // In a SELECT clause the parts stay, since headings and GROUP BY look at them.
  const bool computable = !selecting_ && expression.kind >= Kind::kList && expression.kind <= Kind::kCall &&
                          (!expression.function || expression.function->pure);
  const auto is_constant = [](const Expression& part) { return part.kind == Kind::kConstant; };
  if (!computable || !std::ranges::all_of(expression.parts, is_constant)) return expression;
  Value value = TRY(evaluate(expression, {.context = context_}));
  return Expression{
      .type = expression.type, .name = std::move(expression.name), .constant = std::move(value)};
}

}  // namespace sibila::query
