#include <algorithm>

#include "base/text.h"
#include "check/hints.h"
#include "check/rules.h"
#include "query/names.h"

namespace sibila::check {
namespace {

using schema::Column;
using types::TypeKind;

class TableRules {
 public:
  TableRules(const schema::Table& table, const TableHistory& history, Findings& findings)
      : table_(table),
        history_(history),
        findings_(findings),
        key_(query::column_names(table.partition_key())) {}

  void unbounded_partition() const {
    const auto clustering = table_.clustering();
    auto growing = std::ranges::find_if(clustering, is_instant);
    // A row a day stays small for centuries, but not several.
    if (clustering.size() > 1 && clustering[0].type->kind == TypeKind::kDate) growing = clustering.begin();
    const bool is_surely_time = growing != clustering.end();
    if (!is_surely_time) growing = std::ranges::find_if(clustering, seems_epoch);
    // A bucket that is the whole key, and names no period, is most likely one of a fixed few.
    const auto key = table_.partition_key();
    const bool has_bucket = std::ranges::any_of(key, key.size() == 1 ? may_be_period : may_be_bucket);
    const bool expires = table_.options.default_time_to_live > 0 || history_.has_expiring_writes;
    const bool is_emptied =
        history_.has_wider_deletions || (history_.has_deletions && is_named_as_queue(table_.name));
    if (growing == clustering.end() || has_bucket || expires || is_emptied) return;
    const bool is_sure = is_surely_time && !history_.has_deletions && is_named_as_stream(table_.name);
    findings_.add(
        history_.place, is_sure ? Severity::kWarning : Severity::kNote, Rule::kUnboundedPartition,
        fmt::format("A partition of {} gains a row for each new {}, and nothing here ends it: {}",
                    table_.name, growing->name,
                    history_.has_deletions ? "no bucket or TTL, and a DELETE only of single rows"
                                           : "no bucket, TTL or DELETE"),
        fmt::format("If one can pass 100,000 rows or 100 MB, add a day or a month to the partition key, "
                    "as in (({}, month), ...), or set default_time_to_live.",
                    key_));
  }

  void hot_partition() const {
    const auto key = table_.partition_key();
    const auto is_present = [](const Column& column) {
      return is_period(column) && !is_named_as_past(column.name);
    };
    const auto is_present_or = [&](auto is_other) {
      return std::ranges::all_of(
          key, [&](const Column& column) { return is_present(column) || is_other(column); });
    };
    if (table_.clustering_size == 0 && !table_.has_counters()) return;
    if (std::ranges::none_of(key, is_present) || !is_present_or(seems_few)) return;
    const bool is_alone = std::ranges::all_of(key, is_present);
    findings_.add(
        history_.place, is_present_or(is_boolean) ? Severity::kWarning : Severity::kNote, Rule::kHotPartition,
        fmt::format(
            "The partition key of {} is the time {} ({}), so all of the present's writes go to {} replicas",
            table_.name, is_alone ? "alone" : "and what seems to have few values", key_,
            is_alone ? "the same" : "a few"),
        fmt::format("Unless the writes are few, add what the rows belong to, or a hash of it: (({}, "
                    "shard), ...).",
                    key_));
  }

  void few_partitions() const {
    if (table_.clustering_size == 0 || !std::ranges::all_of(table_.partition_key(), seems_few)) return;
    const bool is_sure = std::ranges::all_of(table_.partition_key(), is_boolean);
    findings_.add(history_.place, is_sure ? Severity::kWarning : Severity::kNote, Rule::kFewPartitions,
                  fmt::format("The partition key of {} ({}) {} few values, so a few nodes hold all its rows",
                              table_.name, key_, is_sure ? "has" : "seems to have"),
                  "Add a column with many values to the partition key, or a hash shard.");
  }

