#pragma once

#include "replica/keys.h"
#include "replica/patch.h"
#include "store/version.h"

/// What repair compares and what a move copies: a replica's state over some keys, in their order.
namespace sibila::replica {

struct ChunkScope {
  /// The chunk is the start of these. It may end inside a partition, and between two elements of a row.
  KeyRange keys;
  /// Only the cells and deletions with this write time or a later one.
  Timestamp since = store::kNoTimestamp;
  /// What is hidden, dropped or past these is left out. So replicas that have had the same writes give the
  /// same bytes, whatever each has compacted.
  Horizons horizons;
  std::size_t most_entries = 0;
  std::size_t most_bytes = 0;
  /// Whether a page that needs no merging comes as it is. Not with `since`.
  bool takes_pages = false;
};

struct Chunk {
  struct Page {
    /// How many bytes of the entries come before it.
    std::size_t place = 0;
    /// As store::WholePage::bytes().
    Bytes bytes;
  };

  /// A patch in which each record and each deletion is a partition of its own, called an entry. So any of
  /// them may be joined to make another patch. Deletions are cut to fit the chunk.
  Bytes entries;
  std::vector<Page> pages;
  /// It covers the keys before this one, which is above the scope's first.
  Bytes reached;
};

/// Its cost follows what it gives, since pages that have only earlier writes are not read.
Result<Chunk> read_chunk(store::Snapshot& snapshot, const schema::TablePtr& table, const ChunkScope& scope);

}  // namespace sibila::replica
