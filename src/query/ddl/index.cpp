#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "cql/identifier.h"
#include "query/ddl/draft.h"
#include "query/ddl/index_options.h"
#include "query/ddl/properties.h"
#include "query/names.h"

namespace sibila::query::ddl {
namespace {

using TargetKind = cql::IndexTarget::Kind;

constexpr std::array<std::string_view, 5> kTargetWords{"", "values", "keys", "entries", "full"};

schema::TablePtr table_with_index(const schema::Keyspace& keyspace, std::string_view index_name) {
  for (const auto& [name, table] : keyspace.tables) {
    if (std::ranges::count(table->indexes, index_name, &schema::Index::name) > 0) return table;
  }
  return nullptr;
}

Result<bool> is_storage_attached(const cql::CreateIndex& statement) {
  if (!statement.using_class) {
    if (statement.custom) {
      return misconfigured(
          "Unable to find custom indexer class 'legacy_local_table'. A CUSTOM index needs USING 'sai'");
    }
    return false;
  }
  const std::string name = to_lower(*statement.using_class);
  if (name == "legacy_local_table" && !statement.custom) return false;
  if (name == "sai" || name == "storageattachedindex" ||
      name == "org.apache.cassandra.index.sai.storageattachedindex")
    return true;
  if (name.contains("sasi")) return invalid("Sibila does not support SASI indexes; use 'sai'");
  return misconfigured("Unable to find custom indexer class '{}'", *statement.using_class);
}

Result<> check_indexable(const schema::Table& table, const schema::Column& column, TargetKind kind) {
  const types::Type& type = *column.type;
  const std::string_view word = kTargetWords[static_cast<std::size_t>(kind)];
  if (type.contains(types::TypeKind::kDuration)) {
    if (type.is_native()) return invalid("Secondary indexes are not supported on duration columns");
    return invalid("Secondary indexes are not supported on {} containing durations",
                   type.is_collection()                  ? "collections"
                   : type.kind == types::TypeKind::kUser ? "UDTs"
                                                         : "tuples");
  }
  if (column.kind == schema::ColumnKind::kPartitionKey && table.partition_key_size == 1) {
    return invalid("Cannot create secondary index on the only partition key column {}", column.name);
  }
  const bool frozen_collection = type.is_collection() && type.frozen;
  if (frozen_collection && kind != TargetKind::kFull) {
    return invalid(
        "Cannot create {0}() index on frozen column {1}. Frozen collections are immutable and must be fully "
        "indexed "
        "by using the 'full({1})' modifier",
        word, column.name);
  }
  if (!frozen_collection && kind == TargetKind::kFull)
    return invalid("full() indexes can only be created on frozen collections");
  if (!type.is_collection() && kind != TargetKind::kSimple) {
    return invalid("Cannot create {}() index on {}. Non-collection columns only support simple indexes", word,
                   column.name);
  }
  if ((kind == TargetKind::kKeys || kind == TargetKind::kEntries) && type.kind != types::TypeKind::kMap) {
    return invalid("Cannot create index on {} of column {} with non-map type", word, column.name);
  }
  if (type.kind == types::TypeKind::kUser && !type.frozen)
    return invalid("Cannot create index on non-frozen UDT column {}", column.name);
  return {};
}

Result<> add_attached_options(schema::Index& index, const cql::CreateIndex& statement,
                              const schema::Column& column) {
  if (!is_plain_name(column.name))
    return invalid("Column '{}' contains non-alphanumeric-underscore characters", column.name);
  const cql::PropertyMap* given = TRY(map_property(statement.properties, "options"));
  const cql::PropertyMap options = given == nullptr ? cql::PropertyMap() : *given;
  TRY(check_attached_index(column, index.target, options));
  index.options.insert(options.begin(), options.end());
  index.options["class_name"] = *statement.using_class;
  return {};
}

Result<> check_one_target(std::span<const cql::IndexTarget> targets, bool attached) {
  if (targets.size() == 1) return {};
  if (targets.empty())
    return invalid("Only CUSTOM indexes can be created without specifying a target column");
  if (!attached) return invalid("Only CUSTOM indexes support multiple columns");
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const cql::IndexTarget& target : targets) {
    if (!seen.insert(target.column).second)
      return invalid("Duplicate column '{}' in index target list", target.column);
    names.push_back(target.column);
  }
  return invalid("A storage-attached index cannot be created over multiple columns: {}", join(names));
}

Result<schema::Index> make_index(const cql::CreateIndex& statement, const schema::Table& table,
                                 bool attached) {
  TRY(check_one_target(statement.targets, attached));
  const schema::Column* column = TRY(find_column(table, statement.targets[0].column));
  TargetKind kind = statement.targets[0].kind;
  if (kind == TargetKind::kSimple && column->type->is_collection()) kind = TargetKind::kValues;
  TRY(check_indexable(table, *column, kind));
  using enum schema::IndexTarget;
  const auto number = static_cast<std::size_t>(kind);
  schema::Index index{.name = statement.name,
                      .column = column->id,
                      .target = std::array{kValue, kValues, kKeys, kEntries, kValue}[number],
                      .storage_attached = attached};
  const std::string spelled = cql::quote_if_needed(column->name);
  index.options["target"] =
      kind == TargetKind::kSimple ? spelled : fmt::format("{}({})", kTargetWords[number], spelled);
  if (attached) TRY(add_attached_options(index, statement, *column));
  index.read_options(*column);
  return index;
}

std::string unused_index_name(const schema::Keyspace& keyspace, const cql::CreateIndex& statement) {
  std::string base = fmt::format("{}_{}_idx", statement.table.name, statement.targets[0].column);
  std::erase_if(base, [](char c) { return !is_plain_name({&c, 1}); });
  std::string name = base;
  for (int suffix = 1; table_with_index(keyspace, name); ++suffix) name = fmt::format("{}_{}", base, suffix);
  return name;
}

}  // namespace

