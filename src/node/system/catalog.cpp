#include "node/system/catalog.h"

#include <algorithm>

#include "cql/parser.h"
#include "node/system/tables.h"
#include "query/ddl/ddl.h"

namespace sibila::node {
namespace {

const std::vector<VirtualTable>& all_virtual_tables() {
  static const std::vector<VirtualTable> tables = [] {
    std::vector<VirtualTable> all;
    for (const auto group :
         {driver_tables, cluster_tables, operation_tables, backup_tables, usage_tables, progress_tables,
          estimate_tables, schema_tables, auth_tables, trace_tables, view_tables, change_tables,
          activity_tables, storage_tables, test_control_tables})
      std::ranges::move(group(), std::back_inserter(all));
    return all;
  }();
  return tables;
}

/// Null only if another node has sent a schema that makes no sense.
const VirtualTable* find_virtual_table(const schema::Table& table) {
  const std::vector<VirtualTable>& all = all_virtual_tables();
  const auto found = std::ranges::find_if(
      all, [&](const VirtualTable& one) { return one.name == table.name && one.keyspace == table.keyspace; });
  return found != all.end() ? &*found : nullptr;
}

/// The version 3 UUID of a name.
Bytes uuid_of(const std::string& name) {
  Bytes id = md5(name);
  id[6] = static_cast<char>((id[6] & 0x0F) | 0x30);
  id[8] = static_cast<char>((id[8] & 0x3F) | 0x80);
  return id;
}

/// What a new Cassandra shows.
schema::Replication first_replication(std::string_view keyspace) {
  using Strategy = schema::Replication::Strategy;
  if (keyspace == "system_auth") return {Strategy::kSimple, {{"", 1}}};
  if (keyspace == "system_traces") return {Strategy::kSimple, {{"", 2}}};
  if (keyspace == "system_distributed") return {Strategy::kSimple, {{"", 3}}};
  return {Strategy::kLocal};
}

schema::KeyspacePtr as_system_keyspace(schema::Keyspace keyspace) {
  keyspace.kind = keyspace.name == "system_virtual_schema" || keyspace.name == "system_views"
                      ? schema::Keyspace::Kind::kVirtual
                      : schema::Keyspace::Kind::kSystem;
  keyspace.replication = first_replication(keyspace.name);
  for (auto& [name, table] : keyspace.tables) {
    schema::Table fixed = *table;
    fixed.id = uuid_of(keyspace.name + name);
    fixed.generation = kSystemGeneration;
    const VirtualTable& source = *find_virtual_table(fixed);
    fixed.system_rules = {.audience = source.audience, .takes_inserts = source.insert != nullptr};
    table = std::make_shared<const schema::Table>(std::move(fixed));
  }
  return std::make_shared<const schema::Keyspace>(std::move(keyspace));
}

}  // namespace

schema::Schema system_keyspaces(const query::Environment& environment) {
  schema::Schema made;
  for (const VirtualTable& table : all_virtual_tables()) {
    const std::string keyspace(table.keyspace);
    if (!made.keyspaces.contains(keyspace))
      made.keyspaces[keyspace] = std::make_shared<const schema::Keyspace>(keyspace);
    const std::string create =
        fmt::format(R"(CREATE TABLE {}."{}" {})", keyspace, table.name, table.definition);
    made =
        query::ddl::apply(cql::parse(create).value().statement, made, "", environment).value().schema.value();
  }
  for (auto& [name, keyspace] : made.keyspaces) keyspace = as_system_keyspace(*keyspace);
  return {.keyspaces = std::move(made.keyspaces), .version = uuid_of("no tables yet")};
}

void read_virtual_table(SystemState& state, const model::Read& read, model::RowSink& sink,
                        Completion<> done) {
  const VirtualTable* table = find_virtual_table(*read.table);
  if (table != nullptr && table->stream) return table->stream(state, read, sink, std::move(done));
  if (table == nullptr || !table->read) return done({});
  table->read(state, read, [&read, &sink, answer = std::move(done)](Result<ComputedRows> rows) mutable {
    if (!rows) return answer(Failure(std::move(rows).error()));
    serve_rows(read, *rows, sink);
    answer({});
  });
}

void insert_into_virtual_table(SystemState& state, const model::Mutation& mutation, Completion<> done) {
  const VirtualTable* table = find_virtual_table(*mutation.table);
  if (table == nullptr || !table->insert)
    return done(invalid("Table {} cannot be written to", mutation.table->name));
  table->insert(state, InsertedRow(mutation), std::move(done));
}

}  // namespace sibila::node
