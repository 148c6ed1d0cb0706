#include "query/write/dependent_write.h"

#include <algorithm>
#include <map>

#include "base/pooled.h"
#include "base/published.h"
#include "query/projection_builder.h"
#include "query/write/batch_size.h"
#include "query/write/mutation_builder.h"
#include "query/write/verdict.h"

namespace sibila::query {
namespace {

using PartitionName = std::pair<schema::Generation, BytesView>;

/// A row that a write has to see; or, without one, only the partition's statics.
struct NeededRow {
  PartitionName partition;
  std::optional<BytesView> row;
  const schema::TablePtr* table = nullptr;

  bool operator==(const NeededRow& other) const { return partition == other.partition && row == other.row; }
  auto operator<=>(const NeededRow& other) const {
    return std::tie(partition, row) <=> std::tie(other.partition, other.row);
  }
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

/// In order, and without repeats.
std::pmr::vector<NeededRow> rows_needed(std::span<const BoundWrite> writes, Scratch& scratch) {
  std::pmr::vector<NeededRow> needed(&scratch);
  for (const BoundWrite& write : writes) {
    if (!write.reads_first && !write.is_conditional()) continue;
    for (const BytesView key : write.partition_keys) {
      const PartitionName partition(write.table->generation, key);
      if (!write.rows || write.rows->empty()) needed.push_back({partition, std::nullopt, &write.table});
      if (!write.rows) continue;
      for (const model::ClusteringView& row : *write.rows)
        needed.push_back({partition, row.key, &write.table});
    }
  }
  std::ranges::sort(needed);
  needed.erase(std::ranges::unique(needed).begin(), needed.end());
  return needed;
}

/// A request's writes, from its arrival to its answer. It is pooled, so that its reads keep their buffers.
class DependentWrite {
 public:
  /// The update lasts as long as this does.
  Result<model::Update*> plan(const WriteSet& set, std::optional<Timestamp> timestamp,
                              const Request& request) {
    environment_ = &request.environment;
    timestamp_ = timestamp;
    now_ = set.now;
    batch_ = set.batch;
    // The writes refer to these, so they must not move.
    tables_.reserve(set.writes.size());
    for (BoundWrite& write : set.writes) {
      const schema::TablePtr& table = tables_.emplace_back(counted_by_this_thread(write.table));
      writes_.push_back(keep_in(scratch_, table, std::move(write)));
    }
    if (!timestamp_) TRY(check_conditions(writes_));
    plan_reads();
    update_.decide = [this](auto rows, Timestamp write_time) { return decide(rows, write_time); };
    update_.consistency = request.options.consistency;
    update_.kind = set.kind();
    update_.serial_consistency =
        timestamp_ ? std::nullopt : std::optional(request.options.serial_consistency);
    return &update_;
  }

  protocol::Reply take_reply() { return std::move(reply_); }

  void clear() {
    constexpr std::size_t kMostKept = 1 << 10;
    const auto is_small = [](const model::Read& read) { return read.slices.size() <= 1; };
    if (update_.reads.size() > 2 || !std::ranges::all_of(update_.reads, is_small) || key_bytes_ > kMostKept)
      update_ = {};
    for (model::Read& read : update_.reads) read.table.reset();
    forget_decision();
    reply_ = {};
    clear_keeping(writes_, kMostKept);
    clear_keeping(tables_, kMostKept);
    clear_keeping(partitions_, kMostKept);
    projections_.clear();
    scratch_.release();
    key_bytes_ = 0;
  }

 private:
  /// The read of its rows is followed by that of its statics, if its table has any.
  struct ReadPartition {
    PartitionName name;
    std::size_t rows_read = 0;
  };

  void plan_reads() {
    const std::pmr::vector<NeededRow> needed = rows_needed(writes_, scratch_);
    std::size_t reads = 0;
    for (auto first = needed.begin(); first != needed.end();) {
      const auto last =
          std::ranges::upper_bound(first, needed.end(), first->partition, {}, &NeededRow::partition);
      partitions_.push_back({first->partition, reads});
      name_rows(begin_read(reads++, *first), {first->row ? first : first + 1, last});
      if ((*first->table)->static_size > 0) {
        // The first row carries the statics, and shows in the result of a failed static condition.
        model::Read& statics = begin_read(reads++, *first);
        statics.slices.assign(1, model::Slice());
        statics.static_only_rows = true;
        statics.expected_rows = 1;
      }
      first = last;
    }
    update_.reads.resize(reads);
  }

