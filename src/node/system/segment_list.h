#pragma once

#include <map>

#include "model/token_ranges.h"
#include "replica/excerpt.h"
#include "store/manifest.h"

namespace sibila::node {

/// One node's part of a backup in a folder: its segments, and which of their tokens count.
///
///     manifest  (keyspace  count  (first token  last token)...)...
struct SegmentList {
  Bytes encode() const;
  /// `files` adopts the segments. Nothing if the bytes are damaged.
  static std::optional<SegmentList> decode(BytesView bytes, store::SegmentFiles& files);

  /// Of every table.
  std::vector<store::SegmentPtr> segments() const;

  /// Only the runs of users' tables.
  store::Version version;
  /// By keyspace. What is left of other ranges, which the node once held, is out of date.
  std::map<std::string, model::TokenRanges> held;
};

/// A piece of a backup: the table's state from that key on, but only in those ranges.
Result<replica::Excerpt> read_held_rows(store::Snapshot& snapshot, const schema::Table& table,
                                        const Bytes& from, const model::TokenRanges& held);

}  // namespace sibila::node
