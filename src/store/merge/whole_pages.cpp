// How a compaction or a move passes a page at a time.
#include "store/merge/cursor.h"
#include "store/merge/run_source.h"

namespace sibila::store {

std::pair<const Segment*, const Page*> RunSource::page_ahead() const {
  if (cursor_.entry() != 0) return {};
  return {segments_[current_].get(), cursor_.page().get()};
}

void RunSource::go_to_end_of_page() {
  cursor_.go_to_end_of_page();
  key = cursor_.key;
}

std::optional<Cursor::PageAhead> Cursor::page_ahead() const {
  const auto [segment, page] = order_.front()->page_ahead();
  if (ties_ != 1 || page == nullptr) return std::nullopt;
  return PageAhead{*segment, *page, order_.size() > 1 ? order_[1]->key : kLastKey};
}

Result<> Cursor::pass_page() {
  order_.front()->go_to_end_of_page();
  return next();
}

}  // namespace sibila::store
