#pragma once

#include <span>

#include "model/row_batch.h"

namespace sibila::query {

/// Appends some of the first of `rows` to a result, each with a value of each of `selected`. Gives how many:
/// as many as easily fit in `room` bytes, and at least one.
std::size_t append_batch_rows(Bytes& out, std::span<const model::RowBatch::Values> selected,
                              std::span<const model::RowBatch::Index> rows, std::size_t room);

}  // namespace sibila::query