  void overwriting_rows() const {
    if (table_.clustering_size != 1 || table_.has_counters() || table_.view) return;
    const Column& column = table_.clustering()[0];
    const bool is_timestamp = column.type->kind == TypeKind::kTimestamp;
    if (!is_timestamp && !seems_epoch(column)) return;
    findings_.add(
        history_.place, history_.takes_key_from_clock ? Severity::kWarning : Severity::kNote,
        Rule::kOverwritingRows,
        fmt::format("Only the {} {} tells a partition's rows apart in {}, so of two {}, one is lost",
                    is_timestamp ? "timestamp" : "time", column.name, table_.name,
                    is_timestamp ? "in one millisecond" : "with the same"),
        fmt::format("Unless a time can have only one row, add a unique clustering column after {}, or "
                    "make it a timeuuid.",
                    column.name));
  }

  void queue() const {
    if (!history_.head_read || !history_.has_single_row_deletions) return;
    const Column& first = table_.clustering()[0];
    const bool is_named_so = is_named_as_queue(table_.name);
    if (!is_instant(first) && !is_named_so) return;
    findings_.add(
        *history_.head_read, is_named_so ? Severity::kWarning : Severity::kNote, Rule::kQueue,
        fmt::format("{} {} used as a queue: rows are deleted one by one, and on Cassandra this read "
                    "passes all their tombstones",
                    table_.name, is_named_so ? "is" : "may be"),
        fmt::format("Keep the last position and read from it ({} > ?), and retire whole buckets.",
                    first.name));
  }

  void short_grace() const {
    constexpr int kHintWindow = 3 * 60 * 60;
    const int grace = table_.options.gc_grace_seconds;
    const bool only_expires = table_.options.default_time_to_live > 0 || history_.has_expiring_writes;
    if (grace >= kHintWindow || (only_expires && !history_.has_deletions)) return;
    findings_.add(
        history_.grace_place.value_or(history_.place),
        history_.has_deletions ? Severity::kWarning : Severity::kNote, Rule::kShortGrace,
        fmt::format("{} keeps tombstones for {} seconds: on Cassandra, a replica that is away longer "
                    "brings deleted rows back",
                    table_.name, grace),
        "With more than one copy, keep gc_grace_seconds above the time between repairs.");
  }

  void growing_collections() const {
    for (const auto& [name, place] : history_.additions) {
      const Column* column = table_.find_column(name);
      if (column == nullptr || history_.shrunk_collections.contains(name)) continue;
      // A set or a map grows only if the element is new.
      findings_.add(
          place, column->type->kind == TypeKind::kList ? Severity::kWarning : Severity::kNote,
          Rule::kGrowingCollection,
          fmt::format("This adds to {} of {}, nothing here takes from it, and a collection is not paged",
                      name, table_.name),
          "If it can pass a few hundred elements, make each a row, with a clustering column.");
    }
  }

  void index_columns() const {
    for (const schema::Index& index : table_.indexes) {
      const Column& column = *table_.find_column(index.column);
      const bool is_sure = is_boolean(column) || is_instant(column);
      if (index.storage_attached || !(is_sure || is_named_as_unique(column.name))) continue;
      // Many values cost many nodes only where a lookup does not give the partition.
      const auto scanned = history_.is_index_scanned.find(index.name);
      if (!is_boolean(column) && scanned != history_.is_index_scanned.end() && !scanned->second) continue;
      findings_.add(
          history_.index_places.at(index.name), is_sure ? Severity::kWarning : Severity::kNote,
          Rule::kIndexColumn,
          is_boolean(column)
              ? fmt::format("{} has two values, so the index {} is two huge partitions on each node",
                            column.name, index.name)
              : fmt::format("Nearly every row has its own {}, so a lookup in {} asks many nodes "
                            "for one row",
                            column.name, index.name),
          is_boolean(column) ? "Use 'sai', or keep the rows that match in a table of their own."
                             : fmt::format("Keep a table with {} in its primary key.", column.name));
    }
  }

 private:
  const schema::Table& table_;
  const TableHistory& history_;
  Findings& findings_;
  std::string key_;
};

}  // namespace

void judge_table(const schema::Table& table, const TableHistory& history, Findings& findings) {
  const TableRules rules(table, history, findings);
  rules.unbounded_partition();
  rules.hot_partition();
  rules.few_partitions();
  rules.overwriting_rows();
  rules.queue();
  rules.short_grace();
  rules.growing_collections();
  rules.index_columns();
}

}  // namespace sibila::check
