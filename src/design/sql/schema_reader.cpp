#include "design/sql/schema_reader.h"

#include "base/nearest.h"
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/cascades.h"

namespace sibila::design {
namespace {

constexpr std::size_t kLongestChainOfKeys = 12;

bool has_no_bearing(Node statement) {
  static const Names kinds{"VariableSetStmt", "AlterOwnerStmt",    "GrantStmt",
                           "GrantRoleStmt",   "CreateSchemaStmt",  "CreateExtensionStmt",
                           "CreateSeqStmt",   "AlterSeqStmt",      "TransactionStmt",
                           "CreatedbStmt",    "CreateRoleStmt",    "AlterDefaultPrivilegesStmt",
                           "CreateStatsStmt", "CompositeTypeStmt", "AlterDatabaseSetStmt",
                           "AlterEnumStmt"};
  // The only SELECTs that come here are a dump's calls of set_config and setval.
  return has(kinds, statement.kind()) || statement.kind() == "SelectStmt";
}

/// Whether it sets a search path on which a table would hide one of the same name in `public`.
bool redirects_names(Node statement, const SourceTables& tables) {
  const Node setting = statement["VariableSetStmt"];
  if (setting["name"].text() != "search_path") return false;
  for (const Node item : setting["args"].items()) {
    const std::string schema = item["A_Const"]["sval"]["sval"].text();
    if (schema == "public") break;
    for (const SourceTable& table : tables) {
      if (find_by(tables, schema + "." + table.name, &SourceTable::name)) return true;
    }
  }
  return false;
}

std::string why_unhandled(std::string_view kind) {
  if (kind == "ViewStmt" || kind == "CreateTableAsStmt")
    return "To design for it, give its SELECT as a query.";
  if (kind == "CreateTrigStmt" || kind == "CreateFunctionStmt" || kind == "RuleStmt" ||
      kind == "CreatePolicyStmt")
    return "What it does is left to the application.";
  if (kind == "MergeStmt") return "MERGE has no plan. For one row, write INSERT with ON CONFLICT.";
  return SchemaReader::kLeftOut;
}

void choose_key(SourceTable& table) {
  std::erase_if(table.uniques, [&](const Names& unique) {
    return std::ranges::any_of(unique,
                               [&](const std::string& name) { return !table.find(name)->type.can_be_key; });
  });
  const auto key = std::ranges::find_if(table.uniques, [&](const Names& unique) {
    return std::ranges::none_of(unique,
                                [&](const std::string& name) { return table.find(name)->is_nullable; });
  });
  if (key != table.uniques.end()) table.key = *key;
}

}  // namespace

std::string qualified_name(const std::string& schema, const std::string& name) {
  return schema.empty() || schema == "public" ? name : schema + "." + name;
}

std::string relation_name(Node relation) {
  return qualified_name(relation["schemaname"].text(), relation["relname"].text());
}

const SourceTable* find_source(const SourceTables& tables, const std::string& name) {
  if (const SourceTable* table = find_by(tables, name, &SourceTable::name)) return table;
  const auto has_it = [&](const SourceTable& table) { return table.name.ends_with("." + name); };
  return std::ranges::count_if(tables, has_it) == 1 ? &*std::ranges::find_if(tables, has_it) : nullptr;
}

Result<> SchemaReader::read(const SqlStatement& statement, const std::vector<Directive>& directives) {
  statement_ = &statement;
  SourceTable* table = TRY(dispatch());
  read_checks();
  for (const Directive& directive : directives) {
    // People head a table with its name, and sqlc names statements of any kind.
    if (directive.kind == Directive::Kind::kName) continue;
    if (directive.is_for_query())
      return invalid_at(directive.place, "`-- {}:` belongs above a query", directive.word);
    if (!table) return invalid_at(directive.place, "`-- {}:` belongs above a table", directive.word);
    directives_.emplace_back(table, directive);
  }
  return {};
}

Result<SourceTable*> SchemaReader::dispatch() {
  const Node node = statement_->node();
  const std::string_view kind = node.kind();
  const Node fields = node.fields();
  if (kind == "CreateStmt") return create_table(fields);
  if (kind == "AlterTableStmt") return alter_table(fields);
  if (kind == "RenameStmt") return rename(fields);
  if (kind == "IndexStmt") return create_index(fields);
  if (kind == "CommentStmt") return comment_on(fields);
  if (kind == "ViewStmt") model_.other_relations.push_back(relation_name(fields["view"]));
  if (kind == "CreateTableAsStmt") model_.other_relations.push_back(relation_name(fields["into"]["rel"]));
  if (kind == "CreateSeqStmt") model_.other_relations.push_back(relation_name(fields["sequence"]));
  if (kind == "CreateForeignTableStmt")
    model_.other_relations.push_back(relation_name(fields["base"]["relation"]));
  if (kind == "CreateTrigStmt" || kind == "RuleStmt" || kind == "CreatePolicyStmt") TRY(add_hook(node));
  // A script may begin by dropping what it is about to make.
  const bool clears_the_way = kind == "DropStmt" && model_.tables.empty();
  if (kind == "CreateDomainStmt") {
    SourceType base = types_.resolve_definition(fields, *statement_);
    base.has_constraints |= static_cast<bool>(fields["constraints"]);
    types_.add_domain(fields["domainname"].last_name(), std::move(base));
  } else if (kind == "CreateEnumStmt") {
    types_.add_enum(fields["typeName"].last_name(), fields["vals"].items().size());
  } else if (redirects_names(node, model_.tables)) {
    unhandled(statement_->place, "It is not followed, so name each table with its schema.");
  } else if (has_no_bearing(node) || clears_the_way) {
    pass_over();
  } else {
    unhandled(statement_->place, why_unhandled(kind));
  }
  return nullptr;
}

Result<SourceTable*> SchemaReader::create_table(Node create) {
  const std::string name = relation_name(create["relation"]);
  if (create["partbound"]) {
    model_.other_relations.push_back(name);
    partition_parents_[name] = relation_name(create["inhRelations"].first().fields());
    if (create["tableElts"]) note_partition_constraint(name, {});
    pass_over();
    return nullptr;
  }
  if (SourceTable* earlier = find_by(model_.tables, name, &SourceTable::name)) {
    if (!create["if_not_exists"])
      return invalid_at(statement_->place, "table {} is already defined, at {}", name,
                        earlier->place.describe());
    pass_over();
    return earlier;
  }
  SourceTable& table = model_.tables.emplace_back(SourceTable{.name = name, .place = statement_->place});
  if (create["inhRelations"] || create["ofTypename"])
    unhandled(statement_->place, "The columns and rows that it shares with another are left out.");
  const std::vector<Node> elements = create["tableElts"].items();
  for (const Node element : elements) {
    if (element["ColumnDef"]) TRY(add_column(table, element.fields()));
    if (element["TableLikeClause"])
      unhandled(statement_->place_of(element), "The columns of its LIKE are left out.");
  }
  for (const Node element : elements) {
    if (element["Constraint"]) TRY(add_constraint(table, element.fields(), {}));
  }
  return &table;
}

Result<SourceTable*> SchemaReader::create_index(Node index) {
  const Names columns =
      mapped(index["indexParams"].items(), [](Node one) { return one.fields()["name"].text(); });
  SourceTable* table = index["unique"] ? TRY(table_named(relation_name(index["relation"]))) : nullptr;
  const auto has_own_equality = [](Node one) {
    return may_equate_unlike_texts(one.fields()["collation"].last_name());
  };
  if (!table) {
    if (index["unique"]) note_partition_constraint(relation_name(index["relation"]), columns);
    pass_over();
  } else if (has(columns, "") || index["whereClause"]) {
    unhandled(statement_->place,
              "The design does not count on what is unique only by an expression or a WHERE.");
    add_unkept_rule(*table, "a unique index with an expression or a WHERE", index, without(columns, {""}));
  } else {
    TRY(check_columns(*table, columns, statement_->place));
    table->uniques.push_back(columns);
    if (index["nulls_not_distinct"]) add_unkept_rule(*table, "NULLS NOT DISTINCT", {}, columns);
    if (std::ranges::any_of(index["indexParams"].items(), has_own_equality))
      add_unkept_rule(*table, "a unique index with a collation", {}, columns);
  }
  return table;
}

/// A table's own comment may hold directives, a line each, so that they come with every dump.
Result<SourceTable*> SchemaReader::comment_on(Node comment) {
  if (comment["objtype"].text() != "OBJECT_TABLE") {
    pass_over();
    return nullptr;
  }
  const Names name = comment["object"]["List"]["items"].names();
  SourceTable* table =
      TRY(table_named(qualified_name(name.size() > 1 ? name[name.size() - 2] : "", name.back())));
  std::vector<Comment> lines{{statement_->place}};
  for (const char c : comment["comment"].text()) {
    if (c == '\n') {
      lines.push_back({statement_->place});
    } else {
      lines.back().text += c;
    }
  }
  const std::vector<Directive> directives = TRY(read_directives(lines));
  for (const Directive& directive : directives) {
    if (table && !directive.is_for_query()) directives_.emplace_back(table, directive);
  }
  return table;
}

Result<> SchemaReader::add_column(SourceTable& table, Node definition) {
  const std::string name = definition["colname"].text();
  if (table.find(name))
    return invalid_at(statement_->place_of(definition), "{} has two columns named {}", table.name, name);
  const SourceType type = types_.resolve_definition(definition, *statement_);
  const bool is_serial = type.sql.contains("serial") && type.cql.ends_with("int");
  table.columns.push_back({name, type, !is_serial});
  if (is_serial) table.columns.back().default_value.op = Op::kParameter;
  for (const Node constraint : definition["constraints"].items())
    TRY(add_constraint(table, constraint.fields(), {name}));
  return {};
}

Result<> SchemaReader::add_constraint(SourceTable& table, Node constraint, const Names& own_column) {
  const std::string type = constraint["contype"].text();
  const Names columns =
      own_column.empty() ? constraint[type == "CONSTR_FOREIGN" ? "fk_attrs" : "keys"].names() : own_column;
  TRY(check_columns(table, columns, statement_->place_of(constraint)));
  if (constraint["indexname"])
    unhandled(statement_->place, "Name the key's columns in place of USING INDEX.");
  add_constraint_rule(table, constraint);
  if (columns.empty()) return {};
  if (type == "CONSTR_PRIMARY" || type == "CONSTR_NOTNULL" || type == "CONSTR_IDENTITY") {
    for (SourceColumn& column : table.columns) column.is_nullable &= !has(columns, column.name);
  }
  if (type == "CONSTR_DEFAULT") set_default(table.columns.back(), constraint["raw_expr"]);
  if (type == "CONSTR_IDENTITY") table.columns.back().default_value.op = Op::kParameter;
  if (type == "CONSTR_PRIMARY") table.uniques.insert(table.uniques.begin(), columns);
  if (type == "CONSTR_UNIQUE") table.uniques.push_back(columns);
  if (type == "CONSTR_FOREIGN") add_reference(table, constraint, columns);
  return {};
}

void SchemaReader::add_reference(SourceTable& table, Node constraint, const Names& columns) {
  using enum ForeignKey::OnDelete;
  const Place place = statement_->place_of(constraint);
  const std::string on_delete = constraint["fk_del_action"].text();
  const bool is_partly_nulled = static_cast<bool>(constraint["fk_del_set_cols"]);
  if (on_delete == "d" || is_partly_nulled)
    unhandled(place, "Its ON DELETE is not planned: update the rows that refer to a row before deleting it.");
  if (!has(Names{"a", "r"}, constraint["fk_upd_action"].text()))
    unhandled(place, "Its ON UPDATE is not planned: a change of key is a DELETE and an INSERT.");
  references_.push_back({place,
                         &table,
                         relation_name(constraint["pktable"]),
                         {.columns = columns,
                          .parent_columns = constraint["pk_attrs"].names(),
                          .on_delete = on_delete == "c"                        ? kCascade
                                       : on_delete == "n" && !is_partly_nulled ? kSetNull
                                                                               : kRefuse,
                          .is_certain = !constraint["skip_validation"] && !constraint["deferrable"]}});
}

Result<> SchemaReader::check_columns(const SourceTable& table, const Names& columns,
                                     const Place& place) const {
  for (const std::string& name : columns) {
    if (!table.find(name))
      return invalid_at(place, "{} has no column {}.{}", table.name, name,
                        suggestion(name, table.column_names()));
  }
  return {};
}

Result<SourceTable*> SchemaReader::table_named(const std::string& name, bool may_be_absent) {
  if (has(model_.other_relations, name) || has(model_.unread_tables, name)) return nullptr;
  if (const SourceTable* table = find_source(model_.tables, name))
    return find_by(model_.tables, table->name, &SourceTable::name);
  if (may_be_absent) return nullptr;
  return invalid_at(statement_->place, "there is no table {}.{}", name,
                    suggestion(name, mapped(model_.tables, &SourceTable::name)));
}

void SchemaReader::pass_over() {
  model_.passed_over.push_back(statement_->place);
}

void SchemaReader::unhandled(const Place& place, std::string why) {
  model_.findings.push_back({Finding::Kind::kUnhandled, place, statement_->opening(), std::move(why)});
}

Result<> SchemaReader::link(Reference& reference) {
  ForeignKey& key = reference.key;
  key.parent = find_source(model_.tables, reference.parent);
  if (!key.parent || (key.parent->is_incomplete && key.parent->key.empty())) {
    reference.child->rules.push_back(
        {reference.place, "a foreign key to a table that is not in the design", key.columns});
    if (key.parent || has(model_.unread_tables, reference.parent)) return {};
    model_.findings.push_back({Finding::Kind::kUnhandled, reference.place, "REFERENCES " + reference.parent,
                               "That table is not in the input." +
                                   suggestion(reference.parent, mapped(model_.tables, &SourceTable::name))});
    return {};
  }
  if (key.parent_columns.empty()) key.parent_columns = key.parent->key;
  TRY(check_columns(*key.parent, key.parent_columns, reference.place));
  const auto is_referred_to = [&](const Names& unique) { return same_items(unique, key.parent_columns); };
  if (key.columns.size() != key.parent_columns.size() ||
      std::ranges::none_of(key.parent->uniques, is_referred_to)) {
    return invalid_at(reference.place, "the foreign key on {} matches no key of {}", listed(key.columns),
                      key.parent->name);
  }
  if (key.parent->key.empty())
    reference.child->rules.push_back({reference.place, "a foreign key to a table with no key", key.columns});
  reference.child->foreign_keys.push_back(key);
  return {};
}

/// A view joins columns of one type. A foreign key has only values that its parent has, so it can take the
/// parent's kind of integer.
void SchemaReader::prepare_for_views() {
  // Each round carries a type one step along a chain of keys. The count ends a ring of them.
  for (std::size_t round = 0; round < kLongestChainOfKeys; ++round) {
    for (SourceTable& table : model_.tables) {
      for (const ForeignKey& key : table.foreign_keys) {
        for (std::size_t i = 0; i < key.columns.size(); ++i) {
          SourceColumn& column = *find_by(table.columns, key.columns[i], &SourceColumn::name);
          const std::string wanted = key.parent->find(key.parent_columns[i])->type.cql;
          if (are_comparable(column.type.cql, wanted)) column.type.cql = wanted;
        }
      }
    }
  }
  Names names;
  for (SourceTable& table : model_.tables)
    table.base_name = names.emplace_back(table_name(table.name, names));
}

Result<> SchemaReader::finish() {
  for (const auto& [table, directive] : directives_) TRY(apply_to_table(directive, *table));
  TRY(add_rules_of_partitions());
  for (SourceTable& table : model_.tables) {
    add_rules_of_types(table);
    choose_key(table);
    table.version_column = unused_name("row_version", table.column_names());
    table.columns.push_back({table.version_column, {.sql = "int8", .cql = "bigint", .bytes = 8}, false});
    if (table.keep_seconds == 0) continue;
    table.expiry_column = unused_name("expires_at", table.column_names());
    table.columns.push_back(
        {table.expiry_column, {.sql = "timestamptz", .cql = "timestamp", .bytes = 8}, false});
  }
  for (Reference& reference : references_) TRY(link(reference));
  follow_cascades(model_.tables);
  for (const auto& [name, parent] : partition_parents_)
    model_.partitions.push_back(
        {name, find_source(model_.tables, whole_table(parent)), attached_columns_[name]});
  if (model_.has_views) prepare_for_views();
  return {};
}

}  // namespace sibila::design
