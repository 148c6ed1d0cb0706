#pragma once

#include "design/model/table.h"

namespace sibila::design {

/// Answers the fifth question, for a table whose other columns are settled: sets its bucket, its shard, its
/// size and what is to be said of its growth. It adds no column.
///
/// `time` is what a bucket would be cut from, and `wanted` the bucket that the user asks for.
void spread(Table& table, const std::optional<Term>& time, const std::optional<Period>& wanted,
            const Limits& limits);

}  // namespace sibila::design
