// What PostgreSQL does at a write besides storing it: defaults, checks, triggers and the like. A procedure
// keeps those that can be read here, and a write that any other concerns gets no procedure.
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/expression_reader.h"
#include "design/sql/salvage.h"
#include "design/sql/schema_reader.h"

namespace sibila::design {

void SchemaReader::note_fault(const SqlStatement& statement) {
  const std::optional<std::string> name = defined_table(statement.text);
  if (!name) return;
  statement_ = &statement;
  SourceTable* table = table_named(*name, true).value_or(nullptr);
  if (!table) {
    model_.unread_tables.push_back(*name);
    return;
  }
  table->is_incomplete = true;
  add_unkept_rule(*table, "a clause that could not be parsed", {});
  // A column or a constraint does nothing at a delete. Of a whole statement, that is not known.
  table->rules.back().is_on_delete = !statement.node();
}

void SchemaReader::set_default(SourceColumn& column, Node expression) {
  column.defaults_to_now = is_the_present(expression);
  if (is_literal(expression)) {
    column.default_value = StatementReader(model_, *statement_).read_given(expression, column.type.cql, "");
  } else {
    column.default_value = {.op = expression ? Op::kParameter : Op::kNull};
  }
}

void SchemaReader::add_unkept_rule(SourceTable& table, std::string what, Node definition,
                                   const Names& others) {
  Names columns = mentioned_columns(definition);
  add_each_once(columns, others);
  table.rules.push_back({statement_->place, std::move(what), std::move(columns)});
}

void SchemaReader::add_constraint_rule(SourceTable& table, Node constraint) {
  const std::string type = constraint["contype"].text();
  if (type == "CONSTR_CHECK") checks_.emplace_back(&table, constraint["raw_expr"]);
  if (type == "CONSTR_GENERATED")
    add_unkept_rule(table, "a generated column", constraint["raw_expr"], {table.columns.back().name});
  if (type == "CONSTR_EXCLUSION") add_unkept_rule(table, "an EXCLUDE constraint", {});
  if (constraint["nulls_not_distinct"])
    add_unkept_rule(table, "NULLS NOT DISTINCT", {}, constraint["keys"].names());
  if (constraint["fk_matchtype"].text() == "f" && constraint["fk_attrs"].items().size() > 1)
    add_unkept_rule(table, "a foreign key with MATCH FULL", {}, constraint["fk_attrs"].names());
}

/// A trigger, a rule or a policy.
Result<> SchemaReader::add_hook(Node statement) {
  const Node fields = statement.fields();
  const bool is_policy = static_cast<bool>(statement["CreatePolicyStmt"]);
  SourceTable* table =
      TRY(table_named(whole_table(relation_name(fields[is_policy ? "table" : "relation"])), true));
  if (!table) return {};
  WriteRule rule{statement_->place};
  if (statement["CreateTrigStmt"]) {
    // As in pg_trigger.tgtype.
    constexpr unsigned kInsertBit = 4;
    constexpr unsigned kDeleteBit = 8;
    constexpr unsigned kUpdateBit = 16;
    const unsigned events = parse_integer<unsigned>(fields["events"].text()).value_or(0);
    rule.what = "a trigger";
    rule.is_on_insert = (events & kInsertBit) != 0;
    rule.is_on_delete = (events & kDeleteBit) != 0;
    rule.is_on_update = (events & kUpdateBit) != 0;
  } else {
    rule.what = is_policy ? "a policy" : "a rule";
    rule.is_on_delete = true;
  }
  table->rules.push_back(std::move(rule));
  return {};
}

void SchemaReader::read_checks() {
  for (const auto& check : std::exchange(checks_, {})) {
    SourceTable& table = *check.first;
    StatementReader reader(model_, *statement_);
    const auto read_column = [&](Node node) -> Result<Term> {
      const std::string name = node["ColumnRef"]["fields"].last_name();
      if (!table.find(name)) return reader.unhandled(node, "This expression");
      return table.term("", name);
    };
    // A check is broken only where it is false, and not where it is unknown.
    const Result<Term> violation = ExpressionReader(reader, operands_of_row(reader, table, read_column))
                                       .read_condition(check.second, true);
    const bool is_kept = violation && parts({*violation}, Op::kParameter).empty();
    add_unkept_rule(table, is_kept ? "a CHECK" : "a CHECK that the designer cannot work out", check.second);
    table.rules.back().place = statement_->place_of(check.second);
    if (is_kept) table.rules.back().violation = *violation;
  }
}

void SchemaReader::add_rules_of_types(SourceTable& table) {
  for (const SourceColumn& column : table.columns) {
    if (column.type.has_constraints)
      table.rules.push_back(
          {table.place, "a domain with constraints, as the type of " + column.name, {column.name}});
  }
  for (const Names& unique : table.uniques) {
    for (const std::string& name : unique) {
      const SourceType& type = table.find(name)->type;
      if (!type.can_be_key || !type.keeps_equality || !type.has_one_form)
        table.rules.push_back(
            {table.place, fmt::format("a unique {}, which CQL compares otherwise", type.sql), unique});
    }
  }
}

std::string SchemaReader::whole_table(std::string relation) const {
  // The count ends a ring of partitions, which PostgreSQL would refuse.
  for (std::size_t left = partition_parents_.size(); left > 0 && partition_parents_.contains(relation);
       --left)
    relation = partition_parents_.at(relation);
  return relation;
}

void SchemaReader::note_partition_constraint(const std::string& relation, Names unique) {
  if (partition_parents_.contains(relation))
    partition_constraints_.push_back({statement_->place, relation, std::move(unique)});
}

void SchemaReader::take_over_constraints(const std::string& name, const SourceTable& partition,
                                         const SourceTable& parent) {
  for (const Names& unique : partition.uniques) note_partition_constraint(name, unique);
  for (const WriteRule& rule : partition.rules) {
    const auto is_same = [&](const WriteRule& other) {
      return other.what == rule.what && other.columns == rule.columns && other.violation == rule.violation;
    };
    if (std::ranges::none_of(parent.rules, is_same)) note_partition_constraint(name, {});
  }
}

Result<> SchemaReader::add_rules_of_partitions() {
  for (const PartitionConstraint& constraint : partition_constraints_) {
    SourceTable* table = TRY(table_named(whole_table(constraint.partition), true));
    const auto is_same = [&](const Names& unique) { return same_items(unique, constraint.unique); };
    if (table && std::ranges::none_of(table->uniques, is_same))
      table->rules.push_back({constraint.place, "a constraint on its partition " + constraint.partition});
  }
  return {};
}

}  // namespace sibila::design
