#pragma once

#include <map>
#include <optional>

#include "store/memtable/tree.h"
#include "store/record.h"

namespace sibila::store {

/// Who is reading, or who found a gap.
struct Viewpoint {
  bool follows(const Viewpoint& other) const { return sequence >= other.sequence && now >= other.now; }

  Sequence sequence = 0;
  Seconds now = kNeverLive;
};

/// Stretches of keys that a reader has walked and found all dead, in memtables and runs alike, such as the
/// front of a queue. Later readers jump them.
///
/// Invariant: nothing in a gap is live for a viewpoint that follows the gap's. Time and deletions only kill
/// more, and a write takes its key out of any gap before it becomes visible. The caller holds a lock.
class Gaps {
 public:
  bool empty() const { return gaps_.empty(); }

  void add(TableId table, const Key& start, const Key& end, Viewpoint finder);
  /// Takes [start, end) out of every gap.
  void cut(TableId table, const Key& start, const Key& end);

  /// The end of the gaps that follow each other from `key` on. Nothing if none holds it.
  std::optional<Position> end_from(TableId table, const Key& key, Viewpoint reader) const;
  /// The start of the gaps that lead up to `key`.
  std::optional<Position> start_from(TableId table, const Key& key, Viewpoint reader) const;

 private:
  struct End {
    TableId table = 0;
    Position position;
  };
  struct Less {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): std::map asks for this name.
    static TableKey view(const End& end) { return {end.table, end.position.key()}; }
    static TableKey view(const TableKey& key) { return key; }
    bool operator()(const auto& a, const auto& b) const { return view(a) < view(b); }
  };
  struct Gap {
    Position start;
    Viewpoint finder;
  };
  using ByEnd = std::map<End, Gap, Less>;

  /// Whether it starts where the one before it ends.
  bool adjoins_previous(ByEnd::const_iterator gap) const;
  void absorb_previous(ByEnd::iterator gap);

  ByEnd gaps_;
};

}  // namespace sibila::store
