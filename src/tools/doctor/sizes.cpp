#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/plural.h"
#include "base/text.h"
#include "cql/identifier.h"
#include "ring/token.h"
#include "session/access.h"
#include "tools/display.h"
#include "tools/doctor/parts.h"
#include "tools/paged_scan.h"
#include "tools/table_columns.h"
#include "types/literal.h"
#include "types/scalar.h"

namespace sibila::tools::doctor {
namespace {

using check::Severity;

/// The share of the ceiling from which a partition draws a warning.
constexpr double kNear = 0.5;

bool seems_bucket(const TableColumn& column) {
  const std::string name = to_lower(column.name);
  const auto ends_it = [&](std::string_view word) { return name.ends_with(word); };
  return column.type == "date" || column.type == "timestamp" || name.contains("bucket") ||
         std::ranges::any_of(std::array{"hour", "day", "week", "month", "year"}, ends_it);
}

/// A table's columns as CQL spells them: the partition key, the clustering columns, the statics, the rest.
struct Layout {
  std::vector<std::string> names;
  std::size_t key_end = 0;
  std::size_t clustering_end = 0;
  std::size_t statics_end = 0;
  std::string time_column;  ///< The first clustering column that is a time, if any is.
  /// Those of the partition key that seem to be such, if any do.
  std::string bucket_column;
  std::string shard_column;

  static Result<Layout> read(Session& session, const TableName& table) {
    using enum TableColumn::Kind;
    const std::vector<TableColumn> columns = TRY(read_columns(session, table.keyspace, table.name));
    Layout layout;
    layout.key_end = layout.add(columns, kPartitionKey);
    layout.clustering_end = layout.add(columns, kClustering);
    layout.statics_end = layout.add(columns, kStatic);
    layout.add(columns, kRegular);
    return layout;
  }

  std::size_t add(std::span<const TableColumn> columns, TableColumn::Kind kind) {
    using enum TableColumn::Kind;
    for (const TableColumn& column : columns) {
      if (column.kind != kind) continue;
      names.push_back(cql::quote_if_needed(column.name));
      const bool is_time = column.type == "timestamp" || column.type == "timeuuid" || column.type == "date";
      if (kind == kClustering && is_time && time_column.empty()) time_column = names.back();
      if (kind == kPartitionKey && seems_bucket(column)) bucket_column = names.back();
      if (kind == kPartitionKey && to_lower(column.name).contains("shard")) shard_column = names.back();
    }
    return names.size();
  }

  std::string partition_key() const { return join(std::span(names).first(key_end)); }
};

/// Adds up a table's rows, partition by partition. Sizes are those of Cassandra's data modelling guide: the
/// key and the statics once, each row's values, and 8 bytes a cell.
class Meter {
 public:
  Meter(const Layout& layout, std::string table, const Settings& settings)
      : layout_(layout), table_(std::move(table)), settings_(settings) {}

  /// The page has the layout's columns, and then the token.
  void add(const Rows& page) {
    constexpr std::int64_t kCellOverhead = 8;
    const session::Answer& answer = session::Access::answer(page);
    for (std::size_t row = 0; row < page.size(); ++row, ++rows) {
      const bool is_first = !continues(answer, row);
      if (is_first) begin_partition(answer, row);
      ++current_.rows;
      for (std::size_t i = 0; i < layout_.names.size(); ++i) {
        const bool is_shared =
            i < layout_.key_end || (i >= layout_.clustering_end && i < layout_.statics_end);
        const std::optional<BytesView> cell = answer.cell(row, i);
        if (cell && (is_first || !is_shared))
          current_.bytes += std::ssize(*cell) + (i >= layout_.clustering_end ? kCellOverhead : 0);
      }
    }
  }

  void end_partition(bool is_whole) {
    if (current_.rows == 0) return;
    LargePartition ended = std::exchange(current_, {});
    ended.of_ceiling = std::max(static_cast<double>(ended.rows) / static_cast<double>(settings_.max_rows),
                                static_cast<double>(ended.bytes) / static_cast<double>(settings_.max_bytes));
    past_ceiling += ended.of_ceiling > 1 ? 1 : 0;
    if (largest.size() == settings_.top && ended.of_ceiling <= largest.back().of_ceiling) return;
    ended.table = table_;
    ended.key = key_text();
    ended.is_whole = is_whole;
    const auto place =
        std::ranges::upper_bound(largest, ended.of_ceiling, std::greater(), &LargePartition::of_ceiling);
    largest.insert(place, std::move(ended));
    largest.resize(std::min(largest.size(), settings_.top));
  }

  /// How far round the ring it has come, from 0 to 1.
  double coverage() const {
    return static_cast<double>(token_) / (2 * static_cast<double>(ring::kMaxToken)) + 0.5;
  }

  std::vector<LargePartition> largest;
  std::int64_t rows = 0;
  std::int64_t past_ceiling = 0;

 private:
  bool continues(const session::Answer& answer, std::size_t row) const {
    for (std::size_t i = 0; i < key_.size(); ++i) {
      if (answer.cell(row, i) != key_[i]) return false;
    }
    return !key_.empty();
  }

