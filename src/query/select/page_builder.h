#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "query/select/aggregation.h"
#include "query/select/paging.h"
#include "query/select/select.h"

namespace sibila::query {

/// Turns the rows of one read into one page of a SELECT's result.
class PageBuilder final : public model::RowSink {
 public:
  static constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

  /// All count rows of the result.
  struct Limits {
    std::uint64_t total = kUnlimited;
    std::uint64_t per_partition = kUnlimited;
    std::uint64_t page = kUnlimited;
  };

  /// `start` is where the page before ended. It keeps nothing that `scope` points to.
  PageBuilder(const SelectPlan::References& plan, const Environment& environment, const Scope& scope,
              Limits limits, PagingState&& start);

  Next accept(const model::RowView& row) override;
  Taken accept_batch(const model::RowBatch& batch) override;
  /// `read` is the one that gave the rows.
  Result<protocol::Rows> finish(const model::Read& read);

 private:
  struct SortedRow {
    std::vector<Value> key;
    Bytes data;
  };

  /// Keeps the error for finish().
  [[gnu::cold]] Next stop_for(Error&& error);
  Next add_to_group(const model::RowView& row);
  Result<Next> take_row(const model::RowView& row);
  Result<Taken> take_batch(const model::RowBatch& batch);
  void enter_partition(BytesView key);
  /// Says what it wants after a row has been added to a result that has no groups.
  Next next_after(const model::RowView& row);
  /// How many more rows there can be before a limit is met. At least one.
  std::uint64_t rows_before_limit() const;
  /// How many more bytes there can be before account_for_size() must look again.
  std::size_t bytes_before_check() const;
  Result<Next> take_grouped_row(const model::RowView& row);
  Result<bool> is_in_group(const model::RowView& row);
  Result<> close_group();
  Result<> emit(const model::RowView* row);
  void move_to(const model::RowView& row);
  bool is_full() const;
  bool may_have_more(const model::Read& read) const;
  Result<> account_for_size();
  void sort_and_cut(std::size_t size);

  std::shared_ptr<const ResultPlan> plan_;
  const Environment& environment_;
  Budget::Claim claim_;
  bool ends_early_ = false;
  std::vector<Bytes> value_bytes_;
  std::vector<protocol::BoundValue> values_;
  Scope scope_;
  Limits limits_;

  PagingState state_;
  Result<> status_;
  protocol::Rows rows_;
  std::vector<SortedRow> sorted_;
  std::size_t sorted_bytes_ = 0;

  /// The first row of the group that is being folded.
  std::optional<model::RowCopy> group_;
  Value group_function_value_;
  Aggregation aggregation_;
};

}  // namespace sibila::query
