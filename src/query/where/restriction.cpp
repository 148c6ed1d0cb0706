#include "query/where/restriction.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cql/print.h"
#include "query/names.h"

namespace sibila::query {
namespace {

using cql::Operator;
using types::TypeKind;

Restriction::Kind kind_of(const cql::Relation& relation) {
  const cql::Comparison& comparison = relation.comparison;
  if (relation.key) return Restriction::Kind::kContains;
  switch (comparison.op) {
    case Operator::kEq: return Restriction::Kind::kEq;
    case Operator::kIn:
      return comparison.terms.size() == 1 && !comparison.in_marker ? Restriction::Kind::kEq
                                                                   : Restriction::Kind::kIn;
    case Operator::kContains:
    case Operator::kContainsKey: return Restriction::Kind::kContains;
    default: return Restriction::Kind::kSlice;
  }
}

Result<> check_map_entry(const schema::Column& column, Operator op) {
  const types::Type& type = *column.type;
  if (type.kind == TypeKind::kList) {
    return invalid("Indexes on list entries ({}[index] = value) are not currently supported.", column.name);
  }
  if (type.kind != TypeKind::kMap) return invalid("Column {} cannot be used as a map", column.name);
  if (type.frozen) {
    return invalid("Map-entry equality predicates on frozen map column {} are not supported", column.name);
  }
  if (op != Operator::kEq) return invalid("Only EQ relations are supported on map entries");
  return {};
}

Result<> check_column(const schema::Column& column, Operator op, Restriction::Kind kind) {
  const types::Type& type = *column.type;
  if (kind == Restriction::Kind::kSlice && type.contains(TypeKind::kDuration)) {
    const char* holder = type.is_collection()           ? "collections"
                         : type.kind == TypeKind::kUser ? "UDTs"
                                                        : "tuples";
    if (!type.is_native())
      return invalid("Slice restrictions are not supported on {} containing durations", holder);
    return invalid("Slice restrictions are not supported on duration columns");
  }
  if (type.kind == TypeKind::kUser && !type.frozen) {
    return invalid("Non-frozen UDT column '{}' ({}) cannot be restricted by any relation", column.name,
                   types::to_cql(type));
  }
  if (op == Operator::kContainsKey && type.kind != TypeKind::kMap) {
    return invalid("Cannot use CONTAINS KEY on non-map column {}", column.name);
  }
  if (op == Operator::kContains && !type.is_collection()) {
    return invalid("Cannot use CONTAINS on non-collection column {}", column.name);
  }
  if (type.is_multi_cell() && kind != Restriction::Kind::kContains) {
    return invalid("Collection column '{}' ({}) cannot be restricted by a '{}' relation", column.name,
                   types::to_cql(type), cql::to_cql(op));
  }
  return {};
}

Result<> check_tuple(std::span<const schema::Column* const> columns, const cql::Relation& relation) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i]->kind != schema::ColumnKind::kClustering) {
      return invalid(
          "Multi-column relations can only be applied to clustering columns but was applied to: {}",
          columns[i]->name);
    }
    if (std::ranges::count(columns.first(i), columns[i]) > 0) {
      return invalid("Column \"{}\" appeared twice in a relation: {}", columns[i]->name,
                     cql::to_cql(relation));
    }
    if (i > 0 && columns[i]->position != columns[i - 1]->position + 1) {
      return invalid("Clustering columns must appear in the PRIMARY KEY order in multi-column relations: {}",
                     cql::to_cql(relation));
    }
  }
  return {};
}

Result<> check_token(std::span<const schema::Column* const> columns, const schema::Table& table) {
  const auto key = table.partition_key();
  if (std::ranges::equal(columns, key, {}, &schema::Column::id, &schema::Column::id)) return {};
  const std::set distinct(columns.begin(), columns.end());
  if (!std::ranges::all_of(key, [&](const schema::Column& column) { return distinct.contains(&column); })) {
    return invalid("The token() function must be applied to all partition key components or none of them");
  }
  if (distinct.size() != columns.size()) {
    return invalid("The token() function contains duplicate partition key components");
  }
  if (columns.size() != key.size())
    return invalid("The token() function must contains only partition key components");
  return invalid("The token function arguments must be in the partition key order: {}", column_names(key));
}