  void begin_partition(const session::Answer& answer, std::size_t row) {
    end_partition(true);
    columns_ = answer.rows.columns;
    key_.resize(layout_.key_end);
    for (std::size_t i = 0; i < key_.size(); ++i) key_[i] = answer.cell(row, i).value_or("");
    const BytesView token = answer.cell(row, layout_.names.size()).value_or("");
    token_ = token.empty() ? ring::kMinToken : types::decode_integer(token);
  }

  std::string key_text() const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < key_.size(); ++i)
      parts.push_back(layout_.names[i] + " = " + types::to_literal(*columns_->specs[i].type, key_[i]));
    return join(parts, " AND ");
  }

  const Layout& layout_;
  std::string table_;
  const Settings& settings_;
  protocol::ColumnsPtr columns_;
  std::vector<Bytes> key_;
  ring::Token token_ = ring::kMinToken;
  LargePartition current_;
};

std::string size_fix(const Layout& layout, double of_ceiling) {
  const std::string key = layout.partition_key();
  if (layout.clustering_end == layout.key_end)
    return "Cut the large values into pieces, a partition for each, or keep them in an object store.";
  const double pieces = std::max(2.0, std::ceil(of_ceiling / kNear));
  const std::string sharded =
      layout.shard_column.empty()
          ? fmt::format("the partition key ({}, shard), where shard is a hash of {} modulo {} or more", key,
                        layout.names[layout.key_end], pieces)
          : fmt::format("at least {} times as many values of {}", pieces, layout.shard_column);
  if (!layout.bucket_column.empty()) {
    return fmt::format(
        "Copy the table to one with a finer {}, so that this partition becomes {} or more; or to one with "
        "{}.",
        layout.bucket_column, pieces, sharded);
  }
  if (layout.time_column.empty()) return fmt::format("Copy the table to one with {}.", sharded);
  return fmt::format(
      "Copy the table to one with the partition key ({}, bucket), where bucket is the day or month "
      "of {}, so that this partition becomes {} or more; or let old rows expire with a TTL.",
      key, layout.time_column, pieces);
}

void judge_largest(const Meter& meter, const Layout& layout, Report& report) {
  if (meter.largest.empty() || meter.largest[0].of_ceiling < kNear) return;
  const LargePartition& worst = meter.largest[0];
  report.findings.push_back(
      {worst.of_ceiling > 1 ? Severity::kError : Severity::kWarning, "large-partition",
       fmt::format("In {}, the partition {} has {}{} and {}: {:.0f}% of the ceiling{}", worst.table,
                   worst.key, worst.is_whole ? "" : "at least ", count_of(worst.rows, "row"),
                   size_text(worst.bytes), worst.of_ceiling * 100,
                   meter.past_ceiling > 1 ? fmt::format(". In all, {} are past it", meter.past_ceiling) : ""),
       size_fix(layout, worst.of_ceiling)});
}

/// Cassandra knows the size of the largest partition in a node's files, but not its key.
void judge_recorded_maximum(Session& session, const TableName& table, const Layout& layout, Report& report) {
  const Result<Prepared> ask = session.prepare(
      "SELECT mebibytes FROM system_views.max_partition_size WHERE keyspace_name = ? AND table_name = ?");
  if (!ask) return;
  const Result<Rows> rows = session.execute(ask->bind(table.keyspace, table.name));
  const std::int64_t mebibytes = rows ? (*rows)[0].get<std::int64_t>(0).value_or(0) : 0;
  // It is rounded up.
  const std::int64_t bytes = (mebibytes - 1) * (1 << 20);
  const double of_ceiling = static_cast<double>(bytes) / static_cast<double>(report.settings.max_bytes);
  if (of_ceiling < kNear) return;
  report.findings.push_back(
      {Severity::kWarning, "large-partition",
       fmt::format("One node's files have a partition of {} of about {}: {:.0f}% of the ceiling",
                   table.to_cql(), size_text(bytes), of_ceiling * 100),
       "Find its key with --sample 0. " + size_fix(layout, of_ceiling)});
}

}  // namespace

Result<> measure_partitions(Session& session, const TableName& table, Report& report) {
  const Layout layout = TRY(Layout::read(session, table));
  Statement select(fmt::format("SELECT {0}, token({1}) FROM {2} WHERE token({1}) >= {3}", join(layout.names),
                               layout.partition_key(), table.to_cql(), ring::kMinToken),
                   {.consistency = Consistency::kLocalOne});
  const std::int64_t sample = report.settings.sample_rows;
  Meter meter(layout, table.to_cql(), report.settings);
  PagedScan scan(session, std::move(select));
  while (!scan.is_done() && (sample == 0 || meter.rows < sample))
    meter.add(TRY(sample > 0 ? scan.next(sample - meter.rows) : scan.next()));
  const bool is_whole = scan.is_done();
  meter.end_partition(is_whole);
  report.rows_read += meter.rows;
  report.largest.insert(report.largest.end(), meter.largest.begin(), meter.largest.end());
  judge_largest(meter, layout, report);
  if (is_whole) return {};
  report.findings.push_back({Severity::kNote, "sampled",
                             fmt::format("It read only the first {} of {}, from {:.1f}% of the ring, so a "
                                         "larger partition may lie in the rest",
                                         count_of(meter.rows, "row"), table.to_cql(), meter.coverage() * 100),
                             "To read it all, give --sample 0."});
  judge_recorded_maximum(session, table, layout, report);
  return {};
}

}  // namespace sibila::tools::doctor
