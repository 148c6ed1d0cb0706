#include "store/segment/whole_page.h"

#include <algorithm>

#include "store/checksum.h"

namespace sibila::store {

std::optional<WholePage> WholePage::of(const Page& page) {
  bool has_no_empty_entry = page.markers_.is_full();
  for (const Page::Column& column : page.columns_) {
    if (column.own_stamps.count() != 0 || !column.kinds.is_all(static_cast<std::int64_t>(Cell::Kind::kValue)))
      return std::nullopt;
    has_no_empty_entry = has_no_empty_entry || column.cells.is_full();
  }
  return has_no_empty_entry ? std::optional(WholePage(page)) : std::nullopt;
}

WholePage::WholePage(const Page& page) : has_values(!page.columns_.empty()), page_(page) {
  StringRoom partition;
  StringRoom suffix;
  last_ = page.partition(partitions() - 1, partition).with(page.suffix(page.size() - 1, suffix));
  for (std::size_t entry = 0; entry < page.size(); ++entry) {
    const model::Stamp stamp = page.stamp(entry);
    summary.add({stamp.timestamp, stamp.expires_at});
    earliest_write = std::min(earliest_write, stamp.timestamp);
    if (stamp.expires_at == model::kNeverExpires) continue;
    expiries.add(stamp.expires_at);
    deaths.add(stamp.death());
  }
}

BytesView WholePage::bytes() const {
  return BytesView(page_.block_).substr(0, page_.block_.size() - kChecksumSize);
}

}  // namespace sibila::store