Result<Outcome> run(const cql::CreateIndex& statement, Draft& draft) {
  TRY(check_property_names(statement.properties, std::array<std::string_view, 1>{"options"}));
  const bool attached = TRY(is_storage_attached(statement));
  if (!attached && !statement.properties.empty())
    return invalid("Cannot specify options for a non-CUSTOM index");
  const schema::KeyspacePtr keyspace = TRY(draft.existing_keyspace(statement.table));
  const schema::TablePtr current = draft.schema().find_table(keyspace->name, statement.table.name);
  if (!current || current->is_ledger()) return invalid("Table '{}' doesn't exist", statement.table.name);
  if (current->view) return invalid("Secondary indexes on materialized views aren't supported");
  if (table_with_index(*keyspace, statement.name)) {
    if (statement.if_not_exists) return Outcome();
    return invalid("Index '{}' already exists", statement.name);
  }
  if (current->has_counters()) return invalid("Secondary indexes on counter tables aren't supported");
  schema::Index index = TRY(make_index(statement, *current, attached));
  if (index.name.empty()) index.name = unused_index_name(*keyspace, statement);
  if (!is_plain_name(index.name)) return misconfigured("Illegal index name {}", index.name);
  for (const schema::Index& other : current->indexes) {
    if (other.column != index.column || other.target != index.target || other.storage_attached != attached)
      continue;
    if (attached && other.options != index.options) {
      return invalid("Cannot create more than one storage-attached index on the same column: {}",
                     current->find_column(index.column)->name);
    }
    if (statement.if_not_exists) return Outcome();
    return invalid("Index {} is a duplicate of existing index {}", index.name, other.name);
  }
  index.generation = draft.new_generation();
  schema::Table table = *current;
  table.indexes.insert(std::ranges::upper_bound(table.indexes, index.name, {}, &schema::Index::name), index);
  return draft.put(std::move(table), Draft::Change::Kind::kUpdated);
}

Result<Outcome> run(const cql::DropIndex& statement, Draft& draft) {
  const std::string& name = statement.index.name;
  const schema::KeyspacePtr keyspace = TRY(draft.user_keyspace(statement.index));
  const schema::TablePtr current = keyspace ? table_with_index(*keyspace, name) : nullptr;
  if (!current && statement.if_exists) return Outcome();
  if (!current)
    return invalid("Index '{}.{}' doesn't exist'", *keyspace_of(statement.index, draft.current_keyspace()),
                   name);
  schema::Table table = *current;
  std::erase_if(table.indexes, [&](const schema::Index& index) { return index.name == name; });
  return draft.put(std::move(table), Draft::Change::Kind::kUpdated);
}

}  // namespace sibila::query::ddl
