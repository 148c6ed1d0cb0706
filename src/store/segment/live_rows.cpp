#include "store/segment/live_rows.h"

namespace sibila::store {

bool LiveRows::attach(const PagePtr& page, const model::Projection* wanted) {
  if (page == page_) return is_readable_;
  page_ = page;
  wanted_.clear();
  is_readable_ = page->markers_.count() != 0 && page->originals_.is_all_empty();
  if (!is_readable_) return false;
  wanted_.reserve(page->columns_.size());
  for (const Page::Column& column : page->columns_) {
    if (wanted != nullptr && wanted->find(column.id) == nullptr) continue;
    is_readable_ = is_readable_ && column.values.expand();
    const bool has_only_values = column.kinds.is_all(static_cast<std::int64_t>(Cell::Kind::kValue));
    wanted_.push_back({&column, column.cells.is_full() && column.own_stamps.count() == 0 && has_only_values});
  }
  cells_.resize(wanted_.size());
  return is_readable_;
}

}  // namespace sibila::store
