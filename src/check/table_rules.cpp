#include <algorithm>

#include "base/text.h"
#include "check/rules.h"
#include "query/names.h"

namespace sibila::check {
namespace {

using schema::Column;
using types::TypeKind;

// What names suggest, in English and Spanish. Each list opens and ends with a space.
constexpr std::string_view kPeriodWords =
    " day daily date hour minute week month quarter year yyyy yyyymm yyyymmdd yyyymmddhh ymd period ";
/// These come first in a name, as in fecha_venta.
constexpr std::string_view kSpanishPeriodWords =
    " dia fecha hora minuto semana mes trimestre anio ano periodo ";
constexpr std::string_view kBucketWords = " bucket window slot epoch time cubo ";
/// Buckets only if they are numbers.
constexpr std::string_view kPartWords = " segment page ";
constexpr std::string_view kEpochWords = " ts time timestamp at epoch millis micros nanos ";
/// These say nothing of what a column holds, as in month_key.
constexpr std::string_view kFillerWords = " key str string start utc num number no ms created ";
/// They end as a period does, and are none.
constexpr std::string_view kFalsePeriodWords = " update candidate mandate birthday holiday ";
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

/// Of snake_case or of camelCase, in lower case. There is at least one.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  char previous = '_';
  for (const char c : name) {
    const bool is_hump = c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z';
    if (is_hump || (previous == '_' && c != '_' && !words.back().empty())) words.emplace_back();
    if (c != '_') words.back() += c;
    previous = c;
  }
  for (std::string& word : words) word = to_lower(word);
  return words;
}

bool has_word(std::string_view name, std::string_view list) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) { return is_listed(word, list); });
}

/// The word that says what a name is of: "date" in event_date and date_key, but "id" in day_care_id.
std::string head_word(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  while (words.size() > 1 && is_listed(words.back(), kFillerWords)) words.pop_back();
  return words.back();
}

/// What comes before the period that ends a word: "event" in eventdate, "year" in yearmonth.
std::optional<std::string_view> before_period(std::string_view word) {
  for (std::size_t i = 0; i < word.size() && !is_listed(word, kFalsePeriodWords); ++i) {
    if (is_listed(word.substr(i), kPeriodWords)) return word.substr(0, i);
  }
  return std::nullopt;
}

bool is_uuid(const Column& column) {
  return column.type->kind == TypeKind::kUuid || column.type->kind == TypeKind::kTimeuuid;
}

bool is_whole_number(const Column& column) {
  const TypeKind kind = column.type->kind;
  return kind == TypeKind::kSmallint || kind == TypeKind::kInt || kind == TypeKind::kBigint;
}

bool is_boolean(const Column& column) {
  return column.type->kind == TypeKind::kBoolean;
}

bool seems_few(const Column& column) {
  return is_boolean(column) || is_listed(words_of(column.name).back(), kFewValueNames);
}

bool seems_epoch(const Column& column) {
  return is_whole_number(column) && is_listed(head_word(column.name), kEpochWords);
}

bool is_instant(const Column& column) {
  return column.type->kind == TypeKind::kTimestamp || column.type->kind == TypeKind::kTimeuuid;
}

bool is_period(const Column& column) {
  if (column.type->kind == TypeKind::kDate || column.type->kind == TypeKind::kTimestamp) return true;
  const std::string head = head_word(column.name);
  if (is_uuid(column) || is_boolean(column) || head == "id") return false;
  const std::optional<std::string_view> before = before_period(head);
  return (before && (before->empty() || is_listed(*before, kPeriodWords))) ||
         has_word(column.name, kSpanishPeriodWords) ||
         (head == "bucket" && has_word(column.name, kPeriodWords));
}

/// It asks for less than is_period(), since it only keeps a rule quiet.
bool may_be_bucket(const Column& column) {
  if (is_period(column) || to_lower(column.name).contains("bucket")) return true;
  if (is_uuid(column) || is_boolean(column)) return false;
  const std::vector<std::string> words = words_of(column.name);
  const std::string head = head_word(column.name);
  if (head == "id") return words.size() > 1 && is_listed(words[words.size() - 2], kPeriodWords);
  return before_period(head) || is_listed(head, kBucketWords) ||
         (is_whole_number(column) && is_listed(head, kPartWords));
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
    const bool is_surely_time = growing != clustering.end();
    if (!is_surely_time) growing = std::ranges::find_if(clustering, seems_epoch);
    const bool has_bucket = std::ranges::any_of(table_.partition_key(), may_be_bucket);
    const bool expires = table_.options.default_time_to_live > 0 || history_.has_expiring_writes;
    const bool is_emptied =
        history_.has_wider_deletions || (history_.has_deletions && has_word(table_.name, kQueueWords));
    if (growing == clustering.end() || has_bucket || expires || is_emptied) return;
    const bool is_sure = is_surely_time && !history_.has_deletions && has_word(table_.name, kStreamWords);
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
      return is_period(column) && !has_word(column.name, kPastWords);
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
    const bool is_named_so = has_word(table_.name, kQueueWords);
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
      if (index.storage_attached || !(is_sure || has_word(column.name, kUniqueWords))) continue;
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
