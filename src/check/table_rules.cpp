#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "check/rules.h"
#include "query/names.h"

namespace sibila::check {
namespace {

using schema::Column;
using types::TypeKind;

// What names suggest, in English and Spanish. Each list opens and ends with a space.
constexpr std::string_view kPeriodWords =
    " day daily date hour minute week month quarter year yyyy yyyymm yyyymmdd ymd period dia fecha hora "
    "minuto "
    "semana mes trimestre anio ano periodo ";
constexpr std::string_view kBucketWords = " bucket timebucket window slot epoch time segment page cubo ";
constexpr std::string_view kPastWords = " birth birthday dob born nacimiento release released ";
constexpr std::string_view kFewValueNames =
    " status state type kind gender sex level priority estado tipo nivel ";
constexpr std::string_view kQueueWords = " queue queues job jobs task tasks outbox pending cola tareas ";
constexpr std::string_view kStreamWords =
    " reading readings event events log logs metric metrics measurement measurements message messages sensor "
    "device telemetry clicks ticks lecturas eventos mediciones mensajes vistas ";
constexpr std::string_view kUniqueWords = " email username phone token correo ";

bool is_listed(std::string_view word, std::string_view list) {
  return list.contains(fmt::format(" {} ", to_lower(word)));
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(std::views::split(name, '_'),
                             [&](const auto& word) { return is_listed(std::string_view(word), list); });
}

bool is_instant(const Column& column) {
  return column.type->kind == TypeKind::kTimestamp || column.type->kind == TypeKind::kTimeuuid;
}

bool is_period(const Column& column) {
  return column.type->kind == TypeKind::kDate || column.type->kind == TypeKind::kTimestamp ||
         has_word(column.name, kPeriodWords);
}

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
    const bool has_bucket = std::ranges::any_of(table_.partition_key(), [](const Column& column) {
      return is_period(column) || has_word(column.name, kBucketWords);
    });
    const bool expires = table_.options.default_time_to_live > 0 || history_.has_expiring_writes;
    if (growing == clustering.end() || has_bucket || expires || history_.has_deletions) return;
    findings_.add(
        history_.place, has_word(table_.name, kStreamWords) ? Severity::kWarning : Severity::kNote,
        Rule::kUnboundedPartition,
        fmt::format("A partition of {} gains a row for each new {}, and nothing here ends it: no bucket, "
                    "TTL or DELETE",
                    table_.name, growing->name),
        fmt::format("If one can pass 100,000 rows or 100 MB, add a day or a month to the partition key, "
                    "as in (({}, month), ...), or set default_time_to_live.",
                    key_));
  }

  void hot_partition() const {
    const bool is_time_alone = std::ranges::all_of(table_.partition_key(), [](const Column& column) {
      return is_period(column) && !has_word(column.name, kPastWords);
    });
    if (!is_time_alone || (table_.clustering_size == 0 && !table_.has_counters())) return;
    findings_.add(
        history_.place, Severity::kWarning, Rule::kHotPartition,
        fmt::format("The partition key of {} is the time alone ({}), so all of the present's writes go "
                    "to the same replicas",
                    table_.name, key_),
        fmt::format("Unless the writes are few, add what the rows belong to, or a hash of it: (({}, "
                    "shard), ...).",
                    key_));
  }

  void few_partitions() const {
    const auto is_boolean = [](const Column& column) { return column.type->kind == TypeKind::kBoolean; };
    const auto seems_few = [&](const Column& column) {
      return is_boolean(column) || is_listed(column.name.substr(column.name.rfind('_') + 1), kFewValueNames);
    };
    if (table_.clustering_size == 0 || !std::ranges::all_of(table_.partition_key(), seems_few)) return;
    const bool is_sure = std::ranges::all_of(table_.partition_key(), is_boolean);
    findings_.add(history_.place, is_sure ? Severity::kWarning : Severity::kNote, Rule::kFewPartitions,
                  fmt::format("The partition key of {} ({}) {} few values, so a few nodes hold all its rows",
                              table_.name, key_, is_sure ? "has" : "seems to have"),
                  "Add a column with many values to the partition key, or a hash shard.");
  }

  void overwriting_rows() const {
    if (table_.clustering_size != 1 || table_.has_counters() || history_.is_view) return;
    const Column& column = table_.clustering()[0];
    if (column.type->kind != TypeKind::kTimestamp) return;
    findings_.add(
        history_.place, history_.takes_key_from_clock ? Severity::kWarning : Severity::kNote,
        Rule::kOverwritingRows,
        fmt::format("Only the timestamp {} tells a partition's rows apart in {}, so of two in one "
                    "millisecond, one is lost",
                    column.name, table_.name),
        fmt::format("Unless a time can have only one row, add a unique clustering column after {}, or "
                    "make it a timeuuid.",
                    column.name));
  }

  void queue() const {
    if (!history_.head_read || !history_.has_single_row_deletions) return;
    const Column& first = table_.clustering()[0];
    if (!is_instant(first) && !has_word(table_.name, kQueueWords)) return;
    findings_.add(
        *history_.head_read, Severity::kWarning, Rule::kQueue,
        fmt::format("{} is used as a queue: rows are deleted one by one, and on Cassandra this read "
                    "passes all their tombstones",
                    table_.name),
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
      const bool is_boolean = column.type->kind == TypeKind::kBoolean;
      const bool is_sure = is_boolean || is_instant(column);
      if (index.storage_attached || !(is_sure || has_word(column.name, kUniqueWords))) continue;
      findings_.add(
          history_.index_places.at(index.name), is_sure ? Severity::kWarning : Severity::kNote,
          Rule::kIndexColumn,
          is_boolean ? fmt::format("{} has two values, so the index {} is two huge partitions on each node",
                                   column.name, index.name)
                     : fmt::format("Nearly every row has its own {}, so a lookup in {} asks many nodes "
                                   "for one row",
                                   column.name, index.name),
          is_boolean ? "Use 'sai', or keep the rows that match in a table of their own."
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
