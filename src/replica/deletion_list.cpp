#include "replica/deletion_list.h"

#include <vector>

#include "store/record.h"

namespace sibila::replica {

void DeletionList::add(BytesView start, BytesView end, model::Deletion deletion) {
  if (start >= end) return;
  std::vector<std::pair<Bytes, Fragment>> pieces;
  const auto keep = [&](BytesView from, BytesView to, model::Deletion winner) {
    if (from >= to) return;
    if (!pieces.empty() && pieces.back().second.deletion == winner) {
      pieces.back().first = to;
    } else {
      pieces.emplace_back(to, Fragment{Bytes(from), winner});
    }
  };
  Bytes reached(start);
  for (auto old = fragments_.upper_bound(start); old != fragments_.end() && old->second.start < end;
       old = fragments_.erase(old)) {
    const BytesView old_start = old->second.start;
    const BytesView old_end = old->first;
    keep(old_start, start, old->second.deletion);
    keep(reached, old_start, deletion);
    keep(std::max(start, old_start), std::min(end, old_end), std::max(deletion, old->second.deletion));
    keep(end, old_end, old->second.deletion);
    reached = old_end;
  }
  keep(reached, end, deletion);
  for (auto& piece : pieces) fragments_.insert(std::move(piece));
}

Timestamp DeletionList::deleted_at(BytesView place) const {
  const auto found = fragments_.upper_bound(place);
  const bool covered = found != fragments_.end() && found->second.start <= place;
  return covered ? found->second.deletion.timestamp : store::kNoTimestamp;
}

}  // namespace sibila::replica
