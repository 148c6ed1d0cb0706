#pragma once

#include <functional>

#include "cluster/liveness.h"
#include "cluster/messenger.h"
#include "cluster/settings.h"
#include "replica/excerpt.h"
#include "replica/replica.h"

namespace sibila::cluster {

/// What the parts of one node's cluster code share.
struct Context {
  Context(Settings chosen, Host& host, replica::Replica& local, Clock& wall_clock, Random& chance);

  /// Runs a job in the replica's writer. It is queued as soon as this is awaited.
  Async<> write(replica::Writer::Job job,
                replica::Writer::Durability durability = replica::Writer::Durability::kSynced);
  /// Ends once the jobs that were queued before it have run, and are as durable as that.
  Async<> await_writes(replica::Writer::Durability durability = replica::Writer::Durability::kSynced);
  /// As write(), unsynced, and only if no fence has gone up since `seen`: for data that was read under it.
  Async<> write_under(const View& seen, replica::Writer::Job job);
  /// Runs `look` on a snapshot, where it may block.
  Async<> inspect(replica::Replica::Inspection look);

  /// For ever: marks the writes that were not synced by request, and stores the marks of others.
  Async<> keep_marks();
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
  bool has_unmarked_writes_ = false;

 public:
  Runtime runtime;
  Messenger messenger;
  Liveness liveness;
};

/// The entries of the metadata family in `range`, in order, up to about `limit` of them or a megabyte.
Async<std::vector<std::pair<Bytes, Bytes>>> load_entries(Context& context, replica::KeyRange range,
                                                         std::size_t limit);

/// The keys of a section that start with `start`, or lie in `range`.
replica::KeyRange section_keys(replica::Section section, BytesView start = {});
replica::KeyRange section_keys(replica::Section section, const replica::KeyRange& range);

}  // namespace sibila::cluster
