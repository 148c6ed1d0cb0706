#pragma once

#include "model/read.h"
#include "replica/row_loader.h"
#include "store/merge/cursor.h"

namespace sibila::replica {

/// Reads a row that may have many entries: its own record, and then the elements of its collections.
///
/// Elements outside the read's projection are jumped, but for the first live one of each collection: a row is
/// live if any element is, and a coordinator needs that one as a witness.
class RowReader {
 public:
  RowReader(const model::Read& read, std::size_t& keys_read) : read_(read), keys_read_(keys_read) {}

  /// Loads the row that a forward cursor is in, and leaves the cursor after it.
  Result<> load(store::Cursor& cursor, RowLoader& loader);
  /// Call it when another cursor takes the last one's place.
  void forget_cursor() { jumps_seen_ = 0; }

 private:
  Result<> recover_record(store::Cursor& cursor, RowLoader& loader);
  /// The least element that is wanted from that one on, as what follows a row's place. Nothing if it is
  /// wanted itself.
  std::optional<Bytes> next_wanted(BytesView element, const RowLoader& loader) const;

  const model::Read& read_;
  std::size_t& keys_read_;
  std::size_t jumps_seen_ = 0;
  /// The start of the current row.
  store::Position row_;
};

}  // namespace sibila::replica
