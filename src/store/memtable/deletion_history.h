#pragma once

#include "store/memtable/partitions.h"

namespace sibila::store {

/// The range deletions of a memtable, as any snapshot sees them.
///
/// The set holds pieces that do not overlap, each with the newest deletion over its suffixes. A deletion that
/// beats some pieces takes their place, and keeps them under itself for older snapshots:
///
///     sequence 9    [----------- delete at 30 -----------)        in the set
///     sequence 4       [-- at 10 --)     [-- at 20 --)            under it
///
/// So a queue that deletes "all before x" again and again adds one piece each time, and a reader of the
/// present meets only the last. The caller holds a lock, and adds deletions in the order of their sequences.
class DeletionHistory {
 public:
  void add(Arena& arena, const TableKey& start, BytesView end, model::Deletion deletion, Sequence sequence);
  /// As DeletionSource::find(), among the pieces that start before `upper`.
  bool find(const TableKey& from, const Key& upper, Sequence snapshot, Fragment& found) const;
  /// The least table after that one, or from the start, that has a deletion.
  std::optional<TableId> next_table(std::optional<TableId> after) const;

 private:
  struct Piece;
  struct Layer {
    BytesView start;
    TableKey end;
    model::Deletion deletion;
    Sequence sequence = 0;
    /// Ascending. They may reach beyond this piece, and do not count there.
    std::span<const Piece* const> under;
  };
  struct Piece : TreeHook, Layer {
    const TableKey& sort_key() const { return end; }
  };

  void insert(Arena& arena, Layer model, BytesView start, BytesView end);
  /// What the snapshot sees at a suffix of `top`, or null. `until` comes down to where that may change.
  static const Piece* visible_at(const Piece& top, BytesView suffix, Sequence snapshot, BytesView& until);

  TreeOf<Piece, TableKey>::Type pieces_;
};

}  // namespace sibila::store
