#include "query/write/verdict.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/pooled.h"
#include "types/scalar.h"

namespace sibila::query {
namespace {

using Expectation = BoundWrite::Expectation;

bool is_static_test(const Test& test) {
  return test.column->kind == schema::ColumnKind::kStatic;
}

bool is_about_row(const BoundWrite& write) {
  return write.expectation != Expectation::kNone || !std::ranges::all_of(write.tests, is_static_test);
}

Result<bool> conditions_hold(const BoundWrite& write, const StoredPartition& stored) {
  const model::RowView* row = write.rows ? stored.find(write.rows->front()) : nullptr;
  if (write.expectation != Expectation::kNone) {
    const auto has_value = [&](const schema::Column& column) {
      return !stored.first->cells_of(column).empty();
    };
    const bool exists =
        write.rows ? row != nullptr
                   : stored.first != nullptr && std::ranges::any_of(write.table->statics(), has_value);
    return exists == (write.expectation == Expectation::kExists);
  }
  // Cassandra tries them in no fixed order, so a senseless test is refused even after one that failed.
  bool all_hold = true;
  for (const Test& test : write.tests)
    all_hold = TRY(test.holds(*write.table, is_static_test(test) ? stored.first : row)) && all_hold;
  return all_hold;
}

std::vector<const schema::Column*> shown_columns(std::span<const BoundWrite> writes, bool is_batch) {
  const schema::Table& table = *writes.front().table;
  const bool all = std::ranges::any_of(
      writes, [](const BoundWrite& write) { return write.expectation != Expectation::kNone; });
  std::vector<const schema::Column*> columns;
  for (const schema::Column& column : table.columns) {
    if (all || (is_batch && column.is_key())) columns.push_back(&column);
  }
  for (const BoundWrite& write : writes) {
    for (const Test& test : write.tests) {
      const schema::Column* column = table.find_column(test.column->id);
      if (column != nullptr && std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  return columns;
}

/// All of them if a conditional write sets any, and otherwise those that are tested.
std::vector<model::CellView> shown_statics(std::span<const BoundWrite> writes,
                                           const StoredPartition& stored) {
  std::vector<model::CellView> cells;
  if (stored.first == nullptr) return cells;
  std::ranges::copy_if(stored.first->statics, std::back_inserter(cells), [&](const model::CellView& cell) {
    return std::ranges::any_of(writes, [&](const BoundWrite& write) {
      const auto is_tested = [&](const Test& test) { return test.column->id == cell.column; };
      return (write.is_conditional() && write.sets_statics) || std::ranges::any_of(write.tests, is_tested);
    });
  });
  return cells;
}

/// The rows that conditions named or, if there are none, what stands for the static row.
std::vector<model::RowView> shown_rows(std::span<const BoundWrite> writes, const StoredPartition& stored,
                                       std::span<const model::CellView> statics) {
  std::set<BytesView> named;
  for (const BoundWrite& write : writes) {
    if (write.rows && is_about_row(write)) named.insert(write.rows->front().key);
  }
  std::vector<model::RowView> rows;
  for (const model::RowCopy& row : stored.rows) {
    if (named.contains(row.view().clustering_key)) rows.emplace_back(row.view()).statics = statics;
  }
  if (!rows.empty() || stored.first == nullptr) return rows;
  model::RowView first = *stored.first;
  first.statics = statics;
  first.static_only = first.static_only || !named.empty();
  if (first.static_only && statics.empty()) return rows;
  if (first.static_only ||
      std::ranges::none_of(writes, [](const BoundWrite& write) { return write.rows || write.deletes_rows; }))
    first.cells = {};
  return {first};
}

protocol::Rows verdict_rows(const schema::Table& table, bool applied,
                            std::span<const schema::Column* const> columns,
                            std::span<const model::RowView> shown) {
  std::vector<protocol::ColumnSpec> specs{
      {table.keyspace, table.name, "[applied]", types::native(types::TypeKind::kBoolean)}};
  for (const schema::Column* column : columns)
    specs.push_back({table.keyspace, table.name, column->name, column->type});
  protocol::Rows rows{.columns = std::make_shared<const protocol::Columns>(std::move(specs)),
                      .count = std::max(1, static_cast<std::int32_t>(shown.size()))};
  Bytes buffer;
  for (std::int32_t i = 0; i < rows.count; ++i) {
    append_value(rows.data, types::encode_boolean(applied));
    for (const schema::Column* column : columns)
      append_value(rows.data, model::value_of(table, *column, shown[i], buffer));
  }
  return rows;
}

}  // namespace

const model::RowView* StoredPartition::find(const model::ClusteringView& row) const {
  const auto key_of = [](const model::RowCopy& copy) { return copy.view().clustering_key; };
  const auto found = std::ranges::lower_bound(rows, row.key, {}, key_of);
  return found != rows.end() && key_of(*found) == row.key ? &found->view() : nullptr;
}

Result<> check_conditions(std::span<const BoundWrite> writes) {
  std::map<std::optional<BytesView>, Expectation> expected;
  const auto expect = [&](std::optional<BytesView> row, Expectation wanted) -> Result<> {
    const Expectation earlier = expected.try_emplace(row, wanted).first->second;
    if (earlier == wanted) return {};
    if (earlier != Expectation::kNone && wanted != Expectation::kNone)
      return invalid("Cannot mix IF EXISTS and IF NOT EXISTS conditions for the same row");
    return invalid("Cannot mix IF conditions and IF {}EXISTS for the same row",
                   wanted == Expectation::kExists ? "" : "NOT ");
  };
  for (const BoundWrite& write : writes) {
    if (write.partition_keys.size() != 1 || write.partition_keys[0] != writes.front().partition_keys[0]) {
      return invalid("Batch with conditions cannot span multiple partitions");
    }
    if (!write.is_conditional() || writes.size() == 1) continue;
    const bool about_row = write.rows && is_about_row(write);
    if (about_row) TRY(expect(write.rows->front().key, write.expectation));
    if (!about_row || std::ranges::any_of(write.tests, is_static_test)) TRY(expect({}, write.expectation));
  }
  return {};
}

Result<std::optional<protocol::Rows>> find_refusal(std::span<const BoundWrite> writes,
                                                   const StoredPartition& stored, bool is_batch) {
  const schema::Table& table = *writes.front().table;
  for (const BoundWrite& write : writes) {
    if (TRY(conditions_hold(write, stored))) continue;
    const std::vector<model::CellView> statics = shown_statics(writes, stored);
    const std::vector<model::RowView> rows = shown_rows(writes, stored, statics);
    if (rows.empty()) return verdict_rows(table, false, {}, {});
    return verdict_rows(table, false, shown_columns(writes, is_batch), rows);
  }
  return std::nullopt;
}

protocol::Rows applied_rows(const schema::Table& table) {
  // It differs only in the table's name, so the last one mostly serves again.
  struct Reused {
    void clear() {}

    protocol::Rows rows;
  };
  const Pooled<Reused> reused = Pool<Reused>::take();
  protocol::Rows& last = reused->rows;
  if (!last.columns || last.columns->specs[0].table != table.name ||
      last.columns->specs[0].keyspace != table.keyspace)
    last = verdict_rows(table, true, {}, {});
  return last;
}

}  // namespace sibila::query
