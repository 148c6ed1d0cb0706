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
#include "tools/table_name.h"

namespace sibila::tools::files {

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
  const protocol::Prepared description = session::Access::description(select);
  for (const protocol::ColumnSpec& spec : description.columns->specs)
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

std::string Table::token_call() const {
  std::vector<std::size_t> key = all();
  std::erase_if(key, [this](std::size_t i) { return columns_[i].role != Role::kPartitionKey; });
  return fmt::format("token({})", names_of(key));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string start;
  icu::UnicodeString::fromUTF8(text.substr(0, kLongest)).toUTF8String(start);
  return fmt::format("'{}{}'", printable(start), text.size() > kLongest ? "..." : "");
}

}  // namespace sibila::tools::files
