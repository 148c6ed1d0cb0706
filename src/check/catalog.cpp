#include "check/catalog.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "query/ddl/ddl.h"
#include "query/names.h"

namespace sibila::check {
namespace {

bool is_system_keyspace(std::string_view name) {
  constexpr std::array kNames{"system",        "system_auth",  "system_distributed",   "system_schema",
                              "system_traces", "system_views", "system_virtual_schema"};
  return std::ranges::count(kNames, name) > 0;
}

/// One that Cassandra has, or may be given, and Sibila lacks.
bool is_foreign_index(const cql::CreateIndex& statement) {
  const std::string kind = to_lower(statement.using_class.value_or(""));
  return kind.contains("sasi") || (kind.contains('.') && !kind.ends_with(".sai.storageattachedindex"));
}

/// For a statement whose keyspace is a guess, which a type's own keyspace would contradict.
void unqualify(cql::TypeName& type) {
  type.name.keyspace.clear();
  for (cql::TypeName& part : type.parts) unqualify(part);
}

}  // namespace

std::string Catalog::default_keyspace() const {
  return !in_use.empty() ? in_use : !last_keyspace_.empty() ? last_keyspace_ : std::string(kUnnamed);
}

schema::TablePtr Catalog::locate(cql::QualifiedName& table) const {
  const bool is_free = is_guessed(table);
  if (table.keyspace.empty()) table.keyspace = default_keyspace();
  if (schema::TablePtr found = schema_.find_table(table.keyspace, table.name)) return found;
  if (is_system_keyspace(table.keyspace)) return nullptr;
  for (const auto& [name, keyspace] : schema_.keyspaces) {
    if (!(is_free || name == kUnnamed) || !keyspace->tables.contains(table.name)) continue;
    table.keyspace = name;
    return keyspace->tables.at(table.name);
  }
  return nullptr;
}

bool Catalog::is_opaque(const cql::QualifiedName& name) const {
  return is_system_keyspace(name.keyspace) || opaque_.contains(name.name);
}

bool Catalog::is_surely_absent(const cql::QualifiedName& name) const {
  return whole_keyspaces_.contains(name.keyspace) || was_dropped(name);
}

void Catalog::make_opaque(const Created& created) {
  (created.kind == Created::Kind::kFunction ? functions_ : opaque_).insert(created.name.name);
}

void Catalog::assume_keyspace(const std::string& name) {
  if (last_keyspace_.empty() && name != kUnnamed) last_keyspace_ = name;
  if (schema_.keyspaces.contains(name)) return;
  schema_.keyspaces[name] = std::make_shared<const schema::Keyspace>(
      schema::Keyspace{.name = name, .replication = {.factors = {{"", 1}}}});
}

Result<> Catalog::change(const cql::Statement& statement) {
  query::ddl::Outcome outcome = TRY(query::ddl::apply(statement, schema_, "", engine_.environment()));
  warnings_ = std::move(outcome.warnings);
  if (outcome.schema) schema_ = *std::move(outcome.schema);
  return {};
}

template <TypeDefinition OfType>
Result<> Catalog::run(OfType& statement, const Place&, cql::QualifiedName& subject) {
  if constexpr (requires { statement.fields; }) {
    for (cql::FieldDefinition& field : statement.fields) {
      if (is_guessed(statement.type)) unqualify(field.type);
    }
  }
  if (statement.type.keyspace.empty()) statement.type.keyspace = default_keyspace();
  subject = statement.type;
  assume_keyspace(subject.keyspace);
  if constexpr (requires { statement.if_exists; })
    statement.if_exists = statement.if_exists || !is_surely_absent(subject) || is_opaque(subject);
  return change(statement);
}

Result<> Catalog::apply(cql::Statement statement, const Place& place, cql::QualifiedName& subject) {
  return std::visit(
      [&](auto& one) -> Result<> {
        if constexpr (requires { this->run(one, place, subject); }) return this->run(one, place, subject);
        return {};
      },
      statement);
}

Result<> Catalog::assume_data_centres(const cql::Properties& properties) {
  const auto found = properties.find("replication");
  const auto* options = found == properties.end() ? nullptr : std::get_if<cql::PropertyMap>(&found->second);
  std::vector<std::string> centres;
  for (const auto& [option, value] : options == nullptr ? cql::PropertyMap() : *options) {
    if (option == "class" &&
        (value.ends_with("EverywhereStrategy") || value.ends_with("SingleRegionStrategy")))
      return invalid("Sibila does not support {}", value);
    if (option != "class" && option != "replication_factor") centres.push_back(option);
  }
  if (centres.empty()) centres.emplace_back(kAnyCentre);
  engine_.set_data_centres(centres);
  return {};
}

Result<> Catalog::run(cql::CreateKeyspace& statement, const Place& place, cql::QualifiedName& subject) {
  const std::string& name = subject.keyspace = statement.name;
  if (is_system_keyspace(name)) return {};
  last_keyspace_ = name;
  TRY(assume_data_centres(statement.properties));
  if (keyspace_places_.contains(name)) return change(statement);
  // An earlier file may have put tables in it, which stay.
  TRY(query::ddl::apply(statement, {}, "", engine_.environment()));
  if (!statement.if_not_exists) whole_keyspaces_.insert(name);
  cql::AlterKeyspace alter{.name = name, .properties = statement.properties};
  return run(alter, place, subject);
}

Result<> Catalog::run(cql::AlterKeyspace& statement, const Place& place, cql::QualifiedName& subject) {
  subject.keyspace = statement.name;
  if (is_system_keyspace(statement.name)) return {};
  assume_keyspace(statement.name);
  TRY(assume_data_centres(statement.properties));
  TRY(change(statement));
  if (statement.properties.contains("replication")) keyspace_places_[statement.name] = place;
  return {};
}

Result<> Catalog::run(cql::DropKeyspace& statement, const Place&, cql::QualifiedName&) {
  schema_.keyspaces.erase(statement.name);
  keyspace_places_.erase(statement.name);
  whole_keyspaces_.insert(statement.name);
  return {};
}

Result<> Catalog::run(cql::CreateTable& statement, const Place& place, cql::QualifiedName& subject) {
  if (is_guessed(statement.table)) {
    for (cql::ColumnDefinition& column : statement.columns) unqualify(column.type);
  }
  if (statement.table.keyspace.empty()) statement.table.keyspace = default_keyspace();
  subject = statement.table;
  if (is_system_keyspace(subject.keyspace)) return {};
  assume_keyspace(subject.keyspace);
  TRY(change(statement));
  histories_.try_emplace(schema_.find_table(subject.keyspace, subject.name)->id, TableHistory{place});
  return {};
}

Result<> Catalog::run(cql::AlterTable& statement, const Place& place, cql::QualifiedName& subject) {
  if (auto* add = std::get_if<cql::AlterTable::Add>(&statement.change);
      add != nullptr && is_guessed(statement.table)) {
    for (cql::ColumnDefinition& column : add->columns) unqualify(column.type);
  }
  const schema::TablePtr table = locate(statement.table);
  subject = statement.table;
  if (!table) return statement.if_exists ? Result<>() : undefined_table(subject);
  TRY(change(statement));
  const auto* options = std::get_if<cql::Properties>(&statement.change);
  if (options != nullptr && options->contains("gc_grace_seconds")) history(*table).grace_place = place;
  return {};
}

Result<> Catalog::run(cql::DropTable& statement, const Place&, cql::QualifiedName& subject) {
  const schema::TablePtr table = locate(statement.table);
  subject = statement.table;
  if (!table && !statement.if_exists && is_surely_absent(subject)) return undefined_table(subject);
  dropped_.emplace(subject.keyspace, subject.name);
  return table ? change(statement) : Result<>();
}

Result<> Catalog::run(cql::Truncate& statement, const Place&, cql::QualifiedName& subject) {
  const schema::TablePtr table = locate(statement.table);
  subject = statement.table;
  return table ? Result<>() : undefined_table(subject);
}

Result<> Catalog::run(cql::CreateIndex& statement, const Place& place, cql::QualifiedName& subject) {
  const schema::TablePtr table = locate(statement.table);
  subject = statement.table;
  if (!table) return undefined_table(subject);
  if (is_foreign_index(statement)) {
    const std::string column = statement.targets.empty() ? "" : statement.targets[0].column;
    const std::string name =
        statement.name.empty() ? fmt::format("{}_{}_idx", table->name, column) : statement.name;
    history(*table).foreign_indexes[name] = column;
    return invalid("Sibila does not support indexes of the class {}", statement.using_class.value());
  }
  TRY(change(statement));
  for (const schema::Index& index : schema_.find_table(table->keyspace, table->name)->indexes)
    history(*table).index_places.try_emplace(index.name, place);
  return {};
}

Result<> Catalog::run(cql::DropIndex& statement, const Place&, cql::QualifiedName& subject) {
  if (statement.index.keyspace.empty()) statement.index.keyspace = default_keyspace();
  subject = statement.index;
  if (const schema::KeyspacePtr keyspace = schema_.find_keyspace(subject.keyspace)) {
    for (const auto& [name, table] : keyspace->tables) {
      if (history(*table).foreign_indexes.erase(subject.name) > 0) return {};
      history(*table).index_places.erase(subject.name);
    }
  }
  statement.if_exists = statement.if_exists || !is_surely_absent(subject) || !opaque_.empty();
  return change(statement);
}

Result<> Catalog::run(cql::CreateView& statement, const Place& place, cql::QualifiedName& subject) {
  cql::QualifiedName& name = statement.shape.table;
  for (cql::ViewSource& source : statement.query.sources) {
    if (source.table.keyspace.empty()) source.table.keyspace = name.keyspace;
    const bool is_beside_it = is_guessed(name) || source.table.keyspace == name.keyspace;
    const bool is_defined = locate(source.table) != nullptr;
    subject = source.table;
    if (!is_defined) return undefined_table(subject);
    if (is_beside_it) name.keyspace = source.table.keyspace;
  }
  if (name.keyspace.empty()) name.keyspace = default_keyspace();
  subject = name;
  TRY(change(statement));
  histories_.try_emplace(schema_.find_table(subject.keyspace, subject.name)->id, TableHistory{place});
  return {};
}

Result<> Catalog::run(cql::AlterView& statement, const Place&, cql::QualifiedName& subject) {
  const schema::TablePtr view = locate(statement.view);
  subject = statement.view;
  if (!view) return statement.if_exists ? Result<>() : undefined_table(subject);
  return change(statement);
}

Result<> Catalog::run(cql::DropView& statement, const Place&, cql::QualifiedName& subject) {
  const schema::TablePtr view = locate(statement.view);
  subject = statement.view;
  if (!view && !statement.if_exists && is_surely_absent(subject)) return undefined_table(subject);
  dropped_.emplace(subject.keyspace, subject.name);
  return view ? change(statement) : Result<>();
}

}  // namespace sibila::check
