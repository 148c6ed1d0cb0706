#pragma once

#include <cstdint>

#include "base/result.h"
#include "model/read.h"

namespace sibila::query {

/// Where a page ended. The client holds it, so nothing in it is trusted.
struct PagingState {
  model::Position position;
  /// Rows given so far, for LIMIT and PER PARTITION LIMIT.
  std::uint64_t rows = 0;
  std::uint64_t rows_in_partition = 0;
};

Bytes encode_paging_state(const PagingState& state);
/// kProtocol for anything but a position in `table`.
Result<PagingState> decode_paging_state(BytesView bytes, const schema::Table& table);

Failure bad_paging_state();

}  // namespace sibila::query
