#include "query/write/dependent_write.h"

#include <algorithm>
#include <set>

#include "query/projection_builder.h"
#include "query/write/batch_size.h"
#include "query/write/verdict.h"

namespace sibila::query {
namespace {

/// What the writes need to know of one partition.
struct Needed {
  schema::TablePtr table;
  std::set<Bytes> rows;
  bool statics = false;
  /// Where its two reads are in the update.
  std::size_t rows_read = 0;
  std::size_t statics_read = 0;
};

/// Whether the reply to a failed condition may show every column of a row. A lone IF EXISTS fails only where
/// there is no row to show.
bool may_show_whole_rows(std::span<const BoundWrite> writes) {
  using Expectation = BoundWrite::Expectation;
  if (writes.size() == 1 && writes[0].rows && writes[0].expectation == Expectation::kExists) return false;
  return std::ranges::any_of(writes,
                             [](const BoundWrite& write) { return write.expectation != Expectation::kNone; });
}

/// The cells of `table` that the writes test, change from their old values, or show if a condition fails.
/// Nothing stands for all. Only a table with collections has enough to leave out to pay for this.
std::optional<model::Projection> cells_needed(std::span<const BoundWrite> writes,
                                              const schema::Table& table) {
  if (!table.has_multi_cell_columns || may_show_whole_rows(writes)) return std::nullopt;
  ProjectionBuilder builder;
  for (const BoundWrite& write : writes) {
    if (write.table->generation != table.generation) continue;
    for (const Test& test : write.tests) builder.add(*test.column);
    if (write.reads_first) {
      for (const Change& change : write.changes) builder.add(*change.column);
    }
    if (write.is_conditional() && write.sets_statics) {
      for (const schema::Column& column : table.statics()) builder.add(column);
    }
  }
  return std::move(builder).finish();
}

class DependentWrite {
 public:
  DependentWrite(const WriteSet& set, std::optional<Timestamp> timestamp, const Environment& environment)
      : writes_(std::make_move_iterator(set.writes.begin()), std::make_move_iterator(set.writes.end())),
        timestamp_(timestamp),
        now_(set.now),
        batch_(set.batch),
        environment_(environment) {}

  Result<std::vector<model::Read>> plan_reads() {
    if (!timestamp_) TRY(check_conditions(writes_));
    for (const BoundWrite& write : writes_) {
      if (!write.reads_first && !write.is_conditional()) continue;
      for (const Bytes& key : write.partition_keys) {
        Needed& needed = needed_[{write.table->generation, key}];
        needed.table = write.table;
        needed.statics = write.table->static_size > 0;
        if (!write.rows) continue;
        for (const model::Clustering& row : *write.rows) needed.rows.insert(row.key);
      }
    }
    std::vector<model::Read> reads;
    for (auto& [partition, needed] : needed_) {
      const model::Read read{.table = needed.table,
                             .partitions = model::PartitionKeys{partition.second},
                             .projection = projection_of(*needed.table),
                             .now = now_};
      needed.rows_read = reads.size();
      reads.push_back(read);
      for (const Bytes& row : needed.rows) reads.back().slices.push_back({row, model::after_prefix(row)});
      if (!needed.statics) continue;
      // The first row carries the statics, and shows in the result of a failed static condition.
      needed.statics_read = reads.size();
      reads.push_back(read);
      reads.back().slices.emplace_back();
      reads.back().static_only_rows = true;
      reads.back().expected_rows = 1;
    }
    return reads;
  }

  Result<std::vector<model::Mutation>> decide(std::span<const std::vector<model::RowCopy>> rows,
                                              Timestamp write_time) {
    const auto stored_in = [&](const schema::Table& table, BytesView key) {
      const Needed& needed = needed_.at({table.generation, Bytes(key)});
      const bool has_first = needed.statics && !rows[needed.statics_read].empty();
      return StoredPartition{rows[needed.rows_read],
                             has_first ? &rows[needed.statics_read][0].view() : nullptr};
    };
    if (!timestamp_) {
      const auto& [partition, needed] = *needed_.begin();
      Verdict verdict = TRY(judge(writes_, stored_in(*needed.table, partition.second), batch_.has_value()));
      reply_.result = std::move(verdict.rows);
      if (!verdict.applied) return {};
    }
    Mutations mutations(timestamp_.value_or(write_time), now_, environment_.clock, !timestamp_);
    for (const BoundWrite& write : writes_) {
      TRY(mutations.add(write, [&](BytesView key, const model::Clustering* row) {
        const StoredPartition stored = stored_in(*write.table, key);
        return row == nullptr ? stored.first : stored.find(*row);
      }));
    }
    std::vector<model::Mutation> decided = mutations.take();
    if (batch_) reply_.warnings = TRY(check_batch_size(decided, *batch_, environment_.batch_limits));
    return decided;
  }

  protocol::Reply take_reply() { return std::move(reply_); }

 private:
  const model::Projection* projection_of(const schema::Table& table) {
    if (const auto known = projections_.find(table.generation); known != projections_.end())
      return &known->second;
    std::optional<model::Projection> made = cells_needed(writes_, table);
    return made ? &(projections_[table.generation] = *std::move(made)) : nullptr;
  }

  std::vector<BoundWrite> writes_;
  std::optional<Timestamp> timestamp_;
  Seconds now_;
  std::optional<cql::Batch::Kind> batch_;
  const Environment& environment_;
  std::map<std::pair<schema::Generation, Bytes>, Needed> needed_;
  std::map<schema::Generation, model::Projection> projections_;
  protocol::Reply reply_;
};

}  // namespace

Result<> start_dependent_write(const WriteSet& set, std::optional<Timestamp> timestamp,
                               const Request& request, Completion<protocol::Reply>& done) {
  auto work = std::make_unique<DependentWrite>(set, timestamp, request.environment);
  model::Update update{.reads = TRY(work->plan_reads()),
                       .decide = std::bind_front(&DependentWrite::decide, work.get()),
                       .consistency = request.options.consistency,
                       .kind = set.kind()};
  if (!timestamp) update.serial_consistency = request.options.serial_consistency;
  request.environment.backend.update(
      std::move(update), [kept = std::move(work), answer = std::move(done)](Result<> outcome) mutable {
        if (!outcome) return answer(Failure(std::move(outcome).error()));
        answer(kept->take_reply());
      });
  return {};
}

}  // namespace sibila::query
