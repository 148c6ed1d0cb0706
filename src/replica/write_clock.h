#pragma once

#include "base/clock.h"
#include "model/read.h"
#include "replica/writer.h"

namespace sibila::replica {

/// Keeps the write times of a node that serves alone from going back when its clock does. Otherwise a write
/// would be acknowledged, and lose to the one that it was meant to replace.
///
/// The store holds a floor, which goes in the same batch as the write that raises it. It is no lower than
/// any time that the node's clock had shown or given out when a stored write was made. After a start, the
/// clock gives only later write times. So each beats every earlier write, whether the node or a client
/// stamped that, unless the client's stamp was in the future: those win, as in Cassandra.
///
/// For jobs of the writer only.
class WriteClock {
 public:
  explicit WriteClock(Clock& clock) : clock_(clock) {}

  /// Release 0.1.0 stored no floor, so `files_written_at` stands in for it until the next write.
  Result<> load(storage::View& view, Timestamp files_written_at);
  /// Call it last in each job that stores a client's write.
  void note_write(Edit& edit);

  /// The write time of a conditional write to the partition of `read`.
  Result<Timestamp> time_to_replace(Edit& edit, const model::Read& read);

 private:
  Clock& clock_;
  /// It is in the store, or on its way there, unless a batch has failed since.
  Timestamp floor_ = 0;
  std::uint64_t failed_batches_ = 0;
};

}  // namespace sibila::replica
