#include "query/describe/describe.h"

#include <algorithm>
#include <set>

#include "cql/identifier.h"
#include "protocol/encode_response.h"
#include "query/describe/create_statement.h"
#include "query/select/paging.h"
#include "types/composite.h"

namespace sibila::query::describe {
namespace {

using Kind = cql::Describe::Kind;

protocol::ColumnSpec described_column(std::string name,
                                      types::TypePtr type = types::native(types::TypeKind::kText)) {
  return {"system", "describe", std::move(name), std::move(type)};
}

/// Gathers the things that a DESCRIBE names, in an order in which they can be made.
class Description {
 public:
  struct Item {
    std::string keyspace;
    std::string_view type;
    std::string name;
    std::string statement;
  };

  Description(const cql::Describe& statement, const schema::Schema& schema, std::string_view current_keyspace)
      : statement_(statement), schema_(schema), current_keyspace_(current_keyspace) {}

  bool is_listing() const {
    const Kind kind = statement_.kind;
    return kind == Kind::kKeyspaces || kind == Kind::kTables || kind == Kind::kTypes ||
           kind == Kind::kFunctions || kind == Kind::kAggregates;
  }

  Result<std::vector<Item>> gather() {
    const cql::QualifiedName& name = statement_.name;
    if (is_listing() || statement_.kind == Kind::kSchema || statement_.kind == Kind::kFullSchema) {
      add_from_each_keyspace();
    } else if (statement_.kind == Kind::kAny && name.keyspace.empty() &&
               (current_keyspace_.empty() || schema_.keyspaces.contains(name.name))) {
      add_whole_keyspace(*TRY(keyspace_named(name.name)));
    } else {
      TRY(add_named(*TRY(keyspace_named(name.keyspace.empty() ? current_keyspace_ : name.keyspace)),
                    name.name));
    }
    return std::move(items_);
  }

 private:
  Result<schema::KeyspacePtr> keyspace_named(std::string_view name) const {
    if (name.empty()) return invalid("No keyspace specified and no current keyspace");
    if (schema::KeyspacePtr keyspace = schema_.find_keyspace(name)) return keyspace;
    return invalid("'{}' not found in keyspaces", name);
  }

  void add_from_each_keyspace() {
    const Kind kind = statement_.kind;
    for (const auto& [name, keyspace] : schema_.keyspaces) {
      const bool in_reach = current_keyspace_.empty() || current_keyspace_ == name;
      if (kind == Kind::kKeyspaces) add(name, "keyspace", name, {});
      if (kind == Kind::kFullSchema ||
          (kind == Kind::kSchema && keyspace->kind == schema::Keyspace::Kind::kUser)) {
        add_whole_keyspace(*keyspace);
      }
      for (const auto& [type_name, type] : keyspace->types) {
        if (kind == Kind::kTypes && in_reach) add(name, "type", type_name, {});
      }
      for (const auto& [table_name, table] : keyspace->tables) {
        if (kind == Kind::kTables && in_reach && !table->is_derived()) add(name, "table", table_name, {});
      }
    }
  }

  Result<> add_named(const schema::Keyspace& keyspace, const std::string& name) {
    const auto missing = [&](std::string_view what) {
      return invalid("{} '{}' not found in '{}'", what, name, keyspace.name);
    };
    const schema::TablePtr named = schema_.find_table(keyspace.name, name);
    switch (statement_.kind) {
      case Kind::kKeyspace: add_whole_keyspace(keyspace); return {};
      case Kind::kOnlyKeyspace:
        add(keyspace.name, "keyspace", keyspace.name, create_statement(keyspace));
        return {};
      case Kind::kType:
        if (!keyspace.types.contains(name)) return missing("User defined type");
        add(keyspace.name, "type", name, create_statement(*keyspace.types.at(name)));
        return {};
      case Kind::kView:
        if (!named || !named->view) return missing("Materialized view");
        break;
      case Kind::kFunction: return missing("User defined function");
      case Kind::kAggregate: return missing("User defined aggregate");
      default: break;
    }
    if (named && named->view && (statement_.kind == Kind::kView || statement_.kind == Kind::kAny)) {
      add_view(*named);
      return {};
    }
    if (named && !named->is_derived() && statement_.kind != Kind::kIndex) {
      add_table(keyspace, *named);
      for (const std::string& view : named->dependent_views) add_view(*keyspace.tables.at(view));
      return {};
    }
    if (statement_.kind == Kind::kTable)
      return invalid("Table '{}' not found in keyspace '{}'", name, keyspace.name);
    for (const auto& [table_name, table] : keyspace.tables) {
      const auto index = std::ranges::find(table->indexes, name, &schema::Index::name);
      if (index == table->indexes.end()) continue;
      add(keyspace.name, "index", name, create_statement(*table, *index));
      return {};
    }
    if (statement_.kind == Kind::kIndex) return missing("Table for existing index");
    return invalid("'{}' not found in keyspace '{}'", name, keyspace.name);
  }

