#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/published.h"
#include "base/read_mostly_mutex.h"
#include "base/worker.h"
#include "replica/edit.h"
#include "replica/syncer.h"

namespace sibila::replica {

/// Runs changes to a store. Each thread runs the jobs that it has submitted, at the end of its Turn, as one
/// round. A job that has to wait for the disk, for a lock or for a flush moves to a thread that may, and the
/// others go on.
///
/// So jobs do not finish in the order of their submission. Those that lock the same partition run one at a
/// time, and await_jobs() is a barrier.
class Writer {
 public:
  /// It may be run more than once. Only the batch of its last run counts.
  using Job = std::move_only_function<Result<>(Edit&)>;

  /// Jobs that are kAsConfigured are refused when the disk is nearly full.
  enum class Durability { kNone, kAsConfigured, kSynced };

  /// Without `threaded`, every job runs on the thread that submits it, in order.
  Writer(store::Store& store, SyncMode mode, bool threaded, SyncScheduler schedule_sync);
  /// Finishes the jobs that were submitted. Every Turn that has submitted one must have ended.
  ~Writer();

  void submit(Job job, Durability durability, Completion<> done);
  /// Runs the job while no other is running. It sees all that has finished, and needs no lock.
  void submit_alone(Job job, Durability durability, Completion<> done);
  /// Completes once every job that was submitted before, on any thread, is visible, and as durable as asked.
  void await_jobs(Durability durability, Completion<> done);
  /// Completes once all that a reader could have seen by now is synced: at once, if it already is.
  void await_sync(Completion<> done) { syncer_.await_sync(std::move(done)); }

 private:
  struct Entry {
    Job job;
    Durability durability;
    Completion<> done;
    Result<> outcome;
  };
  struct Ticket;
  struct Round {
    static constexpr std::size_t kMostSpares = 4;

    void clear();

    Writer* writer = nullptr;
    std::shared_ptr<const Ticket> ticket;
    std::vector<Entry> entries;
    bool is_alone = false;
  };
  using RoundPtr = Pooled<Round>;

  /// The round of this thread that its next job may join: the last that it began, until that runs.
  static constinit thread_local Round* open_round_;

  RoundPtr make_round(std::shared_ptr<const Ticket> ticket, Entry first);
  void enqueue(Entry&& entry, bool is_alone);
  void run(RoundPtr round);
  void run_without_blocking(RoundPtr round);
  void run_blocking(RoundPtr round);
  void hand_over(RoundPtr round);
  /// The caller has passed the gate. Gives the store's verdict on the jobs that it leaves in the round.
  Result<> run_jobs(Round& round, bool may_block, const Result<>& room);
  bool awaits_sync(Durability durability) const;
  void answer(Round& round, Result<> status);

  store::Store& store_;
  const SyncMode mode_;
  const bool threaded_;
  PartitionLocks locks_;

  /// Rounds share the gate, and a job that runs alone has it to itself. While one waits for it, it holds the
  /// turnstile, and no new round enters.
  ReadMostlyMutex gate_;
  std::mutex turnstile_;
  std::atomic<bool> is_turnstile_held_ = false;

  std::mutex ticket_mutex_;
  std::shared_ptr<Ticket> latest_ticket_;
  /// The same one, for rounds to take.
  Published<Ticket> ticket_;

  Syncer syncer_;
  Worker waiters_;
  /// One thread, so that jobs which run alone keep their order.
  Worker loner_{"schema", 1};
};

}  // namespace sibila::replica
