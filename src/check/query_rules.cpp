#include <algorithm>

#include "check/rules.h"

namespace sibila::check {
namespace {

using cql::Operator;

bool has_token_relation(const cql::Select& select) {
  return std::ranges::count(select.where, cql::Relation::Kind::kToken, &cql::Relation::kind) > 0;
}

void judge_filtering(const cql::Select& select, const query::SelectPlan& plan, const Filtering& filtering,
                     const Judging& judging) {
  const std::string& table = plan.tables[0]->name;
  // With the whole primary key given, there is one row to test.
  if (!plan.where.is_key_range() && plan.where.names_rows()) return;
  if (!plan.where.is_key_range() || has_token_relation(select)) {
    return judging.report(
        Severity::kNote, Rule::kFiltering,
        fmt::format("This reads rows of {} only to leave them out, which is fine while they are few", table),
        filtering_fix(filtering.advice));
  }
  judging.report(Severity::kWarning, Rule::kFiltering,
                 fmt::format("With ALLOW FILTERING this reads {} of {} on every node, however few rows match",
                             plan.where.uses_index() ? "an index" : "all", table),
                 filtering_fix(filtering.advice));
}

void judge_scan(const cql::Select& select, const query::SelectPlan& plan, const Judging& judging) {
  if (has_token_relation(select)) return;
  const std::string& table = plan.tables[0]->name;
  const bool is_limited = select.limit && plan.result().grouping.kind != query::Grouping::Kind::kAll;
  judging.report(
      is_limited ? Severity::kNote : Severity::kWarning, Rule::kTableScan,
      is_limited ? fmt::format("No partition key is given, so this returns arbitrary rows of {}", table)
                 : fmt::format("No partition key is given, so this reads all of {}, on every node", table),
      plan.result().grouping.kind == query::Grouping::Kind::kNone
          ? "Give the partition key. Keep a small table that is read whole in one constant partition; export "
            "a "
            "large one by ranges of token()."
          : "Give the partition key, or keep the totals in a counter table as the rows are written.");
}

void judge_index_scan(const cql::Select& select, const schema::Table& table, const Judging& judging) {
  const bool is_attached = std::ranges::any_of(select.where, [&](const cql::Relation& relation) {
    return std::ranges::any_of(table.indexes, [&](const schema::Index& index) {
      return index.storage_attached && table.find_column(index.column)->name == relation.columns[0];
    });
  });
  judging.report(
      is_attached ? Severity::kNote : Severity::kWarning, Rule::kIndexScan,
      fmt::format(
          "Each node indexes only its own rows of {}, so without the partition key this may ask them all",
          table.name),
      "Give the partition key too. If the query is frequent, keep a table whose partition key is that "
      "column.");
}

void note_indexed_columns(const cql::Select& select, const schema::Table& table, TableHistory& history) {
  const auto is_restricted = [&](const std::string& name, bool by_value) {
    return std::ranges::any_of(select.where, [&](const cql::Relation& relation) {
      const Operator op = relation.comparison.op;
      return relation.kind != cql::Relation::Kind::kToken && relation.columns[0] == name &&
             (!by_value || op == Operator::kEq || op == Operator::kIn);
    });
  };
  const bool gives_partition = std::ranges::all_of(
      table.partition_key(), [&](const schema::Column& column) { return is_restricted(column.name, true); });
  for (const schema::Index& index : table.indexes) {
    if (is_restricted(table.find_column(index.column)->name, false))
      history.is_index_scanned[index.name] |= !gives_partition;
  }
}

bool reads_from_head(const cql::Select& select, const query::SelectPlan& plan) {
  const schema::Table& table = *plan.tables[0];
  if (table.clustering_size == 0 || plan.where.is_key_range() || !select.limit) return false;
  const schema::Column& first = table.clustering()[0];
  const bool has_start = std::ranges::any_of(select.where, [&](const cql::Relation& relation) {
    return relation.columns[0] == first.name && relation.comparison.op != Operator::kLt &&
           relation.comparison.op != Operator::kLte;
  });
  return !has_start && first.descending == plan.result().reversed;
}

}  // namespace

std::string filtering_fix(const std::optional<std::string>& advice) {
  return advice.value_or(
      "Keep a table for this query: the columns that it compares for equality as the partition key, then its "
      "range.");
}

void judge_in(std::span<const cql::Relation> where, const schema::Table& table, const Judging& judging) {
  constexpr double kMostPartitions = 20;
  constexpr double kMostSlices = 100;
  double partitions = 1;
  double slices = 1;
  for (const cql::Relation& relation : where) {
    const schema::Column& column = *table.find_column(relation.columns[0]);
    if (relation.comparison.op != Operator::kIn || !column.is_key()) continue;
    const bool is_of_partition = column.kind == schema::ColumnKind::kPartitionKey;
    (is_of_partition ? partitions : slices) *= static_cast<double>(relation.comparison.terms.size());
    if (!is_of_partition || !relation.comparison.in_marker) continue;
    judging.report(
        Severity::kNote, Rule::kLargeIn,
        fmt::format("The list for {} has no bound here, and each value is a partition", column.name),
        fmt::format("Past {} values, send a statement for each, side by side.", kMostPartitions));
  }
  if (partitions > kMostPartitions) {
    judging.report(Severity::kWarning, Rule::kLargeIn,
                   fmt::format("IN names {} partitions: one node waits for them all, and one slow replica "
                               "fails the whole",
                               partitions),
                   "Send a statement for each partition, side by side.");
  } else if (slices > 1 && partitions * slices > kMostSlices) {
    judging.report(
        Severity::kWarning, Rule::kLargeIn,
        fmt::format("IN names {} combinations of keys, each a lookup of its own", partitions * slices),
        "Use a range of the clustering column, or split the list among several statements.");
  }
}

void judge_select(const cql::Select& select, const query::SelectPlan& plan,
                  const std::optional<Filtering>& filtering, const Judging& judging) {
  const schema::Table& table = *plan.tables[0];
  if (filtering) {
    judge_filtering(select, plan, *filtering, judging);
  } else if (plan.where.is_key_range() && !plan.nearest) {
    plan.where.uses_index() ? judge_index_scan(select, table, judging) : judge_scan(select, plan, judging);
  }
  judge_in(select.where, table, judging);
  if (!plan.result().sort_columns.empty()) {
    judging.report(
        Severity::kWarning, Rule::kSortedIn,
        "ORDER BY with IN on the partition key is refused when paging is on, as it is in every driver "
        "by default",
        "Query each partition, and merge the rows in the application.");
  }
  TableHistory& history = judging.catalog.history(table);
  note_indexed_columns(select, table, history);
  if (!history.head_read && reads_from_head(select, plan)) history.head_read = judging.place;
}

}  // namespace sibila::check
