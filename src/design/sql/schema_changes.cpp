// Migrations: what ALTER and RENAME do to a table that has been read.
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/schema_reader.h"

namespace sibila::design {
namespace {

bool alters_no_row(const std::string& subtype) {
  static const Names subtypes{
      "AT_ChangeOwner", "AT_ColumnDefault", "AT_AddIdentity",    "AT_SetStatistics",   "AT_SetStorage",
      "AT_ClusterOn",   "AT_SetRelOptions", "AT_SetCompression", "AT_ReplicaIdentity", "AT_SetTableSpace"};
  return has(subtypes, subtype);
}

}  // namespace

Result<SourceTable*> SchemaReader::alter_table(Node alter_statement) {
  const std::vector<Node> commands = alter_statement["cmds"].items();
  const bool matters = std::ranges::any_of(
      commands, [](Node command) { return !alters_no_row(command.fields()["subtype"].text()); });
  const std::string name = relation_name(alter_statement["relation"]);
  const bool is_table = alter_statement["objtype"].text() == "OBJECT_TABLE";
  SourceTable* table = is_table && (matters || find_source(model_.tables, name))
                           ? TRY(table_named(name, static_cast<bool>(alter_statement["missing_ok"])))
                           : nullptr;
  if (!table || !matters) pass_over();
  for (const Node command : commands) {
    if (command.fields()["subtype"].text() == "AT_AddConstraint")
      note_partition_constraint(name, command.fields()["def"].fields()["keys"].names());
  }
  if (!table) return nullptr;
  for (const Node command : commands) TRY(alter(*table, command.fields()));
  return table;
}

Result<> SchemaReader::alter(SourceTable& table, Node command) {
  const std::string subtype = command["subtype"].text();
  const Node definition = command["def"].fields();
  if (subtype == "AT_AddConstraint") return add_constraint(table, definition, {});
  if (subtype == "AT_AddColumn")
    return command["missing_ok"] && table.find(definition["colname"].text()) ? Result<>()
                                                                             : add_column(table, definition);
  const std::string name = command["name"].text();
  SourceColumn* column = find_by(table.columns, name, &SourceColumn::name);
  if (subtype == "AT_ColumnDefault" && column) set_default(*column, command["def"]);
  if (subtype == "AT_AddIdentity" && column) column->default_value.op = Op::kParameter;
  if (subtype == "AT_DropColumn" && command["missing_ok"] && !column) return {};
  if (subtype == "AT_AttachPartition") {
    // Its rows are its parent's, so it is left with nothing of its own.
    partition_parents_[relation_name(definition["name"])] = table.name;
    if (SourceTable* partition = TRY(table_named(relation_name(definition["name"])))) {
      take_over_constraints(relation_name(definition["name"]), *partition, table);
      attached_columns_[relation_name(definition["name"])] = partition->column_names();
      for (const std::string& own : partition->column_names()) drop_column(*partition, own);
    }
    model_.other_relations.push_back(relation_name(definition["name"]));
    return {};
  }
  if (!has(Names{"AT_SetNotNull", "AT_DropNotNull", "AT_AlterColumnType", "AT_DropColumn"}, subtype)) {
    if (!alters_no_row(subtype)) unhandled(statement_->place, kLeftOut);
    return {};
  }
  TRY(check_columns(table, {name}, statement_->place));
  if (subtype.ends_with("NotNull")) column->is_nullable = subtype == "AT_DropNotNull";
  if (subtype == "AT_AlterColumnType") column->type = types_.resolve_definition(definition, *statement_);
  if (subtype == "AT_DropColumn") drop_column(table, name);
  return {};
}

Result<SourceTable*> SchemaReader::rename(Node rename) {
  const std::string what = rename["renameType"].text();
  const std::string name = relation_name(rename["relation"]);
  const std::string to = rename["newname"].text();
  const bool is_column = what == "OBJECT_COLUMN";
  // ALTER TABLE also renames indexes, which are not kept.
  const bool may_be_absent = rename["missing_ok"] || !is_column;
  SourceTable* table = is_column || what == "OBJECT_TABLE" ? TRY(table_named(name, may_be_absent)) : nullptr;
  if (table && is_column) {
    TRY(rename_column(*table, rename["subname"].text(), to));
  } else if (table) {
    TRY(rename_table(*table, table->name.substr(0, table->name.find('.') + 1) + to));
  } else if (!is_column && has(model_.other_relations, name) && what != "OBJECT_TABCONSTRAINT") {
    model_.other_relations.push_back(qualified_name(rename["relation"]["schemaname"].text(), to));
    std::erase(model_.other_relations, name);
  } else if (is_column || rename["missing_ok"] || what == "OBJECT_INDEX" || what == "OBJECT_TABCONSTRAINT") {
    pass_over();
  } else {
    unhandled(statement_->place, kLeftOut);
  }
  return table;
}

Result<> SchemaReader::rename_table(SourceTable& table, const std::string& name) {
  if (find_by(model_.tables, name, &SourceTable::name))
    return invalid_at(statement_->place, "there is already a table {}", name);
  for (Reference& reference : references_) {
    if (find_source(model_.tables, reference.parent) == &table) reference.parent = name;
  }
  table.name = name;
  return {};
}

Result<> SchemaReader::rename_column(SourceTable& table, const std::string& from, const std::string& to) {
  TRY(check_columns(table, {from}, statement_->place));
  if (table.find(to)) return invalid_at(statement_->place, "{} has two columns named {}", table.name, to);
  find_by(table.columns, from, &SourceColumn::name)->name = to;
  for (Names& unique : table.uniques) std::ranges::replace(unique, from, to);
  for (WriteRule& rule : table.rules) {
    std::ranges::replace(rule.columns, from, to);
    if (!rule.violation) continue;
    rule.violation = replace_columns(
        *rule.violation, [&](const std::string& name) { return table.term("", name == from ? to : name); });
  }
  for (Reference& reference : references_) {
    if (reference.child == &table) std::ranges::replace(reference.key.columns, from, to);
    if (find_source(model_.tables, reference.parent) == &table)
      std::ranges::replace(reference.key.parent_columns, from, to);
  }
  for (auto& [subject, directive] : directives_) {
    if (subject != &table) continue;
    const std::string verb = directive.kind == Directive::Kind::kWrites ? "update " : "";
    for (std::string& word : directive.names) {
      if (word == verb + from || to_lower(word) == verb + from) word = verb + to;
    }
  }
  return {};
}

void SchemaReader::drop_column(SourceTable& table, const std::string& name) {
  std::erase_if(table.columns, [&](const SourceColumn& column) { return column.name == name; });
  std::erase_if(table.uniques, [&](const Names& unique) { return has(unique, name); });
  std::erase_if(table.rules, [&](const WriteRule& rule) { return has(rule.columns, name); });
  std::erase_if(references_,
                [&](const Reference& one) { return one.child == &table && has(one.key.columns, name); });
}

}  // namespace sibila::design
