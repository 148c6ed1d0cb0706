#pragma once

#include "store/segment/segment.h"

namespace sibila::store {

/// A page that a compaction or a move may copy as it is. Each of its entries has a marker or a cell, and
/// only values that lie in the page and have the entry's stamp. So its stamps alone tell whether anything in
/// it could be pruned, and what a segment's summaries must say of it.
class WholePage {
 public:
  /// Nothing if it is not such a page. The page must outlive the result.
  static std::optional<WholePage> of(const Page& page);

  const Page& page() const { return page_; }
  /// Without the checksum.
  BytesView bytes() const;
  std::size_t partitions() const { return page_.partition_count_; }
  Key last_key() const { return last_.key(); }

  Summary summary;
  Timestamp earliest_write = std::numeric_limits<Timestamp>::max();
  /// Of the entries that expire.
  TimeSpan expiries;
  TimeSpan deaths;
  bool has_values = false;

 private:
  explicit WholePage(const Page& page);

  const Page& page_;
  Position last_;
};

}  // namespace sibila::store
