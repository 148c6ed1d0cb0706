#pragma once

#include "store/merge/cursor.h"
#include "store/segment/tree_cursor.h"

namespace sibila::store {

template <typename Visit>
Result<std::size_t> Cursor::visit_live_rows(Seconds now, BytesView bound, std::size_t most, Visit visit) {
  Source& source = *order_.front();
  TreeCursor* const tree = source.tree;
  if (ties_ != 1 || tree == nullptr || !live_rows_.attach(tree->page(), extent_.wanted)) return 0;
  const BytesView limit = TRY(find_unmerged_limit(bound));
  const auto is_within = [&, backwards = extent_.backwards] {
    return (compare_bytes(tree->key.suffix, limit) < 0) != backwards;
  };

  // The tree's cursor moves alone, and the source catches up at the end.
  std::size_t visited = 0;
  bool goes_on = true;
  bool is_at_visited = false;
  while (!is_at_visited && is_within() && live_rows_.load(tree->entry(), now)) {
    goes_on = visit(tree->key.suffix, live_rows_.cells());
    is_at_visited = ++visited == most || !goes_on || !tree->step_within_partition();
  }
  if (visited == 0) return 0;
  source.key = tree->key;
  end_dead_stretch();
  if (!is_at_visited) {
    reorder_first();
    TRY(find_current());
  } else if (goes_on) {
    TRY(advance());
  }
  return visited;
}

}  // namespace sibila::store
