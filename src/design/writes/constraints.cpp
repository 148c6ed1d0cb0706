#include "design/writes/constraints.h"

#include <fmt/core.h>

#include "design/model/lists.h"

namespace sibila::design {
namespace {

// SQLSTATE codes.
constexpr const char* kNotNullViolation = "23502";
constexpr const char* kForeignKeyViolation = "23503";
constexpr const char* kUniqueViolation = "23505";
constexpr const char* kCheckViolation = "23514";

/// For a column that is NOT NULL, so that its own old value is not.
bool may_give_null(const Term& value, const SourceTable& source) {
  if (value.op == Op::kConstant) return false;
  if (value.op == Op::kColumn) return source.find(value.text)->is_nullable;
  if (value.op == Op::kParameter || value.op == Op::kNull || value.op == Op::kIf) return true;
  return std::ranges::any_of(value.of, [&](const Term& operand) { return may_give_null(operand, source); });
}

Term none_is_null(const SourceTable& source, const Names& columns, const Terms& values) {
  Terms tests;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (values[i].op == Op::kNull || source.find(columns[i])->is_nullable)
      tests.push_back(not_null(values[i]));
  }
  return all_of(tests);
}

std::string new_row_name(const std::string& wanted, Names& names) {
  return names.emplace_back(unused_name(wanted.substr(wanted.find('.') + 1), names));
}

}  // namespace

Steps check_row(const Change& change, const std::vector<NamedTerm>& values) {
  const SourceTable& source = *change.operation.table;
  Terms nulls;
  for (const NamedTerm& value : values) {
    if (!source.find(value.name)->is_nullable && may_give_null(value.term, source))
      nulls.push_back(is_null(change.after(value.name)));
  }
  Steps steps;
  append(steps, {fail_step(any_of(nulls), kNotNullViolation, "a column that is NOT NULL would be null")});
  for (const WriteRule& rule : source.rules) {
    if (!rule.violation || !concerns(rule, change.operation)) continue;
    const Term violation = change.in_state(true)(*rule.violation);
    append(steps, {fail_step(violation, kCheckViolation,
                             "the row would break the CHECK at " + rule.place.describe())});
  }
  return steps;
}

Steps check_parents(const Change& change, Supports& supports, Names& names) {
  const SourceTable& source = *change.operation.table;
  Steps steps;
  for (const ForeignKey& key : source.foreign_keys) {
    if (!change.is(Operation::Kind::kInsert) && !has_any(key.columns, change.operation.columns)) continue;
    const Terms values = change.after(key.columns);
    const std::string& witness = key.parent_columns[0];
    const std::string row = new_row_name(key.parent->name, names);
    steps.push_back({.kind = Step::Kind::kRead,
                     .row = row,
                     .source = key.parent->name,
                     .reading = supports.reading(*key.parent, key.parent_columns, values, {witness})});
    const Term is_own_parent =
        key.parent == &source ? are_same(values, change.after(key.parent_columns)) : any_of({});
    const Term is_missing = all_of({none_is_null(source, key.columns, values),
                                    is_null(key.parent->term(row, witness)), negation(is_own_parent)});
    append(steps,
           {fail_step(is_missing, kForeignKeyViolation,
                      fmt::format("{} would refer to no row of {}", listed(key.columns), key.parent->name))});
  }
  return steps;
}

Steps check_children(const SourceTables& sources, const Row& subject, Supports& supports, Names& names) {
  Steps steps;
  for (const SourceTable& child : sources) {
    for (const ForeignKey& key : child.foreign_keys) {
      if (key.parent != subject.table || key.on_delete != ForeignKey::OnDelete::kRefuse) continue;
      const std::string row = new_row_name(child.name, names);
      // A row that refers to itself does not stand in its own way.
      const bool may_be_subject = &child == subject.table;
      const Term is_subject =
          may_be_subject ? are_same(child.terms(row, child.key), subject.columns(child.key)) : any_of({});
      steps.push_back({.kind = Step::Kind::kForEach,
                       .row = row,
                       .source = child.name,
                       .reading = supports.reading(child, key.columns, subject.columns(key.parent_columns),
                                                   child.key, constant(may_be_subject ? "2" : "1", "int")),
                       .steps = {fail_step(negation(is_subject), kForeignKeyViolation,
                                           fmt::format("a row of {} still refers to it", child.name))}});
    }
  }
  return steps;
}

Step fail_as_duplicate(Term when, const SourceTable& source, const Names& columns) {
  return fail_step(std::move(when), kUniqueViolation,
                   fmt::format("another row of {} has that {}", source.name, listed(columns)));
}

Step find_claimant(std::string row, const SourceTable& source, const Names& unique, const Terms& values,
                   Supports& supports) {
  Step read = serial_read(std::move(row), source, supports.claim_reading(source, unique, values));
  read.is_serial = !supports.has_views();
  return read;
}

Claim::Holder Claim::find_holder(Supports& supports, Names& names) const {
  const SourceTable& source = *change_.operation.table;
  const std::string claim = new_row_name("claim", names);
  const std::string holder = new_row_name("holder", names);
  const Terms values = change_.after(columns_);
  const Terms key = source.terms(claim, source.key);
  const Term is_subject =
      change_.is(Operation::Kind::kInsert) ? any_of({}) : are_same(key, change_.subject.columns(source.key));
  return {{find_claimant(claim, source, columns_, values, supports),
           serial_read(holder, source, supports.reading(source, source.key, key, columns_))},
          key,
          all_of({are_same(source.terms(holder, columns_), values), negation(is_subject)})};
}

Term Claim::differs(bool is_after) const {
  const Terms before = change_.before(columns_);
  const Terms after = change_.after(columns_);
  return all_of({none_is_null(*change_.operation.table, columns_, is_after ? after : before),
                 negation(are_same(before, after))});
}

Step Claim::take(Steps otherwise) const {
  const Using options{change_.is(Operation::Kind::kInsert) ? std::nullopt
                                                           : remaining_ttl(table_, change_.in_state(true))};
  return conditional_step(table_, insert_row(table_, {table_.columns, change_.in_state(true)}, options, true),
                          differs(true), std::move(otherwise));
}

/// The condition names the claimant, so that a release which arrives late cannot undo another row's claim.
Step Claim::release(bool is_after) const {
  const Statement deletion = delete_row(table_, {}, {table_.key(), change_.in_state(is_after)}, std::nullopt);
  return conditional_step(table_,
                          only_if(deletion, {table_.with_role(Role::kRegular), change_.in_state(is_after)}),
                          differs(is_after), {});
}

}  // namespace sibila::design
