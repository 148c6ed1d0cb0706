#pragma once

#include <span>

#include "protocol/messages.h"
#include "query/write/bound_write.h"

namespace sibila::query {

/// What a partition holds, as far as some writes ask.
struct StoredPartition {
  std::span<const model::RowCopy> rows;  ///< Those of the named rows that exist, in order.
  /// Its first row, or its static-only row. Null if it is empty or its table has no static column.
  const model::RowView* first = nullptr;

  const model::RowView* find(const model::ClusteringView& row) const;
};

/// Refuses conditional writes that span partitions, or that expect opposite things of one row.
Result<> check_conditions(std::span<const BoundWrite> writes);

/// Nothing if every condition holds. Otherwise the reply: [applied] as false, and what the conditions met.
Result<std::optional<protocol::Rows>> find_refusal(std::span<const BoundWrite> writes,
                                                   const StoredPartition& stored, bool is_batch);

/// The reply to a write that was applied.
protocol::Rows applied_rows(const schema::Table& table);

}  // namespace sibila::query
