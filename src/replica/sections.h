#pragma once

#include "store/entries.h"

namespace sibila::replica {

/// The store's tables of keys and values that hold a node's own state. They are written in the same batches
/// as rows, by Batch::put() and Batch::erase(), and read as store/entries.h says.
enum class Section : char {
  kIdentity = 'I',  ///< One entry, with an empty key.
  kLog = 'L',       ///< By epoch: a change of schema.
  kBuilding = 'B',  ///< By an index's generation: the table's key where its build goes on.
  kNote = 'N',      ///< The rows whose views may be behind. See notes.h.

  // Of the change stream. changes/log_entries.h has the keys, and the first two are no tables of entries.
  kChanges = 'X',
  kChangeIds = 'Y',
  kChangeLogs = 'Z',
  kChangeState = 'W',  ///< By name: a number that ChangeLog keeps across restarts.

  // Of a member of a cluster.
  kCluster = 'C',     ///< One entry: the cluster's state.
  kVote = 'V',        ///< One entry: its acceptor for the next state.
  kAcceptor = 'P',    ///< By a partition's prefix.
  kHint = 'H',        ///< By host id and time.
  kBatch = 'G',       ///< By id: an entry of the batch log.
  kMark = 'M',        ///< By host id, or none for its own: how far a member's folder has come.
  kShardEra = 'E',    ///< One entry: how often it has given up its shards of counters.
  kUnrepaired = 'U',  ///< Each key is an UnrepairedSpan.
  kCopied = 'S',  ///< By a step's epoch, a table and a token: the range from there has been copied in a move.
};

/// Generations, which name the other tables of the store, never come this far.
inline constexpr store::TableId kFirstSection = ~store::TableId{0xFF};

constexpr store::TableId table_of(Section section) {
  return kFirstSection + static_cast<unsigned char>(section);
}

}  // namespace sibila::replica
