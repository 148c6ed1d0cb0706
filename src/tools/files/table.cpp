#include "tools/files/table.h"

#include <algorithm>
#include <numeric>

#include <unicode/unistr.h>

#include "base/nearest.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "session/access.h"
#include "tabular/words.h"
#include "tools/display.h"

namespace sibila::tools::files {
namespace {

struct TableName {
  std::string keyspace;
  std::string table;

  std::string to_cql() const { return cql::quote_if_needed(keyspace) + "." + cql::quote_if_needed(table); }
  bool operator==(const TableName&) const = default;
};

std::string without_quotes(std::string_view name) {
  return std::string(name.size() > 1 && name.starts_with('"') && name.ends_with('"')
                         ? name.substr(1, name.size() - 2)
                         : name);
}

/// A shell eats quotes, so a name is taken as it is typed first, and then as CQL would take it.
Result<TableName> find_table(Session& session, std::string_view name) {
  std::vector<TableName> known;
  for (const char* query : {"SELECT keyspace_name, table_name FROM system_schema.tables",
                            "SELECT keyspace_name, view_name FROM system_schema.views"}) {
    const Rows rows = TRY(session.execute(query));
    for (const Row row : rows) known.push_back({TRY(row.get<std::string>(0)), TRY(row.get<std::string>(1))});
  }
  const std::size_t point = name.find('.');
  const bool has_keyspace = point != std::string_view::npos;
  const TableName typed{has_keyspace ? without_quotes(name.substr(0, point)) : session.keyspace(),
                        without_quotes(has_keyspace ? name.substr(point + 1) : name)};
  for (const std::string& keyspace : {typed.keyspace, to_lower(typed.keyspace)}) {
    for (const std::string& table : {typed.table, to_lower(typed.table)}) {
      if (std::ranges::count(known, TableName{keyspace, table}) > 0) return TableName{keyspace, table};
    }
  }
  std::vector<std::string> names;
  for (const TableName& one : known) {
    if (typed.keyspace.empty() && equals_ignoring_case(one.table, typed.table))
      return invalid("Name the keyspace too, as in {}", one.to_cql());
    names.push_back(one.keyspace + "." + one.table);
  }
  const std::string whole = typed.keyspace.empty() ? typed.table : typed.keyspace + "." + typed.table;
  return invalid("There is no table {}.{}", whole, suggestion(whole, names));
}

}  // namespace

Result<Table> Table::describe(Session& session, std::string_view name) {
  const TableName found = TRY(find_table(session, name));
  Table table;
  std::unordered_map<std::string, Role> roles;
  for (const TableColumn& column : TRY(read_columns(session, found.keyspace, found.table))) {
    roles[column.name] = column.kind;
    if (column.type == "counter" || column.type.starts_with("list<")) table.is_idempotent_ = false;
  }
  table.name_ = found.to_cql();
  // Preparing gives the types whole, and needs no right to read.
  const Prepared select = TRY(session.prepare("SELECT * FROM " + table.name_));
  const auto described = session::Access::preparation(select.bind())->described.load();
  for (const protocol::ColumnSpec& spec : described->columns->specs)
    table.columns_.push_back(
        {spec.name, roles.try_emplace(spec.name, Role::kRegular).first->second, spec.type});
  std::ranges::sort(std::ranges::find_if_not(table.columns_, &Column::is_key), table.columns_.end(), {},
                    &Column::name);
  for (const std::size_t i : table.all()) {
    table.by_name_[table.columns_[i].name] = i;
    for (LooseIndex& index : table.loose_indexes_) {
      const auto [place, is_new] = index.columns.emplace(index.key_of(table.columns_[i].name), i);
      if (!is_new || place->first.empty()) place->second.reset();
    }
  }
  return table;
}

bool Table::has_counters() const {
  return columns_.back().type->kind == types::TypeKind::kCounter;
}

std::optional<std::size_t> Table::find(const std::string& name) const {
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
  if (const auto bare = by_name_.find(without_quotes(trim(name))); bare != by_name_.end())
    return bare->second;
  for (const LooseIndex& index : loose_indexes_) {
    if (const auto found = index.columns.find(index.key_of(name)); found != index.columns.end())
      return found->second;
  }
  return std::nullopt;
}

Result<std::size_t> Table::require(const std::string& name) const {
  if (const std::optional<std::size_t> column = find(name)) return *column;
  std::vector<std::string> names;
  for (const Column& column : columns_) names.push_back(column.name);
  return invalid("{} has no column {}.{}", name_, excerpt(name), suggestion(name.substr(0, 100), names));
}

std::string Table::names_of(std::span<const std::size_t> columns) const {
  std::vector<std::string> names;
  for (const std::size_t column : columns) names.push_back(cql::quote_if_needed(columns_[column].name));
  return join(names);
}

std::vector<std::size_t> Table::all() const {
  std::vector<std::size_t> columns(columns_.size());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string start;
  icu::UnicodeString::fromUTF8(text.substr(0, kLongest)).toUTF8String(start);
  return fmt::format("'{}{}'", printable(start), text.size() > kLongest ? "..." : "");
}

}  // namespace sibila::tools::files
