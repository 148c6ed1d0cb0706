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
  PageBuilder(std::shared_ptr<const SelectPlan> plan, const Environment& environment, const Scope& scope,
              Limits limits, PagingState start);

  Next accept(const model::RowView& row) override;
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
  Result<Next> take_grouped_row(const model::RowView& row);
  Result<bool> is_in_group(const model::RowView& row);
  Result<> close_group();
  Result<> emit(const model::RowView* row);
  void move_to(const model::RowView& row);
  bool is_full() const;
  bool may_have_more(const model::Read& read) const;
  Result<> account_for_size();
  void sort_and_cut(std::size_t size);

  std::shared_ptr<const SelectPlan> plan_;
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
