#include "tools/copy/catalog.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cql/identifier.h"
#include "cql/parser.h"
#include "session/access.h"
#include "types/literal.h"

namespace sibila::tools::copy {
namespace {

Result<Rows> schema_rows(const Side& side, std::string_view table) {
  return side.session.execute(fmt::format("SELECT * FROM system_schema.{} WHERE keyspace_name = {}", table,
                                          quote(side.keyspace, '\'')));
}

/// Cassandra has no such table, and answers that the query is invalid.
Result<Rows> own_views(const Side& side) {
  return side.session.execute(
      fmt::format("SELECT view_name FROM system_views.views WHERE keyspace_name = {} AND is_portable = false",
                  quote(side.keyspace, '\'')));
}

Result<> read_nodes(Session& session, Catalog& catalog) {
  const Rows local = TRY(session.execute("SELECT host_id, data_center, partitioner FROM system.local"));
  const std::string partitioner = TRY(local[0].get<std::string>("partitioner"));
  if (!partitioner.ends_with("Murmur3Partitioner"))
    return invalid("Only Murmur3Partitioner is supported, and a server has {}", partitioner);
  for (const Rows& nodes : {local, TRY(session.execute("SELECT host_id, data_center FROM system.peers"))}) {
    for (const Row node : nodes) {
      const Result<Uuid> id = node.get<Uuid>(0);
      const Result<std::string> centre = node.get<std::string>(1);
      // Cassandra lists a node that is joining or gone with nulls.
      if (id && centre && catalog.host_ids.insert(*id).second) ++catalog.nodes_by_data_centre[*centre];
    }
  }
  return {};
}

TextMap table_options(const Rows& tables, std::size_t row) {
  // Cassandra still has columns for the last two, which it has refused as options since 4.0.
  constexpr std::array kNoOptions{"keyspace_name",
                                  "table_name",
                                  "id",
                                  "flags",
                                  "view_name",
                                  "base_table_id",
                                  "base_table_name",
                                  "include_all_columns",
                                  "where_clause",
                                  "read_repair_chance",
                                  "dclocal_read_repair_chance"};
  const session::Answer& answer = session::Access::answer(tables);
  TextMap options;
  for (std::size_t i = 0; i < answer.columns().size(); ++i) {
    const protocol::ColumnSpec& spec = answer.columns()[i];
    std::string value = types::to_literal(*spec.type, answer.cell(row, i));
    if (std::ranges::count(kNoOptions, spec.name) == 0 && value != "null" && value != "{}")
      options[spec.name] = std::move(value);
  }
  return options;
}

Column with_form(const TableColumn& described, const Catalog& catalog) {
  using Kind = cql::TypeName::Kind;
  Column column{described, cql::quote_if_needed(described.name)};
  const Result<cql::TypeName> type = cql::parse_type(column.type);
  if (!type || type->frozen) return column;
  if (type->kind == Kind::kList) column.form = Column::Form::kList;
  if (type->kind == Kind::kSet) column.form = Column::Form::kSet;
  if (type->kind == Kind::kMap) column.form = Column::Form::kMap;
  if (type->kind == Kind::kUser && catalog.types.contains(type->name.name)) {
    column.form = Column::Form::kFields;
    for (const std::string& field : catalog.types.at(type->name.name).field_names)
      column.fields.push_back(cql::quote_if_needed(field));
  }
  return column;
}

/// `tables` are those of system_schema.tables, or its views.
Result<Table> read_table(const Side& side, const Rows& tables, std::size_t row, const Catalog& catalog) {
  using enum TableColumn::Kind;
  Table table{.name = TRY(tables[row].get<std::string>(1)),
              .id = TRY(tables[row].get<Uuid>("id")).to_string(),
              .options = table_options(tables, row),
              .default_ttl = TRY(tables[row].get<std::int32_t>("default_time_to_live"))};
  if (const auto flags = tables[row].get<std::set<std::string>>("flags"))
    table.is_compact = !flags->contains("compound") || flags->contains("dense") || flags->contains("super");
  for (const TableColumn& column : TRY(read_columns(side.session, side.keyspace, table.name))) {
    table.columns.push_back(with_form(column, catalog));
    if (column.kind <= kPartitionKey) ++table.partition_size;
    if (column.kind <= kClustering) ++table.key_size;
    if (column.kind <= kStatic) ++table.statics_end;
  }
  if (table.columns.empty())
    return invalid("The table {} has just been dropped", qualified(side, table.name));
  return table;
}

Result<> read_extras(const Side& side, Catalog& catalog) {
  struct Listing {
    const char* kind;
    const char* system_table;
    const char* name_column;
    const char* table_column;
    bool is_described;
  };
  constexpr std::array<Listing, 5> kListings{{
      {"function", "functions", "function_name", nullptr, true},
      {"aggregate", "aggregates", "aggregate_name", nullptr, true},
      {"materialized view", "views", "view_name", "base_table_name", true},
      {"trigger", "triggers", "trigger_name", "table_name", false},
      {"mask", "column_masks", "column_name", "table_name", false},
  }};
  for (const Listing& listing : kListings) {
    const Result<Rows> rows = schema_rows(side, listing.system_table);
    if (!rows && rows.error().code == ErrorCode::kInvalid) continue;  // An older server has no such thing.
    for (const Row row : TRY(rows)) {
      Extra extra{listing.kind, TRY(row.get<std::string>(listing.name_column)), "", listing.is_described};
      if (listing.table_column != nullptr) extra.table = TRY(row.get<std::string>(listing.table_column));
      // The overloads of a function follow each other, and are described together.
      if (catalog.extras.empty() || catalog.extras.back() != extra)
        catalog.extras.push_back(std::move(extra));
    }
  }
  return {};
}

void add_types_within(const cql::TypeName& type, const Catalog& catalog, std::vector<std::string>& ordered) {
  for (const cql::TypeName& part : type.parts) add_types_within(part, catalog, ordered);
  const std::string& name = type.name.name;
  if (type.kind != cql::TypeName::Kind::kUser || !catalog.types.contains(name) ||
      std::ranges::count(ordered, name) > 0)
    return;
  for (const std::string& field : catalog.types.at(name).field_types)
    add_types_within(cql::parse_type(field).value_or(cql::TypeName()), catalog, ordered);
  ordered.push_back(name);
}

}  // namespace

std::string Column::describe() const {
  constexpr std::array kRoles{" (partition key)", " (clustering)", " (static)", ""};
  return fmt::format("{} {}{}", cql, type,
                     is_descending ? " (clustering, descending)" : kRoles[static_cast<std::size_t>(kind)]);
}

std::string Table::names(std::size_t first, std::size_t end) const {
  std::vector<std::string> all;
  for (std::size_t i = first; i < end; ++i) all.push_back(columns[i].cql);
  return join(all);
}

std::string Table::where(bool is_static) const {
  std::vector<std::string> relations;
  for (const Column& column : std::span(columns).first(is_static ? partition_size : key_size))
    relations.push_back(column.cql + " = ?");
  return join(relations, " AND ");
}

Result<Catalog> Catalog::read(const Side& side, std::span<const std::string> chosen) {
  Catalog catalog;
  TRY(read_nodes(side.session, catalog));
  for (const Row row : TRY(schema_rows(side, "keyspaces"))) {
    catalog.has_keyspace = true;
    catalog.replication = TRY(row.get<TextMap>("replication"));
    catalog.has_durable_writes = TRY(row.get<bool>("durable_writes"));
  }
  for (const Row row : TRY(schema_rows(side, "types"))) {
    catalog.types[TRY(row.get<std::string>("type_name"))] = TRY(
        row.as(Field{"field_names", &UserType::field_names}, Field{"field_types", &UserType::field_types}));
  }
  const Rows tables = TRY(schema_rows(side, "tables"));
  for (std::size_t row = 0; row < tables.size(); ++row) {
    const std::string name = TRY(tables[row].get<std::string>("table_name"));
    if (chosen.empty() || std::ranges::count(chosen, name) > 0)
      catalog.tables[name] = TRY(read_table(side, tables, row, catalog));
  }
  catalog.indexes = TRY(TRY(schema_rows(side, "indexes"))
                            .as(Field{"index_name", &Index::name}, Field{"table_name", &Index::table},
                                Field{"options", &Index::options}));
  TRY(read_extras(side, catalog));
  const auto is_left_out = [&](const auto& thing) {
    return !chosen.empty() && !catalog.tables.contains(thing.table);
  };
  std::erase_if(catalog.indexes, is_left_out);
  std::erase_if(catalog.extras, is_left_out);
  return catalog;
}

Result<> Catalog::turn_own_views_into_tables(const Side& side) {
  const Result<Rows> own = own_views(side);
  if (!own) return own.error().code == ErrorCode::kInvalid ? Result<>() : Failure(own.error());
  const Rows views = TRY(schema_rows(side, "views"));
  for (std::size_t row = 0; row < views.size(); ++row) {
    const std::string name = TRY(views[row].get<std::string>("view_name"));
    const auto is_it = [&](const Extra& extra) {
      return extra.kind == "materialized view" && extra.name == name;
    };
    const auto is_listed = [&](const Row& listed) { return listed.get<std::string>(0) == name; };
    if (std::ranges::none_of(*own, is_listed) || std::erase_if(extras, is_it) == 0) continue;
    Table& table = tables[name] = TRY(read_table(side, views, row, *this));
    table.was_view = true;
  }
  return {};
}

bool keeps_own_views(const Side& side) {
  const Result<Rows> own = own_views(side);
  return own || own.error().code != ErrorCode::kInvalid;
}

std::vector<std::string> Catalog::table_names(std::span<const std::string> chosen) const {
  std::vector<std::string> names;
  for (const auto& [name, table] : tables) {
    if (!chosen.empty()) names.push_back(name);
  }
  return names;
}

std::vector<std::string> Catalog::ordered_types(bool with_unused) const {
  std::vector<std::string> ordered;
  for (const auto& [name, table] : tables) {
    for (const Column& column : table.columns)
      add_types_within(cql::parse_type(column.type).value_or(cql::TypeName()), *this, ordered);
  }
  for (const auto& [name, type] : types) {
    if (with_unused) add_types_within({cql::TypeName::Kind::kUser, {"", name}}, *this, ordered);
  }
  return ordered;
}

std::string qualified(const Side& side, std::string_view name) {
  return cql::quote_if_needed(side.keyspace) + "." + cql::quote_if_needed(name);
}

}  // namespace sibila::tools::copy