  /// It may be one that an earlier request used, so this and its callers set all that any of them sets.
  model::Read& begin_read(std::size_t number, const NeededRow& of) {
    if (number == update_.reads.size()) update_.reads.emplace_back();
    model::Read& read = update_.reads[number];
    read.table = *of.table;
    auto& keys = std::get<model::PartitionKeys>(read.partitions);
    keys.resize(1);
    keys[0] = of.partition.second;
    key_bytes_ += keys[0].size();
    read.projection = projection_of(*read.table);
    read.now = now_;
    return read;
  }

  void name_rows(model::Read& read, std::span<const NeededRow> rows) {
    read.static_only_rows = false;
    read.expected_rows = SIZE_MAX;
    read.slices.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      model::Slice& slice = read.slices[i];
      slice.end = slice.start = *rows[i].row;
      slice.end = model::after_prefix(std::move(slice.end));
      key_bytes_ += slice.start.size();
    }
  }

  const model::Projection* projection_of(const schema::Table& table) {
    if (const auto known = projections_.find(table.generation); known != projections_.end())
      return &known->second;
    std::optional<model::Projection> made = cells_needed(writes_, table);
    return made ? &(projections_[table.generation] = *std::move(made)) : nullptr;
  }

  StoredPartition stored_in(std::span<const std::vector<model::RowCopy>> rows, const schema::Table& table,
                            BytesView key) const {
    const PartitionName name(table.generation, key);
    const std::size_t read = std::ranges::lower_bound(partitions_, name, {}, &ReadPartition::name)->rows_read;
    const bool has_first = update_.reads[read].table->static_size > 0 && !rows[read + 1].empty();
    return {rows[read], has_first ? &rows[read + 1][0].view() : nullptr};
  }

  Result<model::Mutations> decide(std::span<const std::vector<model::RowCopy>> rows, Timestamp write_time) {
    if (!timestamp_) {
      const schema::Table& table = *writes_.front().table;
      const StoredPartition stored = stored_in(rows, table, partitions_.front().name.second);
      if (std::optional<protocol::Rows> refusal = TRY(find_refusal(writes_, stored, batch_.has_value()))) {
        reply_ = {*std::move(refusal)};
        return {};
      }
      reply_.result = applied_rows(table);
    }
    forget_decision();
    MutationBuilder& builder = decision_.emplace(decision_scratch_, timestamp_.value_or(write_time), now_,
                                                 environment_->clock, !timestamp_);
    for (const BoundWrite& write : writes_) {
      const auto find_row = [&](BytesView key, const model::ClusteringView* row) {
        const StoredPartition stored = stored_in(rows, *write.table, key);
        return row == nullptr ? stored.first : stored.find(*row);
      };
      TRY(builder.add(write, std::ref(find_row)));
    }
    if (batch_)
      reply_.warnings = TRY(check_batch_size(builder.mutations(), *batch_, environment_->batch_limits));
    return builder.mutations();
  }

  void forget_decision() {
    decision_.reset();
    decision_scratch_.release();
  }

  const Environment* environment_ = nullptr;
  std::optional<Timestamp> timestamp_;
  Seconds now_ = 0;
  std::optional<cql::Batch::Kind> batch_;
  Scratch scratch_;
  std::vector<schema::TablePtr> tables_;
  std::vector<BoundWrite> writes_;
  std::vector<ReadPartition> partitions_;  ///< In order.
  std::map<schema::Generation, model::Projection> projections_;
  model::Update update_;
  /// Of the keys in its reads.
  std::size_t key_bytes_ = 0;
  /// Apart from the other, since a decision may be made again and again.
  Scratch decision_scratch_;
  std::optional<MutationBuilder> decision_;
  protocol::Reply reply_;
};

}  // namespace

Result<> start_dependent_write(const WriteSet& set, std::optional<Timestamp> timestamp,
                               const Request& request, Completion<protocol::Reply>& done) {
  Pooled<DependentWrite> work = Pool<DependentWrite>::take();
  model::Update& update = *TRY(work->plan(set, timestamp, request));
  request.environment.backend.update(
      update, pooled([kept = std::move(work), answer = std::move(done)](Result<> outcome) mutable {
        if (!outcome) return answer(Failure(std::move(outcome).error()));
        answer(kept->take_reply());
      }));
  return {};
}

}  // namespace sibila::query
