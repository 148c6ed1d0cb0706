#pragma once

#include <functional>

#include "cluster/cordon.h"
#include "cluster/liveness.h"
#include "cluster/local_writes.h"
#include "cluster/messenger.h"
#include "cluster/settings.h"
#include "cluster/status.h"
#include "cluster/unrepaired.h"
#include "replica/excerpt.h"
#include "replica/replica.h"

namespace sibila::cluster {

using Durability = replica::Writer::Durability;

struct Context;

/// All that a node's loops have in common. A request mostly reads it.
struct Common {
  Common(Settings chosen, replica::Replica& own_replica, Clock& wall_clock, Random& random);

  /// Before any loop uses it.
  Result<> load(store::Snapshot& snapshot);
  /// For control. Each loop adopts it in its own time, with Context::follow_control().
  void publish(StatusPtr next);
  /// Null until this node is a member.
  StatusPtr status() const;
  KeyedMutex& paxos_mutex_of(ring::Token token) {
    return paxos_mutexes_[static_cast<std::uint64_t>(token) % paxos_mutexes_.size()];
  }

  const Settings settings;
  replica::Replica& replica;
  Clock& clock;
  const Bytes self;
  const std::uint64_t boot;
  const Bytes run_shard_id;
  /// By their numbers. Another thread may only post to one's host.
  std::vector<Context*> loops;
  Lineage lineage{boot};
  Budget in_service{settings.memory.traffic()};

  /// It rises with each publish().
  alignas(64) std::atomic<std::uint64_t> status_version = 0;
  // Control relies on these two epochs, and each loop checks that it may.

  /// Every job that was let in under an earlier epoch has run.
  std::atomic<std::uint64_t> drained_fence = 0;
  /// No write begins under an earlier epoch.
  std::atomic<std::uint64_t> settled_epoch = 0;
  /// See give_up_shards().
  std::atomic<std::uint64_t> shard_era = 0;
  Cordon cordon;

 private:
  alignas(64) mutable std::mutex status_mutex_;
  StatusPtr status_;
  std::array<KeyedMutex, 256> paxos_mutexes_;
};

/// What the parts of the cluster's code on one loop share. Only that loop uses it.
///
/// Control alone changes the view, so each other loop's is the same or older. To the rest of the cluster, a
/// request that such a loop serves under an older view is one that came a little earlier. That holds until
/// control acts on having raised the fence, or on a round having begun. So it first visits every loop, in
/// await_earlier() and await_writes_before(), and a visit brings the loop up to date.
struct Context {
  /// It becomes the next of `shared.loops`.
  Context(Common& shared, Host& its_host, std::uint64_t seed);

  bool is_control() const { return number == kControl; }
  /// Adopts the view and the liveness that control has last published. Cheap if it has them.
  void follow_control() {
    if (!is_control() && common.status_version != status_version_) adopt_status();
  }
  /// Runs what `make` gives on that loop, once that has followed control, and gives its result on this one.
  Async<> visit(Context& other, std::move_only_function<Async<>()> make);

  /// For control. Ends once every job that any loop has let in so far is visible, and as durable as that.
  /// From then on no loop lets in a request from before the fence of this view.
  Async<> await_earlier(Durability durability);
  /// Likewise for the jobs from before the fence. Cheap if they are known to have ended.
  Async<> await_fenced_jobs();
  /// For a job that was let in while this loop was at that epoch.
  void check_not_drained(std::uint64_t epoch) const { SIBILA_CHECK(epoch >= common.drained_fence); }
  /// Runs a job, unsynced, and only if no fence has gone up since `seen`: for data that was read under it.
  Async<> write_under(const View& seen, replica::Writer::Job job);
  /// Runs `look` on a snapshot, where it may block.
  Async<> inspect(replica::Replica::Inspection look);
  Async<> inspect_in_background(replica::Replica::Inspection look);
  /// Fails if the cluster has left the step that it was at in `seen`.
  Result<> check_step_of(const View& seen) const;

  /// For ever: marks this loop's writes that were not synced by request. Control stores the marks of others.
  Async<> keep_marks();
  /// Stores what has been heard of the others' marks, ahead of every later write of this loop.
  Async<> store_others_marks();

  /// Waits for a random time of up to `longest`, so that rivals fall out of step.
  Async<> back_off(Duration longest);
  /// Likewise up to `first`, doubled that many times, or up to `longest` if that is less.
  Async<> back_off(Duration first, int doublings, Duration longest);

  /// What may be forgotten, as far as this node knows.
  replica::Horizons horizons() const;

  /// A client's write is under way for as long as what this gives lives. It holds the number of its round.
  std::shared_ptr<const std::uint64_t> begin_write();
  /// For control, which has reached that round. Ends once no loop has a write of an earlier one under way.
  /// Each counts its own, and one that has been visited begins no more of them.
  Async<> await_writes_before(std::uint64_t round);

  Common& common;
  const std::size_t number;
  const Settings& settings;
  replica::Replica& replica;
  Clock& clock;
  const Bytes& self;
  Random random;
  /// Null until this node is a member.
  ViewPtr view;

 private:
  void adopt_status();
  /// Side by side, on each but control.
  Async<> visit_each_loop(std::function<Async<>(Context&)> make);
  Async<> await_own_writes_before(std::uint64_t round);

  std::uint64_t status_version_ = 0;

  std::map<std::uint64_t, std::weak_ptr<const std::uint64_t>> writes_by_round_;
  std::shared_ptr<const std::uint64_t> latest_round_;

 public:
  Host& host;
  Runtime runtime;
  Messenger messenger;
  LocalWrites local{runtime, replica.writer(), common.lineage};
  Liveness liveness{*this};
  Unrepaired unrepaired{view, clock};
};

/// Rows that a replica has been sent, from the turn in which the fence let them in. No job stores rows but
/// through one of these.
struct Arrival {
  Arrival(Context& loop, BytesView patch)
      : context(loop), epoch(loop.view->epoch()), spans(loop.unrepaired.spans_for(patch)) {}

  /// For the job that stores the rows.
  void begin(replica::Edit& edit) const {
    context.check_not_drained(epoch);
    store_spans(edit.batch, spans);
  }
  /// For the loop, once that job has succeeded.
  void end() const { context.unrepaired.note_stored(spans); }

  Context& context;
  const std::uint64_t epoch;
  Unrepaired::Spans spans;
};

}  // namespace sibila::cluster
