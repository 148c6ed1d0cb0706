#include "schema/table.h"

#include <algorithm>
#include <array>

namespace sibila::schema {

const Column* Table::find_column(std::string_view column_name) const {
  const auto found = std::ranges::find(columns, column_name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

const Column* Table::find_column(ColumnId column_id) const {
  const auto found = std::ranges::find(columns, column_id, &Column::id);
  return found == columns.end() ? nullptr : &*found;
}

bool Table::has_counters() const {
  // Counters never share a table with other columns, so any one outside the key tells.
  if (!columns.back().is_key()) return columns.back().type->kind == types::TypeKind::kCounter;
  return !dropped_columns.empty() && dropped_columns.front().type->kind == types::TypeKind::kCounter;
}

void Table::add_column(Column column) {
  column.id = next_column_id++;
  columns.push_back(std::move(column));
}

void Table::arrange_columns() {
  std::ranges::stable_sort(columns, [](const Column& a, const Column& b) {
    if (a.kind != b.kind || a.is_key()) return a.kind < b.kind;

    return a.name < b.name;
  });
  std::array<std::size_t, 4> counts{};
  for (Column& column : columns) column.position = counts[static_cast<std::size_t>(column.kind)]++;
  partition_key_size = counts[0];
  clustering_size = counts[1];
  static_size = counts[2];
  has_multi_cell_columns = std::ranges::any_of(columns, &types::Type::is_multi_cell, &Column::type);
}

bool same_shape(const Table& a, const Table& b) {
  const auto same_column = [](const Column& x, const Column& y) {
    return x.id == y.id && x.name == y.name && x.kind == y.kind && *x.type == *y.type;
  };
  return a.id == b.id && std::ranges::equal(a.columns, b.columns, same_column) &&
         std::ranges::equal(a.indexes, b.indexes, {}, &Index::name, &Index::name);
}

}  // namespace sibila::schema