  void add_whole_keyspace(const schema::Keyspace& keyspace) {
    add(keyspace.name, "keyspace", keyspace.name, create_statement(keyspace));
    std::set<std::string_view> added;
    for (const auto& [name, type] : keyspace.types) add_types_within(keyspace, *type, added);
    // A view comes after the last of its tables.
    std::map<std::string_view, std::string_view> last_sources;
    for (const auto& [name, table] : keyspace.tables) {
      for (const std::string& view : table->dependent_views) last_sources[view] = name;
    }
    for (const auto& [name, table] : keyspace.tables) {
      if (!table->is_derived()) add_table(keyspace, *table);
      for (const std::string& view : table->dependent_views) {
        if (last_sources.at(view) == name) add_view(*keyspace.tables.at(view));
      }
    }
  }

  void add_types_within(const schema::Keyspace& keyspace, const types::Type& type,
                        std::set<std::string_view>& added) {
    const bool is_user_type = type.kind == types::TypeKind::kUser;
    if (is_user_type && !added.insert(type.name).second) return;
    for (const types::TypePtr& part : type.parts) add_types_within(keyspace, *part, added);
    if (is_user_type) add(keyspace.name, "type", type.name, create_statement(*keyspace.types.at(type.name)));
  }

  void add_table(const schema::Keyspace& keyspace, const schema::Table& table) {
    add(keyspace.name, "table", table.name, create_statement(keyspace, table, statement_.with_internals));
    for (const schema::Index& index : table.indexes)
      add(keyspace.name, "index", index.name, create_statement(table, index));
  }

  void add_view(const schema::Table& view) {
    add(view.keyspace, "materialized_view", view.name, create_view_statement(view));
  }

  void add(const std::string& keyspace, std::string_view type, const std::string& name, std::string text) {
    items_.push_back({cql::quote_if_needed(keyspace), type, cql::quote_if_needed(name), std::move(text)});
  }

  const cql::Describe& statement_;
  const schema::Schema& schema_;
  std::string_view current_keyspace_;
  std::vector<Item> items_;
};

protocol::Rows describe_cluster(const Topology& topology, const schema::KeyspacePtr& keyspace) {
  std::vector specs{described_column("cluster"), described_column("partitioner"), described_column("snitch")};
  protocol::Rows rows{.count = 1};
  for (const std::string_view value :
       {std::string_view(topology.cluster_name), {"Murmur3Partitioner"}, {"DynamicEndpointSnitch"}}) {
    append_value(rows.data, value);
  }
  if (keyspace && keyspace->kind == schema::Keyspace::Kind::kUser) {
    const types::TypePtr& text = specs[0].type;
    specs.push_back(
        described_column("range_ownership", types::map_of(text, types::list_of(text, true), true)));
    std::map<std::string, Bytes> range_ends;
    for (const auto& [token, owners] : topology.owners(keyspace->name))
      range_ends[std::to_string(token)] = types::pack_list(owners);
    types::CollectionBuilder ranges;
    for (const auto& [end, owners] : range_ends) ranges.add(end, owners);
    append_value(rows.data, std::move(ranges).finish());
  }
  rows.columns = protocol::make_columns(std::move(specs));
  return rows;
}

}  // namespace

Result<protocol::Rows> run(const cql::Describe& statement, const schema::Schema& schema,
                           std::string_view current_keyspace, const protocol::QueryOptions& options,
                           const Topology& topology) {
  if (statement.kind == Kind::kCluster)
    return describe_cluster(topology, schema.find_keyspace(current_keyspace));
  Description description(statement, schema, current_keyspace);
  const std::vector<Description::Item> items = TRY(description.gather());
  std::size_t next = 0;
  if (options.paging_state) {
    ByteReader in(*options.paging_state);
    const BytesView version = in.take(schema.version.size());
    next = in.take_varint();
    if (!in.ok() || !in.at_end()) return bad_paging_state();
    if (version != schema.version)
      return invalid("The schema has changed since the previous page of the DESCRIBE statement result.");
  }
  std::vector specs{described_column("keyspace_name"), described_column("type"), described_column("name")};
  if (!description.is_listing()) specs.push_back(described_column("create_statement"));
  protocol::Rows rows{.columns = protocol::make_columns(std::move(specs))};
  for (; next < items.size() && (options.page_size <= 0 || rows.count < options.page_size);
       ++next, ++rows.count) {
    append_value(rows.data, items[next].keyspace);
    append_value(rows.data, items[next].type);
    append_value(rows.data, items[next].name);
    if (!description.is_listing()) append_value(rows.data, items[next].statement);
  }
  if (next < items.size()) append_varint(rows.paging_state.emplace(schema.version), next);
  return rows;
}

}  // namespace sibila::query::describe
