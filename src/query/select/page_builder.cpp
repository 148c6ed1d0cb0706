#include "query/select/page_builder.h"

#include <algorithm>
#include <utility>

#include "protocol/result_buffer.h"
#include "types/value.h"

namespace sibila::query {
namespace {

constexpr std::size_t kUsualResult = 127;
/// A smaller result is covered by what its request has claimed.
constexpr std::size_t kLeastClaimed = 4 << 10;
/// A result may be this large though the budget is spent.
constexpr std::size_t kModestResult = 64 << 10;

}  // namespace

PageBuilder::PageBuilder(const SelectPlan::References& plan, const Environment& environment,
                         const Scope& scope, Limits limits, PagingState&& start)
    : plan_(plan.result),
      environment_(environment),
      claim_(environment.budget),
      scope_(scope),
      limits_(limits),
      state_(std::move(start)),
      rows_{.columns = plan.columns, .data = protocol::take_result_buffer()},
      aggregation_(plan_->selection.aggregates()) {
  if (plan_->rows_need_values) {
    value_bytes_.reserve(scope.values.size());
    for (const protocol::BoundValue& value : scope.values) {
      values_.push_back({value_bytes_.emplace_back(value.bytes), value.state});
    }
  }
  scope_.values = values_;
  scope_.table = plan_->table.get();
}

model::RowSink::Next PageBuilder::accept(const model::RowView& row) {
  const Grouping::Kind grouping = plan_->grouping.kind;
  if (grouping == Grouping::Kind::kAll && group_) return add_to_group(row);
  Result<Next> next = grouping == Grouping::Kind::kNone ? take_row(row) : take_grouped_row(row);
  return next ? *next : stop_for(std::move(next).error());
}

model::RowSink::Taken PageBuilder::accept_batch(const model::RowBatch& batch) {
  const Grouping::Kind grouping = plan_->grouping.kind;
  if (grouping == Grouping::Kind::kNone && plan_->sort_columns.empty() && plan_->selection.takes_batches()) {
    Result<Taken> taken = take_batch(batch);
    return taken ? *taken : Taken{1, stop_for(std::move(taken).error())};
  }
  if (grouping == Grouping::Kind::kAll && group_ && !plan_->distinct && aggregation_.takes_batches()) {
    Result<> added = aggregation_.add_batch(batch);
    return {batch.rows.size(), added ? Next::kRow : stop_for(std::move(added).error())};
  }
  return RowSink::accept_batch(batch);
}

model::RowSink::Next PageBuilder::stop_for(Error&& error) {
  status_ = Failure(std::move(error));
  return Next::kStop;
}

model::RowSink::Next PageBuilder::add_to_group(const model::RowView& row) {
  scope_.row = &row;
  if (Result<> added = aggregation_.add_row(scope_); !added) return stop_for(std::move(added).error());
  return plan_->distinct ? Next::kPartition : Next::kRow;
}

Result<model::RowSink::Next> PageBuilder::take_row(const model::RowView& row) {
  enter_partition(row.partition_key);
  TRY(emit(&row));
  return next_after(row);
}

// Only the last row of each step can meet a limit, so the page ends where take_row() would end it.
Result<model::RowSink::Taken> PageBuilder::take_batch(const model::RowBatch& batch) {
  // Only an aggregation does without them, and that takes its batches elsewhere.
  SIBILA_CHECK(!batch.clustering_keys.empty());
  enter_partition(batch.partition.partition_key);
  model::RowView last = batch.partition;
  Taken taken;
  while (taken.rows < batch.rows.size() && taken.next == Next::kRow) {
    const auto rest = batch.rows.subspan(taken.rows);
    const std::size_t count = plan_->selection.append_rows(
        rows_.data, batch, rest.first(std::min<std::uint64_t>(rest.size(), rows_before_limit())),
        bytes_before_check());
    rows_.count += static_cast<std::int32_t>(count);
    state_.rows += count;
    state_.rows_in_partition += count;
    TRY(account_for_size());
    last.clustering_key = batch.clustering_keys[rest[count - 1]];
    taken = {taken.rows + count, next_after(last)};
  }
  return taken;
}

std::uint64_t PageBuilder::rows_before_limit() const {
  // The counts may have come from a client's paging state.
  const auto left = [](std::uint64_t limit, std::uint64_t used) { return used < limit ? limit - used : 1; };
  return std::min({left(limits_.total, state_.rows), left(limits_.per_partition, state_.rows_in_partition),
                   left(limits_.page, static_cast<std::uint64_t>(rows_.count))});
}

std::size_t PageBuilder::bytes_before_check() const {
  const MemoryPlan& memory = environment_.memory;
  const std::size_t most = limits_.page != kUnlimited ? memory.page() : memory.largest_message();
  return std::min(most - std::min(most, rows_.data.size()), kModestResult);
}

void PageBuilder::enter_partition(BytesView key) {
  if (limits_.per_partition == kUnlimited || key == state_.position.partition_key) return;
  state_.position.partition_key = key;
  state_.rows_in_partition = 0;
}

model::RowSink::Next PageBuilder::next_after(const model::RowView& row) {
  const bool partition_is_done = state_.rows_in_partition >= limits_.per_partition;
  if (!is_full()) return partition_is_done ? Next::kPartition : Next::kRow;
  if (state_.rows < limits_.total) move_to(row);
  return Next::kStop;
}

Result<model::RowSink::Next> PageBuilder::take_grouped_row(const model::RowView& row) {
  if (!TRY(is_in_group(row))) {
    if (group_) TRY(close_group());
    if (is_full()) return Next::kStop;
    if (row.partition_key != state_.position.partition_key) state_.rows_in_partition = 0;
    if (state_.rows_in_partition >= limits_.per_partition) return Next::kPartition;
    group_.emplace(row);
    aggregation_.start_group();
  }
  if (plan_->grouping.kind == Grouping::Kind::kByKey) move_to(row);
  return add_to_group(row);
}

Result<bool> PageBuilder::is_in_group(const model::RowView& row) {
  const Grouping& grouping = plan_->grouping;
  if (grouping.kind == Grouping::Kind::kAll) return group_.has_value();
  bool same = group_ && row.partition_key == group_->view().partition_key;
  for (std::size_t i = 0; same && i < grouping.clustering_columns; ++i) {
    const std::size_t at = scope_.table->partition_key_size + i;
    same = types::compare(*scope_.table->columns[at].type, row.key_values[at],
                          group_->view().key_values[at]) == 0;
  }
  if (!grouping.function) return same;
  scope_.row = &row;
  const Value before = std::exchange(group_function_value_, TRY(evaluate(*grouping.function, scope_)));
  return same && before == group_function_value_;
}

Result<> PageBuilder::close_group() {
  const std::vector<Value> results = TRY(aggregation_.results());
  scope_.aggregates = results;
  TRY(emit(group_ ? &group_->view() : nullptr));
  group_.reset();
  return {};
}

Result<> PageBuilder::emit(const model::RowView* row) {
  scope_.row = row;
  ++state_.rows_in_partition;
  if (plan_->sort_columns.empty() || row == nullptr) {
    if (rows_.count == 0) rows_.data.reserve(kUsualResult);
    TRY(plan_->selection.append_row(rows_.data, scope_));
    ++rows_.count;
    ++state_.rows;
  } else {
    SortedRow& sorted = sorted_.emplace_back();
    Bytes buffer;
    for (const schema::Column* column : plan_->sort_columns) {
      sorted.key.emplace_back(model::value_of(*scope_.table, *column, *row, buffer));
    }
    TRY(plan_->selection.append_row(sorted.data, scope_));
    sorted_bytes_ += sizeof sorted + sorted.data.size();
    if (sorted_.size() / 2 > limits_.total) sort_and_cut(limits_.total);
  }
  return account_for_size();
}

Result<> PageBuilder::account_for_size() {
  const std::size_t size = rows_.data.size() + sorted_bytes_;
  if (size < kLeastClaimed) return {};
  claim_.resize(size);
  const MemoryPlan& memory = environment_.memory;
  const Budget* budget = environment_.budget;
  const bool is_short_of_memory = budget != nullptr && size >= kModestResult && budget->is_spent();
  if (limits_.page != kUnlimited) {
    ends_early_ =
        is_short_of_memory || size >= memory.page() || (budget != nullptr && budget->is_overdrawn());
    return {};
  }
  if (size > memory.largest_message())
    return invalid("The result is larger than {} MiB: read it in pages, or with a LIMIT",
                   memory.largest_message() >> 20);
  if (is_short_of_memory)
    return fail(ErrorCode::kOverloaded,
                "Too many large results are under way: try again, or read it in pages");
  return {};
}

void PageBuilder::move_to(const model::RowView& row) {
  state_.position.partition_key = row.partition_key;
  if (row.static_only || plan_->distinct) {
    state_.position.clustering_key.reset();
  } else {
    state_.position.clustering_key = row.clustering_key;
  }
}

bool PageBuilder::is_full() const {
  return state_.rows >= limits_.total || std::cmp_greater_equal(rows_.count, limits_.page) || ends_early_;
}

/// Whether the page has a paging state. As in Cassandra, a full one has, without a look at what follows,
/// unless the query itself shows that nothing can.
bool PageBuilder::may_have_more(const model::Read& read) const {
  if (!is_full() || state_.rows >= limits_.total || plan_->grouping.kind == Grouping::Kind::kAll)
    return false;
  const model::Position& position = state_.position;
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (keys == nullptr || keys->empty() || keys->back() != position.partition_key) return true;
  return position.clustering_key && read.table->clustering_size > 0 &&
         state_.rows_in_partition < limits_.per_partition;
}

void PageBuilder::sort_and_cut(std::size_t size) {
  std::ranges::stable_sort(sorted_, [this](const SortedRow& a, const SortedRow& b) {
    for (std::size_t i = 0; i < a.key.size(); ++i) {
      const schema::Column& column = *plan_->sort_columns[i];
      if (a.key[i].has_value() != b.key[i].has_value()) return a.key[i].has_value() == plan_->reversed;
      const int sign = a.key[i] ? types::compare(*column.type, *a.key[i], *b.key[i]) : 0;
      if (sign != 0) return (sign < 0) == (column.descending == plan_->reversed);
    }
    return false;
  });
  for (; sorted_.size() > size; sorted_.pop_back())
    sorted_bytes_ -= sizeof(SortedRow) + sorted_.back().data.size();
}

Result<protocol::Rows> PageBuilder::finish(const model::Read& read) {
  TRY(status_);
  const bool aggregates_nothing = plan_->grouping.kind == Grouping::Kind::kAll && !group_;
  if (aggregates_nothing) aggregation_.start_group();
  if (aggregates_nothing || group_) TRY(close_group());
  if (!sorted_.empty()) sort_and_cut(limits_.total);
  for (const SortedRow& row : sorted_) {
    rows_.data += row.data;
    ++rows_.count;
  }
  if (may_have_more(read)) {
    if (state_.rows_in_partition >= limits_.per_partition) state_.position.clustering_key.reset();
    rows_.paging_state = encode_paging_state(state_);
  }
  return std::move(rows_);
}

}  // namespace sibila::query