Receiver receiver_for(const cql::Relation& relation, std::span<const schema::Column* const> columns) {
  if (relation.kind == cql::Relation::Kind::kToken)
    return {"partition key token", types::native(TypeKind::kBigint)};
  if (relation.kind == cql::Relation::Kind::kTuple) {
    std::vector<types::TypePtr> parts;
    for (const schema::Column* column : columns) parts.push_back(column->type);
    return {"(" + join(relation.columns, ",") + ")", types::tuple_of(std::move(parts))};
  }
  const schema::Column& column = *columns.front();
  if (relation.comparison.op == Operator::kContainsKey)
    return {"key(" + column.name + ")", column.type->parts[0]};
  if (relation.comparison.op == Operator::kContains || relation.key) {
    return {"value(" + column.name + ")", column.type->parts.back()};
  }
  return receiver_of(column);
}

Result<Expression> bind_column_tuple(const cql::Term& term, const Restriction& restriction,
                                     const Receiver& whole, Binder& binder) {
  if (term.parts.size() != restriction.columns.size()) {
    return invalid("Expected {} elements in value tuple, but got {}: {}", restriction.columns.size(),
                   term.parts.size(), cql::to_cql(term));
  }
  Expression tuple{.kind = Expression::Kind::kTuple, .type = whole.type, .name = whole.name};
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    tuple.parts.push_back(TRY(binder.term(term.parts[i], receiver_of(*restriction.columns[i]))));
  }
  return tuple;
}

Result<> bind_operands(const cql::Relation& relation, Restriction& restriction, Binder& binder) {
  const cql::Comparison& comparison = relation.comparison;
  Receiver receiver = receiver_for(relation, restriction.columns);
  if (comparison.in_marker) {
    receiver = {restriction.on_tuple ? "in" + receiver.name : "in(" + receiver.name + ")",
                types::list_of(receiver.type, false)};
  }
  for (const cql::Term& term : comparison.terms) {
    Operand& operand = restriction.operands.emplace_back();
    operand.op = comparison.op;
    operand.tuple_size = restriction.on_tuple ? restriction.columns.size() : 0;
    operand.is_list = comparison.in_marker;
    if (relation.key) {
      const schema::Column& map = restriction.first();
      operand.key = TRY(binder.term(*relation.key, {"key(" + map.name + ")", map.type->parts[0]}));
    }
    const bool spelled_out = restriction.on_tuple && term.kind == cql::Term::Kind::kTuple;
    operand.value = TRY(spelled_out ? bind_column_tuple(term, restriction, receiver, binder)
                                    : binder.term(term, receiver));
  }
  return {};
}

std::string columns_in_common(const Restriction& a, const Restriction& b) {
  std::vector<std::string> names;
  for (const schema::Column* column : a.columns) {
    if (std::ranges::count(b.columns, column) > 0) names.push_back(column->name);
  }
  return join(names);
}

Result<> add_bounds(Restriction& into, Restriction added, std::string_view subject) {
  for (Operand& bound : added.operands) {
    if (std::ranges::count(into.operands, bound.is_lower_bound(), &Operand::is_lower_bound) > 0) {
      return invalid("More than one restriction was found for the {} bound on {}",
                     bound.is_lower_bound() ? "start" : "end", subject);
    }
    into.operands.push_back(std::move(bound));
  }
  if (added.columns.size() > into.columns.size()) into.columns = std::move(added.columns);
  into.on_tuple = into.on_tuple || added.on_tuple;
  return {};
}

