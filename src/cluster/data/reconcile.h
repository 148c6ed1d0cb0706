#pragma once

#include <list>

#include "cluster/data/row_codec.h"
#include "cluster/quorum.h"
#include "ring/consistency.h"

namespace sibila::cluster {

/// A stretch of a read's rows, as the replicas that answered hold them together.
struct Stretch {
  /// Live rows in the read's order. Where a row turned out dead, its partition's statics may stand in for it.
  boost::container::small_vector<const model::RowView*, 1> rows;
  /// Where the next stretch starts; nothing if every replica has reached the end.
  std::optional<model::Position> end;

  bool was_disputed = false;

  // What the rows point into, besides the replies.
  DecodedRows first_reply;
  std::list<DecodedRows> other_replies;
  std::list<model::RowCopy> merged;
};

inline bool needs_one_moment(const model::Read& read) {
  return ring::is_serial(read.consistency) && std::holds_alternative<model::PartitionKeys>(read.partitions) &&
         !read.table->has_counters();
}

/// Only the rows up to the nearest place where a replica stopped are certain. For those on which the replicas
/// differ it fetches the whole state, live and dead, merges it, and repairs the replicas before it returns.
/// kStale means "try again", and kIo that a replica could not store its repair.
/// `stretch` is new, and lasts no longer than `answers`.
Async<> reconcile(Context& context, const View& view, const schema::Table& table, const model::Read& read,
                  const Poll<wire::Rows>& answers, Stretch& stretch);

}  // namespace sibila::cluster
