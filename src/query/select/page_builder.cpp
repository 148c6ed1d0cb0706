#include "query/select/page_builder.h"

#include <algorithm>
#include <utility>

#include "types/value.h"

namespace sibila::query {
namespace {

/// A smaller result is covered by what its request has claimed.
constexpr std::size_t kLeastClaimed = 4 << 10;
/// A result may be this large though the budget is spent.
constexpr std::size_t kModestResult = 64 << 10;

}  // namespace

PageBuilder::PageBuilder(std::shared_ptr<const SelectPlan> plan, const Environment& environment,
                         const Scope& scope, Limits limits, PagingState start)
    : plan_(std::move(plan)),
      environment_(environment),
      claim_(environment.budget),
      scope_(scope),
      limits_(limits),
      state_(std::move(start)),
      rows_{plan_->columns},
      aggregation_(plan_->selection.aggregates()) {
  if (plan_->rows_need_values) {
    value_bytes_.reserve(scope.values.size());
    for (const protocol::BoundValue& value : scope.values) {
      values_.push_back({value_bytes_.emplace_back(value.bytes), value.state});
    }
  }
  constexpr std::size_t kUsualResult = 127;
  rows_.data.reserve(kUsualResult);
  scope_.values = values_;
  scope_.table = plan_->tables[0].get();
}

model::RowSink::Next PageBuilder::accept(const model::RowView& row) {
  const Grouping::Kind grouping = plan_->grouping.kind;
  if (grouping == Grouping::Kind::kAll && group_) return add_to_group(row);
  Result<Next> next = grouping == Grouping::Kind::kNone ? take_row(row) : take_grouped_row(row);
  return next ? *next : stop_for(std::move(next).error());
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
  if (limits_.per_partition != kUnlimited && row.partition_key != state_.position.partition_key) {
    state_.position.partition_key = row.partition_key;
    state_.rows_in_partition = 0;
  }
  TRY(emit(&row));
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
