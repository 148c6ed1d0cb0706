#include "schema/table.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace sibila::schema {

void Index::read_options(const Column& indexed) {
  const auto has = [this](const char* option, std::string_view value) {
    const auto found = options.find(option);
    return found != options.end() && equals_ignoring_case(found->second, value);
  };
  const types::Type& type = *indexed.type;
  const types::Type& term = target == IndexTarget::kValue  ? type
                            : target == IndexTarget::kKeys ? *type.parts.front()
                                                           : *type.parts.back();
  if (term.kind == types::TypeKind::kText || term.kind == types::TypeKind::kAscii)
    analysis = {has("case_sensitive", "false"), has("normalize", "true"), has("ascii", "true")};
  if (!storage_attached || !type.is_vector_of_floats()) return;
  similarity = ann::Similarity::kCosine;
  for (std::size_t i = 0; i < ann::kSimilarityNames.size(); ++i) {
    if (has("similarity_function", ann::kSimilarityNames[i])) similarity = static_cast<ann::Similarity>(i);
  }
  favours_recall = has("optimize_for", "recall");
}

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

bool Table::has_dropped(ColumnId column_id, Timestamp written_at) const {
  if (dropped_columns.empty()) return false;
  const auto dropped = std::ranges::find(dropped_columns, std::optional(column_id), &DroppedColumn::id);
  if (dropped != dropped_columns.end()) return written_at <= dropped->dropped_at;
  // A higher id is of a column that this version of the table has yet to learn of.
  return column_id < next_column_id && find_column(column_id) == nullptr;
}

bool Table::shows(ColumnId column_id, Timestamp written_at) const {
  return find_column(column_id) != nullptr && !has_dropped(column_id, written_at);
}

void Table::add_column(Column column) {
  const auto dropped = std::ranges::find(dropped_columns, column.name, &DroppedColumn::name);
  const bool was_dropped = dropped != dropped_columns.end();
  column.id = was_dropped && dropped->id ? *dropped->id : next_column_id++;
  if (was_dropped) dropped->id = column.id;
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
