#pragma once

#include <deque>

#include "cluster/lineage.h"
#include "cluster/runtime.h"
#include "replica/writer.h"

namespace sibila::cluster {

/// How one loop of the cluster's code changes this node's store. Jobs may finish in any order and may be run
/// again (see replica::Writer), so code that needs an order gets it in one of three ways:
///
///     a job reads what it changes          Edit::lock()
///     a job must precede all later ones    write_first()
///     work must follow all earlier jobs    await_earlier()
///
/// Each call takes its place in that order as soon as it is awaited. It is an order among this loop's jobs:
/// Context::await_earlier() covers the others'. With kSynced a call also stores a new mark of the lineage
/// after its job, which it shares with the jobs that have become visible together with it.
class LocalWrites {
 public:
  using Job = replica::Writer::Job;
  using Durability = replica::Writer::Durability;

  LocalWrites(Runtime& runtime, replica::Writer& writer, Lineage& lineage)
      : runtime_(runtime), writer_(writer), lineage_(lineage) {}

  Async<> write(Job job, Durability durability);
  /// No later job begins until this one is visible, so it should read nothing from the disk.
  Async<> write_first(Job job, Durability durability);
  /// As Writer::submit_alone().
  Async<> write_alone(Job job, Durability durability);
  /// Ends once all earlier jobs are visible, and as durable as that.
  Async<> await_earlier(Durability durability);

  /// Stores a mark after the clients' writes that there have been since the last call, if any.
  Async<> mark_recent_writes();

 private:
  /// Calls `submit(durability, done)`, once no job of write_first() is ahead of it.
  template <typename Submit>
  Async<> run(Durability durability, Submit submit);
  Async<> mark_after(Async<> work);
  void store_mark();
  void release_held();

  Runtime& runtime_;
  replica::Writer& writer_;
  Lineage& lineage_;
  /// While a job of write_first() is under way, later calls wait here.
  bool is_holding_ = false;
  std::deque<Task> held_;
  bool has_unmarked_writes_ = false;
  /// Of the jobs that are visible, and wait for the next mark to be issued.
  std::vector<Completion<>> awaiting_mark_;
};

}  // namespace sibila::cluster
