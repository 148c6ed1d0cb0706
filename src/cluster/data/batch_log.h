#pragma once

#include "cluster/data/batch_store.h"
#include "cluster/data/writes.h"

namespace sibila::cluster {

/// Writes that must end up whole: a logged batch while it is under way, and a write at ANY that no replica
/// took.
///
/// From before any part of a batch is written, every part is on two disks: in an entry of this log, or on its
/// replicas. So the loss of one disk never splits it. The client's level says when the client is answered,
/// and has no say in when the entry goes.
class BatchLog {
 public:
  BatchLog(Context& context, Writes& writes);

  /// Stores the batch on two nodes, and has its parts drop the entry once all are lasting. With no second
  /// node up it is Unavailable; at ANY it is stored here alone, and this gives false: leave it to the replay.
  Async<bool> log_batch(std::span<Outgoing> parts, Consistency level);
  /// On this node, and on another if any is up.
  Async<> log_write(const Outgoing& write);

  // The rest are for control.

  /// Replays the entries that their coordinators have not dropped in time, for ever.
  Async<> run();
  /// Those made before that second. It fails if any is left.
  Async<> replay(Seconds before = std::numeric_limits<Seconds>::max());
  Async<> check_none_before(std::uint64_t round);

 private:
  struct Receipt {
    Bytes id;
    /// Those that were, or may have been, asked. If there are two or more, two have the entry.
    std::vector<Address> holders;
  };

  wire::DeferredWrite entry_for(std::span<const Outgoing> writes);
  /// Whether the next round of repair is sure to replay it, if it is stored now.
  Result<bool> may_begin(const wire::DeferredWrite& entry) const;
  /// It fails, as a timeout, if fewer than `least` nodes that could hold it are up.
  Async<Receipt> hold(wire::DeferredWrite entry, Consistency level, std::size_t least);
  void drop(const Receipt& receipt);
  Async<wire::Nothing> store(wire::DeferredWrite entry);
  Async<wire::Nothing> erase(Bytes id);
  Async<> replay_one(wire::DeferredWrite entry);
  void warn_of_outdated();

  Context& context_;
  Writes& writes_;
  BatchStore entries_{context_};
  KeyedMutex turns_;
  /// The entries that have reached one replica of each part, and wait for a second to be up.
  std::set<Bytes> written_once_;
  /// How many it has dropped unread, and not yet said so, because rounds went on without this node.
  std::size_t outdated_ = 0;
};

}  // namespace sibila::cluster
