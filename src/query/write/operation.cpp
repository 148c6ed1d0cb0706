#include "query/write/operation.h"

#include <map>
#include <set>

#include "cql/print.h"
#include "query/functions/number.h"
#include "query/names.h"

namespace sibila::query {
namespace {

using types::TypeKind;

std::string spelled(const cql::Assignment& assignment) {
  const cql::Target& target = assignment.target;
  const std::string value = cql::to_cql(assignment.value);
  if (target.element) return fmt::format("{}[{}] = {}", target.column, cql::to_cql(*target.element), value);
  if (target.field) return fmt::format("{}.{} = {}", target.column, *target.field, value);
  // Cassandra echoes a prepend with the wrong sign.
  if (assignment.kind == cql::Assignment::Kind::kPrepend)
    return fmt::format("{0} = {1} - {0}", target.column, value);
  return fmt::format("{0} = {0} {1} {2}", target.column,
                     assignment.kind == cql::Assignment::Kind::kAdd ? '+' : '-', value);
}

Failure unsuited(const cql::Assignment& assignment, std::string_view column_kind) {
  return invalid("Invalid operation ({}) for {} {}", spelled(assignment), column_kind,
                 assignment.target.column);
}

Receiver part_receiver(const schema::Column& column) {
  if (column.type->kind == TypeKind::kList)
    return {"idx(" + column.name + ")", types::native(TypeKind::kInt)};
  return {(column.type->kind == TypeKind::kMap ? "key(" : "value(") + column.name + ")",
          column.type->parts[0]};
}

Result<std::size_t> field_number(const schema::Column& column, const std::string& field) {
  if (const auto number = column.type->find_field(field)) return *number;
  return invalid("UDT column {} does not have a field named {}", column.name, field);
}

Expression field_part(std::size_t number) {
  return {.type = types::native(TypeKind::kSmallint),
          .constant = big_endian(static_cast<std::uint16_t>(number))};
}

Result<Operation> bind_part_assignment(const cql::Assignment& assignment, const schema::Column& column,
                                       Binder& binder) {
  const types::Type& type = *column.type;
  Operation operation{.kind = Operation::Kind::kSetPart, .column = &column};
  if (const auto& field = assignment.target.field) {
    if (type.kind != TypeKind::kUser) return unsuited(assignment, "non-UDT column");
    if (type.frozen) return unsuited(assignment, "frozen UDT column");
    const std::size_t number = TRY(field_number(column, *field));
    operation.part = field_part(number);
    operation.value = TRY(binder.term(assignment.value, {column.name + "." + *field, type.parts[number]}));
    return operation;
  }
  if (!type.is_collection()) return unsuited(assignment, "non collection column");
  if (type.frozen) return unsuited(assignment, "frozen collection column");
  if (type.kind == TypeKind::kSet) return unsuited(assignment, "set column");
  operation.part = TRY(binder.term(*assignment.target.element, part_receiver(column)));
  operation.value = TRY(binder.term(assignment.value, {"value(" + column.name + ")", type.parts.back()}));
  return operation;
}

Result<> check_addition(const cql::Assignment& assignment, const types::Type& type, bool conditional) {
  if (assignment.kind == cql::Assignment::Kind::kPrepend) {
    if (type.kind != TypeKind::kList) return unsuited(assignment, "non list column");
    if (type.frozen) return unsuited(assignment, "frozen list column");
  }
  if (type.is_collection())
    return type.frozen ? unsuited(assignment, "frozen collection column") : Result<>();
  const bool adds = assignment.kind == cql::Assignment::Kind::kAdd;
  if (adds && (type.kind == TypeKind::kTuple || type.kind == TypeKind::kUser))
    return unsuited(assignment, "tuple column");
  if (!conditional || !adds)
    return type.kind == TypeKind::kCounter ? Result<>() : unsuited(assignment, "non counter column");
  if (functions::is_number(type.kind) || type.kind == TypeKind::kText || type.kind == TypeKind::kAscii) {
    return {};
  }
  return unsuited(assignment, "non-numeric and non-text type");
}

}  // namespace

bool Operation::reads_first() const {
  if (column->type->kind == TypeKind::kList) return kind == Kind::kSetPart || kind == Kind::kSubtract;
  return kind != Kind::kSet && column->type->is_native() && column->type->kind != TypeKind::kCounter;
}

Result<Operation> bind_assignment(const cql::Assignment& assignment, Binder& binder, bool conditional) {
  const schema::Column& column = *TRY(find_column(*binder.table(), assignment.target.column));
  if (column.is_key()) return invalid("PRIMARY KEY part {} found in SET part", column.name);
  if (assignment.target.element || assignment.target.field)
    return bind_part_assignment(assignment, column, binder);
  Operation operation{.column = &column};
  Receiver receiver = receiver_of(column);
  switch (assignment.kind) {
    case cql::Assignment::Kind::kSet: break;
    case cql::Assignment::Kind::kAdd: operation.kind = Operation::Kind::kAdd; break;
    case cql::Assignment::Kind::kSubtract: operation.kind = Operation::Kind::kSubtract; break;
    case cql::Assignment::Kind::kPrepend: operation.kind = Operation::Kind::kPrepend; break;
  }
  if (operation.kind != Operation::Kind::kSet) TRY(check_addition(assignment, *column.type, conditional));
  if (operation.kind == Operation::Kind::kSubtract && column.type->kind == TypeKind::kMap) {
    if (assignment.value.kind == cql::Term::Kind::kMap || assignment.value.kind == cql::Term::Kind::kList) {
      return invalid("Value for a map substraction has to be a set, but was: '{}'",
                     cql::to_cql(assignment.value));
    }
    receiver.type = types::set_of(column.type->parts[0], true);
  }
  operation.value = TRY(binder.term(assignment.value, receiver));
  if (operation.kind == Operation::Kind::kSet && column.type->kind == TypeKind::kCounter) {
    return invalid(
        "Cannot set the value of counter column {} (counters can only be incremented/decremented, not set)",
        column.name);
  }
  return operation;
}

Result<Operation> bind_deletion(const cql::Target& target, Binder& binder) {
  const schema::Column& column = *TRY(find_column(*binder.table(), target.column));
  if (column.is_key())
    return invalid("Invalid identifier {} for deletion (should not be a PRIMARY KEY part)", column.name);
  const types::Type& type = *column.type;
  Operation operation{.column = &column, .is_deletion = true};
  if (target.element) {
    if (!type.is_collection())
      return invalid("Invalid deletion operation for non collection column {}", column.name);
    if (type.frozen)
      return invalid("Invalid deletion operation for frozen collection column {}", column.name);
    operation.part = TRY(binder.term(*target.element, part_receiver(column)));
  } else if (target.field) {
    if (type.kind != TypeKind::kUser)
      return invalid("Invalid field deletion operation for non-UDT column {}", column.name);
    if (type.frozen) return invalid("Frozen UDT column {} does not support field deletions", column.name);
    operation.part = field_part(TRY(field_number(column, *target.field)));
  }
  if (operation.part) operation.kind = Operation::Kind::kSetPart;
  return operation;
}

Result<> check_assignments(std::span<const cql::Assignment> assignments) {
  struct Seen {
    bool whole = false;
    std::set<std::string_view> fields;
  };
  std::map<std::string_view, Seen> columns;
  for (const auto& [target, kind, value] : assignments) {
    const bool whole = kind == cql::Assignment::Kind::kSet && !target.element && !target.field;
    const auto [entry, is_first] = columns.try_emplace(target.column, Seen{whole});
    const bool field_again = target.field && !entry->second.fields.insert(*target.field).second;
    if (field_again || (!is_first && (whole || entry->second.whole))) {
      return fail(ErrorCode::kSyntax, "Multiple incompatible setting of column {}", target.column);
    }
  }
  return {};
}

Result<std::optional<Change>> evaluate(const Operation& operation, const Scope& scope, Scratch& scratch) {
  Change change{.kind = operation.kind, .column = operation.column, .is_deletion = operation.is_deletion};
  if (operation.part) {
    const TypeKind kind = operation.column->type->kind;
    if (is_unset(*operation.part, scope)) {
      if (operation.is_deletion && kind != TypeKind::kMap) return std::nullopt;
      return invalid("Invalid unset {}", kind == TypeKind::kList ? "value for list index" : "map key");
    }
    change.part = TRY(evaluate(*operation.part, scope, scratch));
    if (!change.part || (kind == TypeKind::kList && change.part->empty())) {
      return invalid("Invalid null {}", kind == TypeKind::kList  ? "value for list index"
                                        : kind == TypeKind::kMap ? "map key"
                                                                 : "set element");
    }
  }
  if (is_unset(operation.value, scope)) return std::nullopt;
  change.value = TRY(evaluate(operation.value, scope, scratch));
  return change;
}

}  // namespace sibila::query
