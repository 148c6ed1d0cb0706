// How a compaction passes a page at a time.
#include "store/merge/cursor.h"
#include "store/segment/tree_cursor.h"

namespace sibila::store {

std::optional<Cursor::PageAhead> Cursor::page_ahead() const {
  const TreeCursor* tree = order_.front()->tree;
  if (ties_ != 1 || tree == nullptr || tree->entry() != 0) return std::nullopt;
  return PageAhead{tree->segment(), *tree->page(), order_.size() > 1 ? order_[1]->key : kLastKey};
}

Result<> Cursor::pass_page() {
  Source& source = *order_.front();
  source.tree->go_to_end_of_page();
  source.key = source.tree->key;
  return next();
}

}  // namespace sibila::store
