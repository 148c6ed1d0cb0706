#include "query/ddl/views.h"

#include "cql/parser.h"
#include "cql/print_view.h"
#include "query/ddl/table_options.h"
#include "query/names.h"
#include "query/view/view_names.h"
#include "query/view/view_plan.h"
#include "schema/ledger.h"

namespace sibila::query::ddl {
namespace {

/// Null if there is none.
Result<schema::TablePtr> view_to_change(const cql::QualifiedName& name, bool may_be_missing,
                                        const Draft& draft) {
  const std::string keyspace = TRY(keyspace_of(name, draft.current_keyspace()));
  schema::TablePtr table = draft.schema().find_table(keyspace, name.name);
  if (table && table->view) return table;
  if (may_be_missing) return nullptr;
  return invalid("Materialized view '{}.{}' doesn't exist", keyspace, name.name);
}

Result<schema::Table> with_planned_columns(schema::Table view, const schema::Schema& schema,
                                           const schema::Keyspace& keyspace) {
  const cql::ViewQuery query = TRY(cql::parse_view_query(view.view.value().query));
  for (const ViewPlan::Output& output : TRY(ViewPlan::make(query, schema, keyspace)).outputs) {
    const schema::Column* column = view.find_column(output.name);
    if (column == nullptr) {
      view.add_column({output.name, output.type});
    } else if (view.hides(*column)) {
      return invalid("It keeps a hidden column named {}", output.name);
    } else if (*column->type != *output.type) {
      return invalid("Its column {} would no longer be of type {}", output.name,
                     types::to_cql(*column->type));
    }
  }
  view.arrange_columns();
  return view;
}

schema::Schema with_keyspace(schema::Schema schema, const schema::Keyspace& keyspace) {
  schema.keyspaces[keyspace.name] = std::make_shared<const schema::Keyspace>(keyspace);
  return schema;
}

/// A column that is selected with no alias has its table's name for it.
void rename_selected_columns(schema::Table& view, const cql::ViewQuery& before, cql::ViewQuery& after,
                             const schema::Table& old_table, const schema::Table& new_table) {
  std::map<std::string, std::string> new_names;
  for (std::size_t i = 0; i < before.selectors.size(); ++i) {
    if (!before.selectors[i].alias) new_names[before.selectors[i].term.text] = after.selectors[i].term.text;
  }
  for (const schema::Column& column : old_table.columns) {
    if (before.selectors.empty()) new_names[column.name] = new_table.find_column(column.id)->name;
  }
  const auto rename = [&](std::string& name) {
    if (const auto found = new_names.find(name); found != new_names.end()) name = found->second;
  };
  for (schema::Column& column : view.columns) rename(column.name);
  for (cql::Term& group : after.group_by) rename(group.text);
}

}  // namespace

Result<> set_view_options(schema::TableOptions& options, const cql::Properties& properties) {
  TRY(set_table_options(options, properties));
  if (properties.contains("id")) return invalid("A materialized view cannot be given an id");
  if (options.scalar("cdc") == "true")
    return invalid("A materialized view has no change stream: set cdc on its table");
  return {};
}

Result<> follow_columns(schema::Keyspace& keyspace, const Draft& draft) {
  const schema::Schema next = with_keyspace(draft.schema(), keyspace);
  for (auto& [name, table] : keyspace.tables) {
    if (!table->view) continue;
    Result<schema::Table> view = with_planned_columns(*table, next, *next.find_keyspace(keyspace.name));
    if (!view) return invalid("This would break the materialized view {}. {}", name, view.error().message);
    if (!schema::same_shape(*view, *table)) table = std::make_shared<const schema::Table>(*std::move(view));
  }
  return {};
}

Result<> follow_types(schema::Keyspace& keyspace, const Draft& draft) {
  TRY(follow_columns(keyspace, draft));
  const schema::Schema next = with_keyspace(draft.schema(), keyspace);
  for (const auto& [name, table] : keyspace.tables) {
    if (!table->view) continue;
    const cql::ViewQuery query = TRY(cql::parse_view_query(table->view->query));
    const auto plan_in = [&](const schema::Schema& version) {
      return ViewPlan::make(query, version, *version.find_keyspace(keyspace.name));
    };
    if (!TRY(plan_in(draft.schema())).gives_the_same_as(TRY(plan_in(next)))) {
      return invalid("This would break the materialized view {}. Its query would give other values", name);
    }
  }
  return {};
}

Result<> follow_renames(schema::Keyspace& keyspace, const schema::Table& renamed, const Draft& draft) {
  const schema::Keyspace& old_keyspace = *draft.schema().find_keyspace(keyspace.name);
  for (const std::string& name : renamed.dependent_views) {
    schema::Table view = *keyspace.tables.at(name);
    std::string& text = view.view.value().query;
    const cql::ViewQuery before = TRY(cql::parse_view_query(text));
    const ViewNames names = TRY(ViewNames::of(before, old_keyspace));
    cql::ViewQuery after =
        TRY(names.replace_columns(before, [&](std::size_t source, const schema::Column& column) {
          const bool is_of_renamed = names.tables()[source]->id == renamed.id;
          return names.spell(source, is_of_renamed ? renamed.find_column(column.id)->name : column.name);
        }));
    rename_selected_columns(view, before, after, *old_keyspace.tables.at(renamed.name), renamed);
    text = cql::to_cql(after, "");
    set_table(keyspace, std::move(view));
  }
  return {};
}

Result<> follow_truncate(schema::Keyspace& keyspace, const schema::Table& table, Draft& draft) {
  for (const std::string& name : table.dependent_views) {
    schema::Table view = *keyspace.tables.at(name);
    schema::Table ledger = *keyspace.tables.at(schema::ledger_name(name));
    view.generation = draft.new_generation();
    ledger.generation = draft.new_generation();
    // The rows of another first table stay, and the ledger must learn again what they are joined to.
    schema::ViewDefinition& definition = view.view.value();
    definition.is_built = definition.sources.front() == table.name;
    if (definition.outlives_rows && !definition.is_built) {
      return invalid(
          "This would erase the totals of expired rows in the materialized view {}. Delete the rows "
          "of {} instead, or drop the view first",
          name, table.name);
    }
    set_table(keyspace, std::move(view));
    set_table(keyspace, std::move(ledger));
  }
  return {};
}

Result<Outcome> run(const cql::AlterView& statement, Draft& draft) {
  const schema::TablePtr current = TRY(view_to_change(statement.view, statement.if_exists, draft));
  if (!current) return Outcome();
  schema::Table view = *current;
  if (statement.properties.contains(kOutlivesOption))
    return invalid("{} cannot be altered: drop the view, and create it again", kOutlivesOption);
  TRY(set_view_options(view.options, statement.properties));
  if (statement.properties.contains("gc_grace_seconds") && view.options.gc_grace_seconds == 0)
    return invalid("Cannot alter gc_grace_seconds of a materialized view to 0, {}", kGraceReason);
  if (view.options.default_time_to_live > 0) {
    return invalid(
        "Forbidden default_time_to_live detected for a materialized view. Its rows expire with their source");
  }
  return draft.put(std::move(view), Draft::Change::Kind::kUpdated);
}

Result<Outcome> run(const cql::DropView& statement, Draft& draft) {
  const schema::TablePtr view = TRY(view_to_change(statement.view, statement.if_exists, draft));
  if (!view) return Outcome();
  schema::Keyspace keyspace = *draft.schema().find_keyspace(view->keyspace);
  keyspace.tables.erase(view->name);
  keyspace.tables.erase(schema::ledger_name(view->name));
  for (auto& [name, table] : keyspace.tables) {
    if (std::ranges::count(table->dependent_views, view->name) == 0) continue;
    schema::Table source = *table;
    std::erase(source.dependent_views, view->name);
    table = std::make_shared<const schema::Table>(std::move(source));
  }
  return draft.put(std::move(keyspace),
                   Draft::Change{Draft::Change::Kind::kDropped, Draft::Change::Target::kTable, view->keyspace,
                                 view->name});
}

}  // namespace sibila::query::ddl
