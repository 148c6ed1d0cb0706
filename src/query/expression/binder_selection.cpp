#include "cql/print.h"
#include "query/expression/binder.h"
#include "query/names.h"

namespace sibila::query {

Result<Expression> Binder::selection(const cql::Term& term) {
  using Kind = cql::Term::Kind;
  switch (term.kind) {
    case Kind::kColumn: {
      const schema::Column* column = TRY(find_column(*table_, term.text));
      return Expression{.kind = Expression::Kind::kColumn, .type = column->type, .column = column};
    }
    case Kind::kField: return field(term);
    case Kind::kElement:
    case Kind::kSlice: return element_or_slice(term);
    default: return property(term);
  }
}

Result<Expression> Binder::field(const cql::Term& term) {
  // Brackets have no type of their own, but before a field they take that of what they hold.
  const bool is_bracketed = term.parts[0].kind == cql::Term::Kind::kTuple;
  const types::TypePtr expected = is_bracketed ? TRY(own_type(term.parts[0], false)) : nullptr;
  Expression whole = TRY(bind(term.parts[0], {"[selection]", expected}));
  const types::Type& type = *whole.type;
  if (type.kind != types::TypeKind::kUser) {
    return invalid("Invalid field selection: {} of type {} is not a user type", whole.name,
                   types::to_cql(type));
  }
  const std::optional<std::size_t> position = type.find_field(term.text);
  if (!position) return invalid("{} of type {} has no field {}", whole.name, types::to_cql(type), term.text);
  return Expression{.kind = Expression::Kind::kField,
                    .type = type.parts[*position],
                    .index = *position,
                    .parts = {std::move(whole)}};
}

Result<Expression> Binder::element_or_slice(const cql::Term& term) {
  const bool is_slice = term.kind == cql::Term::Kind::kSlice;
  Expression whole = TRY(selector(term.parts[0]));
  const types::TypePtr type = whole.type;
  if (!type->is_collection()) {
    return invalid("Invalid {} selection: {} {}of type {} is not a collection",
                   is_slice ? "slice" : "element", whole.name, is_slice ? "" : "is ", types::to_cql(*type));
  }
  if (type->kind == types::TypeKind::kList) {
    return invalid("{} selection is only allowed on sets and maps, but {} is a list",
                   is_slice ? "Slice" : "Element", whole.name);
  }
  const Receiver key{fmt::format("{}({})", type->kind == types::TypeKind::kMap ? "key" : "value", whole.name),
                     type->parts[0]};
  Expression result{.kind = is_slice ? Expression::Kind::kSlice : Expression::Kind::kElement,
                    .type = is_slice ? type : type->parts.back(),
                    .parts = {std::move(whole)}};
  for (const cql::Term& end : std::span(term.parts).subspan(1)) {
    result.parts.push_back(end.kind == cql::Term::Kind::kOpenEnd ? Expression() : TRY(this->term(end, key)));
  }
  return result;
}

Result<Expression> Binder::property(const cql::Term& term) {
  using Kind = Expression::Kind;
  Expression result{.kind = Kind::kWriteTime, .parts = {TRY(selector(term.parts[0]))}};
  if (term.kind == cql::Term::Kind::kMaxWriteTime) result.kind = Kind::kMaxWriteTime;
  if (term.kind == cql::Term::Kind::kTtl) result.kind = Kind::kTtl;
  const Expression* root = &result;
  while (root->column == nullptr) root = root->parts.data();
  if (root->column->is_key()) {
    const std::string text = cql::to_cql(term);
    return invalid("Cannot use selection function {} on PRIMARY KEY part {}", text.substr(0, text.find('(')),
                   root->column->name);
  }
  result.type = types::native(result.kind == Kind::kTtl ? types::TypeKind::kInt : types::TypeKind::kBigint);
  if (result.kind != Kind::kMaxWriteTime && result.parts[0].type->is_multi_cell()) {
    result.type = types::list_of(result.type, true);
  }
  return result;
}

/// It is built from the headings of the parts, so that a cast which changes nothing is left out at any depth.
/// Only elements and slices show their parts as they were written.
std::string Binder::heading(const cql::Term& term, const Expression& bound) const {
  using Kind = cql::Term::Kind;
  if (term.parts.empty() || term.kind == Kind::kElement || term.kind == Kind::kSlice) return echo(term);
  // Brackets, a hint or a cast may make no expression of their own. `bound` is then their part, named
  // already.
  const bool is_its_part = !bound.name.empty();
  if (is_its_part && term.kind == Kind::kCast) return bound.name;
  if (term.kind == Kind::kCast)
    return fmt::format("cast({} as {})", bound.parts[0].name, types::to_cql(*bound.type));
  std::vector<std::string> parts;
  if (is_its_part) {
    parts = {bound.name};
  } else if (term.kind == Kind::kUserType) {
    const bool is_map = bound.kind == Expression::Kind::kMap;
    for (const std::string& field_name : term.fields)
      parts.push_back(bound.parts[is_map ? 2 * parts.size() + 1 : *bound.type->find_field(field_name)].name);
  } else {
    for (const Expression& one : bound.parts) parts.push_back(one.name);
  }
  return cql::spell_selector(term, parts, table_->keyspace);
}

std::string Binder::echo(const cql::Term& term) const {
  return selecting_ ? cql::echo_selector(term, table_->keyspace) : cql::echo_term(term, table_->keyspace);
}

}  // namespace sibila::query
