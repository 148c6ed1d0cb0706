#pragma once

#include <functional>

#include "cluster/liveness.h"
#include "cluster/local_writes.h"
#include "cluster/messenger.h"
#include "cluster/settings.h"
#include "replica/excerpt.h"
#include "replica/replica.h"

namespace sibila::cluster {

using Durability = replica::Writer::Durability;

/// What the parts of one node's cluster code share.
struct Context {
  Context(Settings chosen, Host& host, replica::Replica& own_replica, Clock& wall_clock, Random& chance);

  /// Runs a job, unsynced, and only if no fence has gone up since `seen`: for data that was read under it.
  Async<> write_under(const View& seen, replica::Writer::Job job);
  /// Runs `look` on a snapshot, where it may block.
  Async<> inspect(replica::Replica::Inspection look);

  /// Fails if the cluster has left the step that it was at in `seen`.
  Result<> check_step_of(const View& seen) const;

  /// For ever: marks the writes that were not synced by request, and stores the marks of others.
  Async<> keep_marks();
  /// Stores what has been heard of the others' marks, ahead of every later write.
  Async<> store_others_marks();
  /// The counter shard that this node may add to. Its own could be behind its copies on a member that has not
  /// vouched for this folder, so until all have it uses one that is new at each start.
  BytesView shard_id() const;

  /// Waits for a random time of up to `longest`, so that rivals fall out of step.
  Async<> back_off(Duration longest);
  /// Likewise up to `first`, doubled that many times, or up to `longest` if that is less.
  Async<> back_off(Duration first, int doublings, Duration longest);

  /// What may be forgotten, as far as this node knows.
  replica::Horizons horizons() const;

  /// A client's write is under way for as long as what this gives lives. A repair round waits for those that
  /// began before it.
  std::shared_ptr<const std::uint64_t> begin_write();
  bool has_writes_before(std::uint64_t round) const;

  const Settings settings;
  replica::Replica& replica;
  Clock& clock;
  Random& random;
  const Bytes self;
  /// Null until this node is a member.
  ViewPtr view;

 private:
  std::map<std::uint64_t, std::weak_ptr<const std::uint64_t>> writes_by_round_;
  const Bytes run_shard_id_ = random.uuid();

 public:
  Runtime runtime;
  Messenger messenger;
  LocalWrites local{runtime, replica.writer(), messenger.lineage};
  Liveness liveness;
};

}  // namespace sibila::cluster