Result<> merge_restrictions(Restriction& into, Restriction added) {
  const std::string common = columns_in_common(into, added);
  switch (into.kind) {
    case Restriction::Kind::kEq:
      return invalid("{} cannot be restricted by more than one relation if it includes an Equal", common);
    case Restriction::Kind::kIn:
      return invalid("{} cannot be restricted by more than one relation if it includes a IN", common);
    case Restriction::Kind::kContains:
      if (added.kind != into.kind) {
        return invalid(
            "Collection column {} can only be restricted by CONTAINS, CONTAINS KEY, or map-entry equality",
            common);
      }
      std::ranges::move(added.operands, std::back_inserter(into.operands));
      return {};
    case Restriction::Kind::kSlice: break;
  }
  if (added.kind != into.kind) {
    return invalid("Column \"{}\" cannot be restricted by both an equality and an inequality relation",
                   common);
  }
  if (&into.first() != &added.first()) {
    return invalid("Column \"{}\" cannot be restricted by two inequalities not starting with the same column",
                   (into.first().position > added.first().position ? into : added).first().name);
  }
  return add_bounds(into, std::move(added), common);
}

}  // namespace

Result<Restriction> bind_relation(const cql::Relation& relation, Binder& binder) {
  const Operator op = relation.comparison.op;
  if (op == Operator::kNotEq) return invalid("Unsupported \"!=\" relation: {}", cql::to_cql(relation));
  if (op == Operator::kIsNotNull) return invalid("Unsupported restriction: {}", cql::to_cql(relation));
  Restriction restriction{.kind = kind_of(relation),
                          .on_tuple = relation.kind == cql::Relation::Kind::kTuple};
  for (const std::string& name : relation.columns) {
    restriction.columns.push_back(TRY(find_column(*binder.table(), name)));
  }
  if (op == Operator::kLike) {
    return invalid("LIKE restriction is only supported on properly indexed columns. {} is not valid.",
                   cql::to_cql(relation));
  }
  switch (relation.kind) {
    case cql::Relation::Kind::kColumn: TRY(check_column(restriction.first(), op, restriction.kind)); break;
    case cql::Relation::Kind::kMapEntry: TRY(check_map_entry(restriction.first(), op)); break;
    case cql::Relation::Kind::kTuple: TRY(check_tuple(restriction.columns, relation)); break;
    case cql::Relation::Kind::kToken: TRY(check_token(restriction.columns, *binder.table())); break;
  }
  TRY(bind_operands(relation, restriction, binder));
  return restriction;
}

Result<> add_restriction(std::vector<Restriction>& set, Restriction added) {
  for (Restriction& existing : set) {
    if (std::ranges::find_first_of(existing.columns, added.columns) == existing.columns.end()) continue;
    const auto overlaps = [&](const Restriction& other) {
      return &other != &existing &&
             std::ranges::find_first_of(other.columns, added.columns) != other.columns.end();
    };
    // A tuple may reach over a second restriction, which then refuses it.
    if (const auto second = std::ranges::find_if(set, overlaps); second != set.end()) {
      Restriction copy = existing;
      TRY(merge_restrictions(copy, added));
      return merge_restrictions(*second, std::move(added));
    }
    return merge_restrictions(existing, std::move(added));
  }
  // Columns lie in their table's order, so their addresses sort them.
  const auto place = std::ranges::upper_bound(set, added.columns.front(), std::less(),
                                              [](const Restriction& one) { return one.columns.front(); });
  set.insert(place, std::move(added));
  return {};
}

Result<> merge_token_restriction(Restriction& into, Restriction added) {
  const std::string names = columns_in_common(into, added);
  if (into.kind == Restriction::Kind::kEq) {
    return invalid("{} cannot be restricted by more than one relation if it includes an Equal", names);
  }
  if (added.kind == Restriction::Kind::kEq) {
    return invalid("Columns \"{}\" cannot be restricted by both an equality and an inequality relation",
                   names);
  }
  return add_bounds(into, std::move(added), names);
}

}  // namespace sibila::query
