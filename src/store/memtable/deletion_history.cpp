#include "store/memtable/deletion_history.h"

#include <algorithm>

namespace sibila::store {

void DeletionHistory::insert(Arena& arena, Layer model, BytesView start, BytesView end) {
  if (start >= end) return;
  model.start = start;
  model.end.key.suffix = end;
  auto& piece = arena.make<Piece>();
  static_cast<Layer&>(piece) = model;
  pieces_.insert(piece);
}

void DeletionHistory::add(Arena& arena, const TableKey& start, BytesView end, model::Deletion deletion,
                          Sequence sequence) {
  const Key partition{start.key.token, arena.copy(start.key.partition)};
  const BytesView first = arena.copy(start.key.suffix);
  const BytesView last = arena.copy(end);
  std::vector<const Piece*> overlapped;
  for (auto at = pieces_.upper_bound(start); at != pieces_.end() && at->end.table == start.table &&
                                             same_partition(at->end.key, partition) && at->start < last;) {
    overlapped.push_back(&*at);
    at = at->deletion >= deletion ? std::next(at) : pieces_.erase(at);
  }

  // The new deletion gets one piece for each stretch between the pieces that it does not beat.
  BytesView stretch_start = first;
  std::vector<const Piece*> beaten;
  const auto end_stretch = [&](BytesView stretch_end) {
    insert(arena, {{}, {start.table, partition}, deletion, sequence, arena.copy<const Piece*>(beaten)},
           stretch_start, stretch_end);
    beaten.clear();
  };
  for (const Piece* old : overlapped) {
    if (old->deletion >= deletion) {
      end_stretch(old->start);
      stretch_start = old->end.key.suffix;
    } else {
      beaten.push_back(old);
      insert(arena, static_cast<const Layer&>(*old), old->start, first);
      insert(arena, static_cast<const Layer&>(*old), last, old->end.key.suffix);
    }
  }
  end_stretch(last);
}

const DeletionHistory::Piece* DeletionHistory::visible_at(const Piece& top, BytesView suffix,
                                                          Sequence snapshot, BytesView& until) {
  const Piece* piece = &top;
  while (piece->sequence > snapshot) {
    const auto next = std::ranges::upper_bound(piece->under, suffix, {},
                                               [](const Piece* each) { return each->end.key.suffix; });
    if (next == piece->under.end()) return nullptr;
    piece = *next;
    if (piece->start > suffix) {
      until = std::min(until, piece->start);
      return nullptr;
    }
    until = std::min(until, piece->end.key.suffix);
  }
  return piece;
}

bool DeletionHistory::find(const TableKey& from, const Key& upper, Sequence snapshot, Fragment& found) const {
  for (auto top = pieces_.upper_bound(from); top != pieces_.end() && top->end.table == from.table; ++top) {
    const Key start = top->end.key.with(top->start);
    if (start >= upper) break;
    // A piece that the snapshot shows is given whole. Under a later one, the search starts at the key.
    BytesView suffix = top->sequence > snapshot && start < from.key ? from.key.suffix : top->start;
    while (suffix < top->end.key.suffix) {
      BytesView until = top->end.key.suffix;
      if (const Piece* visible = visible_at(*top, suffix, snapshot, until)) {
        found.start = start.with(suffix);
        found.end = until;
        found.deletion = visible->deletion;
        return true;
      }
      suffix = until;
    }
  }
  return false;
}

std::optional<TableId> DeletionHistory::next_table(std::optional<TableId> after) const {
  const auto next = after ? pieces_.upper_bound(TableKey{*after, kLastKey}) : pieces_.begin();
  return next != pieces_.end() ? std::optional(next->end.table) : std::nullopt;
}

}  // namespace sibila::store
