#pragma once

#include "store/merge/cursor.h"
#include "store/segment/tree_cursor.h"

namespace sibila::store {

template <typename Visit>
Result<std::size_t> Cursor::visit_live_rows(Seconds now, BytesView bound, std::size_t most, Visit visit) {
  Source& source = *order_.front();
  TreeCursor* const tree = source.tree;
  if (ties_ != 1 || tree == nullptr || !live_rows_.attach(tree->page(), extent_.wanted)) return 0;
  const std::size_t stretch = std::min(most, tree->count_before(TRY(find_unmerged_limit(bound))));
  const std::size_t step = extent_.backwards ? -1 : 1;
  std::size_t visited = 0;
  bool goes_on = true;
  for (std::size_t entry = tree->entry(); goes_on && visited < stretch && live_rows_.load(entry, now);
       entry += step) {
    goes_on = visit(live_rows_);
    ++visited;
  }
  if (visited == 0) return 0;
  end_dead_stretch();
  tree->step_within_partition(visited - 1);
  source.key = tree->key;
  if (goes_on) TRY(advance());
  return visited;
}

}  // namespace sibila::store
